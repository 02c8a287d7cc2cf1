#include "suite/runner/subject_open.h"

#include "suite/platform/atomic_file.h"
#include "suite/platform/error.h"
#include "suite/platform/parse.h"
#include "suite/platform/text_file.h"
#include "suite/runner/introspect.h"
#include "suite/subjects/builtin/builtin_registry.h"
#include "suite/subjects/kind.h"

#include <string.h>

#define KIND(name) &KIND_##name,
static const subject_kind_t *const FILE_KINDS[] = {FOR_EACH_FILE_KIND};
#undef KIND

bool subject_has_known_extension(const char *path) {
    for (size_t i = 0; i < G_N_ELEMENTS(FILE_KINDS); i++)
        if (text_file_has_extension(path, FILE_KINDS[i]->extensions))
            return true;
    return false;
}

static const subject_kind_t *detect_kind(const char *spec, const char *name, GError **error) {
    const char *dot = strrchr(name, '.');
    g_auto(GStrv) builtin_names = builtin_list_names();
    if (!dot && strcmp(spec, name) == 0)
        return parse_find_keyword(spec, (const char *const *)builtin_names, "built-in model",
                                  error) >= 0
                   ? &KIND_BUILT_IN
                   : nullptr;
    g_autoptr(GString) known_extensions = g_string_new(nullptr);
    for (size_t i = 0; i < G_N_ELEMENTS(FILE_KINDS); i++) {
        if (text_file_has_extension(name, FILE_KINDS[i]->extensions))
            return FILE_KINDS[i];
        g_string_append(known_extensions, FILE_KINDS[i]->extensions);
    }
    error_set(error, ERROR_USAGE, "%s: a subject's name ends in one of %s", spec,
              g_strchomp(known_extensions->str));
    return nullptr;
}

static void drop_redundant_entry(subject_t *subject, entry_t preferred, entry_t redundant) {
    if ((subject->entries & ENTRY_BIT(preferred)) && (subject->entries & ENTRY_BIT(redundant))) {
        subject->entries &= ~ENTRY_BIT(redundant);
        subject->redundant_entries |= ENTRY_BIT(redundant);
        g_ptr_array_add(subject->notes,
                        g_strdup_printf("%s was not checked, since %s is there too",
                                        ENTRIES[redundant].symbol, ENTRIES[preferred].symbol));
    }
}

subject_t *subject_open(const char *spec, const subject_options_t *options, GError **error) {
    return subject_open_with_kind(nullptr, spec, options, error);
}

subject_t *subject_open_with_kind(const subject_kind_t *kind, const char *spec,
                                  const subject_options_t *options, GError **error) {
    g_autoptr(subject_t) subject = subject_create(spec, options);
    subject->kind = kind ? kind : detect_kind(spec, subject->name, error);
    if (subject->kind != &KIND_BUILT_IN)
        atomic_file_protect_input(spec, nullptr);
    if (!subject->kind || (subject->kind->prepare && !subject->kind->prepare(subject, error)) ||
        !subject_introspect(subject, error) || !entry_set_validate(subject->entries, spec, error))
        return nullptr;
    for (guint i = 0; i < subject->contract.transmissions->len; i++) {
        const transmits_declaration_t *transmission =
            &g_array_index(subject->contract.transmissions, transmits_declaration_t, i);
        if (!transmission->is_thin && !transmission->has_eta &&
            !(subject->entries & ENTRY_BIT(ENTRY_ETA))) {
            error_set(error, ERROR_SYNTAX,
                      "%s: 'transmits' needs eta=VALUE, 'thin', or the entry point sc_eta", spec);
            return nullptr;
        }
    }
    declaration_parser_warn_unused(&subject->parser, subject->kind->build_keywords);
    for (guint i = 0; i < subject->parser.warnings->len; i++)
        g_ptr_array_add(subject->notes, g_strdup(subject->parser.warnings->pdata[i]));
    drop_redundant_entry(subject, ENTRY_EVAL, ENTRY_EVAL_COS);
    drop_redundant_entry(subject, ENTRY_SAMPLE, ENTRY_DIRECTION);
    return g_steal_pointer(&subject);
}
