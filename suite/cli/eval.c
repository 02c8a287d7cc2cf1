// The `eval` command. Its input options are generated from the list of inputs.
#include "suite/cli/cli.h"
#include "suite/numerics/direction.h"
#include "suite/run/evaluation.h"

#include <math.h>

// A direction whose length is this close to 1 is a unit vector rounded to float, as in a rerun
// command, and keeps its exact bits. The bound is about 16 ulps.
constexpr double UNIT_LENGTH_TOLERANCE = 2e-6;

static char *input_texts[INPUT_KIND_COUNT], *stream_text;

#define INPUT(id, name, domain, slot, count, help)                                                 \
    OPTION_TEXT(#name, &input_texts[INPUT_INDEX_##id], help,                                       \
                (count) > 1                 ? "X,Y,Z:..."                                          \
                : (domain) == DOMAIN_RADIUS ? "X"                                                  \
                                            : "X,Y,Z"),

static const GOptionEntry OPTIONS[] = {
    EVERY_INPUT OPTION_TEXT("stream", &stream_text, "The state of sc_random, from a rerun command",
                            "N"),
    {},
};

static bool parse_point(const char *text, domain_t domain, vec3_t *point, GError **error) {
    g_auto(GStrv) components = g_strsplit(text, ",", -1);
    bool is_scalar = domain_is_scalar(domain);
    guint count = is_scalar ? 1 : VEC3_SIZE;
    if (g_strv_length(components) != count)
        return error_set(error, ERROR_USAGE, "expected %s",
                         is_scalar ? "one number" : "three numbers separated by commas");
    for (guint i = 0; i < count; i++)
        if (!parse_float(g_strstrip(components[i]), &point->v[VEC3_SIZE - count + i], error))
            return false;
    if (!domain_contains_point(domain, *point))
        return error_set(error, ERROR_USAGE, "expected %s", domain_get_description(domain));
    if (domain_has_directions(domain) &&
        fabs(direction_get_length(*point) - 1) > UNIT_LENGTH_TOLERANCE)
        *point = direction_normalize(point->v[0], point->v[1], point->v[2]);
    return true;
}

static bool parse_input(const input_info_t *input, const char *text, call_record_t *call,
                        GError **error) {
    g_auto(GStrv) points = g_strsplit(text, ":", -1);
    bool ok = g_strv_length(points) == (guint)input->slot_count ||
              error_set(error, ERROR_USAGE, "got %u colon-separated values; expected %d",
                        g_strv_length(points), input->slot_count);
    for (int k = 0; k < input->slot_count && ok; k++)
        ok = parse_point(points[k], input->domain, &call->slots[input->first_slot + k], error);
    if (!ok)
        g_prefix_error(error, "--%s %s: ", input->name, text);
    return ok;
}

static bool parse_call(unsigned *input_mask, call_record_t *call, GError **error) {
    for (input_index_t i = 0; i < INPUT_KIND_COUNT; i++) {
        if (input_texts[i] && !parse_input(&INPUTS[i], input_texts[i], call, error))
            return false;
        *input_mask |= input_texts[i] ? 1u << i : 0;
    }
    if (!(*input_mask & (INPUT_WO | ~(unsigned)SURFACE_INPUTS)))
        return error_set(error, ERROR_USAGE,
                         "eval needs --wo, alone or with one of --wi, --u and --quad");
    return cli_parse_integer("--stream", stream_text, 0, UINT64_MAX, &call->stream, error);
}

static void print_numbers(const char *label, const float *numbers, int count) {
    printf("%-22s", label);
    for (int i = 0; i < count; i++)
        printf(" %s", isnan(numbers[i]) ? "nan" : result_format_float(numbers[i]).text);
    putchar('\n');
}

static void print_call(const evaluation_step_t *step) {
    unsigned output_mask = ENTRIES[step->entry].output_mask;
    const call_output_t *output = &step->output;
    const char *pdf_label = output->is_delta ? "  pdf, of a delta lobe" : "  pdf";
    if (output_mask & OUTPUT_DIRECTION)
        print_numbers(step->label, output->direction.v, VEC3_SIZE);
    if (output_mask & OUTPUT_VALUE)
        print_numbers(output->is_sample ? "  weight" : step->label, output->value.v, CHANNEL_COUNT);
    if (output_mask & OUTPUT_SCALAR)
        print_numbers(output->is_sample ? pdf_label : step->label, &output->scalar, 1);
}

static void print_step(const evaluation_step_t *step) {
    switch (step->kind) {
    case EVALUATION_CALL:
        print_call(step);
        break;
    case EVALUATION_OUTCOME:
        printf("%-15s %-10.3g %s\n", step->label, step->value, step->description);
        break;
    case EVALUATION_WORKER_FAILURE:
        puts(step->description);
        break;
    case EVALUATION_NO_INTEGRALS:
        puts("no integrals: --wo must be above the surface, or below it for a subject that "
             "declares its lower side");
        break;
    }
}

static int run_eval_command(char **specs, GError **error) {
    subject_options_t options;
    run_settings_t settings = {.effort = EFFORT_NORMAL, .job_count = 1};
    unsigned input_mask = 0;
    call_record_t call = {.cos_i = NAN};
    if (g_strv_length(specs) != 1)
        error_set(error, ERROR_USAGE, "eval needs one subject; got %u", g_strv_length(specs));
    if (*error || !cli_parse_subject_options(&options, &settings.seed, error) ||
        !parse_call(&input_mask, &call, error))
        return EXIT_USAGE;
    g_autoptr(subject_t) subject = subject_open(specs[0], &options, error);
    g_autoptr(GArray) steps =
        subject ? evaluation_run(subject, &settings, input_mask, &call, error) : nullptr;
    if (!steps)
        return EXIT_USAGE;
    int exit_status = EXIT_OK;
    for (guint i = 0; i < steps->len; i++) {
        const evaluation_step_t *step = &g_array_index(steps, evaluation_step_t, i);
        print_step(step);
        if (step->kind == EVALUATION_WORKER_FAILURE)
            exit_status = EXIT_FAILED;
    }
    return exit_status;
}

const command_t command_eval = {
    "eval",
    "SUBJECT",
    "Call a subject once, to reproduce a finding",
    "With --wo alone, prints the integrals of that view: the albedo, and the sampler compared\n"
    "with its pdf. Parameters have their default values unless --set overrides them. Directions\n"
    "are normalized.\n\n"
    "Exit status: 0 success; 1 the subject crashed, timed out or exited; 2 invalid usage.",
    {OPTIONS, SUBJECT_OPTIONS},
    run_eval_command,
};
