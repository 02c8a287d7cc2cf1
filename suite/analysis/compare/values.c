// Two values differ only if neither subject's own sensitivity to rounding explains the difference,
// because a rewritten formula may be much better conditioned than its original.
#include "suite/analysis/compare/values.h"

#include "suite/analysis/compare/value_batch.h"
#include "suite/run/task.h"

#include <math.h>
#include <string.h>

enum { BATCHES_PER_CHUNK = 64 }; // bounds the memory of the batches in progress

static bool is_finite(color_t value) {
    return isfinite(value.v[0]) && isfinite(value.v[1]) && isfinite(value.v[2]);
}

// Formats `value` / `divisor` as one number if all channels are equal, and otherwise as a triple.
static char *format_value(color_t value, double divisor) {
    double x[CHANNEL_COUNT];
    for (int c = 0; c < CHANNEL_COUNT; c++)
        x[c] = isnan(value.v[c]) ? NAN : value.v[c] / divisor;
    return call_output_hash((call_output_t){value}) ==
                   call_output_hash((call_output_t){{{value.v[0], value.v[0], value.v[0]}}})
               ? g_strdup_printf("%.6g", x[0])
               : g_strdup_printf("(%.6g, %.6g, %.6g)", x[0], x[1], x[2]);
}

static void record_difference(const subject_pair_t *pair, const value_batch_t *batch,
                              size_t item_index, double error, comparison_result_t *result) {
    if (!(error > 0))
        return;
    const value_batch_item_t *item = &batch->items[item_index];
    call_record_t call = item->call;
    call.entry = entry_set_get_first(pair->subjects[0]->entries & batch->entries);
    input_point_t point = input_point_from_call(batch->params, &call);
    if (!comparison_result_update_worst(
            result, error, error > pair->tolerance && result->status != STATUS_SKIPPED, &point))
        return;
    bool is_eval = batch->entries == ENTRIES_VALUE;
    double cosine = is_eval ? fabsf(item->call.arg.v[2]) : 0;
    g_autofree char *a = format_value(item->values[0], cosine > 0 ? cosine : 1),
                    *b = format_value(item->values[1], cosine > 0 ? cosine : 1);
    comparison_result_set_description(result, "%s%s against %s",
                                      !is_eval     ? ""
                                      : cosine > 0 ? "f = "
                                                   : "f cos = ",
                                      a, b);
}

// Samplers may map u differently, so they match if both have a non-finite edge case, at any u.
static void accumulate_sampler_batch(const subject_pair_t *pair, const value_batch_t *batch,
                                     comparison_result_t *result) {
    result->case_count++;
    if (batch->has_non_finite_call[0] == batch->has_non_finite_call[1])
        return;
    int side = batch->has_non_finite_call[1];
    const call_record_t *call = &batch->non_finite_call[side];
    input_point_t point = input_point_from_call(batch->params, call);
    if (comparison_result_update_worst(result, INFINITY, true, &point))
        comparison_result_set_description(result, "only %s gives samples that are not finite",
                                          pair->subjects[side]->spec);
}

// Each kind of difference has its own result, so that a large one does not hide another kind.
enum { RESULT_VALUES, RESULT_NON_FINITE, RESULT_CANCELLATION, RESULT_KIND_COUNT };

static void accumulate_value_batch(const subject_pair_t *pair, const value_batch_t *batch,
                                   comparison_result_t results[RESULT_KIND_COUNT]) {
    comparison_result_t *result = &results[RESULT_VALUES];
    for (int k = 0; k < RESULT_KIND_COUNT; k++)
        results[k].case_count += INPUTS_PER_BATCH;
    for (size_t i = 0; i < INPUTS_PER_BATCH; i++) {
        const value_batch_item_t *item = &batch->items[i];
        if (is_finite(item->values[0]) != is_finite(item->values[1]))
            record_difference(pair, batch, i, INFINITY, &results[RESULT_NON_FINITE]);
        else if (!batch->is_stochastic)
            record_difference(pair, batch, i, fminf(item->errors[0], item->errors[1]),
                              item->is_cancellation ? &results[RESULT_CANCELLATION] : result);
        else if (call_output_hash((call_output_t){item->values[0]}) !=
                 call_output_hash((call_output_t){item->values[1]}))
            result->status = MAX(result->status, STATUS_INCONCLUSIVE);
    }
    const difference_t *smaller_difference =
        &batch->residual_differences[batch->residual_differences[1].error <
                                     batch->residual_differences[0].error];
    record_difference(pair, batch, smaller_difference->index, smaller_difference->error, result);
}

static bool run_batch_steps(subject_runner_t *const *runners, value_batch_t *batches,
                            size_t batch_count, GError **error) {
    value_batch_step_t last_step =
        batches->entries == ENTRIES_SAMPLER ? STEP_GENERATE_INPUTS : STEP_COMPARE;
    for (value_batch_step_t step = STEP_GENERATE_INPUTS; step <= last_step; step++) {
        for (size_t i = 0; i < batch_count; i++)
            batches[i].step = step;
        for (int side = 0; side < SIDE_COUNT; side++)
            if (!subject_runner_run_jobs(runners[side], batches, batch_count, batches, error))
                return false;
    }
    return true;
}

static void store_or_free_result(bool should_store, comparison_result_t *result,
                                 subject_pair_t *pair) {
    if (should_store) {
        g_array_append_val(pair->results, *result);
    } else {
        comparison_result_clear(result);
    }
}

static bool compare_entry(subject_pair_t *pair, subject_runner_t *const *runners,
                          const GArray *tasks, entry_set_t entries, GError **error) {
    comparison_result_t results[RESULT_KIND_COUNT] = {
        subject_pair_create_result(pair, entries, "relative error"),
        subject_pair_create_result(pair, entries, "not finite on one side"),
        subject_pair_create_result(pair, entries, "relative error within float cancellation")};
    results[RESULT_CANCELLATION].status = STATUS_SKIPPED;
    g_autofree value_batch_t *batches = g_new(value_batch_t, BATCHES_PER_CHUNK);
    bool is_ok = true;
    for (guint task_index = 0; task_index < tasks->len && is_ok;) {
        size_t batch_count = 0;
        for (; task_index < tasks->len && batch_count < BATCHES_PER_CHUNK; task_index++) {
            const task_t *task = &g_array_index(tasks, task_t, task_index);
            if (task->kind != TEST_CASE_RANDOM)
                continue;
            batches[batch_count] = (value_batch_t){.entries = entries, .seed = task->seed};
            memcpy(batches[batch_count++].params, task->params, sizeof task->params);
        }
        is_ok = batch_count == 0 || run_batch_steps(runners, batches, batch_count, error);
        for (size_t i = 0; i < batch_count && is_ok; i++) {
            if (entries == ENTRIES_SAMPLER)
                accumulate_sampler_batch(pair, &batches[i], &results[RESULT_NON_FINITE]);
            else
                accumulate_value_batch(pair, &batches[i], results);
        }
    }
    if (results[RESULT_VALUES].status == STATUS_INCONCLUSIVE)
        comparison_result_set_description(
            &results[RESULT_VALUES], "the values are noisy, so only their albedos were compared");
    store_or_free_result(entries != ENTRIES_SAMPLER, &results[RESULT_VALUES], pair);
    store_or_free_result(results[RESULT_NON_FINITE].mismatch_count > 0, &results[RESULT_NON_FINITE],
                         pair);
    store_or_free_result(results[RESULT_CANCELLATION].max_difference > pair->tolerance,
                         &results[RESULT_CANCELLATION], pair);
    return is_ok;
}

bool comparison_add_value_results(subject_pair_t *pair, const GArray *tasks, GError **error) {
    side_context_t side_contexts[SIDE_COUNT] = {{pair, 0}, {pair, 1}};
    g_autoptr(subject_runner_t) first_runner =
        side_context_create_runner(&side_contexts[0], value_batch_run_step, sizeof(value_batch_t)),
                                second_runner = side_context_create_runner(
                                    &side_contexts[1], value_batch_run_step, sizeof(value_batch_t));
    entry_set_t compared_entries = 0;
    for (entry_t entry = 0; entry < ENTRY_SETUP; entry++) {
        entry_set_t entries = entry_get_equivalents(entry);
        if (!(compared_entries & entries) && subject_pair_has_entries(pair, entries) &&
            !compare_entry(pair, (subject_runner_t *[]){first_runner, second_runner}, tasks,
                           entries, error))
            return false;
        compared_entries |= entries;
    }
    return true;
}
