// Recovers the matrix and magnitude of a lobe that is exactly an LTC, by pointwise least squares.
// ltc_fit_lobe cannot do that: it is biased away from the horizon, because it penalizes mass below.
#include "suite/numerics/color_batch.h"
#include "suite/numerics/ltc.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_multifit_nlinear.h>
#include <math.h>

// The largest relative error of the albedo, and relative RMS error of the points, of an exact
// match. The value is empirical: it must exceed the quadrature error of the albedo.
constexpr double MATCH_TOLERANCE = 2e-4;
// An RMS residual below this, about 17 FLT_EPSILON, is attributed to float rounding.
constexpr double ROUNDING_RESIDUAL = 2e-6;
// Residuals are relative to the value plus this fraction of the mean, since a value may be zero.
constexpr double RESIDUAL_FLOOR = 0.1;
// The solver stops once a step leaves more than this fraction of the residual.
constexpr double MAX_RESIDUAL_RATIO = 0.99;
// A prime, so that the selected points are spread over a batch of any size.
enum { POINT_STRIDE = 397 };
enum { POINT_COUNT = 48, UNKNOWN_COUNT = LTC_ELEMENT_COUNT + 1, MIN_STEPS = 4, MAX_STEPS = 30 };

typedef struct {
    ltc_matrix_t base_matrix;
    double magnitude;
    ref_vec3 wi[POINT_COUNT];
    double values[POINT_COUNT], mean;
} match_state_t;

static void select_points(const lobe_quadrature_t *lobe, match_state_t *state) {
    for (size_t k = 0; k < POINT_COUNT; k++) {
        const lobe_batch_t *batch = &lobe->batches[k * lobe->batch_count / POINT_COUNT];
        size_t i = k * POINT_STRIDE % batch->count;
        while (i > 0 && batch->solid_angle[i] == 0)
            i--;
        vec3_t w = vec3_batch_get(&batch->wi, i);
        state->wi[k] = ref_normalize((ref_vec3){w.v[0], w.v[1], w.v[2]});
        state->values[k] = color_batch_get_mean(&batch->energy, i) / batch->solid_angle[i];
        state->mean += fabs(state->values[k]) / POINT_COUNT;
    }
}

static ltc_matrix_t get_matrix(const match_state_t *state, const gsl_vector *unknowns) {
    ltc_matrix_t update;
    for (size_t k = 0; k < LTC_ELEMENT_COUNT; k++)
        update.elements[k] = gsl_vector_get(unknowns, k);
    return ltc_multiply_matrices(update, state->base_matrix);
}

static int compute_residuals(const gsl_vector *unknowns, void *context, gsl_vector *residuals) {
    const match_state_t *state = context;
    ref_matrix inverse = ltc_expand_matrix(get_matrix(state, unknowns));
    double magnitude = state->magnitude * gsl_vector_get(unknowns, LTC_ELEMENT_COUNT);
    for (size_t k = 0; k < POINT_COUNT; k++) {
        double model = magnitude * ref_ltc_density(&inverse, state->wi[k]);
        double scale = fabs(state->values[k]) + RESIDUAL_FLOOR * state->mean + 1e-30;
        gsl_vector_set(residuals, k, (model - state->values[k]) / scale);
    }
    return GSL_SUCCESS;
}

static double get_rms_residual(const gsl_multifit_nlinear_workspace *solver) {
    return gsl_blas_dnrm2(gsl_multifit_nlinear_residual(solver)) / sqrt(POINT_COUNT);
}

// The preimage of the horizon is a plane whose normal is the last row of M. A clamped cosine has
// the fraction (1 + cos tilt) / 2 of its mass above a tilted plane.
static double compute_fraction_above_horizon(ltc_matrix_t inverse) {
    ltc_matrix_t m = ltc_invert_matrix(inverse);
    return (1 + m.elements[LTC_22] / hypot(m.elements[LTC_20], m.elements[LTC_22])) / 2;
}

bool ltc_match_exact_lobe(const lobe_quadrature_t *lobe, ltc_matrix_t *inverse, double *magnitude) {
    if (lobe->batch_count == 0)
        return false;
    match_state_t state = {*inverse, *magnitude};
    select_points(lobe, &state);
    gsl_multifit_nlinear_parameters solver_parameters = gsl_multifit_nlinear_default_parameters();
    solver_parameters.solver = gsl_multifit_nlinear_solver_cholesky;
    gsl_multifit_nlinear_workspace *solver = gsl_multifit_nlinear_alloc(
        gsl_multifit_nlinear_trust, &solver_parameters, POINT_COUNT, UNKNOWN_COUNT);
    double initial_values[UNKNOWN_COUNT] = {1, 0, 0, 1, 1};
    gsl_vector_view initial_vector = gsl_vector_view_array(initial_values, UNKNOWN_COUNT);
    gsl_multifit_nlinear_fdf function = {
        .f = compute_residuals, .n = POINT_COUNT, .p = UNKNOWN_COUNT, .params = &state};
    gsl_multifit_nlinear_init(&initial_vector.vector, &function, solver);
    // Convergence to an exact match is fast, so slow progress means that there is none.
    for (int step = 1; step <= MAX_STEPS; step++) {
        double previous_residual = get_rms_residual(solver);
        if (gsl_multifit_nlinear_iterate(solver) != GSL_SUCCESS ||
            (step >= MIN_STEPS &&
             !(get_rms_residual(solver) < MAX_RESIDUAL_RATIO * previous_residual)))
            break;
    }
    ltc_matrix_t fitted_inverse = get_matrix(&state, solver->x);
    double scale = gsl_vector_get(solver->x, LTC_ELEMENT_COUNT);
    // The albedo tests the tails, which the points barely sample. If the points match to float
    // rounding, a small albedo difference is more likely a quadrature error.
    double albedo_tolerance =
        get_rms_residual(solver) < ROUNDING_RESIDUAL ? 10 * MATCH_TOLERANCE : MATCH_TOLERANCE;
    bool is_exact =
        get_rms_residual(solver) < MATCH_TOLERANCE &&
        fabs(scale * compute_fraction_above_horizon(fitted_inverse) - 1) < albedo_tolerance;
    if (is_exact) {
        *inverse = fitted_inverse;
        *magnitude *= scale;
    }
    gsl_multifit_nlinear_free(solver);
    return is_exact;
}
