// Tests the coverage and determinism of the tasks that the sweep plans.
#include "suite/run/sweep.h"
#include "suite/tests/harness.h"

#include "suite/subjects/kind.h"

#include <math.h>

TestSuite(sweep, .timeout = SUITE_TIMEOUT_SECONDS);

static char *OPAQUE_DECLARATIONS[] = {"param a -1 2", "param b 2 4", nullptr};
static char *GLASS_DECLARATIONS[] = {"param ior 0.5 2", "transmits eta=ior", nullptr};

// Planning reads only the contract, so the subject needs no code.
static subject_t *create_subject(char **declarations) {
    subject_t *subject =
        subject_create("test", &(subject_options_t){.extra_declarations = declarations,
                                                    .check_ids = check_get_ids()});
    g_autoptr(GError) error = nullptr;
    cr_assert(subject_apply_options(subject, &error), "%s", error ? error->message : "");
    return subject;
}

static GArray *plan_all_checks(const subject_t *subject, effort_t effort, uint32_t seed) {
    return sweep_plan_tasks(subject, &(run_settings_t){.seed = seed, .effort = effort},
                            check_set_get_all());
}

static bool has_view_task(const GArray *tasks, float a, float b) {
    for (guint i = 0; i < tasks->len; i++) {
        const task_t *task = &g_array_index(tasks, task_t, i);
        if (task->kind == TEST_CASE_VIEW && task->params[0] == a && task->params[1] == b)
            return true;
    }
    return false;
}

Test(sweep, covers_defaults_bounds_corners_zero_and_one) {
    g_autoptr(subject_t) subject = create_subject(OPAQUE_DECLARATIONS);
    float a = subject->contract.params[0].default_value,
          b = subject->contract.params[1].default_value;
    const float expected_points[][2] = {{a, b}, {-1, b}, {2, b},  {0, b}, {1, b}, {a, 2},
                                        {a, 4}, {-1, 2}, {-1, 4}, {2, 2}, {2, 4}};
    for (effort_t effort = EFFORT_QUICK; effort <= EFFORT_THOROUGH; effort++) {
        g_autoptr(GArray) tasks = plan_all_checks(subject, effort, 1);
        for (size_t i = 0; i < G_N_ELEMENTS(expected_points); i++)
            cr_expect(has_view_task(tasks, expected_points[i][0], expected_points[i][1]),
                      "effort %s, point %zu", EFFORT_NAMES[effort], i);
    }
}

Test(sweep, stays_in_range_and_reaches_the_most_grazing_view) {
    g_autoptr(subject_t) subject = create_subject(OPAQUE_DECLARATIONS);
    const double max_degrees[] = {
        [EFFORT_QUICK] = 89, [EFFORT_NORMAL] = 89, [EFFORT_THOROUGH] = 89.9};
    for (effort_t effort = EFFORT_QUICK; effort <= EFFORT_THOROUGH; effort++) {
        g_autoptr(GArray) tasks = plan_all_checks(subject, effort, 1);
        double min_cosine = 1;
        for (guint i = 0; i < tasks->len; i++) {
            const task_t *task = &g_array_index(tasks, task_t, i);
            cr_assert(task->params[0] >= -1 && task->params[0] <= 2 && task->params[1] >= 2 &&
                          task->params[1] <= 4,
                      "task %u", i);
            if (task->kind == TEST_CASE_VIEW)
                min_cosine = fmin(min_cosine, fabsf(task->view.wo.v[2]));
        }
        // z compensates the rounding of x and y, and so moves by up to 2^-24 / z = 3.4e-5.
        cr_expect_float_eq(min_cosine, cos(max_degrees[effort] * G_PI / 180), 4e-5, "effort %s: %g",
                           EFFORT_NAMES[effort], min_cosine);
    }
}

// Hashes the parameters and views of all tasks, with a fixed run seed.
static uint64_t hash_plan(const subject_t *subject, uint32_t seed) {
    g_autoptr(GArray) tasks = plan_all_checks(subject, EFFORT_QUICK, seed);
    uint64_t hash = 0;
    for (guint i = 0; i < tasks->len; i++) {
        task_t task = g_array_index(tasks, task_t, i);
        task.seed = 0;
        hash = 31 * hash + task_get_seed(&task, subject, &(run_settings_t){});
    }
    return hash;
}

Test(sweep, plan_depends_only_on_seed) {
    g_autoptr(subject_t) subject = create_subject(OPAQUE_DECLARATIONS);
    cr_expect_eq(hash_plan(subject, 1), hash_plan(subject, 1));
    cr_expect_neq(hash_plan(subject, 1), hash_plan(subject, 2));
}

Test(sweep, tasks_have_only_requested_checks) {
    g_autoptr(subject_t) subject = create_subject(OPAQUE_DECLARATIONS);
    check_set_t checks = check_set_from_check(&check_energy_gain);
    g_autoptr(GArray) tasks = sweep_plan_tasks(subject, &(run_settings_t){}, checks);
    cr_expect_gt(tasks->len, 0);
    for (guint i = 0; i < tasks->len; i++)
        cr_assert_arr_eq(&g_array_index(tasks, task_t, i).checks, &checks, sizeof checks);
    g_autoptr(GArray) no_tasks = sweep_plan_tasks(subject, &(run_settings_t){}, (check_set_t){});
    cr_expect_eq(no_tasks->len, 0);
}

Test(sweep, transmitting_subject_gets_critical_angle_and_no_nearly_matched_ior) {
    g_autoptr(subject_t) subject = create_subject(GLASS_DECLARATIONS);
    g_autoptr(GArray) tasks = plan_all_checks(subject, EFFORT_NORMAL, 1);
    bool has_matched_ior = false, has_critical_view = false;
    for (guint i = 0; i < tasks->len; i++) {
        const task_t *task = &g_array_index(tasks, task_t, i);
        float ior = task->params[0];
        if (task->kind != TEST_CASE_VIEW)
            continue;
        cr_expect(ior == 1 || fabsf(ior - 1) > 0.0499f, "ior %g", (double)ior);
        has_matched_ior |= ior == 1;
        // From inside a medium of index 2, sin(theta) = 1/2 at the critical angle.
        has_critical_view |= ior == 2 && fabs(task->view.wo.v[2] + sqrt(3) / 2) < 1e-6;
    }
    cr_expect(has_matched_ior);
    cr_expect(has_critical_view);
}
