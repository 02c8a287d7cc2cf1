// Plans the sweep over the shared parameters, and runs each part of the comparison.
#include "suite/analysis/compare/comparison.h"

#include "suite/analysis/compare/values.h"
#include "suite/analysis/compare/views.h"
#include "suite/platform/error.h"
#include "suite/run/sweep.h"

#include <string.h>

// Reports if only one subject transmits or is two-sided. The value comparison cannot detect that,
// because it uses only directions that both subjects accept.
static void compare_sidedness(subject_pair_t *pair, const GArray *tasks) {
    for (guint i = 0; i < tasks->len; i++) {
        const task_t *task = &g_array_index(tasks, task_t, i);
        float side_params[SIDE_COUNT][MAX_PARAMS];
        resolved_properties_t a = subject_pair_resolve_properties(pair, 0, task->params,
                                                                  side_params[0]),
                              b = subject_pair_resolve_properties(pair, 1, task->params,
                                                                  side_params[1]);
        if (a.transmits == b.transmits && a.is_two_sided == b.is_two_sided)
            continue;
        bool transmission_differs = a.transmits != b.transmits;
        comparison_result_t result = {g_strdup("sides"), "", STATUS_FAIL, 1};
        memcpy(result.worst_point.params, task->params, sizeof result.worst_point.params);
        comparison_result_set_description(
            &result, "only %s is declared %s; the rest is compared above the surface",
            pair->subjects[transmission_differs ? b.transmits : b.is_two_sided]->spec,
            transmission_differs ? "to transmit" : "two-sided");
        g_array_append_val(pair->results, result);
        return;
    }
}

static bool compare_subjects(subject_pair_t *pair, GError **error) {
    if (!subject_pair_init(pair, error))
        return false;
    g_autoptr(GArray) tasks = sweep_plan_tasks(&pair->shared_subject, pair->settings,
                                               check_set_from_check(&check_reference));
    if (!comparison_add_value_results(pair, tasks, error) ||
        !comparison_add_view_results(pair, tasks, error))
        return false;
    if (subject_pair_get_status(pair) == STATUS_SKIPPED)
        return error_set(error, ERROR_SUBJECT, "%s and %s have no entry point in common",
                         pair->subjects[0]->spec, pair->subjects[1]->spec);
    compare_sidedness(pair, tasks);
    return true;
}

// Compares subject `side` with itself, while its unmatched parameters vary in only one of the two
// copies. If they change its outputs, the pair is known to agree only at their defaults. That is no
// difference either, since the other subject may have the same parameter under another name.
static bool add_unmatched_params_result(subject_pair_t *pair, int side, GError **error) {
    subject_t *subject = pair->subjects[side];
    g_auto(subject_pair_t) self_pair = {{subject, subject}, pair->settings, pair->tolerance};
    g_autoptr(GString) names = g_string_new(nullptr);
    for (int i = 0; i < subject->contract.param_count; i++) {
        self_pair.is_swept_in_first_only[i] = subject_pair_is_unswept_param(pair, side, i);
        if (self_pair.is_swept_in_first_only[i])
            g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                                   subject->contract.params[i].name);
    }
    if (names->len == 0)
        return true;
    if (!compare_subjects(&self_pair, error))
        return false;
    if (subject_pair_get_status(&self_pair) == STATUS_PASS)
        return true;
    comparison_result_t result = {g_strdup("parameters"), "", STATUS_INCONCLUSIVE};
    comparison_result_set_description(&result,
                                      "%s depends on parameters that %s lacks (%s); give them the "
                                      "same names in both, or fix them with --set",
                                      subject->spec, pair->subjects[!side]->spec, names->str);
    g_array_append_val(pair->results, result);
    return true;
}

bool comparison_run(subject_pair_t *pair, GError **error) {
    return compare_subjects(pair, error) && (subject_pair_get_status(pair) == STATUS_FAIL ||
                                             (add_unmatched_params_result(pair, 0, error) &&
                                              add_unmatched_params_result(pair, 1, error)));
}
