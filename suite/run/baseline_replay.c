#include "suite/run/baseline_replay.h"

#include <math.h>

// A removed parameter had no effect over an interval if no failure in it has shrunk, and at least
// one in this many is unchanged. Empirical: the others may have grown by a new fault.
enum { FAILURES_PER_UNCHANGED_FAILURE = 4 };

// Returns bytes that are equal for two tasks with the same outcomes.
static GBytes *create_task_key(const check_run_t *run, const task_t *task) {
    GByteArray *key = g_byte_array_new();
    const uint64_t identifiers[] = {task->kind, task_get_seed(task, run->subject, run->settings)};
    // A filtered test case is stored with only the checks that failed in it.
    check_set_t checks = task->is_filtered ? (check_set_t){} : task->checks;
    vec3_t wo = task_get_view_direction(task);
    g_byte_array_append(key, (const guint8 *)identifiers, sizeof identifiers);
    g_byte_array_append(key, (const guint8 *)wo.v, sizeof wo.v);
    g_byte_array_append(key, (const guint8 *)&task->min_cosine, sizeof task->min_cosine);
    g_byte_array_append(key, (const guint8 *)&checks, sizeof checks);
    g_byte_array_append(key, (const guint8 *)task->params,
                        (guint)run->subject->contract.param_count * sizeof(float));
    return g_byte_array_free_to_bytes(key);
}

GPtrArray *baseline_replay_cases(check_run_t *run, const baseline_cases_t *baseline) {
    // Maps a key to a queue of task indices, since a search may run one task twice.
    g_autoptr(GHashTable) logged_tasks = g_hash_table_new_full(
        g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, (GDestroyNotify)g_queue_free);
    for (guint k = 0; k < run->log.tasks->len; k++) {
        g_autoptr(GBytes) key = create_task_key(run, &g_array_index(run->log.tasks, task_t, k));
        if (!g_hash_table_contains(logged_tasks, key))
            g_hash_table_insert(logged_tasks, g_bytes_ref(key), g_queue_new());
        g_queue_push_tail(g_hash_table_lookup(logged_tasks, key), GUINT_TO_POINTER(k));
    }
    GPtrArray *repeated_cases = g_ptr_array_new();
    g_ptr_array_set_size(repeated_cases, (int)run->log.tasks->len);
    g_autoptr(GArray) tasks = g_array_new(FALSE, FALSE, sizeof(task_t));
    for (guint k = 0; k < baseline->cases->len; k++) {
        baseline_case_t *test_case = baseline_cases_get(baseline, k);
        const task_t *task = &test_case->task;
        bool makes_calls =
            task->kind == TEST_CASE_EDGE_INPUTS
                ? !check_set_is_empty(task->checks)
                : !check_set_is_empty(task_get_active_checks(task->checks, task->kind));
        if (!baseline_cases_is_replayable(run, task))
            continue;
        g_autoptr(GBytes) key = create_task_key(run, task);
        GQueue *task_indices = g_hash_table_lookup(logged_tasks, key);
        if (task_indices && !g_queue_is_empty(task_indices)) {
            repeated_cases->pdata[GPOINTER_TO_UINT(g_queue_pop_head(task_indices))] = test_case;
        } else if (makes_calls) {
            g_array_append_vals(tasks, task, 1);
            g_ptr_array_add(repeated_cases, test_case);
        }
    }
    executor_begin_stage(run->executor, "replaying", "the baseline", tasks->len);
    executor_run_tasks(run->executor, (const task_t *)(void *)tasks->data, tasks->len,
                       outcome_log_add_result, &run->log);
    return repeated_cases;
}

static bool is_removed_parameter(const check_run_t *run, const baseline_cases_t *baseline,
                                 int stored_index) {
    for (int i = 0; i < run->subject->contract.param_count; i++)
        if (baseline->param_indices[i] == stored_index)
            return false;
    const result_param_t *parameter =
        &g_array_index(baseline->subject->params, result_param_t, stored_index);
    return parameter->minimum < parameter->maximum;
}

// Finds the interval of the removed parameter `stored_index` over which the subject still behaves
// as it did. The interval is empty if there is none.
static void find_unchanged_interval(const check_run_t *run, const GPtrArray *repeated_cases,
                                    check_index_t check_index, int stored_index, float *min,
                                    float *max) {
    *min = INFINITY, *max = -INFINITY;
    guint failure_count = 0, unchanged_count = 0, smaller_count = 0;
    // The first pass finds the extent of the unchanged failures, and the second counts within it.
    for (int pass = 0; pass < 2; pass++) {
        for (guint k = 0; k < run->log.records[check_index]->len; k++) {
            const outcome_record_t *record = outcome_log_get_record(&run->log, check_index, k);
            const baseline_case_t *test_case = repeated_cases->pdata[record->task_index];
            const result_point_t *point = test_case ? test_case->points[check_index] : nullptr;
            if (!baseline_point_is_fault(point) || !isfinite(point->error))
                continue;
            int order = baseline_score_compare(run, check_index, record->score, point);
            float value = test_case->stored_params[stored_index];
            if (pass == 0 && order == 0) {
                *min = fminf(*min, value);
                *max = fmaxf(*max, value);
            } else if (pass == 1 && value >= *min && value <= *max) {
                failure_count++;
                unchanged_count += order == 0;
                smaller_count += order < 0;
            }
        }
    }
    if (smaller_count > 0 || FAILURES_PER_UNCHANGED_FAILURE * unchanged_count < failure_count)
        *min = INFINITY;
}

bool *baseline_find_comparable_cases(const check_run_t *run, const baseline_cases_t *baseline,
                                     const GPtrArray *repeated_cases, check_index_t check_index) {
    bool *is_comparable = g_new(bool, baseline->cases->len);
    for (guint k = 0; k < baseline->cases->len; k++)
        is_comparable[k] = true;
    for (int i = 0; i < (int)baseline->subject->params->len; i++) {
        if (!is_removed_parameter(run, baseline, i))
            continue;
        float min, max;
        find_unchanged_interval(run, repeated_cases, check_index, i, &min, &max);
        for (guint k = 0; k < baseline->cases->len; k++) {
            float value = baseline_cases_get(baseline, k)->stored_params[i];
            is_comparable[k] &= value >= min && value <= max;
        }
    }
    return is_comparable;
}
