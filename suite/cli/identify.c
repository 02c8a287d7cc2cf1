// `shadecheck identify`: prints the reference model that matches each entry point of a subject.
#include "suite/analysis/identify/identify.h"
#include "suite/cli/cli.h"
#include "suite/runner/subject_runner.h"

static void print_model_match(const model_match_t *model_match) {
    static const char *const MATCH_PHRASES[] = {[MATCH_EXACT] = "is",
                                                [MATCH_PARTIAL] = "is, in part of its range,",
                                                [MATCH_PER_CHANNEL] = "is, channel by channel,",
                                                [MATCH_NEAR] = "is near"};
    if (!model_match->nearest_model) {
        printf("%s: nothing fits, since it gave no finite value above zero.\n",
               model_match->symbol);
        return;
    }
    if (model_match->quality == MATCH_NONE)
        printf("%s: nothing fits.\n  nearest    %s\n", model_match->symbol,
               model_match->nearest_model);
    else
        printf("%s %s %s:\n", model_match->symbol, MATCH_PHRASES[model_match->quality],
               model_match->nearest_model);
    for (guint i = 0; i < model_match->expect_lines->len; i++)
        puts(model_match->expect_lines->pdata[i]);
    printf("  residual   %.2g\n", model_match->residual);
    if (model_match->runner_up_name)
        printf("  runner-up  %s: %.2g against %.2g at one setting%s\n", model_match->runner_up_name,
               model_match->runner_up_residual, model_match->base_residual,
               model_match->is_runner_up_tied ? ", so it fits as well there" : "");
    for (guint i = 0; i < model_match->notes->len; i++)
        printf("  %s\n", (char *)model_match->notes->pdata[i]);
}

static int run_identify_command(char **specs, GError **error) {
    subject_options_t options;
    run_settings_t settings = {.effort = EFFORT_NORMAL,
                               .job_count = subject_runner_get_core_count()};
    if (g_strv_length(specs) != 1)
        error_set(error, ERROR_USAGE, "identify needs one subject; got %u", g_strv_length(specs));
    if (*error || !cli_parse_subject_options(&options, &settings.seed, error))
        return EXIT_USAGE;
    g_autoptr(subject_t) subject = subject_open(specs[0], &options, error);
    g_autoptr(GArray) model_matches =
        subject ? identify_subject(subject, &settings, error) : nullptr;
    if (!model_matches)
        return EXIT_USAGE;
    match_quality_t worst_match = MATCH_EXACT;
    for (guint i = 0; i < model_matches->len; i++) {
        const model_match_t *model_match = &g_array_index(model_matches, model_match_t, i);
        if (i > 0)
            putchar('\n');
        print_model_match(model_match);
        worst_match = MAX(worst_match, model_match->quality);
    }
    return worst_match == MATCH_NONE   ? EXIT_FAILED
           : worst_match == MATCH_NEAR ? EXIT_INCONCLUSIVE
                                       : EXIT_OK;
}

const command_t command_identify = {
    "identify",
    "SUBJECT",
    "Find the reference model that a subject computes, as an 'expect' line",
    "Fits eval, sc_ndf and sc_fresnel from their values alone. Each printed 'expect' line has\n"
    "passed the 'reference' check. The residual is the root mean square of the relative error.\n\n"
    "Exit status: 0 an exact fit; 1 no model fits; 2 invalid usage, or the subject could not be\n"
    "built or run; 3 an approximate fit.",
    {SUBJECT_OPTIONS},
    run_identify_command,
};
