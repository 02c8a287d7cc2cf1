// The state that the stages of one subject's run share.
#ifndef SC_RUN_CHECK_RUN_H
#define SC_RUN_CHECK_RUN_H

#include "reports/result.h"
#include "suite/run/outcome_log.h"

typedef struct {
    const subject_t *subject;
    const run_settings_t *settings;
    check_set_t checks; // the selected checks that apply to the subject
    executor_t *executor;
    outcome_log_t log;
} check_run_t;

// The outcome of one check, and the task that produced it.
typedef struct {
    task_t task;
    outcome_t outcome;
} finding_t;

// A simplified failure represents the original if it retains this fraction of its value. Empirical:
// a lower fraction gives simpler reproductions, which understate the fault more.
constexpr double MIN_RETAINED_FRACTION = 0.95;

#endif
