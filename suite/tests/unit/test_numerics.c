// Tests the Sobol sequence, the chart and the cubature, in every supported instruction set.
#include "reference/reference.h"
#include "suite/numerics/cubature.h"
#include "suite/numerics/direction.h"
#include "suite/numerics/direction_sampling.h"
#include "suite/numerics/sobol.h"
#include "suite/tests/harness.h"

#include <math.h>

TestSuite(numerics, .timeout = SUITE_TIMEOUT_SECONDS);

#define FOR_EACH_ISA                                                                               \
    for (sc_isa isa = 0; isa < SC_ISA_COUNT; isa++)                                                \
        if (sc_isa_use(sc_isa_name(isa)))

static vec3_batch_t u, wi;

// Each block of n points of a (0, 2)-sequence has one point in every dyadic box of area 1/n.
Test(numerics, sobol_blocks_are_nets_and_match_scalar_code) {
    FOR_EACH_ISA {
        uint64_t stream = sobol_create_stream(5, isa) + 3ul * BATCH_MAX;
        sobol_fill_batch(stream, BATCH_MAX, &u);
        for (int column_count = 1; column_count <= BATCH_MAX; column_count *= 2) {
            int row_count = BATCH_MAX / column_count;
            bool is_occupied[BATCH_MAX] = {};
            for (size_t i = 0; i < BATCH_MAX; i++)
                is_occupied[(int)(u.row[0][i] * (float)column_count) * row_count +
                            (int)(u.row[1][i] * (float)row_count)] = true;
            cr_expect(!memchr(is_occupied, 0, sizeof is_occupied), "%d columns", column_count);
        }
        for (uint32_t i = 0; i < VEC3_SIZE * BATCH_MAX; i++)
            cr_assert_eq(u.row[i % VEC3_SIZE][i / VEC3_SIZE],
                         sobol_get_coordinate(stream + i / VEC3_SIZE, i % VEC3_SIZE));
    }
}

Test(numerics, higher_sobol_dimensions_are_uniform_and_uncorrelated) {
    enum { SAMPLE_COUNT = 1 << 14 };
    for (uint32_t a = 0; a < SOBOL_DIMENSIONS + 2; a++) {
        for (uint32_t b = 0; b < a; b++) {
            double product = 0;
            for (uint64_t i = 0; i < SAMPLE_COUNT; i++)
                product += sobol_get_coordinate(i, a) * sobol_get_coordinate(i, b) / SAMPLE_COUNT;
            cr_expect_float_eq(product, 0.25, a < SOBOL_DIMENSIONS ? 1e-4 : 1e-2);
        }
    }
}

Test(numerics, chart_yields_unit_vectors_and_round_trips) {
    static chart_points_t points, recovered_points;
    FOR_EACH_ISA {
        chart_t chart = chart_create_for_view(direction_from_spherical(1.4, 2), isa % 2 ? -1 : 1);
        sobol_fill_batch(0, BATCH_MAX, &u);
        for (size_t i = 0; i < BATCH_MAX; i++) {
            points.coordinates[AXIS_PHI][i] = 6.2f * u.row[0][i] - 3.1f;
            points.coordinates[AXIS_X][i] = -4 * u.row[1][i];
        }
        chart_compute_directions(&chart, BATCH_MAX, &points, &wi);
        chart_compute_coordinates(&chart, BATCH_MAX, &wi, &recovered_points);
        double bias = 0;
        for (size_t i = 0; i < BATCH_MAX; i++) {
            double length_error = direction_get_length(vec3_batch_get(&wi, i)) - 1;
            bias += length_error / BATCH_MAX;
            cr_assert_lt(fabs(length_error), 0x1p-24);
            for (int axis = 0; axis < AXIS_COUNT; axis++)
                cr_assert_float_eq(recovered_points.coordinates[axis][i],
                                   points.coordinates[axis][i], 2e-4);
        }
        cr_expect_lt(fabs(bias), 3e-9);
    }
}

typedef struct {
    ref_vec3 axis;
    double width;
} vmf_lobe_t;

// Component 0 is the clamped cosine, and component 1 is a narrow von Mises-Fisher lobe. Each
// integrates to 1.
static void evaluate_cosine_and_vmf(void *context, size_t count, const vec3_batch_t *w,
                                    cubature_values_t *values) {
    const vmf_lobe_t *vmf = context;
    double kappa = 1 / (vmf->width * vmf->width);
    for (size_t i = 0; i < count; i++) {
        ref_vec3 v = ref_normalize((ref_vec3){w->row[0][i], w->row[1][i], w->row[2][i]});
        values->components[0][i] = (float)(v.z / M_PI);
        values->components[1][i] =
            (float)(kappa / (2 * M_PI) * exp(kappa * (ref_dot(v, vmf->axis) - 1)));
    }
}

Test(numerics, cubature_resolves_narrow_lobe_with_control_points) {
    cubature_t *cubature = cubature_create();
    grid_t grid = grid_create_default();
    for (int k = 0; k < 30; k++) {
        vmf_lobe_t vmf = {ref_spherical(0.05 * k, 2.4 * k), 0.005};
        chart_t chart = chart_create_for_view(direction_from_spherical(fmod(0.37 * k, 1.55), k), 1);
        cubature_start(cubature, &chart, &grid, 3, evaluate_cosine_and_vmf, &vmf);
        for (uint64_t batch = 0; batch < 16; batch++) {
            sobol_fill_batch(sobol_create_stream((uint64_t)k, 0) + batch * BATCH_MAX, BATCH_MAX,
                             &u);
            direction_sample_batch(DIRECTIONS_UNIFORM, 1e-4f, 0, BATCH_MAX, &u, nullptr, &wi);
            cubature_add_control_points(cubature, BATCH_MAX, &wi);
        }
        cr_expect(cubature_refine(cubature, 1e-4, 8000));
        for (int component = 0; component < 2; component++) {
            integral_estimate_t mass = cubature_get_total(cubature, component);
            cr_expect_float_eq(mass.value, 1, mass.error + 1e-6, "lobe %d: %g", k, mass.value);
        }
    }
    cubature_free(cubature);
}

// The checks rely on this rounding, which a faulty SLP vectorizer can optimize away.
__attribute__((noinline)) static void round_pair_to_float(const double *input, double *output) {
    double first = (float)input[0], second = (float)input[1];
    output[0] = first;
    output[1] = second;
}

Test(numerics, compiler_preserves_rounding_to_float) {
    volatile double tenth = 0.1;
    double input[2] = {tenth, tenth}, output[2];
    round_pair_to_float(input, output);
    cr_expect(output[0] == 0.1f && output[1] == 0.1f);
}
