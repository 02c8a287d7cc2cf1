// Compiles and links adapters. The cache key includes the preprocessed source, so it reflects every
// header, macro and search path. Linking is fast and is never cached, so a changed library is
// always picked up.
#include "suite/subjects/native/toolchain.h"

#include "suite/platform/atomic_file.h"
#include "suite/platform/cleanup_process.h"
#include "suite/platform/error.h"
#include "suite/platform/text_file.h"
#include "suite/subjects/native/build_cache.h"

#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

static const char HEADER_TEXT[] = {
#embed "suite/include/shadecheck.h" suffix(, 0)
};

bool toolchain_init(toolchain_t *toolchain, const char *adapter_path,
                    const build_options_t *options, declaration_parser_t *parser, GError **error) {
    *toolchain = (toolchain_t){.working_directory = g_path_get_dirname(adapter_path),
                               .options = options,
                               .parser = parser,
                               .objects = g_ptr_array_new_with_free_func(g_free)};
    toolchain->cache_directory = build_cache_open(error);
    toolchain->scratch_directory =
        toolchain->cache_directory
            ? build_cache_create_scratch_directory(toolchain->cache_directory, error)
            : nullptr;
    g_autofree char *header_path =
        toolchain->scratch_directory
            ? toolchain_write_file(toolchain, "shadecheck.h", HEADER_TEXT, error)
            : nullptr;
    return header_path != nullptr;
}

void toolchain_clear(toolchain_t *toolchain) {
    if (toolchain->scratch_directory)
        cleanup_release_temp_path(toolchain->scratch_directory);
    g_free(toolchain->cache_directory);
    g_free(toolchain->working_directory);
    g_clear_pointer(&toolchain->objects, g_ptr_array_unref);
}

char *toolchain_write_file(const toolchain_t *toolchain, const char *name, const char *text,
                           GError **error) {
    g_autofree char *path = g_build_filename(toolchain->scratch_directory, name, nullptr);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error)
               ? g_steal_pointer(&path)
               : nullptr;
}

char *toolchain_run_command(const toolchain_t *toolchain, const char *const *command,
                            GError **error) {
    g_autofree char *stdout_text = nullptr, *stderr_text = nullptr;
    int status;
    if (!cleanup_run_command(toolchain->working_directory, command, &stdout_text, &stderr_text,
                             &status, error))
        return nullptr;
    if (status == 0)
        return g_steal_pointer(&stdout_text);
    g_autofree char *tool_name = g_path_get_basename(command[0]);
    error_set(error, ERROR_BUILD, "%s failed:\n%s", tool_name,
              g_strchomp(*stderr_text ? stderr_text : stdout_text));
    return nullptr;
}

// Returns the arguments of $CC or $CXX, followed by the flags that every build step uses.
static GStrvBuilder *build_base_command(const toolchain_t *toolchain, bool is_cxx, GError **error) {
    const char *variable_name = is_cxx ? "CXX" : "CC",
               *configured_compiler = g_getenv(variable_name);
    g_auto(GStrv) arguments = nullptr;
    if (!g_shell_parse_argv(configured_compiler && *configured_compiler ? configured_compiler
                            : is_cxx                                    ? "c++"
                                                                        : "cc",
                            nullptr, &arguments, error))
        return nullptr;
    g_autofree char *compiler_path = g_find_program_in_path(arguments[0]);
    if (!compiler_path) {
        error_set(error, ERROR_ENVIRONMENT,
                  "cannot find the compiler '%s'; install the package %s, or set %s", arguments[0],
                  is_cxx ? "g++" : "gcc", variable_name);
        return nullptr;
    }
    GStrvBuilder *command = g_strv_builder_new();
    g_strv_builder_add(command, compiler_path);
    g_strv_builder_addv(command, (const char **)arguments + 1);
    g_strv_builder_add_many(command, "-O2", "-fPIC", "-fno-semantic-interposition", nullptr);
    // With a fixed alignment, an unrelated edit does not change the speed of a function.
    g_strv_builder_add(command, "-falign-functions=64");
    for (guint i = 0; i < toolchain->options->cflags->len; i++) {
        const char *flag = toolchain->options->cflags->pdata[i];
        // The same flags apply to C and C++ sources, except that -std= must match the language.
        if (!g_str_has_prefix(flag, "-std=") || is_cxx == (strstr(flag, "++") != nullptr))
            g_strv_builder_add(command, flag);
    }
    g_strv_builder_add(command, "-fno-lto"); // readelf cannot list the symbols of an LTO object
    return command;
}

static char **build_compile_command(const toolchain_t *toolchain, const char *file, bool is_cxx,
                                    const char *const *step_flags, GError **error) {
    g_autoptr(GStrvBuilder) command = build_base_command(toolchain, is_cxx, error);
    if (!command)
        return nullptr;
    g_strv_builder_add_many(command, "-iquote", toolchain->working_directory, "-I",
                            toolchain->scratch_directory, "-I", toolchain->working_directory, "-x",
                            is_cxx ? "c++" : "c", file, nullptr);
    g_strv_builder_addv(command, (const char **)step_flags);
    return g_strv_builder_end(command);
}

// Protects each included header from being overwritten by an output, and warns about declarations
// in it. A header appears as the line marker `# 1 "PATH" 1`. System headers have further flags
// after that, and are skipped.
static void register_headers(const toolchain_t *toolchain, const char *preprocessed) {
    for (const char *cursor = preprocessed; (cursor = strstr(cursor, "\n# 1 \""));) {
        cursor += strlen("\n# 1 \"");
        g_autofree char *line = g_strndup(cursor, strcspn(cursor, "\n"));
        if (!g_str_has_suffix(line, "\" 1"))
            continue;
        *strrchr(line, '"') = '\0';
        g_autofree char *name = g_strcompress(line);
        g_autofree char *path = g_canonicalize_filename(name, toolchain->working_directory);
        atomic_file_protect_input(path, nullptr);
        if (!g_str_has_suffix(path, "/shadecheck.h"))
            declaration_parser_warn_included(toolchain->parser, path);
    }
}

// Returns whether the compiler or the assembler may read a file that the preprocessor does not.
static bool has_untracked_inputs(const char *verbose_log, const char *preprocessed) {
    return strstr(preprocessed, ".incbin") || strstr(preprocessed, "\".include") ||
           g_regex_match_simple("-f(profile-(instr-)?use|auto-profile|(pass-)?plugin|module)",
                                verbose_log, G_REGEX_RAW, 0);
}

// Returns a string of all the inputs that determine the object, or NULL if they are not all known.
static char *compute_cache_key(const toolchain_t *toolchain, const char *file, bool is_cxx) {
    // -dD adds the macro definitions. -v adds the compiler's exact version, and its effective flags
    // after wrappers, response files and environment variables.
    const char *const step_flags[] = {"-E", "-dD", "-v", nullptr};
    g_auto(GStrv) command = build_compile_command(toolchain, file, is_cxx, step_flags, nullptr);
    g_autofree char *preprocessed = nullptr, *verbose_log = nullptr;
    int status;
    struct stat compiler_status;
    if (!command || stat(command[0], &compiler_status) != 0 ||
        !cleanup_run_command(toolchain->working_directory, (const char *const *)command,
                             &preprocessed, &verbose_log, &status, nullptr))
        return nullptr;
    // This precedes the status test, because a run writes its reports even if the build fails.
    register_headers(toolchain, preprocessed);
    if (status != 0 || has_untracked_inputs(verbose_log, preprocessed))
        return nullptr;
    g_autofree char *flags = g_strjoinv("\n", command);
    GString *key = g_string_new(preprocessed);
    g_string_append_printf(key, "%s\n%s\n%jd %jd.%ld", flags, verbose_log,
                           (intmax_t)compiler_status.st_size, (intmax_t)compiler_status.st_mtime,
                           compiler_status.st_mtim.tv_nsec);
    // Mask the random name of the scratch directory, which differs between runs.
    const char *name = strrchr(toolchain->scratch_directory, '/');
    for (char *cursor = key->str; (cursor = strstr(cursor, name));)
        memset(cursor, '/', strlen(name));
    return g_string_free(key, FALSE);
}

static bool compile_uncached(const toolchain_t *toolchain, const char *file, bool is_cxx,
                             const char *object_path, GError **error) {
    const char *const step_flags[] = {"-pipe", "-c", "-o", object_path, nullptr};
    g_auto(GStrv) command = build_compile_command(toolchain, file, is_cxx, step_flags, error);
    g_autofree char *stdout_text =
        command ? toolchain_run_command(toolchain, (const char *const *)command, error) : nullptr;
    return stdout_text != nullptr;
}

// Returns the path of the object for `file`. A cached object is copied to the scratch directory,
// since a concurrent run may evict the entry.
static char *compile_cached(const toolchain_t *toolchain, const char *file, bool is_cxx,
                            GError **error) {
    g_autofree char *object_path =
        g_strdup_printf("%s/%u.o", toolchain->scratch_directory, toolchain->objects->len);
    g_autofree char *key = compute_cache_key(toolchain, file, is_cxx);
    g_autoptr(GBytes) cached_object =
        key ? build_cache_fetch(toolchain->cache_directory, key) : nullptr;
    if (cached_object) {
        atomic_file_t copy = {object_path, g_bytes_get_data(cached_object, nullptr),
                              g_bytes_get_size(cached_object)};
        return atomic_file_write_internal(&copy, 0600, false, error) ? g_steal_pointer(&object_path)
                                                                     : nullptr;
    }
    if (!compile_uncached(toolchain, file, is_cxx, object_path, error))
        return nullptr;
    // If a header changed during compilation, the object must not be stored under the old key.
    g_autofree char *key_after_compile = key ? compute_cache_key(toolchain, file, is_cxx) : nullptr;
    g_autoptr(GMappedFile) object_file = g_mapped_file_new(object_path, FALSE, nullptr);
    if (object_file && key_after_compile && strcmp(key_after_compile, key) == 0) {
        g_autoptr(GBytes) contents = g_mapped_file_get_bytes(object_file);
        build_cache_store(toolchain->cache_directory, key, contents);
    }
    return g_steal_pointer(&object_path);
}

bool toolchain_add_file(toolchain_t *toolchain, const char *file, GError **error) {
    const char *extension = strrchr(file, '.') ? strrchr(file, '.') : "";
    bool is_prebuilt = text_file_has_extension(file, ".o .a .so ");
    bool is_cxx = !is_prebuilt && strcmp(extension, ".c") != 0; // compilers treat .C as C++
    g_autofree char *path = g_canonicalize_filename(file, toolchain->working_directory);
    if (!text_file_check_regular(path, nullptr, error))
        return false;
    atomic_file_protect_input(path, nullptr);
    char *object_path =
        is_prebuilt ? g_strdup(path) : compile_cached(toolchain, path, is_cxx, error);
    if (object_path)
        g_ptr_array_add(toolchain->objects, object_path);
    toolchain->has_cxx |= is_cxx;
    return object_path != nullptr;
}

char *toolchain_link_library(const toolchain_t *toolchain, GError **error) {
    g_autoptr(GStrvBuilder) builder = build_base_command(toolchain, toolchain->has_cxx, error);
    if (!builder)
        return nullptr;
    g_autofree char *library_path =
        g_build_filename(toolchain->scratch_directory, "subject.so", nullptr);
    // -Bsymbolic binds the subject's calls to its own functions, even if shadecheck has symbols of
    // the same names. -z defs reports undefined symbols at link time.
    g_strv_builder_add_many(builder, "-shared", "-Wl,-Bsymbolic,-z,defs", "-o", library_path,
                            nullptr);
    for (guint i = 0; i < toolchain->objects->len; i++)
        g_strv_builder_add(builder, toolchain->objects->pdata[i]);
    const GPtrArray *flags = toolchain->options->ldflags;
    for (guint i = 0; i < flags->len; i++) {
        const char *flag = flags->pdata[i];
        bool is_joined_directory = g_str_has_prefix(flag, "-L") && flag[2];
        bool is_separate_directory = i > 0 && strcmp(flags->pdata[i - 1], "-L") == 0;
        // Absolute paths and rpaths let the dynamic loader find the libraries from any directory.
        g_autofree char *path = g_canonicalize_filename(is_joined_directory ? flag + 2 : flag,
                                                        toolchain->working_directory);
        g_strv_builder_add(builder, *flag != '-' && g_str_has_suffix(flag, ".so") ? path : flag);
        if (is_joined_directory || is_separate_directory)
            g_strv_builder_add_many(builder, "-Xlinker", "-rpath", "-Xlinker", path, nullptr);
    }
    g_strv_builder_add(builder, "-lm");
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_autofree char *stdout_text =
        toolchain_run_command(toolchain, (const char *const *)command, error);
    return stdout_text ? g_steal_pointer(&library_path) : nullptr;
}
