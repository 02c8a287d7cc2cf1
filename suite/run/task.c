#include "suite/run/task.h"

#include "suite/numerics/random.h"
#include "suite/probes/edge_cases.h"

#include <math.h>

check_set_t task_get_active_checks(check_set_t requested_checks, test_case_kind_t kind) {
    check_set_t active_checks = {};
    for (check_index_t i = 0; i < CHECK_COUNT; i++)
        if (CHECKS[i]->run_case[kind])
            check_set_add(&active_checks, i);
    return check_set_intersect(active_checks, requested_checks);
}

check_set_t task_get_passive_checks(check_set_t requested_checks) {
    check_set_t passive_checks = {};
    for (check_index_t i = 0; i < CHECK_COUNT; i++)
        if (CHECKS[i]->finalize_case)
            check_set_add(&passive_checks, i);
    return check_set_intersect(passive_checks, requested_checks);
}

uint64_t task_get_seed(const task_t *task, const subject_t *subject,
                       const run_settings_t *settings) {
    if (task->seed)
        return task->seed;
    uint64_t seed = random_mix(settings->seed, task->kind);
    seed = random_mix_floats(seed, task->params, (size_t)subject->contract.param_count);
    return random_mix_floats(seed, task_get_view_direction(task).v, VEC3_SIZE) >> SEED_SHIFT;
}

float task_get_min_cosine(const task_t *task, const run_settings_t *settings) {
    return task->min_cosine > 0 ? task->min_cosine
                                : (float)cos(settings_get_max_view_angle(settings));
}

static call_output_t evaluate_single_call(probe_t *probe, const call_record_t *call) {
    SCRATCH(probe->scratch, input_batch_t, inputs);
    SCRATCH(probe->scratch, sample_batch_t, samples);
    input_batch_from_call(call, inputs);
    if (!(probe->entries & ENTRY_BIT(call->entry)) || call->entry == ENTRY_SETUP)
        return (call_output_t){};
    if (call->entry == ENTRY_SAMPLE || call->entry == ENTRY_DIRECTION)
        probe_draw_samples(probe, inputs, samples);
    else
        probe_call_entry(probe, call->entry, inputs, &samples->outputs);
    return output_batch_get_item(&samples->outputs, call->entry, 0);
}

static void configure_probe(const task_t *task, probe_t *probe) {
    for (check_index_t i = 0; i < CHECK_COUNT; i++)
        if (CHECKS[i]->get_violation)
            CHECKS[i]->get_violation(probe)->check_index = i;
    if (!probe->causes)
        probe->causes = g_array_new(FALSE, FALSE, sizeof(cause_t));
    g_array_set_size(probe->causes, 0);
    bool has_exclusions = task->kind == TEST_CASE_EDGE_INPUTS && task->exclusions.count > 0;
    probe->exclusions = has_exclusions ? &task->exclusions : nullptr;
    probe->instance->call_per_item = task->is_unbatched;
    probe->high_budget = task->high_budget;
    probe_configure(probe, probe->instance->subject->entries & ~task->disabled_entries,
                    task->params, task->kind == TEST_CASE_VIEW ? task->view.wo.v[2] : NAN);
    probe->correction = task->correction;
    probe->properties.uses_importance_transport ^=
        task->correction.kind == CORRECTION_TRANSPORT_MODE;
}

// Returns the task's checks that can run with the entry points that are enabled in `probe`.
static check_set_t get_runnable_checks(const task_t *task, const probe_t *probe) {
    check_set_t checks = {};
    for (check_index_t i = 0; i < CHECK_COUNT; i++)
        if (check_set_contains(task->checks, i) &&
            !check_get_skip_reason(i, &probe->instance->subject->contract, probe->entries))
            check_set_add(&checks, i);
    return checks;
}

static unsigned get_integrand_mask(check_set_t checks) {
    unsigned integrand_mask = 0;
    for (check_index_t i = 0; i < CHECK_COUNT; i++)
        if (check_set_contains(checks, i))
            integrand_mask |= CHECKS[i]->integrand_mask;
    return integrand_mask;
}

// Calls every `run_case` first, since `finalize_case` reads the violations that all of them caused.
static void run_checks(check_set_t checks, test_case_t *test_case,
                       outcome_t outcomes[CHECK_COUNT]) {
    const probe_t *probe = test_case->probe;
    bool is_back_face = test_case->wo.v[2] < 0 && !properties_scatters_below(&probe->properties);
    for (int is_finalizing = 0; is_finalizing < 2; is_finalizing++) {
        for (check_index_t i = 0; i < CHECK_COUNT; i++) {
            const check_t *check = CHECKS[i];
            check_fn_t *callback =
                is_finalizing ? check->finalize_case : check->run_case[test_case->kind];
            bool is_applicable = is_finalizing || !is_back_face || check->tests_back_face;
            if (!callback || !is_applicable || !check_set_contains(checks, i))
                continue;
            test_case->check_index = i;
            test_case->tolerance = check_get_tolerance(i, &probe->instance->subject->contract);
            callback(test_case, &outcomes[i]);
        }
    }
}

void task_result_set_causes(GArray *causes, task_result_t *result) {
    cause_list_reduce(MAX_TASK_CAUSES, causes);
    result->cause_count = causes->len;
    for (guint i = 0; i < causes->len; i++)
        result->causes[i] = g_array_index(causes, cause_t, i);
}

void task_execute(worker_context_t *worker, const run_settings_t *settings, const task_t *task,
                  task_result_t *result) {
    probe_t *probe = worker->probe;
    configure_probe(task, probe);
    vec3_t wo = task_get_view_direction(task);
    // A search may move a view below the surface to parameters that declare nothing about that
    // side.
    if (wo.v[2] < 0 && !properties_should_test_below(&probe->properties))
        return;

    check_set_t checks = get_runnable_checks(task, probe);
    test_case_t test_case = {.kind = task->kind,
                             .probe = probe,
                             .view = worker->view,
                             .model_view = worker->model_view,
                             .wo = wo,
                             .seed = task_get_seed(task, worker->instance.subject, settings),
                             .min_cosine = task_get_min_cosine(task, settings),
                             .call = task->kind == TEST_CASE_VIEW ? &task->view.call
                                                                  : &(call_record_t){}};
    if (task->kind == TEST_CASE_VIEW)
        view_configure(worker->view,
                       &(view_config_t){probe, wo, test_case.seed, get_integrand_mask(checks),
                                        task->high_budget});
    else if (task->kind == TEST_CASE_EDGE_INPUTS)
        edge_cases_run(probe, test_case.seed);
    else if (task->kind == TEST_CASE_SINGLE_CALL)
        result->output = evaluate_single_call(probe, &task->single_call);
    else if (task->kind == TEST_CASE_FINGERPRINT)
        result->fingerprint = probe_compute_fingerprint(probe);
    else if (task->kind == TEST_CASE_PEAK)
        result->peak = peak_measure_shape(probe, task->peak_entry);

    run_checks(checks, &test_case, result->outcomes);
    task_result_set_causes(probe->causes, result);
    if (task->kind == TEST_CASE_VIEW)
        result->sample_count = view_get_sample_count(worker->view);
}
