#include "suite/run/run.h"

#include "suite/run/baseline.h"
#include "suite/run/limit_cases.h"
#include "suite/run/refine_cases.h"
#include "suite/run/search.h"
#include "suite/run/sweep.h"

check_set_t run_get_applicable_checks(const subject_t *subject, check_set_t requested_checks) {
    for (check_index_t i = 0; i < CHECK_COUNT; i++)
        if (check_get_skip_reason(i, &subject->contract, subject->entries))
            check_set_remove(&requested_checks, i);
    return requested_checks;
}

static void sweep_and_search(check_run_t *run) {
    const check_set_t checks = run->checks;
    g_autoptr(GArray) tasks = sweep_plan_tasks(run->subject, run->settings, checks);
    executor_begin_stage(run->executor, "sweeping", "the parameters", tasks->len);
    executor_run_tasks(run->executor, (const task_t *)(void *)tasks->data, tasks->len,
                       outcome_log_add_result, &run->log);
    for (check_index_t i = 0; i < CHECK_COUNT; i++)
        if (check_set_contains(checks, i))
            search_find_worst_case(run, i);
    limit_cases_run(run);
    for (check_index_t i = 0; i < CHECK_COUNT; i++)
        if (check_set_contains(checks, i))
            refine_cases(run, i);
}

void run_init(const subject_t *subject, const run_settings_t *settings, check_run_t *run) {
    *run = (check_run_t){.subject = subject,
                         .settings = settings,
                         .checks = run_get_applicable_checks(subject, settings->selected_checks),
                         .executor = executor_create(subject, settings, -1)};
    outcome_log_init(&run->log);
}

void run_clear(check_run_t *run) {
    executor_free(run->executor);
    outcome_log_clear(&run->log);
}

void run_test_cases(check_run_t *run, const result_subject_t *baseline) {
    sweep_and_search(run);
    if (baseline)
        baseline_accept_faults(run, baseline);
}
