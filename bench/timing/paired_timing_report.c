// Formats the result of a paired timing of two subjects.
#include "bench/timing/paired_timing_report.h"

#include "bench/timing/machine.h"
#include "bench/timing/workload.h"
#include "reports/formats/json_value.h"

enum { FORMAT_VERSION = 1 };

static bool has_output_mismatch(const paired_timing_t *timing) {
    bool has_mismatch = false;
    for (entry_t e = 0; e < ENTRY_COUNT; e++)
        has_mismatch |= timing->mismatch_fractions[e] > 0;
    return has_mismatch;
}

// Ends a line, with setting `index` unless that is the default setting.
static void print_setting(const subject_t *new_subject, const GArray *settings, unsigned index,
                          FILE *stream) {
    g_autofree char *text = timing_setting_format(settings, index, &new_subject->contract);
    fprintf(stream, "%s%s\n", index ? ", at " : "", index ? text : "");
}

static void print_unmatched_params(const subject_t *subject, const subject_t *other_subject,
                                   FILE *stream) {
    for (int i = 0; i < subject->contract.param_count; i++) {
        const parameter_t *param = &subject->contract.params[i];
        if (parameter_is_variable(param) &&
            contract_find_param(&other_subject->contract, param->name, nullptr) < 0)
            fprintf(stream, "  note: only %s has the parameter %s, which stays at %g\n",
                    subject->spec, param->name, param->default_value);
    }
}

void paired_timing_print_report(const subject_t *old_subject, const subject_t *new_subject,
                                const GArray *settings, const paired_timing_t *timing,
                                FILE *stream) {
    fprintf(stream, "%s against %s: %s%s\n", new_subject->spec, old_subject->spec,
            TIMING_VERDICT_NAMES[paired_timing_get_verdict(timing)],
            has_output_mismatch(timing) ? ", and the OUTPUTS DIFFER" : "");
    for (entry_t e = 0; e < ENTRY_COUNT; e++) {
        const timing_ratio_t *ratio = &timing->ratios[e];
        if (timing->entries & ENTRY_BIT(e)) {
            g_autofree char *change_text = ratio_format_change(ratio);
            fprintf(stream, "  %-10s %-7s %s, from %.4g to %.4g ns per item", entry_get_name(e),
                    TIMING_VERDICT_NAMES[ratio->verdict], change_text, ratio->typical_times.before,
                    ratio->typical_times.after);
            print_setting(new_subject, settings, timing->ratio_settings[e], stream);
        } else if ((workload_get_timed_entries(old_subject) |
                    workload_get_timed_entries(new_subject)) &
                   ENTRY_BIT(e)) {
            fprintf(stream, "  %-10s only in %s\n", entry_get_name(e),
                    old_subject->entries & ENTRY_BIT(e) ? old_subject->spec : new_subject->spec);
        }
        if (timing->mismatch_fractions[e] > 0) {
            fprintf(stream, "  %-10s outputs differ at %.1f%% of the inputs", "",
                    100 * timing->mismatch_fractions[e]);
            print_setting(new_subject, settings, timing->mismatch_settings[e], stream);
        }
    }
    print_unmatched_params(old_subject, new_subject, stream);
    print_unmatched_params(new_subject, old_subject, stream);
}

char *paired_timing_format_json(const subject_t *old_subject, const subject_t *new_subject,
                                const paired_timing_config_t *config,
                                const paired_timing_t *timing) {
    json_t *results = json_array();
    for (entry_t e = 0; e < ENTRY_COUNT; e++) {
        if (!(timing->entries & ENTRY_BIT(e)))
            continue;
        g_autofree char *setting_text = timing_setting_format(
            config->settings, timing->ratio_settings[e], &new_subject->contract);
        json_t *result_json = json_pack("{s:s, s:s, s:f}", "entry", entry_get_name(e), "at",
                                        setting_text, "differing", timing->mismatch_fractions[e]);
        json_object_update_new(result_json, ratio_encode_json(&timing->ratios[e]));
        json_array_append_new(results, result_json);
    }
    return report_serialize_document(
        json_pack("{s:i, s:s, s:b, s:o, s:o, s:f, s:o, s:o}", "format", FORMAT_VERSION, "verdict",
                  TIMING_VERDICT_NAMES[paired_timing_get_verdict(timing)], "outputs_differ",
                  has_output_mismatch(timing), "old", report_encode_string(old_subject->spec),
                  "new", report_encode_string(new_subject->spec), "threshold", config->threshold,
                  "cpu", report_encode_string(machine_get_cpu_name()), "results", results));
}
