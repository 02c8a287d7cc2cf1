// Creates and frees subjects, and applies the command-line options to them.
#include "suite/subjects/kind.h"

#include <unistd.h>

bool subject_apply_options(subject_t *subject, GError **error) {
    for (char **line = subject->options.extra_declarations; line && *line; line++)
        if (!declaration_parser_add_line(&subject->parser, *line, nullptr, 0, error))
            return false;
    if (!declaration_parser_finalize(&subject->parser, error) ||
        (subject->options.expectations &&
         !declaration_parser_replace_expectations(&subject->parser, subject->options.expectations,
                                                  error)))
        return false;
    for (char **override = subject->options.overrides; override && *override; override++) {
        if (!contract_override_param(&subject->contract, *override, error)) {
            g_prefix_error(error, "%s: --set %s: ", subject->spec, *override);
            return false;
        }
    }
    return true;
}

subject_t *subject_create(const char *spec, const subject_options_t *options) {
    subject_t *subject = g_new(subject_t, 1);
    *subject = (subject_t){.spec = g_strdup(spec),
                           .name = g_path_get_basename(spec),
                           .options = *options,
                           .notes = g_ptr_array_new_with_free_func(g_free),
                           .library_fd = -1};
    contract_init(&subject->contract);
    build_options_init(&subject->build_options);
    shader_options_init(&subject->shader_options);
    declaration_parser_init(&subject->parser,
                            (declaration_targets_t){&subject->contract, &subject->build_options,
                                                    &subject->shader_options, options->check_ids});
    return subject;
}

void subject_free(subject_t *subject) {
    if (subject->library_fd >= 0)
        close(subject->library_fd);
    if (subject->loader_data)
        subject->kind->release(subject->loader_data);
    declaration_parser_clear(&subject->parser);
    shader_options_clear(&subject->shader_options);
    build_options_clear(&subject->build_options);
    contract_clear(&subject->contract);
    g_ptr_array_unref(subject->notes);
    g_free(subject->spec);
    g_free(subject->name);
    g_free(subject);
}

void subject_get_default_params(const subject_t *subject, float params[MAX_PARAMS]) {
    for (int i = 0; i < MAX_PARAMS; i++)
        params[i] =
            i < subject->contract.param_count ? subject->contract.params[i].default_value : 0;
}
