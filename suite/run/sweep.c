#include "suite/run/sweep.h"

#include "suite/numerics/direction.h"
#include "suite/numerics/random.h"
#include "suite/run/parameter_points.h"

#include <math.h>
#include <string.h>

// The views of the grid, in degrees. The last one in use is at settings_get_max_view_angle. The
// azimuths vary, since the plane y = 0 hides anisotropy and sign errors.
static const struct {
    double theta, phi;
} VIEW_ANGLES[] = {{0, 0},   {20, 0},   {40, 135}, {55, 90},   {70, 250},
                   {80, 30}, {85, 180}, {89, 0},   {89.9, 305}};

// The number of test cases at each effort. Empirical: they trade run time against coverage.
static const struct {
    size_t view_count;      // the number of VIEW_ANGLES in use
    size_t view_stride;     // a grid point gets at most one in this many of those views
    size_t grid_case_count; // the view cases that each grid shares among its points
    // Cases with their own parameters and view. Each variable parameter adds an eighth of this
    // number near the bounds, and if there are more than two, another eighth at the corners.
    size_t space_filling_count;
    size_t inexpensive_case_count; // further such cases, for the checks that draw no samples
} SWEEP_SIZES[] = {[EFFORT_QUICK] = {8, 3, 24, 12, 24},
                   [EFFORT_NORMAL] = {8, 1, 160, 56, 192},
                   [EFFORT_THOROUGH] = {9, 1, 2000, 400, 1000}};

// The half-width of the interval around an index of 1 that is left to the limit cases. Empirical: a
// wider one leaves fewer integrals of the sweep unresolved. It takes at most a quarter of the range
// on a side.
constexpr float MATCHED_IOR_GAP = 0.05f;

// The distances from 1 of the indices that the limit cases test, as fractions of that half-width.
static const float MATCHED_IOR_FRACTIONS[] = {0.9f,  0.7f,  0.5f,  0.35f, 0.24f,
                                              0.14f, 0.06f, 0.02f, 0.006f};

// The indices in VIEW_ANGLES of the views at each corner of the parameter ranges: 20, 70 and 85
// degrees. A diffuse gain is largest near the normal, and a specular one between the other two.
static const size_t CORNER_VIEW_INDICES[] = {1, 4, 6};

// Warps uniform polar angles toward grazing, where most faults grow. Half of the views are beyond
// 1 - 0.5^1.6 = 0.67 of the range, which is about the last 30 degrees.
constexpr double GRAZING_BIAS_EXPONENT = 1.6;

// Each point with one non-default parameter gets at least this many views, if the effort has them.
enum { MIN_VIEWS_PER_AXIS_POINT = 3 };

typedef struct {
    parameter_space_t space;
    const run_settings_t *settings;
    uint64_t random_state;
    GArray *tasks[TEST_CASE_KIND_COUNT];
} sweep_planner_t;

// Returns whether parameter `index` is continuous, and is the index of a `transmits` line.
static bool is_swept_ior(const contract_t *contract, int index) {
    for (guint i = 0; i < contract->transmissions->len; i++) {
        const transmits_declaration_t *line =
            &g_array_index(contract->transmissions, transmits_declaration_t, i);
        if (line->has_eta && line->eta.param_index == index)
            return contract->params[index].value_count == 0;
    }
    return false;
}

// `side` is 1 for the indices above 1, and -1 for those below.
static float get_matched_ior_gap(const parameter_t *parameter, float side) {
    return fminf(MATCHED_IOR_GAP, fabsf((side > 0 ? parameter->max : parameter->min) - 1) / 4);
}

void sweep_avoid_matched_ior(const contract_t *contract, task_t *task) {
    for (int i = 0; i < contract->param_count && task->kind == TEST_CASE_VIEW; i++) {
        if (!is_swept_ior(contract, i))
            continue;
        const parameter_t *parameter = &contract->params[i];
        float *eta = &task->params[i], side = *eta > 1 ? 1 : -1;
        float gap = get_matched_ior_gap(parameter, side);
        if (*eta != 1 && fabsf(*eta - 1) < gap && *eta != parameter->default_value &&
            *eta != parameter->min && *eta != parameter->max)
            *eta = 1 + side * gap;
    }
}

static void add_task(sweep_planner_t *planner, test_case_kind_t kind, check_set_t checks,
                     const parameter_point_t *point, vec3_t wo) {
    check_set_t passive_checks = task_get_passive_checks(checks),
                active_checks = task_get_active_checks(checks, kind);
    if (check_set_is_empty(active_checks) &&
        !(kind == TEST_CASE_EDGE_INPUTS && !check_set_is_empty(passive_checks)))
        return;
    task_t task = {
        .kind = kind, .checks = check_set_unite(active_checks, passive_checks), .view.wo = wo};
    // For a subject without parameters, task_get_seed would give all of these tasks the same seed.
    if (kind != TEST_CASE_VIEW)
        task.seed = random_mix(planner->settings->seed, planner->tasks[kind]->len) >> SEED_SHIFT;
    memcpy(task.params, point->params, sizeof task.params);
    sweep_avoid_matched_ior(planner->space.contract, &task);
    g_array_append_val(planner->tasks[kind], task);
}

typedef enum { SIDE_ABOVE, SIDE_BELOW_IF_TESTED, SIDE_BOTH } view_sides_t;

static void add_view_tasks(sweep_planner_t *planner, check_set_t checks,
                           const parameter_point_t *point, double theta, double phi,
                           view_sides_t sides) {
    vec3_t wo = direction_from_spherical(theta, phi);
    resolved_properties_t properties =
        properties_resolve(planner->space.contract, point->params, -wo.v[2]);
    // Few checks apply below a one-sided surface, so a view there never replaces the one from
    // above.
    if (sides != SIDE_BELOW_IF_TESTED || !properties_scatters_below(&properties))
        add_task(planner, TEST_CASE_VIEW, checks, point, wo);
    if (sides != SIDE_ABOVE && properties_should_test_below(&properties))
        add_task(planner, TEST_CASE_VIEW, checks, point, direction_flip_z(wo));
}

// Adds up to `count` views at and around the critical angle of total internal reflection.
static void add_critical_views(sweep_planner_t *planner, check_set_t checks,
                               const parameter_point_t *point, size_t count) {
    static const double ANGLE_OFFSETS[] = {-1e-3, 1e-3, 0, -2e-2, 2e-2}; // radians
    resolved_properties_t properties =
        properties_resolve(planner->space.contract, point->params, NAN);
    double critical_angle = asin(fmin(properties.eta, 1 / properties.eta));
    for (size_t k = 0; k < MIN(count, G_N_ELEMENTS(ANGLE_OFFSETS)); k++)
        if (properties.transmits &&
            critical_angle + ANGLE_OFFSETS[k] < settings_get_max_view_angle(planner->settings))
            add_view_tasks(planner, checks, point, critical_angle + ANGLE_OFFSETS[k], (double)k,
                           properties.eta > 1 ? SIDE_BELOW_IF_TESTED : SIDE_ABOVE);
}

static void add_pointwise_tasks(sweep_planner_t *planner, check_set_t checks,
                                const parameter_point_t *point) {
    add_task(planner, TEST_CASE_EDGE_INPUTS, checks, point, (vec3_t){});
    add_task(planner, TEST_CASE_RANDOM, checks, point, (vec3_t){});
}

// Divides `case_budget` view cases among `points`. If each point gets only one view, consecutive
// points cycle through the views.
static void add_grid_tasks(sweep_planner_t *planner, check_set_t checks, const GArray *points,
                           size_t case_budget) {
    size_t view_count = SWEEP_SIZES[planner->settings->effort].view_count;
    size_t max_views_per_point =
        (view_count - 1) / SWEEP_SIZES[planner->settings->effort].view_stride + 1;
    size_t views_per_point = CLAMP(case_budget / MAX(points->len, 1), 1, max_views_per_point);
    for (size_t point_index = 0; point_index < points->len; point_index++) {
        const parameter_point_t *point = &g_array_index(points, parameter_point_t, point_index);
        add_pointwise_tasks(planner, checks, point);
        for (size_t k = 0; k < views_per_point; k++) {
            size_t view_index = views_per_point > 1
                                    ? k * (view_count - 1) / (views_per_point - 1)
                                    : (point_index * 3 + point_index / view_count) % view_count;
            add_view_tasks(planner, checks, point, VIEW_ANGLES[view_index].theta * M_PI / 180,
                           VIEW_ANGLES[view_index].phi * M_PI / 180,
                           views_per_point > 1   ? SIDE_BOTH
                           : point_index / 2 % 2 ? SIDE_BELOW_IF_TESTED
                                                 : SIDE_ABOVE);
        }
        add_critical_views(planner, checks, point, views_per_point - 1);
    }
}

static check_set_t select_searchable_checks(check_set_t checks) {
    for (check_index_t i = 0; i < CHECK_COUNT; i++)
        if (!CHECKS[i]->is_searchable)
            check_set_remove(&checks, i);
    return checks;
}

// A smooth margin such as the albedo usually has its extremes at the corners, so these tasks give
// the search start points that do not depend on the seed.
static void add_corner_tasks(sweep_planner_t *planner, check_set_t checks) {
    // The grids already hold the corners of two parameters, unless the effort omits views.
    if (planner->space.varying_count <= 2 &&
        SWEEP_SIZES[planner->settings->effort].view_stride == 1)
        return;
    g_autoptr(GArray) points = points_generate_corners(&planner->space);
    for (guint i = 0; i < points->len; i++)
        for (size_t k = 0; k < G_N_ELEMENTS(CORNER_VIEW_INDICES); k++)
            add_view_tasks(planner, select_searchable_checks(checks),
                           &g_array_index(points, parameter_point_t, i),
                           VIEW_ANGLES[CORNER_VIEW_INDICES[k]].theta * M_PI / 180,
                           VIEW_ANGLES[CORNER_VIEW_INDICES[k]].phi * M_PI / 180, SIDE_BOTH);
}

// Returns one axis of a Latin hypercube: a sample in each of `count` equal strata of [0, 1),
// shuffled.
static double *generate_stratified_samples(sweep_planner_t *planner, size_t count) {
    double *samples = g_new0(double, count);
    for (size_t i = 0; i < count; i++) {
        size_t swap_index = (size_t)(random_next(&planner->random_state) * (double)(i + 1));
        samples[i] = samples[swap_index];
        samples[swap_index] = ((double)i + random_next(&planner->random_state)) / (double)count;
    }
    return samples;
}

typedef enum { FILL_UNIFORM, FILL_NEAR_BOUNDS, FILL_CORNERS } fill_mode_t;

static void add_space_filling_tasks(sweep_planner_t *planner, check_set_t checks, size_t count,
                                    fill_mode_t mode, bool should_add_pointwise) {
    g_autofree parameter_point_t *points = g_new(parameter_point_t, count);
    for (size_t i = 0; i < count; i++)
        points[i] = planner->space.default_point;
    for (int k = 0; k < planner->space.varying_count; k++) {
        g_autofree double *axis = generate_stratified_samples(planner, count);
        for (size_t i = 0; i < count; i++) {
            double t = axis[i], t_cubed = t * t * t, complement_cubed = (1 - t) * (1 - t) * (1 - t);
            t = mode == FILL_CORNERS       ? round(t)
                : mode == FILL_NEAR_BOUNDS ? t_cubed / (t_cubed + complement_cubed)
                                           : t;
            points[i].params[planner->space.varying_indices[k]] = parameter_from_fraction(
                &planner->space.contract->params[planner->space.varying_indices[k]], t);
        }
    }
    g_autofree double *theta = generate_stratified_samples(planner, count),
                      *phi = generate_stratified_samples(planner, count);
    for (size_t i = 0; i < count; i++) {
        double t = 1 - pow(1 - theta[i], GRAZING_BIAS_EXPONENT);
        add_view_tasks(planner, checks, &points[i],
                       t * settings_get_max_view_angle(planner->settings), 2 * M_PI * phi[i],
                       i % 2 ? SIDE_BELOW_IF_TESTED : SIDE_ABOVE);
        if (should_add_pointwise)
            add_pointwise_tasks(planner, checks, &points[i]);
    }
}

static check_set_t remove_expensive_checks(check_set_t checks) {
    for (check_index_t i = 0; i < CHECK_COUNT; i++)
        if (CHECKS[i]->is_expensive)
            check_set_remove(&checks, i);
    return checks;
}

static bool has_same_parameters(const task_t *a, const task_t *b) {
    for (int i = 0; i < MAX_PARAMS; i++)
        if (a->params[i] != b->params[i])
            return false;
    return true;
}

// Tasks with the same parameters are adjacent. Removes the view-independent checks from all that
// follow the first view from above, and drops the tasks that are left without an active check.
static void remove_redundant_checks(GArray *view_tasks) {
    check_set_t view_independent_checks = {};
    for (check_index_t i = 0; i < CHECK_COUNT; i++)
        if (CHECKS[i]->is_view_independent)
            check_set_add(&view_independent_checks, i);
    task_t *tasks = (task_t *)(void *)view_tasks->data;
    const task_t *first_task = nullptr;
    guint retained_count = 0;
    for (guint i = 0; i < view_tasks->len; i++) {
        task_t *task = memmove(&tasks[retained_count], &tasks[i], sizeof *tasks);
        if (first_task && has_same_parameters(first_task, task))
            task->checks = check_set_subtract(task->checks, view_independent_checks);
        else if (task->view.wo.v[2] > 0)
            first_task = task;
        retained_count += !check_set_is_empty(task_get_active_checks(task->checks, TEST_CASE_VIEW));
    }
    g_array_set_size(view_tasks, retained_count);
}

static sweep_planner_t create_planner(const subject_t *subject, const run_settings_t *settings) {
    return (sweep_planner_t){points_describe_space(subject), settings,
                             .random_state = settings->seed};
}

GArray *sweep_plan_tasks(const subject_t *subject, const run_settings_t *settings,
                         check_set_t checks) {
    sweep_planner_t planner = create_planner(subject, settings);
    for (test_case_kind_t kind = 0; kind < TEST_CASE_KIND_COUNT; kind++)
        planner.tasks[kind] = g_array_new(FALSE, FALSE, sizeof(task_t));

    size_t case_budget = SWEEP_SIZES[settings->effort].grid_case_count,
           dimension_count = (size_t)planner.space.varying_count;
    g_autoptr(GArray) default_points = g_array_append_val(
        g_array_new(FALSE, FALSE, sizeof(parameter_point_t)), planner.space.default_point);
    g_autoptr(GArray) axis_points = points_generate_axes(&planner.space),
                      pair_points = points_generate_pairs(&planner.space);
    add_grid_tasks(&planner, checks, default_points, case_budget);
    add_grid_tasks(&planner, checks, axis_points,
                   MAX(case_budget, MIN_VIEWS_PER_AXIS_POINT * (size_t)axis_points->len));
    add_grid_tasks(&planner, checks, pair_points, case_budget);

    size_t space_filling_count = SWEEP_SIZES[settings->effort].space_filling_count,
           inexpensive_case_count = SWEEP_SIZES[settings->effort].inexpensive_case_count;
    size_t extra_case_count = space_filling_count / 8 * dimension_count;
    add_space_filling_tasks(&planner, checks, space_filling_count, FILL_UNIFORM, true);
    add_space_filling_tasks(&planner, checks, extra_case_count, FILL_NEAR_BOUNDS, true);
    add_space_filling_tasks(&planner, checks, dimension_count > 2 ? extra_case_count : 0,
                            FILL_CORNERS, true);
    add_space_filling_tasks(&planner, remove_expensive_checks(checks),
                            dimension_count ? inexpensive_case_count : 2 * inexpensive_case_count,
                            FILL_UNIFORM, false);
    add_corner_tasks(&planner, checks);
    g_autoptr(GArray) condition_points =
        points_generate_for_conditions(&planner.space, axis_points);
    add_grid_tasks(&planner, checks, condition_points,
                   MAX(case_budget, MIN_VIEWS_PER_AXIS_POINT * (size_t)condition_points->len));

    remove_redundant_checks(planner.tasks[TEST_CASE_VIEW]);
    GArray *all_tasks = planner.tasks[TEST_CASE_EDGE_INPUTS];
    for (test_case_kind_t kind = 0; kind < TEST_CASE_KIND_COUNT; kind++) {
        if (kind != TEST_CASE_EDGE_INPUTS) {
            g_array_append_vals(all_tasks, planner.tasks[kind]->data, planner.tasks[kind]->len);
            g_array_unref(planner.tasks[kind]);
        }
    }
    return all_tasks;
}

// The view is in the plane of the X axis or the Y axis, where its rounding error is smallest.
static void add_horizon_tasks(sweep_planner_t *planner, check_set_t checks,
                              const parameter_point_t *points, size_t count) {
    for (size_t i = 0; i < count; i++)
        add_view_tasks(planner, checks, &points[i],
                       VIEW_ANGLES[G_N_ELEMENTS(VIEW_ANGLES) - 1].theta * M_PI / 180,
                       __builtin_popcountl(i) % 2 * M_PI_2, SIDE_BOTH);
}

GArray *sweep_plan_horizon_tasks(const subject_t *subject, const run_settings_t *settings,
                                 check_set_t checks) {
    sweep_planner_t planner = create_planner(subject, settings);
    planner.tasks[TEST_CASE_VIEW] = g_array_new(FALSE, FALSE, sizeof(task_t));
    g_autoptr(GArray) axis_points = points_generate_axes(&planner.space),
                      corner_points = points_generate_corners(&planner.space);
    add_horizon_tasks(&planner, checks, &planner.space.default_point, 1);
    add_horizon_tasks(&planner, checks, (void *)axis_points->data, axis_points->len);
    if (planner.space.varying_count > 1)
        add_horizon_tasks(&planner, remove_expensive_checks(checks), (void *)corner_points->data,
                          corner_points->len);
    return planner.tasks[TEST_CASE_VIEW];
}

// Adds views from both sides with parameter `index` at `eta`: for all checks at the defaults, and
// for the inexpensive ones at a corner. `sequence_number` selects the view and the corner.
static void add_matched_ior_tasks(sweep_planner_t *planner, check_set_t checks, int index,
                                  float eta, size_t sequence_number) {
    g_autoptr(GArray) corner_points = points_generate_corners(&planner->space);
    GArray *tasks = planner->tasks[TEST_CASE_VIEW];
    guint first_index = tasks->len;
    size_t view_index = CORNER_VIEW_INDICES[sequence_number % G_N_ELEMENTS(CORNER_VIEW_INDICES)];
    add_view_tasks(planner, checks, &planner->space.default_point,
                   VIEW_ANGLES[view_index].theta * M_PI / 180, 0, SIDE_BOTH);
    view_index = CORNER_VIEW_INDICES[(sequence_number + 1) % G_N_ELEMENTS(CORNER_VIEW_INDICES)];
    add_view_tasks(
        planner, remove_expensive_checks(checks),
        &g_array_index(corner_points, parameter_point_t, sequence_number % corner_points->len),
        VIEW_ANGLES[view_index].theta * M_PI / 180, M_PI_2, SIDE_BOTH);
    // add_task moves an index out of the interval, so it is set afterwards.
    for (guint i = first_index; i < tasks->len; i++)
        g_array_index(tasks, task_t, i).params[index] = eta;
}

GArray *sweep_plan_matched_ior_tasks(const subject_t *subject, const run_settings_t *settings,
                                     check_set_t checks) {
    sweep_planner_t planner = create_planner(subject, settings);
    planner.tasks[TEST_CASE_VIEW] = g_array_new(FALSE, FALSE, sizeof(task_t));
    for (int i = 0; i < subject->contract.param_count; i++) {
        const parameter_t *parameter = &subject->contract.params[i];
        for (size_t k = 0; k < 2 * G_N_ELEMENTS(MATCHED_IOR_FRACTIONS); k++) {
            float side = k % 2 ? -1 : 1, eta = 1 + side * get_matched_ior_gap(parameter, side) *
                                                       MATCHED_IOR_FRACTIONS[k / 2];
            if (is_swept_ior(&subject->contract, i) && eta != 1 && eta > parameter->min &&
                eta < parameter->max)
                add_matched_ior_tasks(&planner, checks, i, eta, k / 2);
        }
    }
    return planner.tasks[TEST_CASE_VIEW];
}
