#include "suite/run/baseline_properties.h"

#include "suite/run/sweep.h"

static const char *const EXPECTED_PROPERTIES[] = {
    [REF_PLAIN] = "expect value",   [REF_BRDF] = "expect bsdf", [REF_BTDF] = "expect bsdf",
    [REF_ALBEDO] = "expect albedo", [REF_NDF] = "expect ndf",   [REF_FRESNEL] = "expect fresnel"};

static const char *get_expected_property(const contract_t *contract, guint line_index) {
    return EXPECTED_PROPERTIES
        [g_array_index(contract->expectations, expect_declaration_t, line_index).quantity->role];
}

static char *format_linear_property(const char *parameter_name) {
    return g_strconcat("claim linear ", parameter_name, nullptr);
}

static void add_unique_property(const char *property, GPtrArray *properties) {
    if (!g_ptr_array_find_with_equal_func(properties, property, g_str_equal, nullptr))
        g_ptr_array_add(properties, g_strdup(property));
}

char **baseline_list_properties(const contract_t *contract) {
    GPtrArray *properties = g_ptr_array_new();
    for (guint i = 0; i < contract->expectations->len; i++)
        add_unique_property(get_expected_property(contract, i), properties);
    for (guint i = 0; i < contract->claims->len; i++) {
        const claim_declaration_t *claim = &g_array_index(contract->claims, claim_declaration_t, i);
        if (claim->kind != CLAIM_LINEAR)
            continue;
        g_autofree char *property =
            format_linear_property(contract->params[claim->param_index].name);
        add_unique_property(property, properties);
    }
    g_ptr_array_add(properties, nullptr);
    return (char **)g_ptr_array_free(properties, FALSE);
}

static bool has_property(const baseline_cases_t *baseline, const char *property) {
    return g_strv_contains((const char *const *)baseline->subject->properties, property);
}

// Returns shallow copies of the `expect` lines that `baseline` lacks.
static GArray *select_new_expectations(const contract_t *contract,
                                       const baseline_cases_t *baseline) {
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(expect_declaration_t));
    for (guint i = 0; i < contract->expectations->len; i++)
        if (!has_property(baseline, get_expected_property(contract, i)))
            g_array_append_val(lines,
                               g_array_index(contract->expectations, expect_declaration_t, i));
    return lines;
}

// Returns all claims but the `claim linear` lines that `baseline` has.
static GArray *select_new_claims(const contract_t *contract, const baseline_cases_t *baseline) {
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(claim_declaration_t));
    for (guint i = 0; i < contract->claims->len; i++) {
        const claim_declaration_t *claim = &g_array_index(contract->claims, claim_declaration_t, i);
        int stored_index =
            claim->kind == CLAIM_LINEAR ? baseline->param_indices[claim->param_index] : -1;
        g_autofree char *property =
            stored_index < 0
                ? nullptr
                : format_linear_property(
                      g_array_index(baseline->subject->params, result_param_t, stored_index).name);
        if (!property || !has_property(baseline, property))
            g_array_append_vals(lines, claim, 1);
    }
    return lines;
}

static void log_failures(void *outcome_log, size_t task_index, const task_t *task,
                         const task_result_t *result) {
    task_t filtered_task = *task;
    filtered_task.is_filtered = true;
    task_result_t failures = *result;
    bool has_failure = false;
    for (check_index_t i = 0; i < CHECK_COUNT; i++) {
        if (check_set_contains(task->checks, i) && result->outcomes[i].verdict == VERDICT_FAIL)
            has_failure = true;
        else
            failures.outcomes[i] = (outcome_t){};
    }
    if (has_failure)
        outcome_log_add_result(outcome_log, task_index, &filtered_task, &failures);
}

void baseline_test_new_properties(check_run_t *run, const baseline_cases_t *baseline,
                                  check_set_t known_checks) {
    if (!baseline->subject->properties)
        return;
    g_autoptr(GArray) expectations = select_new_expectations(&run->subject->contract, baseline),
                      claims = select_new_claims(&run->subject->contract, baseline);
    subject_t subject = *run->subject;
    subject.contract.expectations = expectations;
    subject.contract.claims = claims;
    check_set_t checks = {};
    for (check_index_t i = 0; i < CHECK_COUNT; i++)
        if ((CHECKS[i] == &check_reference || CHECKS[i] == &check_linearity) &&
            check_set_contains(known_checks, i) &&
            !check_get_skip_reason(i, &subject.contract, subject.entries))
            check_set_add(&checks, i);
    if (check_set_is_empty(checks))
        return;
    g_autoptr(GArray) tasks = sweep_plan_tasks(&subject, run->settings, checks);
    g_autoptr(executor_t) executor = executor_create(&subject, run->settings, -1);
    executor_begin_stage(executor, "sweeping", "the new declarations", tasks->len);
    executor_run_tasks(executor, (const task_t *)(void *)tasks->data, tasks->len, log_failures,
                       &run->log);
}
