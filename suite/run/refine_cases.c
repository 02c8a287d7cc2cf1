#include "suite/run/refine_cases.h"

#include <math.h>

// The batch size is fixed, so that the result does not depend on --jobs. MAX_CASE_COUNT limits the
// time spent on one check. Both are empirical.
enum { CASES_PER_BATCH = 4, MAX_CASE_COUNT = 512 };

// The samples that one check's undecided test cases may draw in total. Only a sampler that gains
// nothing from Sobol points, such as a rejection loop, reaches the limit. Empirical: the values
// trade run time against inconclusive results.
static const double SAMPLE_BUDGETS[] = {
    [EFFORT_QUICK] = 0x1p26, [EFFORT_NORMAL] = 0x1p29, [EFFORT_THOROUGH] = 0x1p34};

typedef struct {
    outcome_record_t *records[CASES_PER_BATCH];
    size_t count;
} candidate_list_t;

// Orders by verdict, and then by the lower bound of the value.
static bool has_higher_priority(const score_t *score, const score_t *other) {
    return score->verdict != other->verdict
               ? score->verdict > other->verdict
               : score->value - score->error > other->value - other->error;
}

// Returns up to `max_count` unrefined records with `verdict`, highest priority first.
static candidate_list_t select_candidates(const check_run_t *run, check_index_t check_index,
                                          verdict_t verdict, size_t max_count) {
    candidate_list_t candidates = {};
    for (size_t i = 0; i < run->log.records[check_index]->len; i++) {
        outcome_record_t *record = outcome_log_get_record(&run->log, check_index, i);
        if (record->score.verdict != verdict || record->is_refined ||
            !isfinite(record->score.error))
            continue;
        for (size_t k = 0; k < candidates.count; k++) {
            outcome_record_t *displaced_record = candidates.records[k];
            if (has_higher_priority(&record->score, &displaced_record->score)) {
                candidates.records[k] = record;
                record = displaced_record;
            }
        }
        if (candidates.count < max_count)
            candidates.records[candidates.count++] = record;
    }
    return candidates;
}

static int compare_task_index(const void *key, const void *item) {
    guint key_index = *(const guint *)key,
          item_index = ((const outcome_record_t *)item)->task_index;
    return (key_index > item_index) - (key_index < item_index);
}

static outcome_record_t *find_record(const check_run_t *run, check_index_t check_index,
                                     guint task_index) {
    const GArray *records = run->log.records[check_index];
    return records->len ? bsearch(&task_index, records->data, records->len,
                                  sizeof(outcome_record_t), compare_task_index)
                        : nullptr;
}

// Also reruns the other checks that are undecided on the same task, since they share its samples
// and integrals. Returns the number of samples drawn.
static size_t rerun_with_high_budget(check_run_t *run, check_index_t check_index,
                                     const candidate_list_t *candidates) {
    task_t tasks[CASES_PER_BATCH];
    task_result_t results[CASES_PER_BATCH];
    for (size_t k = 0; k < candidates->count; k++) {
        tasks[k] = *outcome_log_get_task(&run->log, candidates->records[k]);
        tasks[k].high_budget = true;
        tasks[k].checks = check_set_from_index(check_index);
        for (check_index_t i = 0;
             i < CHECK_COUNT && candidates->records[k]->score.verdict == VERDICT_UNDECIDED; i++) {
            const outcome_record_t *other_record =
                find_record(run, i, candidates->records[k]->task_index);
            if (other_record && other_record->score.verdict == VERDICT_UNDECIDED)
                check_set_add(&tasks[k].checks, i);
        }
    }
    executor_collect_results(run->executor, tasks, candidates->count, results);
    size_t sample_count = 0;
    for (size_t k = 0; k < candidates->count; k++) {
        sample_count += results[k].sample_count;
        for (check_index_t i = 0; i < CHECK_COUNT; i++) {
            outcome_record_t *record = check_set_contains(tasks[k].checks, i)
                                           ? find_record(run, i, candidates->records[k]->task_index)
                                           : nullptr;
            if (record)
                record->is_refined = true;
            if (record && results[k].outcomes[i].verdict != VERDICT_NONE)
                outcome_log_set_outcome(&run->log, &results[k].outcomes[i], record);
        }
    }
    return sample_count;
}

// The check's status is final once one refined record still has the worst verdict.
static bool is_verdict_final(const check_run_t *run, check_index_t check_index,
                             verdict_t worst_verdict) {
    for (size_t i = 0; i < run->log.records[check_index]->len; i++) {
        const outcome_record_t *record = outcome_log_get_record(&run->log, check_index, i);
        if (record->is_refined && record->score.verdict == worst_verdict)
            return true;
    }
    return false;
}

static size_t count_records(const check_run_t *run, check_index_t check_index, verdict_t verdict) {
    size_t count = 0;
    for (size_t i = 0; i < run->log.records[check_index]->len; i++)
        count += outcome_log_get_record(&run->log, check_index, i)->score.verdict == verdict;
    return count;
}

void refine_cases(check_run_t *run, check_index_t check_index) {
    double used_samples = 0;
    executor_begin_stage(run->executor, "refining", CHECKS[check_index]->id,
                         count_records(run, check_index, VERDICT_UNDECIDED));
    for (size_t refined_count = 0;
         check_uses_integration(check_index) && refined_count < MAX_CASE_COUNT;) {
        const outcome_record_t *worst_record = outcome_log_find_worst(&run->log, check_index);
        verdict_t current_verdict = worst_record ? worst_record->score.verdict : VERDICT_NONE;
        if (current_verdict < VERDICT_UNDECIDED ||
            is_verdict_final(run, check_index, current_verdict))
            return;
        // Stop if refining half of the remaining cases, at the mean cost so far, exceeds the
        // budget.
        double projected_samples =
            used_samples + used_samples / (double)MAX(refined_count, 1) *
                               (double)count_records(run, check_index, current_verdict) / 2;
        if (current_verdict == VERDICT_UNDECIDED &&
            projected_samples >= SAMPLE_BUDGETS[run->settings->effort])
            return;
        candidate_list_t candidates =
            select_candidates(run, check_index, current_verdict,
                              current_verdict == VERDICT_FAIL ? 1 : CASES_PER_BATCH);
        if (candidates.count == 0)
            return;
        used_samples += (double)rerun_with_high_budget(run, check_index, &candidates);
        refined_count += candidates.count;
    }
}
