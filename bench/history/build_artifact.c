// Extracts a subject's build, and loads a stored build as a subject.
#include "bench/history/build_artifact.h"

#include "models/models.h"
#include "reports/result.h"
#include "suite/platform/error.h"
#include "suite/runner/subject_open.h"
#include "suite/subjects/builtin/builtin_registry.h"
#include "suite/subjects/kind.h"
#include "suite/subjects/native/shared_library.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>

// Both embedded files are in the build directory; see tools/rules.mk.
static const char MODELS_FLAGS[] = {
#embed "flags" suffix(, 0)
};
static const unsigned char MODELS_LIBRARY[] = {
#embed "models.so"
};

GBytes *build_artifact_get_models(void) {
    return g_bytes_new_static(MODELS_LIBRARY, sizeof MODELS_LIBRARY);
}

GBytes *build_artifact_read(const subject_t *subject, GBytes *models_library, GError **error) {
    if (builtin_is_simd_model(subject))
        return g_bytes_ref(models_library);
    if (subject->kind != &KIND_ADAPTER && subject->kind != &KIND_PLUGIN) {
        error_set(error, ERROR_SUBJECT,
                  "%s has no build to store: expected a C or C++ adapter, a plugin or a SIMD "
                  "model. For other subjects, run 'bench compare' on two checkouts",
                  subject->spec);
        return nullptr;
    }
    g_autofree char *library_path = g_strdup_printf("/proc/self/fd/%d", subject->library_fd);
    char *contents;
    size_t size;
    return g_file_get_contents(subject->kind == &KIND_ADAPTER ? library_path : subject->spec,
                               &contents, &size, error)
               ? g_bytes_new_take(contents, size)
               : nullptr;
}

char *build_artifact_format_flags(const subject_t *subject) {
    if (subject->kind != &KIND_ADAPTER)
        return builtin_is_simd_model(subject) ? g_strchomp(g_strdup(MODELS_FLAGS)) : nullptr;
    GString *flags = g_string_new("-O2");
    for (guint i = 0; i < subject->build_options.cflags->len; i++)
        g_string_append_printf(flags, " %s", (char *)subject->build_options.cflags->pdata[i]);
    return g_string_free(flags, FALSE);
}

char *build_artifact_format_params(const subject_t *subject) {
    GString *params = g_string_new(nullptr);
    for (int i = 0; i < subject->contract.param_count; i++)
        g_string_append_printf(params, "%s%s=%s", i ? " " : "", subject->contract.params[i].name,
                               result_format_float(subject->contract.params[i].default_value).text);
    return g_string_free(params, FALSE);
}

char *build_artifact_format_ranges(const subject_t *subject) {
    GString *ranges = g_string_new(nullptr);
    for (int i = 0; i < subject->contract.param_count; i++) {
        const parameter_t *param = &subject->contract.params[i];
        g_string_append_printf(ranges, "%s%s=%s:%s", i ? " " : "", param->name,
                               result_format_float(param->declared_range[0]).text,
                               result_format_float(param->declared_range[1]).text);
    }
    return g_string_free(ranges, FALSE);
}

void build_artifact_restore_ranges(subject_t *subject, const char *ranges) {
    contract_t *contract = &subject->contract;
    for (int i = 0; i < contract->param_count; i++) {
        contract->params[i].declared_range[0] = -INFINITY;
        contract->params[i].declared_range[1] = INFINITY;
    }
    g_auto(GStrv) tokens = g_strsplit_set(ranges ? ranges : "", " =:", -1);
    for (char **token = tokens; token[0] && token[1] && token[2]; token += 3) {
        int index = contract_find_param(contract, token[0], nullptr);
        for (int end = 0; end < 2 && index >= 0; end++)
            contract->params[index].declared_range[end] =
                (float)g_ascii_strtod(token[1 + end], nullptr);
    }
}

// The subject's spec is LIBRARY/MODEL. A stored library may number its models and instruction sets
// differently, so both are selected by name. Existing histories depend on the names and signatures
// of the three functions that are looked up here.
static const sc_plugin *load_model(const subject_t *subject, call_trace_t *trace, GError **error) {
    (void)trace;
    g_autofree char *path = g_path_get_dirname(subject->spec),
                    *name = g_ascii_strdown(subject->name, -1);
    void *library = shared_library_open(path);
    if (!library) {
        error_set(error, ERROR_BUILD, "%s", dlerror());
        return nullptr;
    }
#define LOAD_FUNCTION(function) ((typeof(&(function)))dlsym(library, #function))
    const sc_plugin *plugin =
        LOAD_FUNCTION(sc_isa_use)(sc_isa_name(sc_isa_current()))
            ? LOAD_FUNCTION(sc_model_find)(name, LOAD_FUNCTION(sc_isa_current)())
            : nullptr;
#undef LOAD_FUNCTION
    if (!plugin)
        error_set(error, ERROR_BUILD,
                  "the stored build %s has no model '%s' for the instruction set %s", path, name,
                  sc_isa_name(sc_isa_current()));
    return plugin;
}

static bool open_library(subject_t *subject, GError **error) {
    subject->library_fd = open(subject->spec, O_RDONLY | O_CLOEXEC);
    return subject->library_fd >= 0
               ? subject_apply_options(subject, error)
               : error_set(error, ERROR_IO, "cannot open %s: %s", subject->spec, g_strerror(errno));
}

static const sc_plugin *load_adapter(const subject_t *subject, call_trace_t *trace,
                                     GError **error) {
    return KIND_ADAPTER.load(subject, trace, error);
}

static const subject_kind_t KIND_ARCHIVED_MODEL = {.extensions = "", .load = load_model};
static const subject_kind_t KIND_ARCHIVED_ADAPTER = {
    .extensions = "", .prepare = open_library, .load = load_adapter};

subject_t *build_artifact_open(const subject_t *template_subject, const char *path,
                               const char *params, GError **error) {
    g_auto(GStrv) lines = g_strsplit(params ? params : "", " ", -1);
    for (char **line = lines; *line; line++) {
        g_autoptr(GString) assignment = g_string_new(*line);
        g_string_replace(assignment, "=", " = ", 1);
        g_free(*line);
        *line = g_strconcat("param ", assignment->str, nullptr);
    }
    subject_options_t options = template_subject->options;
    options.extra_declarations = lines;
    options.overrides = nullptr;

    bool is_model = builtin_is_simd_model(template_subject);
    g_autofree char *spec =
        g_build_filename(path, is_model ? template_subject->name : nullptr, nullptr);
    const subject_kind_t *kind = is_model                                  ? &KIND_ARCHIVED_MODEL
                                 : template_subject->kind == &KIND_ADAPTER ? &KIND_ARCHIVED_ADAPTER
                                                                           : template_subject->kind;
    subject_t *subject = subject_open_with_kind(kind, spec, &options, error);
    if (!subject)
        return nullptr;
    subject->options.extra_declarations = nullptr;
    // Transmission determines the input directions, and an adapter's build lacks its declarations.
    g_array_unref(subject->contract.transmissions);
    subject->contract.transmissions = g_array_ref(template_subject->contract.transmissions);
    return subject;
}
