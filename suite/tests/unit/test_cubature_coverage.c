// Measures how often the cubature's error bound holds, on seeded integrals with closed-form values.
#include "suite/numerics/cubature.h"
#include "suite/numerics/direction.h"
#include "suite/numerics/direction_sampling.h"
#include "suite/numerics/random.h"
#include "suite/numerics/sobol.h"
#include "suite/tests/harness.h"

#include <math.h>

TestSuite(cubature_coverage, .timeout = SUITE_TIMEOUT_SECONDS);

typedef enum {
    SHAPE_RING_CREASE,
    SHAPE_PLANE_CREASE,
    SHAPE_CONE_CREASE,
    SHAPE_RING_STEP,
    SHAPE_PLANE_STEP,
    SHAPE_CONE_STEP,
    SHAPE_TABLE_1D,
    SHAPE_LINEAR_TABLE_1D,
    SHAPE_TABLE_2D,
    SHAPE_SHARP_LOBE,
    SHAPE_COUNT
} shape_t;

enum { INTEGRALS_PER_SHAPE = 60, MAX_TABLE_SIZE = 64 };

// The rounding of float directions and values, which the bound does not include.
constexpr double ROUNDING_ERROR = 2e-6;

// The integrand is a mixture of the cosine density and of the normalized shape, so its integral
// is 1.
typedef struct {
    shape_t shape;
    double shape_fraction, shape_integral;
    vec3_t axis;
    double threshold; // the cosine at which a ring or a cone ends
    double widths[2]; // the standard deviations of a lobe in x and y
    int row_count, column_count;
    double table[(MAX_TABLE_SIZE + 1) * MAX_TABLE_SIZE]; // rows over z, columns over the azimuth
} test_integrand_t;

static double look_up_table(const test_integrand_t *integrand, double x, double y, double z) {
    int row = MIN((int)(z * integrand->row_count), integrand->row_count - 1);
    if (integrand->shape == SHAPE_LINEAR_TABLE_1D)
        return integrand->table[row] + (z * integrand->row_count - row) *
                                           (integrand->table[row + 1] - integrand->table[row]);
    double turn = integrand->column_count > 1 ? atan2(y, x) / (2 * M_PI) + 0.5 : 0;
    int column = MIN((int)(turn * integrand->column_count), integrand->column_count - 1);
    return integrand->table[row * integrand->column_count + column];
}

static double evaluate_shape(const test_integrand_t *integrand, vec3_t w) {
    const float *axis = integrand->axis.v;
    double x = w.v[0], y = w.v[1], z = w.v[2], cosine = x * axis[0] + y * axis[1] + z * axis[2];
    switch (integrand->shape) {
    case SHAPE_RING_CREASE:
        return MIN(z, integrand->threshold);
    case SHAPE_PLANE_CREASE:
    case SHAPE_CONE_CREASE:
        return MAX(cosine - integrand->threshold, 0);
    case SHAPE_RING_STEP:
        return z < integrand->threshold;
    case SHAPE_PLANE_STEP:
    case SHAPE_CONE_STEP:
        return cosine > integrand->threshold;
    case SHAPE_SHARP_LOBE:
        x = (x - axis[0]) / integrand->widths[0];
        y = (y - axis[1]) / integrand->widths[1];
        return z * exp(-(x * x + y * y) / 2);
    default:
        return look_up_table(integrand, x, y, z);
    }
}

static void evaluate_mixture(void *context, size_t count, const vec3_batch_t *wi,
                             cubature_values_t *values) {
    const test_integrand_t *integrand = context;
    for (size_t i = 0; i < count; i++)
        values->components[0][i] =
            (float)((1 - integrand->shape_fraction) * wi->row[2][i] / M_PI +
                    integrand->shape_fraction * evaluate_shape(integrand, vec3_batch_get(wi, i)) /
                        integrand->shape_integral);
}

static double draw_log_uniform(double low, double high, uint64_t *random_state) {
    return low * pow(high / low, random_next(random_state));
}

// Fills the table with a staircase, with white noise, or with noise of high contrast. Returns its
// integral: every entry covers the same solid angle.
static double fill_table(test_integrand_t *integrand, uint64_t *random_state) {
    integrand->row_count = (int)draw_log_uniform(4, MAX_TABLE_SIZE + 1, random_state);
    integrand->column_count =
        integrand->shape == SHAPE_TABLE_2D ? 4 << (int)(5 * random_next(random_state)) : 1;
    int pattern = (int)(3 * random_next(random_state)),
        entry_count = integrand->row_count * integrand->column_count;
    double exponent = draw_log_uniform(1, 10, random_state), sum = 0;
    for (int i = 0; i <= entry_count; i++) {
        int row = i / integrand->column_count, column = i % integrand->column_count;
        double staircase = pow((row + 0.5) / integrand->row_count, exponent) *
                           (1.5 + sin(2 * M_PI * column / integrand->column_count));
        integrand->table[i] =
            0.05 +
            (pattern == 0 ? staircase : pow(random_next(random_state), pattern == 1 ? 1 : 8));
        sum += i < entry_count ? integrand->table[i] : 0;
    }
    if (integrand->shape == SHAPE_LINEAR_TABLE_1D)
        sum += (integrand->table[entry_count] - integrand->table[0]) / 2;
    return 2 * M_PI * sum / entry_count;
}

// Draws the parameters of `integrand->shape`, and returns its integral over the hemisphere.
static double draw_shape(test_integrand_t *integrand, vec3_t wo, uint64_t *random_state) {
    double tilt = 1.3 * random_next(random_state),
           fraction = 0.1 + 0.85 * random_next(random_state);
    integrand->axis = direction_from_spherical(tilt, 2 * M_PI * random_next(random_state));
    bool is_cone = integrand->shape == SHAPE_CONE_CREASE || integrand->shape == SHAPE_CONE_STEP,
         is_ring = integrand->shape == SHAPE_RING_CREASE || integrand->shape == SHAPE_RING_STEP;
    double c = integrand->threshold = is_cone   ? cos(fraction * (M_PI / 2 - tilt))
                                      : is_ring ? fraction
                                                : 0;
    switch (integrand->shape) {
    case SHAPE_RING_CREASE:
        return M_PI * c * (2 - c);
    case SHAPE_PLANE_CREASE:
        return M_PI * (1 + cos(tilt)) / 2;
    case SHAPE_CONE_CREASE:
        return M_PI * (1 - c) * (1 - c);
    case SHAPE_RING_STEP:
        return 2 * M_PI * c;
    case SHAPE_PLANE_STEP:
        return 2 * (M_PI - tilt);
    case SHAPE_CONE_STEP:
        return 2 * M_PI * (1 - c);
    case SHAPE_SHARP_LOBE:
        // z d omega = dx dy, and the Gaussian is 7 standard deviations inside the unit disk.
        if (fraction < 0.5 && wo.v[2] > 0.3f)
            integrand->axis = (vec3_t){{-wo.v[0], -wo.v[1], wo.v[2]}};
        for (int k = 0; k < 2; k++)
            integrand->widths[k] = draw_log_uniform(
                2e-3, (1 - hypotf(integrand->axis.v[0], integrand->axis.v[1])) / 7, random_state);
        return 2 * M_PI * integrand->widths[0] * integrand->widths[1];
    default:
        return fill_table(integrand, random_state);
    }
}

// Adds the control points of a subject with a sampler: uniform ones, and one on the lobe.
static void add_control_points(const test_integrand_t *integrand, uint64_t seed,
                               cubature_t *cubature) {
    static vec3_batch_t u, wi;
    sobol_fill_batch(sobol_create_stream(seed, 0), BATCH_MAX, &u);
    direction_sample_batch(DIRECTIONS_UNIFORM, 1e-4f, 0, BATCH_MAX, &u, nullptr, &wi);
    vec3_batch_set(integrand->axis, 0, &wi);
    cubature_add_control_points(cubature, BATCH_MAX, &wi);
}

// Returns the normal, at which rings follow the chart's axes, a grazing view, or any other view.
static vec3_t draw_view(int index, uint64_t *random_state) {
    double fraction = random_next(random_state);
    return index % 4 == 0 ? (vec3_t){{0, 0, 1}}
                          : direction_from_spherical(index % 4 == 1 ? 1.3 + 0.25 * fraction
                                                                    : 1.3 * fraction * fraction,
                                                     2 * M_PI * random_next(random_state));
}

Test(cubature_coverage, bound_holds_for_creases_steps_tables_and_lobes) {
    // The first estimate of a test case, and a refined one.
    const struct {
        double target_error;
        size_t max_cells;
    } stages[] = {{1.5e-4, 1000}, {4e-5, 4000}};
    static test_integrand_t integrand;
    cubature_t *cubature = cubature_create();
    grid_t grid = grid_create_default();
    int outside_counts[G_N_ELEMENTS(stages)] = {};
    for (int k = 0; k < SHAPE_COUNT * INTEGRALS_PER_SHAPE; k++) {
        uint64_t random_state = random_mix(1, (uint64_t)k);
        vec3_t wo = draw_view(k / SHAPE_COUNT, &random_state);
        integrand.shape = (shape_t)(k % SHAPE_COUNT);
        integrand.shape_fraction = fmin(draw_log_uniform(0.03, 3, &random_state), 1);
        integrand.shape_integral = draw_shape(&integrand, wo, &random_state);
        chart_t chart = chart_create_for_view(wo, 1);
        cubature_start(cubature, &chart, &grid, 1, evaluate_mixture, &integrand);
        add_control_points(&integrand, (uint64_t)k, cubature);
        for (size_t stage = 0; stage < G_N_ELEMENTS(stages); stage++) {
            cubature_refine(cubature, stages[stage].target_error, stages[stage].max_cells);
            integral_estimate_t total = cubature_get_total(cubature, 0);
            double ratio = fabs(total.value - 1) / (total.error + ROUNDING_ERROR);
            outside_counts[stage] += ratio > 1;
            cr_expect(ratio <= 3 && total.error < 0.1, "integral %d, stage %zu: %.7f ± %.2g", k,
                      stage, total.value, total.error);
        }
    }
    for (size_t stage = 0; stage < G_N_ELEMENTS(stages); stage++)
        cr_expect_leq(outside_counts[stage], SHAPE_COUNT * INTEGRALS_PER_SHAPE / 100,
                      "stage %zu: %d integrals are outside the bound", stage,
                      outside_counts[stage]);
    cubature_free(cubature);
}
