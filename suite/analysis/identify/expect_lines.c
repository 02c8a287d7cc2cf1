// Restricts a draft of `expect` lines step by step, until the `reference` check passes.
#include "suite/analysis/identify/expect_lines.h"

#include "reports/formats/text.h"
#include "suite/analysis/identify/expression_format.h"
#include "suite/diagnosis/diagnosis.h"
#include "suite/platform/error.h"
#include "suite/runner/subject_open.h"

#include <math.h>

// These limits are empirical. A line with a larger `within` would accept most faults.
constexpr double MAX_WITHIN_TOLERANCE = 0.5;
// The factor between the observed error and `within`, since another seed may find a larger error.
constexpr double TOLERANCE_MARGIN = 1.2;
// Each increase costs a run of the check, and each swept parameter makes that run longer.
enum { MAX_TOLERANCE_INCREASES = 3, MAX_PARAMS_FOR_FULL_SWEEP = 8 };

typedef struct {
    const parameter_mapping_t *mapping;
    sample_collector_t *collector;
    const run_settings_t *settings;
    GPtrArray *terms, *conditions;
    double within_tolerance;  // 0 omits the `within` clause
    param_set_t fixed_params; // overridden with their base values during the check
    char *failure_location;   // the formatted location of the latest failure
} expect_draft_t;

static char *join_strings(const char *separator, GPtrArray *strings) {
    GString *text = g_string_new(nullptr);
    for (guint i = 0; i < strings->len; i++)
        g_string_append_printf(text, "%s%s", i ? separator : "", (char *)strings->pdata[i]);
    return g_string_free(text, FALSE);
}

char *expect_lines_format_summary(const candidate_model_t *model,
                                  const parameter_expression_t *expressions,
                                  const contract_t *contract) {
    g_autoptr(GPtrArray) terms = expression_format_terms(model, expressions, contract);
    return join_strings(" + ", terms);
}

static void append_expect_lines(const expect_draft_t *draft, GPtrArray *lines) {
    g_autofree char *where_clause = join_strings(" and ", draft->conditions);
    g_autofree char *within_clause = draft->within_tolerance > 0
                                         ? g_strdup_printf(" within=%.2g", draft->within_tolerance)
                                         : nullptr;
    for (guint i = 0; i < draft->terms->len; i++)
        g_ptr_array_add(lines, g_strconcat("expect ", draft->terms->pdata[i],
                                           within_clause ? within_clause : "",
                                           *where_clause ? " where " : "", where_clause, nullptr));
}

// Reopens the subject with the draft in place of its own `expect` lines, and without its allowances
// and tolerances. `lines` receives the strings, and must outlive the returned subject.
static subject_t *open_subject_with_lines(const expect_draft_t *draft, GPtrArray *lines) {
    const subject_t *original_subject = draft->collector->subject;
    subject_options_t options = original_subject->options;
    append_expect_lines(draft, lines);
    g_ptr_array_add(lines, nullptr);
    options.expectations = (char **)lines->pdata;
    subject_t *subject = subject_open(original_subject->spec, &options, &draft->collector->error);
    if (!subject)
        return nullptr;
    contract_t *contract = &subject->contract;
    g_array_set_size(contract->allowances, 0);
    g_array_set_size(contract->tolerances, 0);
    // A sweep would rarely hit the fixed values, and would waste test cases on inactive parameters.
    for (int i = 0; i < contract->param_count; i++) {
        g_autofree char *override =
            g_strdup_printf("%s=%s", contract->params[i].name,
                            result_format_float(draft->mapping->base_setting.params[i]).text);
        if (draft->fixed_params & PARAM_BIT(i))
            contract_override_param(contract, override, nullptr);
    }
    return subject;
}

// Returns the worst error of the `reference` check if the check fails, and otherwise 0.
static double run_reference_check(expect_draft_t *draft) {
    if (draft->collector->error)
        return 0;
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(subject_t) subject = open_subject_with_lines(draft, lines);
    g_autoptr(result_t) result = result_create(draft->settings->seed, "");
    result_subject_t *subject_result = result_add_subject(result, "", "");
    run_settings_t settings = *draft->settings;
    settings.selected_checks = check_set_from_check(&check_reference);
    if (!subject || !diagnosis_check_subject(subject, &settings, nullptr, subject_result,
                                             &draft->collector->error))
        return 0;
    for (guint i = 0; i < subject_result->checks->len; i++) {
        const result_check_t *check_result =
            &g_array_index(subject_result->checks, result_check_t, i);
        if (check_result->status != STATUS_FAIL)
            continue;
        if (g_str_equal(check_result->id, check_runs.id))
            error_set(&draft->collector->error, ERROR_SUBJECT, "%s: %s", subject->spec,
                      check_result->location.description);
        g_free(draft->failure_location);
        draft->failure_location = text_format_location(
            subject_result, check_result->worst_location.params ? &check_result->worst_location
                                                                : &check_result->location);
        return check_result->worst_value;
    }
    return 0;
}

static void add_condition(expect_draft_t *draft, const parameter_t *param,
                          const char *comparison_operator, float value) {
    g_ptr_array_add(draft->conditions, g_strdup_printf("%s %s %s", param->name, comparison_operator,
                                                       result_format_float(value).text));
}

// Adds conditions that exclude the ends of ranges where the subject departs from the model, as at a
// clamp. Returns whether any condition was added.
static bool narrow_param_ranges(expect_draft_t *draft) {
    const contract_t *contract = &draft->collector->subject->contract;
    guint initial_condition_count = draft->conditions->len;
    for (int i = 0; i < contract->param_count; i++) {
        const parameter_t *param = &contract->params[i];
        float low, high;
        if (!parameter_is_variable(param) || (draft->fixed_params & PARAM_BIT(i)))
            continue;
        mapping_find_valid_range(draft->mapping, draft->collector, i, &low, &high);
        if (low > param->min)
            add_condition(draft, param, ">=", low);
        if (high < param->max)
            add_condition(draft, param, "<=", high);
    }
    if (draft->conditions->len > MAX_CONDITIONS)
        g_ptr_array_set_size(draft->conditions, (int)initial_condition_count);
    return draft->conditions->len > initial_condition_count;
}

// Adds TOLERANCE_MARGIN and rounds up to two significant digits, but not past the next integer.
static double round_up_tolerance(double max_error) {
    double step = pow(10, floor(log10(TOLERANCE_MARGIN * max_error)) - 1);
    return fmin(ceil(TOLERANCE_MARGIN * max_error / step) * step, ceil(max_error));
}

// Excludes directions beyond 78 degrees, where approximations are least accurate. Returns false if
// the conditions do not apply or would exceed MAX_CONDITIONS.
static bool exclude_grazing_angles(expect_draft_t *draft) {
    if (draft->collector->role != REF_BRDF || draft->conditions->len + 2 > MAX_CONDITIONS ||
        draft->mapping->model.quantity->role == REF_BTDF)
        return false;
    g_ptr_array_add(draft->conditions, g_strdup("cos_o >= 0.2"));
    g_ptr_array_add(draft->conditions, g_strdup("cos_i >= 0.2"));
    return true;
}

static void add_failure_note(const expect_draft_t *draft, const char *scope, double max_error,
                             model_match_t *match) {
    g_ptr_array_add(match->notes,
                    g_strdup_printf("%s the relative error reaches %.2g%s%s.", scope, max_error,
                                    *draft->failure_location ? ", at " : "",
                                    draft->failure_location));
}

static match_quality_t refine_draft(expect_draft_t *draft, model_match_t *match) {
    if (draft->conditions->len > MAX_CONDITIONS) {
        g_ptr_array_add(
            match->notes,
            g_strdup_printf("The match needs %u conditions, but an expect line allows at "
                            "most %d. Fix those parameters with --set.",
                            draft->conditions->len, MAX_CONDITIONS));
        return MATCH_NONE;
    }
    double max_error = run_reference_check(draft);
    if (max_error > 0 && narrow_param_ranges(draft)) {
        add_failure_note(draft, "Over the whole range", max_error, match);
        max_error = run_reference_check(draft);
    }
    if (max_error == 0)
        return draft->conditions->len > 0 ? MATCH_PARTIAL : MATCH_EXACT;
    add_failure_note(draft,
                     draft->conditions->len ? "Under the conditions" : "Over the whole range",
                     max_error, match);
    if (max_error > MAX_WITHIN_TOLERANCE && exclude_grazing_angles(draft))
        max_error = run_reference_check(draft);
    for (int k = 0; k < MAX_TOLERANCE_INCREASES && max_error > 0; k++) {
        if (max_error > MAX_WITHIN_TOLERANCE)
            return MATCH_NONE;
        draft->within_tolerance = round_up_tolerance(max_error);
        max_error = run_reference_check(draft);
    }
    return max_error > 0 ? MATCH_NONE : draft->within_tolerance > 0 ? MATCH_NEAR : MATCH_PARTIAL;
}

void expect_lines_verify(const parameter_mapping_t *mapping, GPtrArray *terms,
                         sample_collector_t *collector, const run_settings_t *settings,
                         model_match_t *match) {
    const contract_t *contract = &collector->subject->contract;
    g_autoptr(GPtrArray) conditions = g_ptr_array_new_with_free_func(g_free);
    expect_draft_t draft = {mapping,
                            collector,
                            settings,
                            terms,
                            conditions,
                            .fixed_params = mapping->fixed_params,
                            .failure_location = g_strdup("")};
    if (contract->param_count > MAX_PARAMS_FOR_FULL_SWEEP)
        draft.fixed_params |= mapping_find_inactive_params(mapping, collector);
    for (int i = 0; i < contract->param_count; i++)
        if (mapping->fixed_params & PARAM_BIT(i))
            add_condition(&draft, &contract->params[i], "=", mapping->base_setting.params[i]);
    match->quality = refine_draft(&draft, match);
    if (match->quality != MATCH_NONE)
        append_expect_lines(&draft, match->expect_lines);
    g_free(draft.failure_location);
}
