# A project whose library is checked by CTest. Copy add_brdf_test into yours.
cmake_minimum_required(VERSION 4.4)
project(engine C)
enable_testing()

find_program(SHADECHECK shadecheck REQUIRED)

# add_brdf_test(NAME ADAPTER LIBRARY [OPTION...]) checks an adapter around a library of the project,
# with that library's public include directories and macros. It writes NAME.xml, in JUnit's format.
function(add_brdf_test name adapter library)
    set_target_properties(${library} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    set(directories "$<TARGET_PROPERTY:${library},INTERFACE_INCLUDE_DIRECTORIES>")
    set(macros "$<TARGET_PROPERTY:${library},INTERFACE_COMPILE_DEFINITIONS>")
    # Build one list, since an empty part would become an empty argument.
    string(CONCAT lines "--declare=source \"$<TARGET_FILE:${library}>\""
        "$<$<BOOL:${directories}>:;--declare=path \"$<JOIN:${directories},\" \">\">"
        "$<$<BOOL:${macros}>:;$<LIST:TRANSFORM,${macros},PREPEND,--declare=define >>")
    add_test(NAME ${name} COMMAND_EXPAND_LISTS
        COMMAND ${SHADECHECK} check ${CMAKE_CURRENT_SOURCE_DIR}/${adapter} --junit ${name}.xml
            "${lines}" ${ARGN})
endfunction()

add_library(engine STATIC diffuse.c)
target_include_directories(engine PUBLIC .)

add_brdf_test(diffuse adapter.c engine --effort quick)
