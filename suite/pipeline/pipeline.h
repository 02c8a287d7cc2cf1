// The work of `shadecheck check`: opens, checks and diagnoses each subject, and collects its plot
// data. It prints nothing.
#ifndef SC_PIPELINE_PIPELINE_H
#define SC_PIPELINE_PIPELINE_H

#include "suite/analysis/plot_data/plot_data.h"
#include "suite/pipeline/baseline_match.h"
#include "suite/pipeline/shard.h"

typedef struct {
    char **specs; // the subjects of all shards, NULL-terminated
    shard_t shard;
    subject_options_t subject_options;
    run_settings_t settings;
    plot_options_t plot_options;
    const baseline_match_t *baseline; // may be NULL
    // Called with each complete subject, before its bulk data is spilled to disk. `index` counts
    // from the start of the shard. `error` is NULL unless the subject could not be checked. May be
    // NULL.
    void (*on_subject)(void *context, guint index, const result_subject_t *subject_result,
                       const GError *error);
    void *context;
} pipeline_config_t;

// Checks the subjects of `config->shard`, and returns their result. A subject that cannot be
// checked has an `error_message` in the result, and does not stop the others.
result_t *pipeline_check_subjects(const pipeline_config_t *config);

#endif
