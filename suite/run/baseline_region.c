// A few hundred test cases are too sparse in many dimensions to outline a region by themselves, so
// the subject is evaluated along straight paths from a new failure to known ones.
#include "suite/run/baseline_region.h"

#include "suite/numerics/direction.h"
#include "suite/numerics/random.h"

#include <math.h>

// These counts are empirical: they trade run time against false alarms in regions that are not
// convex, and against the narrowest gap between two regions that is seen.
enum { MAX_EXAMINED_COUNT = 24, TARGET_COUNT = 6, PATH_SAMPLE_COUNT = 5, NEIGHBOR_COUNT = 4 };

// A passing outcome separates two failures only if it is below this fraction of the new one. Near
// the tolerance, noise alone decides the verdict.
constexpr double MAX_SEPARATING_FRACTION = 0.125;

// A neighbor lies within this fraction of each range: enough to change every rounding error, and
// less than the width of a fault that a sweep can find.
constexpr double NEIGHBOR_DISTANCE = 1e-4;

// A failed test case. The coordinates are the parameters as fractions of their ranges.
typedef struct {
    const task_t *task;
    float coordinates[MAX_PARAMS];
    double theta;    // the view's angle from the normal, on its own side; NaN without a view
    double distance; // squared, to the nearest of the points that it was compared with
} region_point_t;

typedef struct {
    const check_run_t *run;
    check_index_t check_index;
    GArray *known_points; // of region_point_t
    guint worst_index;    // in `known_points`
} region_search_t;

static region_point_t create_point(const region_search_t *search, const task_t *task) {
    const contract_t *contract = &search->run->subject->contract;
    region_point_t point = {task, .theta = NAN, .distance = INFINITY};
    for (int i = 0; i < contract->param_count; i++) {
        const parameter_t *parameter = &contract->params[i];
        if (parameter_is_variable(parameter))
            point.coordinates[i] = (float)parameter_to_fraction(
                parameter, CLAMP(task->params[i], parameter->min, parameter->max));
    }
    if (task->kind == TEST_CASE_VIEW && !CHECKS[search->check_index]->is_view_independent)
        point.theta = direction_get_theta(direction_fold_to_upper(task->view.wo));
    return point;
}

// No path joins views on opposite sides of the surface; their distance is finite only so that it
// can be ranked.
constexpr double OPPOSITE_SIDE_DISTANCE = MAX_PARAMS + 2;

static double compute_distance(const region_search_t *search, const region_point_t *a,
                               const region_point_t *b) {
    double angle = (a->theta - b->theta) / M_PI_2;
    if (!isnan(angle) && a->task->view.wo.v[2] * b->task->view.wo.v[2] < 0)
        return OPPOSITE_SIDE_DISTANCE;
    double distance = isnan(angle) ? 0 : angle * angle;
    for (int i = 0; i < search->run->subject->contract.param_count; i++)
        distance +=
            (a->coordinates[i] - b->coordinates[i]) * (a->coordinates[i] - b->coordinates[i]);
    return distance;
}

// Returns the task at `fraction` of the path from `start` to `end`. A listed parameter changes
// halfway.
static task_t interpolate_task(const region_search_t *search, const region_point_t *start,
                               const region_point_t *end, double fraction) {
    const contract_t *contract = &search->run->subject->contract;
    task_t task = *start->task;
    for (int i = 0; i < contract->param_count; i++) {
        double weight = contract->params[i].value_count > 0 ? round(fraction) : fraction,
               step = weight * (end->coordinates[i] - start->coordinates[i]);
        if (step != 0)
            task.params[i] =
                parameter_from_fraction(&contract->params[i], start->coordinates[i] + step);
    }
    if (isnan(start->theta - end->theta))
        return task;
    // The azimuth of a view at the pole means nothing.
    double start_phi = direction_get_phi((start->theta > 0 ? start : end)->task->view.wo),
           end_phi = direction_get_phi((end->theta > 0 ? end : start)->task->view.wo);
    vec3_t wo =
        direction_from_spherical(start->theta + fraction * (end->theta - start->theta),
                                 start_phi + fraction * remainder(end_phi - start_phi, 2 * M_PI));
    task.view.wo = task.view.wo.v[2] < 0 ? direction_flip_z(wo) : wo;
    return task;
}

// Returns whether the check does not apply to one of `tasks`, or passes it by a wide margin.
static bool has_separating_task(const region_search_t *search, const task_t *tasks,
                                size_t task_count, double failure_value) {
    for (size_t k = 0; k < task_count; k++) {
        task_t task = tasks[k];
        task.high_budget = false;
        task_result_t result;
        // The run's executor may have disabled the entry point that crashed.
        if (CHECKS[search->check_index] == &check_runs)
            executor_collect_in_new_process(search->run->executor, &task, 1, -1, &result);
        else
            executor_collect_results(search->run->executor, &task, 1, &result);
        const score_t *score = &result.outcomes[search->check_index].score;
        if (score->verdict <= VERDICT_PASS &&
            score->value < MAX_SEPARATING_FRACTION * failure_value)
            return true;
    }
    return false;
}

static bool is_path_failing(const region_search_t *search, const region_point_t *start,
                            const region_point_t *end, double failure_value) {
    task_t tasks[PATH_SAMPLE_COUNT];
    for (int k = 0; k < PATH_SAMPLE_COUNT; k++)
        tasks[k] = interpolate_task(search, start, end, (k + 1.0) / (PATH_SAMPLE_COUNT + 1));
    return compute_distance(search, start, end) < OPPOSITE_SIDE_DISTANCE &&
           !has_separating_task(search, tasks, PATH_SAMPLE_COUNT, failure_value);
}

// Tries the paths to the nearest known failures, and to the worst one, toward which most faults
// grow steadily.
static bool is_connected(const region_search_t *search, const region_point_t *point,
                         double failure_value) {
    const region_point_t *known_points = (const void *)search->known_points->data;
    double previous_distance = -1;
    for (int k = 0; k < TARGET_COUNT; k++) {
        const region_point_t *target = nullptr;
        double target_distance = INFINITY;
        for (guint i = 0; i < search->known_points->len; i++) {
            double distance = compute_distance(search, point, &known_points[i]);
            if (distance > previous_distance && distance < target_distance) {
                target = &known_points[i];
                target_distance = distance;
            }
        }
        if (target &&
            (target_distance == 0 || is_path_failing(search, point, target, failure_value)))
            return true;
        previous_distance = target_distance;
    }
    return is_path_failing(search, point, &known_points[search->worst_index], failure_value);
}

// A failure that depends on the seed or on rounding has passing neighbors, and so no region whose
// extent a path could show.
static bool is_sporadic(const region_search_t *search, const region_point_t *point,
                        double failure_value) {
    task_t tasks[NEIGHBOR_COUNT];
    uint64_t random_state = point->task->seed;
    for (int k = 0; k < NEIGHBOR_COUNT; k++) {
        region_point_t neighbor = *point;
        for (int i = 0; i < search->run->subject->contract.param_count; i++)
            if (neighbor.coordinates[i] > 0 && neighbor.coordinates[i] < 1)
                neighbor.coordinates[i] +=
                    (float)(NEIGHBOR_DISTANCE * (2 * random_next(&random_state) - 1));
        tasks[k] = interpolate_task(search, point, &neighbor, 1);
        tasks[k].seed = random_mix(point->task->seed, (uint64_t)k) >> SEED_SHIFT;
    }
    return has_separating_task(search, tasks, NEIGHBOR_COUNT, failure_value);
}

static void collect_known_points(const baseline_cases_t *baseline, region_search_t *search) {
    double worst_value = -INFINITY;
    for (guint k = 0; k < baseline->cases->len; k++) {
        const baseline_case_t *test_case = baseline_cases_get(baseline, k);
        const result_point_t *stored_point = test_case->points[search->check_index];
        if (!baseline_point_is_fault(stored_point))
            continue;
        if (stored_point->value > worst_value) {
            worst_value = stored_point->value;
            search->worst_index = search->known_points->len;
        }
        region_point_t point = create_point(search, &test_case->task);
        g_array_append_val(search->known_points, point);
    }
}

static void update_distances(const region_search_t *search, const region_point_t *reference,
                             guint point_count, region_point_t *points) {
    for (guint k = 0; k < point_count; k++)
        points[k].distance =
            fmin(points[k].distance, compute_distance(search, &points[k], reference));
}

void baseline_find_isolated_failures(const check_run_t *run, const baseline_cases_t *baseline,
                                     check_index_t check_index, const finding_t *failures,
                                     guint failure_count, bool *is_isolated) {
    g_autoptr(GArray) known_points = g_array_new(FALSE, FALSE, sizeof(region_point_t));
    region_search_t search = {run, check_index, known_points};
    collect_known_points(baseline, &search);
    g_autofree region_point_t *points = g_new(region_point_t, failure_count);
    for (guint k = 0; k < failure_count; k++)
        points[k] = create_point(&search, &failures[k].task);
    for (guint i = 0; i < known_points->len; i++)
        update_distances(&search, &g_array_index(known_points, region_point_t, i), failure_count,
                         points);
    for (guint step = 0; step < MIN(failure_count, MAX_EXAMINED_COUNT); step++) {
        guint index = 0;
        for (guint k = 1; k < failure_count; k++)
            index = points[k].distance > points[index].distance ? k : index;
        if (points[index].distance == 0)
            return;
        double value = failures[index].outcome.value;
        bool is_known = known_points->len > 0 && is_connected(&search, &points[index], value);
        is_isolated[index] = !is_known && !is_sporadic(&search, &points[index], value);
        if (is_known)
            g_array_append_val(known_points, points[index]);
        // A sporadic failure says nothing about those near it.
        if (is_known || is_isolated[index])
            update_distances(&search, &points[index], failure_count, points);
        points[index].distance = 0;
    }
}
