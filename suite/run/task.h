// A task is one test case at one setting of the parameters, and the checks to run on it. Its result
// depends only on the task and the seed, never on which worker runs it.
#ifndef SC_RUN_TASK_H
#define SC_RUN_TASK_H

#include "suite/probes/cause.h"
#include "suite/probes/fingerprint.h"
#include "suite/probes/peak.h"
#include "suite/run/settings.h"

// The inputs of a TEST_CASE_VIEW task.
typedef struct {
    vec3_t wo;
    // If its entry point is sc_area_light, the one call to check in place of generated lights.
    call_record_t call;
} task_view_t;

typedef struct {
    test_case_kind_t kind;
    check_set_t checks;
    float params[MAX_PARAMS];
    uint64_t seed;    // if 0, task_get_seed derives the seed
    float min_cosine; // if 0, task_get_min_cosine derives it from the effort
    correction_t correction;
    bool high_budget;
    entry_set_t disabled_entries; // those that made a worker fail
    bool is_unbatched; // one item per call, so that the call trace names the failing item
    bool is_filtered;  // the log omits some of its outcomes, so a missing one is no evidence of a
                       // pass
    bool is_replay;    // it is a baseline's test case that a run without the baseline does not have
    // Selected by `kind`. The kinds that are not listed have no inputs of their own.
    union {
        task_view_t view;             // TEST_CASE_VIEW
        call_exclusions_t exclusions; // TEST_CASE_EDGE_INPUTS
        call_record_t single_call;    // TEST_CASE_SINGLE_CALL
        entry_t peak_entry;           // TEST_CASE_PEAK
    };
} task_t;

// Further causes of one task are merged with these, so a higher limit only narrows the regions of a
// subject with very many faults.
enum { MAX_TASK_CAUSES = 24 };

typedef struct {
    outcome_t outcomes[CHECK_COUNT];
    guint cause_count;
    cause_t causes[MAX_TASK_CAUSES]; // of the additive checks' outcomes
    entry_set_t disabled_entries;    // those that the task did not call because they had failed
    bool has_worker_failure;         // the subject crashed, exited or timed out in this task
    // Selected by the task's `kind`. Zero for the kinds that are not listed.
    union {
        size_t sample_count;       // TEST_CASE_VIEW
        call_output_t output;      // TEST_CASE_SINGLE_CALL
        fingerprint_t fingerprint; // TEST_CASE_FINGERPRINT
        peak_shape_t peak;         // TEST_CASE_PEAK
    };
} task_result_t;

// Returns the view direction of `task`, or the zero vector if its kind is not TEST_CASE_VIEW.
static inline vec3_t task_get_view_direction(const task_t *task) {
    return task->kind == TEST_CASE_VIEW ? task->view.wo : (vec3_t){};
}

// A 64-bit hash is shifted by this much to make a seed below 2^53, which a JSON number holds
// exactly.
enum { SEED_SHIFT = 64 - 53 };

// Returns `task->seed`, or if that is 0, a hash of the run's seed and the task's inputs.
uint64_t task_get_seed(const task_t *task, const subject_t *subject,
                       const run_settings_t *settings);

// Returns the smallest |cos theta| of the directions that `task` generates.
float task_get_min_cosine(const task_t *task, const run_settings_t *settings);

// Runs `task` in a worker, and fills `result`, which must be zero.
void task_execute(worker_context_t *worker, const run_settings_t *settings, const task_t *task,
                  task_result_t *result);

// Reduces `causes`, an array of cause_t, and stores them in `result`.
void task_result_set_causes(GArray *causes, task_result_t *result);

// Returns those of `requested_checks` that have a `run_case` function for `kind`.
check_set_t task_get_active_checks(check_set_t requested_checks, test_case_kind_t kind);

// Returns those of `requested_checks` that have a `finalize_case` function, which observes every
// test case.
check_set_t task_get_passive_checks(check_set_t requested_checks);

#endif
