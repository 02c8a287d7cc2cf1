// Derives the bound and the `where` condition of a suggested `allow` line from the outcome log.
#include "suite/diagnosis/allow_suggestion.h"

#include "suite/run/limit_cases.h"

#include <math.h>

// With fewer test cases, all could lie in one half of a range by coincidence. For 8, the
// probability is 2^-8 for each half.
enum { MIN_PATTERN_CASE_COUNT = 8 };

static bool is_near_horizon(const check_run_t *run, const outcome_record_t *record) {
    return limit_cases_is_near_horizon(run, outcome_log_get_task(&run->log, record));
}

// Returns whether the worst failure is a limit case near the horizon. Such a failure gets its own
// line, since its bound would hide large faults at other views.
static bool needs_horizon_line(const check_run_t *run, check_index_t check_index) {
    return !CHECKS[check_index]->is_additive &&
           is_near_horizon(run, outcome_log_find_worst(&run->log, check_index));
}

// Empirical allowances for another seed: the factor on the worst value, and for a count the factor
// and the addend. A rare failure has a Poisson count, which exceeds 2 n + 8 with a probability
// below 0.002.
constexpr double VALUE_MARGIN = 1.05;
constexpr double COUNT_MARGIN = 2;
constexpr double COUNT_ADDEND = 8;

// Rounds up to two significant digits.
static double round_bound(double bound) {
    double step = pow(10, floor(log10(bound)) - 1);
    return ceil(bound / step) * step;
}

static double compute_bound(const check_run_t *run, check_index_t check_index) {
    bool is_horizon_line = needs_horizon_line(run, check_index);
    double bound = 0;
    for (guint i = 0; i < run->log.records[check_index]->len; i++) {
        const outcome_record_t *record = outcome_log_get_record(&run->log, check_index, i);
        if (is_horizon_line || record->score.verdict != VERDICT_ALLOWED ||
            !is_near_horizon(run, record))
            bound = fmax(bound, record->score.value);
    }
    return round_bound(VALUE_MARGIN * bound);
}

// Returns the line. If `is_vacuous`, returns NULL and adds a note to `subject_result` instead.
static char *format_line(check_index_t check_index, double bound, const char *where_clause,
                         bool is_vacuous, result_subject_t *subject_result) {
    const char *id = CHECKS[check_index]->id;
    char bound_text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(bound_text, sizeof bound_text, "%.10g", bound);
    if (!is_vacuous)
        return g_strdup_printf("allow %s up-to %s%s because ...", id, bound_text, where_clause);
    g_ptr_array_add(subject_result->notes,
                    g_strdup_printf("'allow %s up-to %s%s' would accept any failure: narrow it "
                                    "with 'where', or use --baseline",
                                    id, bound_text, where_clause));
    return nullptr;
}

static GPtrArray *collect_unaccepted_records(const check_run_t *run, check_index_t check_index,
                                             bool is_failure) {
    GPtrArray *records = g_ptr_array_new();
    for (size_t i = 0; i < run->log.records[check_index]->len; i++) {
        outcome_record_t *record = outcome_log_get_record(&run->log, check_index, i);
        if (record->score.verdict >= (is_failure ? VERDICT_FAIL : VERDICT_ABORTED))
            g_ptr_array_add(records, record);
    }
    return records;
}

static char *find_horizon_condition(const GPtrArray *records) {
    bool is_view_at_horizon = true, is_light_at_horizon = true;
    for (guint k = 0; k < records->len; k++) {
        const call_record_t *call = ((const outcome_record_t *)records->pdata[k])->call;
        is_view_at_horizon &=
            call && (ENTRIES[call->entry].input_mask & INPUT_WO) && call->wo.v[2] == 0;
        is_light_at_horizon &= call && call->cos_i == 0;
    }
    return is_view_at_horizon || is_light_at_horizon
               ? g_strdup_printf(" where cos_%c = 0", is_view_at_horizon ? 'o' : 'i')
               : nullptr;
}

// Returns the condition that covers `records` with the smallest part of one parameter's range,
// padded by at least a tenth of the range. Returns NULL if none covers them with about half of a
// range.
static char *find_range_condition(const check_run_t *run, const GPtrArray *records) {
    const contract_t *contract = &run->subject->contract;
    char *condition = nullptr;
    double min_extent = 0.55;
    for (int k = 0; k < 2 * contract->param_count && records->len >= MIN_PATTERN_CASE_COUNT; k++) {
        const parameter_t *parameter = &contract->params[k / 2];
        bool is_upper_end = k % 2;
        double extent = parameter_is_variable(parameter) ? 0 : 1;
        for (guint i = 0; i < records->len && extent < min_extent; i++) {
            double fraction = parameter_to_fraction(
                parameter, outcome_log_get_task(&run->log, records->pdata[i])->params[k / 2]);
            extent = fmax(extent, is_upper_end ? 1 - fraction : fraction);
        }
        if (extent >= min_extent)
            continue;
        min_extent = extent;
        double padded_extent = parameter->value_count ? extent : ceil(10 * extent + 1) / 10;
        g_free(condition);
        condition = g_strdup_printf(
            " where %s %s %s", parameter->name, is_upper_end ? ">=" : "<=",
            result_format_float(parameter_from_fraction(parameter, is_upper_end ? 1 - padded_extent
                                                                                : padded_extent))
                .text);
    }
    return condition;
}

// Returns " where ..." if all test cases to be accepted meet a condition that most others do not,
// or NULL.
static char *find_where_condition(const check_run_t *run, check_index_t check_index,
                                  bool is_failure) {
    g_autoptr(GPtrArray) records = collect_unaccepted_records(run, check_index, is_failure);
    char *condition = is_failure ? find_horizon_condition(records) : nullptr;
    return condition ? condition : find_range_condition(run, records);
}

void allow_suggestion_add_line(const check_run_t *run, check_index_t check_index,
                               result_check_t *check_result, result_subject_t *subject_result) {
    const char *id = CHECKS[check_index]->id;
    if (check_result->status == STATUS_INCONCLUSIVE) {
        g_autofree char *condition = find_where_condition(run, check_index, false);
        check_result->allow_declaration =
            g_strdup_printf("allow %s inconclusive%s because ...", id, condition ? condition : "");
        return;
    }
    double bound = compute_bound(run, check_index);
    g_autofree char *condition = needs_horizon_line(run, check_index)
                                     ? g_strdup(" where cos_o > -0.01 and cos_o < 0.01")
                                 : CHECKS[check_index]->is_fraction && bound >= 1
                                     ? find_where_condition(run, check_index, true)
                                     : g_strdup("");
    check_result->allow_declaration =
        format_line(check_index, bound, condition ? condition : "", !condition, subject_result);
}

char *allow_suggestion_format_cause(const check_run_t *run, const GArray *groups, guint group_index,
                                    result_subject_t *subject_result) {
    const cause_group_t *group = &g_array_index(groups, cause_group_t, group_index);
    const cause_t *cause = &group->cause;
    // A call in the regions of several lines counts toward the line with the largest bound.
    size_t count = cause->count;
    for (guint i = 0; i < groups->len; i++) {
        const cause_t *other = &g_array_index(groups, cause_group_t, i).cause;
        if (i != group_index && cause_has_same_symptom(cause, other) &&
            other->count <= cause->count)
            count += other->count;
    }
    double bound = round_bound(COUNT_MARGIN * (double)count + COUNT_ADDEND);
    bool is_restricted;
    g_autofree char *region =
        cause_group_format_region(&run->subject->contract, group, &is_restricted);
    g_autofree char *where_clause = g_strconcat(" where ", region, nullptr);
    // A run stops counting the crashes of an entry point at MAX_FAILURE_COUNT.
    double failure_weight =
        cause->kind == CAUSE_TIMEOUT ? FAILURES_PER_TIMEOUT : cause->kind == CAUSE_CRASH;
    return format_line(cause->check_index, bound, where_clause,
                       !is_restricted && bound * failure_weight >= MAX_FAILURE_COUNT,
                       subject_result);
}
