#include "suite/run/evaluation.h"

#include "suite/checks/common/isotropy.h"
#include "suite/numerics/direction.h"
#include "suite/platform/error.h"
#include "suite/run/executor.h"
#include "suite/run/run.h"

#include <math.h>
#include <unistd.h>

typedef struct {
    const subject_t *subject;
    executor_t *executor;
    task_t base_task;
    bool has_worker_failure;
    GArray *steps;
} evaluation_t;

static void clear_step(void *element) {
    evaluation_step_t *step = element;
    g_free(step->label);
    g_free(step->description);
}

static void add_step(evaluation_t *evaluation, evaluation_step_t step) {
    g_array_append_val(evaluation->steps, step);
}

static bool run_task(evaluation_t *evaluation, const task_t *task, task_result_t *result) {
    executor_collect_results(evaluation->executor, task, 1, result);
    const outcome_t *failure = &result->outcomes[check_get_index(&check_runs)];
    if (result->has_worker_failure)
        add_step(evaluation, (evaluation_step_t){EVALUATION_WORKER_FAILURE,
                                                 .description = g_strdup(failure->description)});
    evaluation->has_worker_failure |= result->has_worker_failure;
    return !result->has_worker_failure && executor_check_error(evaluation->executor, nullptr);
}

// Returns the names of the inputs that `entry` takes, such as "wo, wi" or "wo.z".
static char *format_arguments(entry_t entry) {
    GString *text = g_string_new(nullptr);
    for (int k = 0; k < ENTRIES[entry].argument_count; k++) {
        const entry_argument_t *argument = &ENTRIES[entry].arguments[k];
        const input_info_t *input = &INPUTS[argument->input];
        if (argument->slot == input->first_slot)
            g_string_append_printf(text, "%s%s%s", text->len ? ", " : "", input->name,
                                   argument->is_scalar && !domain_is_scalar(input->domain) ? ".z"
                                                                                           : "");
    }
    return g_string_free(text, FALSE);
}

// Makes `call` to each of `entries` that the subject has, and returns the last output. `arguments`
// labels the call if its inputs are not the given ones, and is NULL otherwise.
static call_output_t call_entries(evaluation_t *evaluation, entry_set_t entries, call_record_t call,
                                  const char *arguments) {
    call_output_t output = {};
    for (call.entry = 0; call.entry < ENTRY_SETUP; call.entry++) {
        task_t task = evaluation->base_task;
        task.single_call = call;
        task_result_t result;
        if (!(entries & evaluation->subject->entries & ENTRY_BIT(call.entry)) ||
            !run_task(evaluation, &task, &result))
            continue;
        g_autofree char *input_names = format_arguments(call.entry);
        output = result.output;
        add_step(evaluation,
                 (evaluation_step_t){EVALUATION_CALL,
                                     g_strdup_printf("%s(%s)", ENTRIES[call.entry].symbol,
                                                     arguments ? arguments : input_names),
                                     .entry = call.entry, .output = output});
    }
    return output;
}

// Runs `checks` at the view direction of `call`, and adds the outcomes that describe the view as a
// whole or that call.
static void run_view_checks(evaluation_t *evaluation, check_set_t checks, call_record_t call) {
    bool is_whole_view = call.entry != ENTRY_AREA_LIGHT;
    task_t task = evaluation->base_task;
    task.kind = TEST_CASE_VIEW;
    task.view = (task_view_t){call.wo, call};
    task.checks = task_get_active_checks(run_get_applicable_checks(evaluation->subject, checks),
                                         TEST_CASE_VIEW);
    task_result_t result, confirmation_result;
    bool has_succeeded = run_task(evaluation, &task, &result);
    task.high_budget = true;
    for (check_index_t i = 0; i < CHECK_COUNT; i++) {
        const outcome_t *outcome = &result.outcomes[i];
        // The checks of a task share their cells and samples. `check` confirms a failure with that
        // check alone and the high budget, so only the same task reproduces its value.
        if (has_succeeded && is_whole_view && check_uses_integration(i) &&
            outcome->verdict != VERDICT_NONE && !outcome->has_call) {
            task.checks = check_set_from_index(i);
            has_succeeded = run_task(evaluation, &task, &confirmation_result);
            outcome = has_succeeded ? &confirmation_result.outcomes[i] : outcome;
        }
        if (*outcome->description && !(is_whole_view && outcome->has_call) &&
            CHECKS[i] != &check_runs)
            add_step(evaluation,
                     (evaluation_step_t){EVALUATION_OUTCOME, g_strdup(CHECKS[i]->id),
                                         g_strdup(outcome->description), outcome->value});
    }
}

// Adds the calls that `reciprocity` and `isotropy` compare with.
static void evaluate_direction_pair(evaluation_t *evaluation, entry_set_t entries,
                                    call_record_t call) {
    call_entries(evaluation, ENTRIES_VALUE | ENTRIES_PDF, call, nullptr);
    call_record_t related = call;
    related.wo = call.arg;
    related.arg = call.wo;
    call_entries(evaluation, ENTRIES_VALUE, related, "wi, wo");
    call_entries(evaluation, entries & ~(ENTRIES_VALUE | ENTRIES_PDF), call, nullptr);
    if (!contract_has_claim(&evaluation->subject->contract, CLAIM_ISOTROPIC))
        return;
    vec3_batch_t directions;
    vec3_batch_set(call.wo, 0, &directions);
    vec3_batch_set(call.arg, 1, &directions);
    direction_rotate_batch_z(2, &directions, ISOTROPY_ROTATION_RADIANS, &directions);
    related.wo = vec3_batch_get(&directions, 0);
    related.arg = vec3_batch_get(&directions, 1);
    call_entries(evaluation, ENTRIES_VALUE, related, "rotated");
}

// Adds eval and pdf at the direction that the sampler returned, as `sample-values` does.
static void evaluate_sample(evaluation_t *evaluation, entry_set_t entries, call_record_t call) {
    call_output_t sample = call_entries(evaluation, entries, call, nullptr);
    double length = direction_get_length(sample.direction);
    if (length == 0 || !isfinite(length) || sample.is_delta)
        return;
    call.arg = sample.direction;
    call_entries(evaluation, ENTRIES_VALUE | ENTRIES_PDF, call, nullptr);
}

// Adds the integral of eval over the light.
static void evaluate_area_light(evaluation_t *evaluation, entry_set_t entries, call_record_t call) {
    call_entries(evaluation, entries, call, nullptr);
    call.entry = ENTRY_AREA_LIGHT;
    if (call.wo.v[2] > 0 && !evaluation->has_worker_failure)
        run_view_checks(evaluation, check_set_from_check(&check_area_light), call);
}

// Adds the integrals of the view.
static void evaluate_view(evaluation_t *evaluation, entry_set_t entries, call_record_t call) {
    call_entries(evaluation, ENTRY_BIT(ENTRY_ETA), call, nullptr);
    call_entries(evaluation, entries & ~ENTRY_BIT(ENTRY_ETA), call, nullptr);
    float cos_o = call.wo.v[2];
    resolved_properties_t properties =
        properties_resolve(&evaluation->subject->contract, evaluation->base_task.params, cos_o);
    if (cos_o > 0 || (cos_o < 0 && properties_should_test_below(&properties)))
        run_view_checks(evaluation, check_set_get_all(), call);
    else
        add_step(evaluation, (evaluation_step_t){EVALUATION_NO_INTEGRALS});
}

// Returns the entry points whose inputs are those of `input_mask`. They may leave wo unused.
static entry_set_t find_matching_entries(unsigned input_mask) {
    entry_set_t entries = 0;
    for (entry_t e = 0; e < ENTRY_SETUP; e++)
        if ((ENTRIES[e].input_mask | (input_mask & INPUT_WO)) == input_mask)
            entries |= ENTRY_BIT(e);
    return entries;
}

static void set_no_entry_error(const subject_t *subject, unsigned input_mask, GError **error) {
    g_autoptr(GString) options = g_string_new(nullptr);
    for (input_index_t i = 0; i < INPUT_KIND_COUNT; i++)
        if (input_mask >> i & 1)
            g_string_append_printf(options, " --%s", INPUTS[i].name);
    entry_set_t entries = find_matching_entries(input_mask);
    if (entries)
        error_set(error, ERROR_SUBJECT, "%s has nothing to call with%s: define %s", subject->spec,
                  options->str, ENTRIES[entry_set_get_first(entries)].symbol);
    else
        error_set(error, ERROR_USAGE,
                  "no entry point takes the inputs%s; expected --wo, alone or with one of --wi, "
                  "--u and --quad",
                  options->str);
}

GArray *evaluation_run(const subject_t *subject, const run_settings_t *settings,
                       unsigned input_mask, const call_record_t *call, GError **error) {
    entry_set_t entries = find_matching_entries(input_mask) & subject->entries;
    if (!entries && input_mask != INPUT_WO) {
        set_no_entry_error(subject, input_mask, error);
        return nullptr;
    }
    // What the subject prints helps to debug one call, but an integral makes millions of calls.
    bool integrates = input_mask == INPUT_WO || (input_mask & INPUT_QUAD);
    g_autoptr(executor_t) executor =
        executor_create(subject, settings, integrates ? -1 : STDERR_FILENO);
    evaluation_t evaluation = {subject,
                               executor,
                               {.kind = TEST_CASE_SINGLE_CALL},
                               .steps = g_array_new(FALSE, FALSE, sizeof(evaluation_step_t))};
    g_array_set_clear_func(evaluation.steps, clear_step);
    subject_get_default_params(subject, evaluation.base_task.params);
    if (input_mask == INPUT_WO)
        evaluate_view(&evaluation, entries, *call);
    else if (input_mask == (INPUT_WO | INPUT_WI))
        evaluate_direction_pair(&evaluation, entries, *call);
    else if (input_mask == (INPUT_WO | INPUT_U))
        evaluate_sample(&evaluation, entries, *call);
    else if (input_mask == (INPUT_WO | INPUT_QUAD))
        evaluate_area_light(&evaluation, entries, *call);
    else
        call_entries(&evaluation, entries, *call, nullptr);
    executor_check_error(executor, error);
    return evaluation.steps;
}
