#include "suite/diagnosis/findings.h"

#include "suite/diagnosis/allow_suggestion.h"
#include "suite/diagnosis/shrink.h"
#include "suite/diagnosis/worker_failure.h"
#include "suite/run/summary.h"

static finding_t get_example(const cause_group_t *group) {
    const cause_t *cause = &group->cause;
    finding_t example = {group->task,
                         {.verdict = VERDICT_FAIL,
                          .value = 1,
                          .has_call = cause->has_call,
                          .is_timeout = cause->kind == CAUSE_TIMEOUT,
                          .call = cause->call}};
    g_strlcpy(example.outcome.description, cause->description, sizeof example.outcome.description);
    return example;
}

static bool is_same_call(const outcome_t *outcome, const outcome_t *other) {
    bool is_same = outcome->has_call == other->has_call && outcome->call.entry == other->call.entry;
    for (int slot = 0; slot < INPUT_SLOT_COUNT; slot++)
        for (int c = 0; c < VEC3_SIZE; c++)
            is_same &= outcome->call.slots[slot].v[c] == other->call.slots[slot].v[c];
    return is_same;
}

static finding_t explain_example(check_run_t *run, const cause_group_t *group, bool should_shrink) {
    finding_t example = get_example(group);
    bool is_worker_failure = group->cause.kind == CAUSE_CRASH || group->cause.kind == CAUSE_TIMEOUT;
    if (is_worker_failure && !example.outcome.has_call)
        example = worker_failure_diagnose(run, example);
    if (should_shrink) {
        // Shrinking may arrive at another cause.
        finding_t shrunk_example = shrink_failure(run, group->cause.check_index, example);
        if (is_same_call(&example.outcome, &shrunk_example.outcome) &&
            parameter_region_contains(&run->subject->contract, &group->parameter_region,
                                      shrunk_example.task.params))
            example = shrunk_example;
    }
    return is_worker_failure && example.outcome.has_call ? worker_failure_diagnose(run, example)
                                                         : example;
}

void findings_add_causes(check_run_t *run, check_index_t check_index, bool should_shrink,
                         result_check_t *check_result, result_subject_t *subject_result) {
    executor_begin_stage(run->executor, "explaining", CHECKS[check_index]->id, 0);
    g_autoptr(GArray) groups = cause_groups_build(run, check_index);
    for (guint i = 0; i < groups->len; i++) {
        const cause_group_t *group = &g_array_index(groups, cause_group_t, i);
        finding_t example =
            group->is_allowed ? get_example(group) : explain_example(run, group, should_shrink);
        bool is_restricted;
        result_finding_t finding = {
            group->is_allowed ? STATUS_ALLOWED : STATUS_FAIL, summary_build_location(run, &example),
            group->cause.count,
            .allow_declaration =
                group->is_allowed ? nullptr
                                  : allow_suggestion_format_cause(run, groups, i, subject_result),
            .region = cause_group_format_region(&run->subject->contract, group, &is_restricted)};
        finding.location.value = (double)finding.count;
        g_array_append_val(check_result->findings, finding);
    }
    const result_finding_t *first = &g_array_index(check_result->findings, result_finding_t, 0);
    if (first->status != check_result->status)
        return;
    result_clear_location(&check_result->location);
    check_result->location =
        result_copy_location((guint)run->subject->contract.param_count, &first->location);
    check_result->allow_declaration = g_strdup(first->allow_declaration);
}

void findings_add_single_causes(result_subject_t *subject_result) {
    for (guint i = 0; i < subject_result->checks->len; i++) {
        result_check_t *check = &g_array_index(subject_result->checks, result_check_t, i);
        if (check->status <= STATUS_ALLOWED ||
            (check->findings->len > 0 &&
             g_array_index(check->findings, result_finding_t, 0).status == check->status))
            continue;
        result_finding_t finding = {
            check->status, result_copy_location(subject_result->params->len, &check->location), 0,
            g_strdup(check->hint), g_strdup(check->allow_declaration)};
        for (guint k = 0; k < check->series->len; k++)
            finding.count +=
                g_array_index(check->series, result_point_t, k).status == check->status;
        g_array_prepend_val(check->findings, finding);
    }
}
