// Fuzz targets that parse and prepare subjects. Nothing is compiled; only measurements are
// evaluated.
#include "suite/tests/fuzz/fuzz.h"

#include "suite/checks/check.h"
#include "suite/declarations/comment_scanner.h"
#include "suite/numerics/direction.h"
#include "suite/platform/scratch.h"
#include "suite/runner/introspect.h"
#include "suite/runner/subject_open.h"
#include "suite/subjects/measured/merl.h"
#include "suite/subjects/shader/shader.h"

#include <unistd.h>

static void evaluate_measurement(const subject_t *subject) {
    g_autoptr(scratch_t) scratch = scratch_create();
    SCRATCH(scratch, call_trace_t, trace);
    SCRATCH(scratch, input_batch_t, inputs);
    SCRATCH(scratch, output_batch_t, outputs);
    memset(trace, 0, sizeof *trace);
    const vec3_t directions[] = {{{0, 0, 1}},
                                 {{1, 0, 0}},
                                 {{0, 0, -1}},
                                 direction_normalize(1, 1, 1),
                                 direction_normalize(-1, -0.1, 0.01),
                                 direction_normalize(-0.1, 1, 2)};
    input_batch_init(G_N_ELEMENTS(directions) * G_N_ELEMENTS(directions), inputs);
    for (size_t i = 0; i < inputs->count; i++) {
        vec3_batch_set(directions[i / G_N_ELEMENTS(directions)], i, &inputs->wo);
        vec3_batch_set(directions[i % G_N_ELEMENTS(directions)], i, &inputs->arg);
    }
    instance_t instance;
    g_assert(instance_load(&instance, subject, trace, nullptr));
    for (entry_t entry = 0; entry < ENTRY_SETUP; entry++)
        if (instance.entries & ENTRY_BIT(entry))
            instance_call(&instance, entry, inputs, outputs);
}

// A stub that replaces introspect.c, which loads the subject in a worker.
bool subject_introspect(subject_t *subject, GError **error) {
    (void)error;
    if (subject->is_measured)
        evaluate_measurement(subject);
    subject->entries = ENTRY_BIT(ENTRY_EVAL);
    return true;
}

static void open_subject(const subject_kind_t *kind, const char *path) {
    GError *error = nullptr;
    g_autoptr(subject_t) subject = subject_open_with_kind(
        kind, path, &(subject_options_t){.check_ids = check_get_ids()}, &error);
    fuzz_assert_error_state(subject, &error);
}

void fuzz_declarations(fuzz_input_t input) {
    fuzz_input_t file = fuzz_split_input(&input);
    g_autofree char *text = g_strndup((const char *)file.data, file.size);
    g_autofree char *option = g_strndup((const char *)input.data, input.size);
    for (comment_style_t style = 0; style <= COMMENT_STYLE_MANIFEST; style++) {
        GError *error = nullptr;
        g_autoptr(subject_t) subject =
            subject_create("a", &(subject_options_t){.check_ids = check_get_ids()});
        if (fuzz_assert_error_state(
                comment_scanner_read(&subject->parser, text, style, "a", &error) &&
                    (strchr(option, ' ') == nullptr ||
                     declaration_parser_add_line(&subject->parser, option, nullptr, 0, &error)) &&
                    declaration_parser_finalize(&subject->parser, &error),
                &error))
            fuzz_assert_error_state(contract_override_param(&subject->contract, option, &error),
                                    &error);
        for (const parameter_t *parameter = subject->contract.params;
             parameter < subject->contract.params + subject->contract.param_count; parameter++)
            g_assert(parameter->min <= parameter->default_value &&
                     parameter->default_value <= parameter->max);
    }
}

// Runs every step before compilation, then remaps the shader's text as if it were a compiler log.
static bool prepare_hlsl(subject_t *subject, GError **error) {
    g_auto(token_list_t) source;
    token_list_init(&source, subject->spec, subject);
    g_auto(mapped_source_t) hlsl;
    mapped_source_init(&hlsl);
    if (!shader_read_source(subject, &source, error) || !shader_create(subject, &source, error) ||
        !shader_add_glue(subject, &source, LANGUAGE_HLSL, &hlsl, error))
        return false;
    g_free(mapped_source_remap_errors(&hlsl, hlsl.text->str));
    return true;
}

void fuzz_shader(fuzz_input_t input) {
    fuzz_write_file("a", fuzz_split_input(&input));
    fuzz_write_file("b", fuzz_split_input(&input));
    fuzz_write_file("c", input);
    open_subject(&KIND_GLSL, "a");
    open_subject(&(subject_kind_t){.prepare = prepare_hlsl, .release = shader_free}, "a");
}

void fuzz_brdf(fuzz_input_t input) {
    open_subject(nullptr, fuzz_write_file("a.brdf", input));
}

// A full-size MERL file is slow to read, so only 1 in 256 input sizes is padded to that size.
void fuzz_merl(fuzz_input_t input) {
    const char *path = fuzz_write_file("a.binary", input);
    if (input.size % 256 == sizeof MERL_HEADER)
        g_assert(truncate(path, MERL_FILE_SIZE) == 0);
    open_subject(nullptr, path);
}

void fuzz_rgl(fuzz_input_t input) {
    open_subject(nullptr, fuzz_write_file("a.bsdf", input));
}
