// Builds a C or C++ adapter into a shared library.
#include "suite/declarations/comment_scanner.h"
#include "suite/platform/atomic_file.h"
#include "suite/platform/error.h"
#include "suite/platform/text_file.h"
#include "suite/subjects/native/adapter.h"
#include "suite/subjects/native/toolchain.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

// Appended to the adapter, to export the addresses of its parameters, including static ones. A
// parameter that is missing, or is not a mutable float, is a compiler error at its `param` line.
static const char GLUE_SOURCE[] =
    "\n#line 1 \"<shadecheck>\"\n"
    "#include <shadecheck.h>\n"
    "#pragma GCC diagnostic ignored \"-Wpedantic\"\n"
    "#ifdef __cplusplus\n"
    "template <class T> char sc_is_float(T *);\n"
    "long sc_is_float(float *);\n"
    "#define SC_PARAM(x, message) static_assert(sizeof sc_is_float(&x) > 1, message);\n"
    "extern \"C\" {\n"
    "#else\n"
    "#define SC_PARAM(x, message) _Static_assert(_Generic(&x, float *: 1, default: 0), message);\n"
    "#endif\n"
    "SC_EXPORT extern float (*sc_glue_random)(void);\n"
    "SC_EXPORT extern void *const sc_glue_params[];\n"
    "#ifdef __cplusplus\n"
    "}\n"
    "#endif\n"
    "float (*sc_glue_random)(void);\n"
    "float sc_random(void) { return sc_glue_random ? sc_glue_random() : 0.5f; }\n";

static gboolean append_embed_path(const GMatchInfo *match, GString *output, void *directory) {
    g_autofree char *name = g_match_info_fetch(match, 0);
    g_autofree char *resolved_path = g_canonicalize_filename(name, directory);
    bool exists = g_file_test(resolved_path, G_FILE_TEST_IS_REGULAR);
    if (exists)
        atomic_file_protect_input(resolved_path, nullptr);
    g_string_append(output, exists ? resolved_path : name);
    return FALSE;
}

// Returns `text` with absolute #embed paths. The compiler reads a copy of the adapter in another
// directory, and older compilers do not accept --embed-dir.
static char *resolve_embed_paths(const char *path, const char *text) {
    g_autofree char *directory = g_path_get_dirname(path);
    g_autoptr(GRegex) embed_pattern =
        g_regex_new("(?:#[ \t]*embed|__has_embed *\\() *\"\\K[^\"\n]+", G_REGEX_RAW, 0, nullptr);
    return g_regex_replace_eval(embed_pattern, text, -1, 0, 0, append_embed_path, directory,
                                nullptr);
}

static char *generate_source(const subject_t *subject, const char *path,
                             const char *original_text) {
    g_autofree char *text = resolve_embed_paths(path, original_text);
    g_autofree char *escaped_path = g_strescape(path, nullptr);
    GString *source = g_string_new(nullptr);
    g_string_append_printf(source, "#line 1 \"%s\"\n%s\n%s", escaped_path, text, GLUE_SOURCE);
    g_autoptr(GString) addresses = g_string_new(nullptr);
    for (int i = 0; i < subject->contract.param_count; i++) {
        const parameter_t *param = &subject->contract.params[i];
        g_string_append_printf(source,
                               "#line %d \"%s\"\nSC_PARAM(%s, \"the parameter %s must be a global "
                               "float that is not const\")\n",
                               MAX(param->line_number, 1),
                               param->line_number ? escaped_path : "<--declare>", param->name,
                               param->name);
        g_string_append_printf(addresses, "(void *)&%s, ", param->name);
    }
    g_string_append_printf(source,
                           "#line 1 \"<shadecheck>\"\nvoid *const sc_glue_params[] = {%s0};\n",
                           addresses->str);
    return g_string_free(source, FALSE);
}

// Returns the names of the global functions that `file` defines. With `exported_only`, reads the
// dynamic symbols without demangling, so a function with C++ linkage matches no entry point.
static GPtrArray *list_functions(const toolchain_t *toolchain, const char *file, bool exported_only,
                                 GError **error) {
    // readelf is used because nm takes about ten times as long to start.
    const char *const command[] = {"readelf", "-W", exported_only ? "--dyn-syms" : "-sC", file,
                                   nullptr};
    g_autofree char *symbol_table = toolchain_run_command(toolchain, command, error);
    if (!symbol_table)
        return nullptr;
    g_autoptr(GRegex) pattern = g_regex_new(" FUNC +(?:GLOBAL|WEAK) +\\w+ +\\d+ (?:\\w+::)*(\\w+)",
                                            G_REGEX_RAW, 0, nullptr);
    g_autoptr(GMatchInfo) match = nullptr;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (g_regex_match(pattern, symbol_table, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, nullptr))
        g_ptr_array_add(names, g_match_info_fetch(match, 1));
    return names;
}

// Rejects a misspelled entry point, or a C++ overload with the wrong parameter types. Either would
// silently disable checks.
static bool reject_misspelled_entries(const subject_t *subject, const toolchain_t *toolchain,
                                      const char *library_path, GError **error) {
    g_autoptr(GPtrArray) exported_names = list_functions(toolchain, library_path, true, error);
    g_autoptr(GPtrArray) adapter_names =
        exported_names ? list_functions(toolchain, toolchain->objects->pdata[0], false, error)
                       : nullptr;
    entry_set_t entries = 0;
    for (entry_t e = 0; adapter_names && e < ENTRY_COUNT; e++)
        if (g_ptr_array_find_with_equal_func(exported_names, ENTRIES[e].symbol, g_str_equal,
                                             nullptr))
            entries |= ENTRY_BIT(e);
    for (guint i = 0; adapter_names && i < adapter_names->len; i++) {
        entry_t similar_entry = entry_find_similar(adapter_names->pdata[i], entries);
        if (similar_entry < ENTRY_COUNT)
            return error_set(error, ERROR_BUILD,
                             "%s: '%s' is close to an entry point, but is not one. Rename it, or "
                             "include <shadecheck.h> and define exactly\n    %s",
                             subject->spec, (char *)adapter_names->pdata[i],
                             ENTRIES[similar_entry].signature);
    }
    return adapter_names != nullptr;
}

// Replaces the paths of temporary files in the linker's message with the user's source files.
static void rewrite_link_error(const subject_t *subject, const toolchain_t *toolchain,
                               const char *copy_name, GError *error) {
    GString *text = g_string_new(error->message);
    for (guint i = 0; i < toolchain->objects->len; i++)
        g_string_replace(text, toolchain->objects->pdata[i],
                         i > 0 ? subject->build_options.sources->pdata[i - 1] : subject->spec, 0);
    g_string_replace(text, copy_name, subject->spec, 0);
    if (strstr(text->str, "undefined reference") || strstr(text->str, "undefined symbol"))
        g_string_append(text, "\nDeclare what defines it: 'source FILE', or 'ldflags -lNAME'.");
    g_free(error->message);
    error->message = g_string_free(text, FALSE);
}

static char *build_library(const subject_t *subject, const char *path, const char *text,
                           toolchain_t *toolchain, GError **error) {
    g_autofree char *source = generate_source(subject, path, text);
    bool is_c = g_ascii_strcasecmp(strrchr(path, '.'), ".c") == 0;
    const char *copy_name = is_c ? "sc-adapter.c" : "sc-adapter.cc";
    g_autofree char *file = toolchain_write_file(toolchain, copy_name, source, error);
    bool ok = file && toolchain_add_file(toolchain, file, error);
    for (guint i = 0; ok && i < subject->build_options.sources->len; i++)
        ok = toolchain_add_file(toolchain, subject->build_options.sources->pdata[i], error);
    char *library_path = ok ? toolchain_link_library(toolchain, error) : nullptr;
    if (ok && !library_path && error)
        rewrite_link_error(subject, toolchain, copy_name, *error);
    if (!library_path)
        g_prefix_error(error, "cannot build %s: ", subject->spec);
    return library_path;
}

bool adapter_build(subject_t *subject, GError **error) {
    g_autofree char *text = text_file_read(subject->spec, error);
    if (!text ||
        !comment_scanner_read(&subject->parser, text, COMMENT_STYLE_C, subject->spec, error) ||
        !subject_apply_options(subject, error))
        return false;
    g_autofree char *path = g_canonicalize_filename(subject->spec, nullptr);
    g_auto(toolchain_t) toolchain = {};
    if (!toolchain_init(&toolchain, path, &subject->build_options, &subject->parser, error))
        return false;
    g_autofree char *library_path = build_library(subject, path, text, &toolchain, error);
    if (!library_path || !reject_misspelled_entries(subject, &toolchain, library_path, error))
        return false;
    // The descriptor keeps the library readable after the scratch directory is removed, so no file
    // remains even if the process is killed.
    subject->library_fd = open(library_path, O_RDONLY | O_CLOEXEC);
    return subject->library_fd >= 0 ||
           error_set(error, ERROR_IO, "cannot open %s: %s", library_path, g_strerror(errno));
}
