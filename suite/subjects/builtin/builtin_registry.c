// Lists, finds and loads the built-in subjects.
#include "suite/subjects/builtin/builtin_registry.h"

#include "models/models.h"
#include "reference/quantity.h"
#include "suite/subjects/builtin/reference_plugin.h"
#include "suite/subjects/kind.h"

char **builtin_list_simd_names(void) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (size_t i = 0; sc_model_name(i); i++)
        g_strv_builder_add(names, sc_model_name(i));
    return g_strv_builder_end(names);
}

bool builtin_is_simd_model(const subject_t *subject) {
    g_autofree char *lowercase_name = g_ascii_strdown(subject->spec, -1);
    return subject->kind == &KIND_BUILT_IN && sc_model_find(lowercase_name, sc_isa_current());
}

char **builtin_list_names(void) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_auto(GStrv) simd_names = builtin_list_simd_names();
    g_strv_builder_addv(names, (const char **)simd_names);
    for (size_t i = 0; ref_quantity_number(i); i++)
        if (ref_quantity_number(i)->pdf)
            g_strv_builder_add(names, ref_quantity_number(i)->name);
    return g_strv_builder_end(names);
}

const sc_plugin *builtin_find_plugin(const char *name) {
    g_autofree char *lowercase_name = g_ascii_strdown(name, -1);
    const sc_plugin *simd_plugin = sc_model_find(lowercase_name, sc_isa_current());
    return simd_plugin ? simd_plugin : reference_plugin_find(lowercase_name);
}

static const sc_plugin *load_builtin(const subject_t *subject, call_trace_t *trace,
                                     GError **error) {
    (void)trace, (void)error;
    return builtin_find_plugin(subject->spec);
}

const subject_kind_t KIND_BUILT_IN = {"", nullptr, load_builtin};
