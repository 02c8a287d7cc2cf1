// Compares the subject's entry points and declarations with the test cases that the checks ran.
#include "suite/diagnosis/unchecked.h"

#include "suite/diagnosis/parameter_sensitivity.h"

#include <math.h>

// A subject is black if no albedo reaches this. Real materials reflect at least 1e-4.
constexpr double MAX_BLACK_ALBEDO = 1e-7;

// A condition on a cosine is evaluated at this many steps between the horizon and each pole.
enum { COSINE_STEP_COUNT = 100 };

typedef struct {
    check_run_t *run;
    result_subject_t *result;
    bool has_overrides; // --set may deliberately exclude a condition, or make the subject black
} context_t;

static const GArray *get_records(const context_t *context, const check_t *check) {
    return context->run->log.records[check_get_index(check)];
}

static bool has_entry(const context_t *context, entry_set_t alternatives) {
    return (context->run->subject->entries & alternatives) != 0;
}

// Takes ownership of `reason`. A worse status has its own explanation, and is kept.
static void mark_check(const context_t *context, const check_t *check, char *reason) {
    g_autofree char *owned_reason = reason;
    for (guint i = 0; i < context->result->checks->len; i++) {
        result_check_t *check_result = &g_array_index(context->result->checks, result_check_t, i);
        if (!g_str_equal(check_result->id, check->id) || check_result->status > STATUS_ALLOWED)
            continue;
        check_result->status = STATUS_INCONCLUSIVE;
        g_free(check_result->hint);
        check_result->hint = g_steal_pointer(&owned_reason);
    }
}

static void mark_unused(const context_t *context, const check_t *check, const char *item,
                        const char *remedy) {
    mark_check(context, check, g_strdup_printf("no check uses %s: %s, or remove it", item, remedy));
}

static void mark_unused_entries(const context_t *context) {
    const subject_t *subject = context->run->subject;
    const struct {
        entry_t entry;
        const check_t *check;
        const char *remedy;
    } USERS[] = {
        {ENTRY_G1, &check_masking, "define sc_ndf"},
        {ENTRY_ALBEDO, &check_albedo_table, "define sc_eval, declare 'expect albedo_...'"},
        {ENTRY_AREA_LIGHT, &check_area_light, "define sc_eval"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(USERS); i++)
        if (has_entry(context, ENTRY_BIT(USERS[i].entry)) &&
            check_get_skip_reason(check_get_index(USERS[i].check), &subject->contract,
                                  subject->entries))
            mark_unused(context, USERS[i].check, ENTRIES[USERS[i].entry].symbol, USERS[i].remedy);
    // Without `transmits`, the index from sc_eta is still used to test sc_refract and sc_fresnel.
    bool has_eta = has_entry(context, ENTRY_BIT(ENTRY_ETA));
    if (subject->contract.transmissions->len == 0 &&
        has_eta !=
            has_entry(context, ENTRY_BIT(ENTRY_REFRACT) | (has_eta ? ENTRY_BIT(ENTRY_FRESNEL) : 0)))
        mark_unused(context, &check_refraction, has_eta ? "sc_eta" : "sc_refract",
                    "declare 'transmits'");
    if (subject->redundant_entries & ENTRY_BIT(ENTRY_EVAL_COS))
        mark_unused(context, &check_energy_gain, "sc_eval_cos beside sc_eval",
                    "move it to another adapter");
    if (subject->redundant_entries & ENTRY_BIT(ENTRY_DIRECTION))
        mark_unused(context, &check_sample_values, "sc_direction beside sc_sample",
                    "move it to another adapter");
}

// Returns whether `conditions` hold at `params` for some pair of directions that the checks test.
static bool is_satisfiable(const condition_list_t *conditions,
                           const resolved_properties_t *properties) {
    if (!condition_list_evaluate(conditions, properties->params, NAN, NAN, true))
        return false;
    bool has_view = false, has_light = false;
    for (int step = properties_should_test_below(properties) ? -COSINE_STEP_COUNT : 0;
         step <= COSINE_STEP_COUNT; step++) {
        float cosine = (float)step / COSINE_STEP_COUNT;
        has_view |= condition_list_evaluate(conditions, properties->params, cosine, NAN, true);
        has_light |= condition_list_evaluate(conditions, properties->params, NAN, cosine, true);
    }
    return has_view && has_light;
}

// Returns whether the declaration `line` applies to a test case with `properties`.
typedef bool applies_fn_t(const void *line, const resolved_properties_t *properties);

static bool applies_to_any_case(const context_t *context, const check_t *check,
                                applies_fn_t *applies, const void *line) {
    const GArray *records = get_records(context, check);
    for (guint i = 0; i < records->len; i++) {
        const task_t *task =
            outcome_log_get_task(&context->run->log, &g_array_index(records, outcome_record_t, i));
        resolved_properties_t properties =
            properties_resolve(&context->run->subject->contract, task->params,
                               task->kind == TEST_CASE_VIEW ? task->view.wo.v[2] : NAN);
        if (applies(line, &properties))
            return true;
    }
    return context->has_overrides;
}

static bool applies_claim(const void *line, const resolved_properties_t *properties) {
    const claim_declaration_t *claim = line;
    return (claim->kind != CLAIM_ONE_SIDED || properties->is_one_sided) &&
           (claim->kind != CLAIM_TWO_SIDED || properties->is_two_sided) &&
           is_satisfiable(&claim->conditions, properties);
}

static bool applies_transmission(const void *line, const resolved_properties_t *properties) {
    return is_satisfiable(&((const transmits_declaration_t *)line)->conditions, properties);
}

static bool applies_expectation(const void *line, const resolved_properties_t *properties) {
    const expect_declaration_t *expectation = line;
    double arguments[REF_MAX_PARAMETERS];
    ref_error error;
    return (properties->transmits || !g_str_has_prefix(expectation->quantity->name, "btdf")) &&
           is_satisfiable(&expectation->conditions, properties) &&
           expect_declaration_bind_arguments(expectation, properties->params, arguments, &error);
}

static void mark_unused_claims(const context_t *context) {
    // The other claims only select the method of a check, and assert nothing.
    const struct {
        const check_t *check;
        const char *text;
    } USERS[CLAIM_COUNT] = {
        [CLAIM_ISOTROPIC] = {&check_isotropy, "'claim isotropic'"},
        [CLAIM_LOSSLESS] = {has_entry(context, ENTRY_BIT(ENTRY_ALBEDO)) &&
                                    !has_entry(context, ENTRIES_VALUE | ENTRY_BIT(ENTRY_SAMPLE))
                                ? &check_albedo_table
                                : &check_energy_loss,
                            "'claim lossless'"},
        [CLAIM_ONE_SIDED] = {&check_support, "'claim one-sided'"},
        [CLAIM_TWO_SIDED] = {&check_support, "'claim two-sided'"},
        [CLAIM_LINEAR] = {&check_linearity, "'claim linear'"},
    };
    const subject_t *subject = context->run->subject;
    for (guint i = 0; i < subject->contract.claims->len; i++) {
        const claim_declaration_t *claim =
            &g_array_index(subject->contract.claims, claim_declaration_t, i);
        const check_t *check = USERS[claim->kind].check;
        if (!check)
            continue;
        const char *skip_reason =
            check_get_skip_reason(check_get_index(check), &subject->contract, subject->entries);
        if (skip_reason || !applies_to_any_case(context, check, applies_claim, claim))
            mark_unused(context, check, USERS[claim->kind].text,
                        skip_reason ? skip_reason
                                    : "make sure that its `where` condition can hold, and that no "
                                      "other line overrides it");
    }
}

static void mark_unused_transmissions(const context_t *context) {
    const GArray *lines = context->run->subject->contract.transmissions;
    const check_t *const USERS[] = {&check_energy_gain, &check_fresnel, &check_refraction};
    for (size_t k = 0; k < G_N_ELEMENTS(USERS); k++)
        for (guint i = 0; i < lines->len && get_records(context, USERS[k])->len > 0; i++)
            if (!applies_to_any_case(context, USERS[k], applies_transmission,
                                     &g_array_index(lines, transmits_declaration_t, i)))
                mark_unused(context, USERS[k], "a 'transmits' line", "widen its `where` condition");
}

// Returns the entry points of which one is needed for a comparison with a quantity of `role`.
static entry_set_t get_compared_entries(ref_role role) {
    return role == REF_NDF       ? ENTRY_BIT(ENTRY_NDF)
           : role == REF_FRESNEL ? ENTRY_BIT(ENTRY_FRESNEL) | ENTRY_BIT(ENTRY_SAMPLE)
           : role == REF_ALBEDO  ? ENTRIES_VALUE | ENTRY_BIT(ENTRY_SAMPLE) | ENTRY_BIT(ENTRY_ALBEDO)
                                 : ENTRIES_VALUE;
}

// Returns the check that compares a quantity of `role` with the subject's `entries` for it.
static const check_t *get_comparing_check(ref_role role, entry_set_t entries) {
    if (role == REF_FRESNEL && entries == ENTRY_BIT(ENTRY_SAMPLE))
        return &check_fresnel;
    return entries == ENTRY_BIT(ENTRY_ALBEDO) ? &check_albedo_table : &check_reference;
}

static void mark_unused_expectations(const context_t *context) {
    const GArray *lines = context->run->subject->contract.expectations;
    for (guint i = 0; i < lines->len; i++) {
        const expect_declaration_t *line = &g_array_index(lines, expect_declaration_t, i);
        ref_role role = line->quantity->role;
        entry_set_t entries = get_compared_entries(role) & context->run->subject->entries;
        const check_t *check = get_comparing_check(role, entries);
        if (entries && applies_to_any_case(context, check, applies_expectation, line))
            continue;
        g_autofree char *item = g_strdup_printf("'expect %s'", line->quantity->name);
        mark_unused(context, check, item,
                    entries && check != &check_fresnel
                        ? "make sure that its `where` condition can hold, with the arguments in "
                          "their domain and with 'transmits' for a BTDF"
                    : role == REF_NDF     ? "define sc_ndf"
                    : role == REF_FRESNEL ? "define sc_fresnel"
                                          : "define sc_eval");
    }
}

// With --set, or without `check` among the selected checks, `reason` is only a note.
static void mark_zero_output(const context_t *context, const check_t *check, const char *reason) {
    if (context->has_overrides || get_records(context, check)->len == 0)
        g_ptr_array_add(context->result->notes, g_strdup(reason));
    else
        mark_check(context, check, g_strdup(reason));
}

static void mark_zero_outputs(const context_t *context) {
    output_summary_t outputs = sensitivity_summarize_outputs(context->run);
    if (!outputs.is_complete)
        return;
    // The integrals find narrow lobes that the fingerprints miss, so they decide if there are any.
    const GArray *gain_records = get_records(context, &check_energy_gain);
    bool is_black = gain_records->len > 0 || !(outputs.reflects || outputs.transmits);
    for (guint i = 0; i < gain_records->len; i++)
        is_black &=
            1 + g_array_index(gain_records, outcome_record_t, i).score.value < MAX_BLACK_ALBEDO;
    bool scatters = has_entry(context, ENTRIES_VALUE | ENTRY_BIT(ENTRY_SAMPLE));
    entry_set_t zero_entries = context->run->subject->entries & ~outputs.nonzero_entries;
    if (scatters && is_black)
        mark_zero_output(context, &check_energy_gain,
                         "the subject is black at all tested inputs, which passes most checks: is "
                         "a color or a light left at zero, or a horizon test inverted?");
    // `transmits` also enables the tests of sc_fresnel and sc_refract from inside.
    else if (scatters && outputs.should_transmit && !outputs.transmits &&
             !has_entry(context, ENTRY_BIT(ENTRY_FRESNEL) | ENTRY_BIT(ENTRY_REFRACT)))
        mark_zero_output(
            context, &check_energy_gain,
            "the subject declares 'transmits', but transmitted no light at the tested inputs");
    if (zero_entries & ENTRY_BIT(ENTRY_FRESNEL))
        mark_zero_output(context, &check_fresnel, "sc_fresnel is zero at all tested inputs");
    if (zero_entries & ENTRY_BIT(ENTRY_DIRECTION))
        mark_zero_output(context, &check_sample_values,
                         "sc_direction gave no sample at any tested input");
    if (!scatters && (zero_entries & ENTRIES_PDF))
        mark_zero_output(context, &check_finite, "sc_pdf is zero at all tested inputs");
}

void unchecked_mark_inconclusive(check_run_t *run, result_subject_t *subject_result) {
    char **overrides = run->subject->options.overrides;
    const context_t context = {run, subject_result, overrides && *overrides};
    mark_zero_outputs(&context);
    mark_unused_entries(&context);
    mark_unused_claims(&context);
    mark_unused_transmissions(&context);
    mark_unused_expectations(&context);
}
