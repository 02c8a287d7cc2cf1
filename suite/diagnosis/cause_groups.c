#include "suite/diagnosis/cause_groups.h"

#include "suite/run/known_causes.h"

#include <math.h>

static const task_t *get_task(const check_run_t *run, const cause_record_t *record) {
    return &g_array_index(run->log.tasks, task_t, record->task_index);
}

static bool is_allowed_cause(const check_run_t *run, const cause_record_t *record) {
    check_index_t check_index = record->cause.check_index;
    if (record->cause.allow_index >= 0)
        return !record->exceeds_allowance;
    // A known cause fails its test case if it has grown, but not if the case fails for a new one.
    return record->is_tolerated ||
           outcome_log_get_record(&run->log, check_index, record->record_index)->score.verdict <=
               VERDICT_ALLOWED ||
           (record->is_known && known_causes_has_new_cause(run, check_index, record->task_index));
}

static int compare_condition_counts(const void *record, const void *other) {
    return cause_compare_generality(&(*(cause_record_t *const *)record)->cause,
                                    &(*(cause_record_t *const *)other)->cause);
}

static bool has_same_conditions(const cause_t *cause, const cause_t *other) {
    return cause_has_same_symptom(cause, other) && cause->condition_mask == other->condition_mask;
}

// Returns the parameters of the tasks of `kind` that ran to completion without `cause` or a more
// general one.
static GPtrArray *collect_passed_points(const check_run_t *run, const cause_t *cause,
                                        test_case_kind_t kind) {
    g_autofree bool *has_cause = g_new0(bool, run->log.tasks->len);
    for (guint i = 0; i < run->log.causes[cause->check_index]->len; i++) {
        const cause_record_t *record = outcome_log_get_cause(&run->log, cause->check_index, i);
        has_cause[record->task_index] |= cause_has_same_symptom(cause, &record->cause) &&
                                         !(record->cause.condition_mask & ~cause->condition_mask);
    }
    GPtrArray *points = g_ptr_array_new();
    for (guint i = 0; i < run->log.records[cause->check_index]->len; i++) {
        const outcome_record_t *record = outcome_log_get_record(&run->log, cause->check_index, i);
        const task_t *task = outcome_log_get_task(&run->log, record);
        if (task->kind == kind && !has_cause[record->task_index] &&
            !(record->disabled_entries & ENTRY_BIT(cause->entry)))
            g_ptr_array_add(points, (void *)task->params);
    }
    return points;
}

// Returns the parameter region of the first of `records`, and of those with its conditions.
static parameter_region_t fit_parameter_region(const check_run_t *run, const GPtrArray *records) {
    const cause_record_t *first = records->pdata[0];
    g_autoptr(GPtrArray) failed_points = g_ptr_array_new();
    for (guint i = 0; i < records->len; i++) {
        const cause_record_t *record = records->pdata[i];
        if (has_same_conditions(&first->cause, &record->cause))
            g_ptr_array_add(failed_points, (void *)get_task(run, record)->params);
    }
    // Only tasks of the same kind make comparable calls.
    g_autoptr(GPtrArray) passed_points =
        collect_passed_points(run, &first->cause, get_task(run, first)->kind);
    return parameter_region_fit(&run->subject->contract, failed_points, passed_points);
}

// Merges into `group` those of `records` in its parameter region that have its conditions, or that
// it explains if `includes_special_cases` is set, and removes them.
static void absorb_records(const check_run_t *run, bool includes_special_cases, GPtrArray *records,
                           cause_group_t *group) {
    guint kept_count = 0;
    for (guint i = 0; i < records->len; i++) {
        const cause_record_t *record = records->pdata[i];
        bool is_member = includes_special_cases
                             ? cause_explains(&group->cause, &group->call_region, &record->cause)
                             : has_same_conditions(&group->cause, &record->cause);
        if (!is_member ||
            !parameter_region_contains(&run->subject->contract, &group->parameter_region,
                                       get_task(run, record)->params)) {
            records->pdata[kept_count++] = (void *)record;
            continue;
        }
        // cause_explains compares the counts of single test cases.
        size_t direct_count =
            MAX(group->cause.direct_count, includes_special_cases ? 0 : record->cause.direct_count);
        cause_merge(&record->cause, &group->cause);
        group->cause.direct_count = direct_count;
    }
    g_ptr_array_set_size(records, (int)kept_count);
}

// Returns the group with the conditions of the first of `records`, and removes its members.
static cause_group_t extract_group(check_run_t *run, GPtrArray *records) {
    const cause_record_t *first = records->pdata[0];
    cause_group_t group = {.parameter_region = fit_parameter_region(run, records)};
    guint example_index = 0;
    const cause_record_t *example = first;
    while (!has_same_conditions(&first->cause, &example->cause) ||
           !parameter_region_contains(&run->subject->contract, &group.parameter_region,
                                      get_task(run, example)->params))
        example = records->pdata[++example_index];
    group.cause = example->cause;
    group.task = *get_task(run, example);
    g_ptr_array_remove_index(records, example_index);
    // A rerun of a hang would take the whole timeout.
    if (group.cause.has_call && group.cause.kind <= CAUSE_CRASH) {
        task_t task = {.kind = TEST_CASE_SINGLE_CALL,
                       .checks = check_set_from_index(group.cause.check_index),
                       .single_call = group.cause.call};
        memcpy(task.params, group.task.params, sizeof task.params);
        parameter_region_extend(run, group.cause.check_index, &task, &group.parameter_region);
    }
    absorb_records(run, false, records, &group);
    group.call_region = cause_get_region(&group.cause);
    absorb_records(run, true, records, &group);
    return group;
}

static int compare_groups(const void *item, const void *other_item) {
    const cause_group_t *group = item, *other = other_item;
    int order = group->is_allowed - other->is_allowed;
    order = order ? order : cause_get_rarity(&group->cause) - cause_get_rarity(&other->cause);
    order = order ? order : cause_compare_generality(&group->cause, &other->cause);
    return order ? order
                 : (group->cause.count < other->cause.count) -
                       (group->cause.count > other->cause.count);
}

GArray *cause_groups_build(check_run_t *run, check_index_t check_index) {
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(cause_group_t));
    for (int is_allowed = 0; is_allowed < 2; is_allowed++) {
        g_autoptr(GPtrArray) records = g_ptr_array_new();
        for (guint i = 0; i < run->log.causes[check_index]->len; i++) {
            cause_record_t *record = outcome_log_get_cause(&run->log, check_index, i);
            if (is_allowed_cause(run, record) == is_allowed)
                g_ptr_array_add(records, record);
        }
        g_ptr_array_sort(records, compare_condition_counts);
        while (records->len > 0) {
            cause_group_t group = extract_group(run, records);
            group.is_allowed = is_allowed;
            g_array_append_val(groups, group);
        }
    }
    g_array_sort(groups, compare_groups);
    return groups;
}

static void append_condition(const char *name, const char *comparison, const char *value,
                             GString *text) {
    g_string_append_printf(text, "%s%s %s %s", text->len ? " and " : "", name, comparison, value);
}

// Omits a bound that is not inside (`min`, `max`), unless the interval is a single value.
static void append_interval(const char *name, float lower, float upper, float min, float max,
                            GString *text) {
    if (lower == upper) {
        append_condition(name, "=", result_format_float(lower).text, text);
        return;
    }
    if (lower > min)
        append_condition(name, ">=", result_format_float(lower).text, text);
    if (upper < max)
        append_condition(name, "<=", result_format_float(upper).text, text);
}

char *cause_group_format_region(const contract_t *contract, const cause_group_t *group,
                                bool *is_restricted) {
    GString *text = g_string_new(nullptr);
    // A parameter hides a call variable of the same name.
    for (call_variable_t k = 0; k < CALL_VARIABLE_COUNT; k++)
        if (k <= CALL_COS_I || contract_find_param(contract, CALL_VARIABLE_NAMES[k], nullptr) < 0)
            append_interval(CALL_VARIABLE_NAMES[k], group->call_region.lower[k],
                            group->call_region.upper[k], -INFINITY, INFINITY, text);
    for (int i = 0; i < contract->param_count; i++)
        append_interval(contract->params[i].name, group->parameter_region.lower[i],
                        group->parameter_region.upper[i], contract->params[i].min,
                        contract->params[i].max, text);
    *is_restricted = text->len > 0;
    call_variables_t variables = cause_get_variables(&group->cause, group->call_region.lower);
    for (call_label_t k = 0; k < CALL_LABEL_COUNT; k++)
        if (variables.labels[k])
            append_condition(CALL_LABEL_NAMES[k], "=", variables.labels[k], text);
    return g_string_free(text, FALSE);
}
