#include "suite/pipeline/pipeline.h"

#include "reports/result_spill.h"
#include "suite/diagnosis/diagnosis.h"
#include "suite/runner/subject_open.h"

static bool check_subject(const pipeline_config_t *config, guint spec_index,
                          result_subject_t *subject_result, GError **error) {
    g_autoptr(subject_t) subject =
        subject_open(subject_result->spec, &config->subject_options, error);
    g_autoptr(result_subject_t) baseline_subject =
        config->baseline ? baseline_match_load_entry(config->baseline, spec_index, subject_result)
                         : nullptr;
    if (!subject || !diagnosis_check_subject(subject, &config->settings, baseline_subject,
                                             subject_result, error))
        return false;
    plot_data_collect(subject, &config->plot_options, config->settings.job_count, subject_result);
    return true;
}

result_t *pipeline_check_subjects(const pipeline_config_t *config) {
    const shard_t shard = config->shard;
    result_t *result = result_create(config->settings.seed, EFFORT_NAMES[config->settings.effort]);
    guint32 run_hash =
        shard_compute_run_hash(config->specs, &config->subject_options, &config->settings);
    for (guint i = shard.first_index; i < shard.end_index; i++) {
        g_autofree char *name = g_path_get_basename(config->specs[i]);
        result_subject_t *subject_result = result_add_subject(result, name, config->specs[i]);
        if (shard_is_partial(shard))
            subject_result->shard_origin =
                (result_shard_origin_t){run_hash, i, shard.subject_count};
        g_autoptr(GError) error = nullptr;
        if (!check_subject(config, i, subject_result, &error))
            subject_result->error_message = g_strdup(error->message);
        if (config->on_subject)
            config->on_subject(config->context, i - shard.first_index, subject_result, error);
        result_spill_last_subject(result, nullptr);
    }
    return result;
}
