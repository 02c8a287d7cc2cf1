// Two subjects under comparison: their shared parameters and entry points, and their results.
#ifndef SC_ANALYSIS_COMPARE_SUBJECT_PAIR_H
#define SC_ANALYSIS_COMPARE_SUBJECT_PAIR_H

#include "suite/analysis/compare/comparison_result.h"
#include "suite/run/settings.h"
#include "suite/runner/subject_runner.h"

// A side is the index of a subject in its pair.
enum { SIDE_COUNT = 2 };

typedef struct {
    subject_t *subjects[SIDE_COUNT];
    const run_settings_t *settings;
    double tolerance;
    // By index in the first subject: a parameter that is swept in it, and keeps its default in the
    // second.
    bool is_swept_in_first_only[MAX_PARAMS];
    // subject_pair_init sets the remaining fields.
    // A shallow copy of the first subject, with each parameter range restricted to what both
    // accept.
    subject_t shared_subject;
    int second_param_indices[MAX_PARAMS]; // each parameter's index in the second subject, or -1
    GArray *results;                      // of comparison_result_t
    GPtrArray *notes;
} subject_pair_t;

// The context of a worker: the side of the pair that it runs.
typedef struct {
    const subject_pair_t *pair;
    int side;
} side_context_t;

// Matches the parameters by name, and adds a note for each parameter or entry point that only one
// subject has. Fails if a shared parameter has no common value.
bool subject_pair_init(subject_pair_t *pair, GError **error);

// Frees the results and notes of `pair`, but not its subjects.
void subject_pair_clear(subject_pair_t *pair);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(subject_pair_t, subject_pair_clear)

// Returns the worst status among the results, or STATUS_SKIPPED if all are informational.
status_t subject_pair_get_status(const subject_pair_t *pair);

// Returns whether parameter `param_index` of subject `side` has more than one value, and is absent
// from the other subject.
bool subject_pair_is_unswept_param(const subject_pair_t *pair, int side, int param_index);

// Converts `shared_params` to the parameters of subject `side`. Unshared ones get their defaults.
void subject_pair_map_params(const subject_pair_t *pair, int side, const float *shared_params,
                             float side_params[MAX_PARAMS]);

// Returns the resolved properties of subject `side` at `shared_params`. They borrow `side_params`,
// which is filled as by subject_pair_map_params.
resolved_properties_t subject_pair_resolve_properties(const subject_pair_t *pair, int side,
                                                      const float *shared_params,
                                                      float side_params[MAX_PARAMS]);

// Returns `entry` and the entry points that can be compared with it, such as sc_eval_cos for
// sc_eval.
entry_set_t entry_get_equivalents(entry_t entry);

// Returns whether each subject defines at least one of `entries`.
bool subject_pair_has_entries(const subject_pair_t *pair, entry_set_t entries);

// Returns an empty, passing result that is named after the members of `entries` that the subjects
// define.
comparison_result_t subject_pair_create_result(const subject_pair_t *pair, entry_set_t entries,
                                               const char *unit);

// Returns a runner for one side, which borrows `side_context`. Jobs and results both have
// `job_size` bytes, so that one side's result can be the other side's job.
subject_runner_t *side_context_create_runner(side_context_t *side_context,
                                             subject_runner_job_fn_t *job_function,
                                             size_t job_size);

#endif
