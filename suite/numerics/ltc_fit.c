// Fits an LTC by minimizing the integral of |lobe - LTC| with BFGS. Both functions have unit mass,
// so that integral is twice the integral of max(0, lobe - LTC), which needs only the lobe's own
// points.
#include "suite/numerics/ltc.h"

#include <gsl/gsl_multimin.h>
#include <math.h>

// The optimizer's settings are empirical, and trade the accuracy of the fit against its time.
constexpr float SMOOTHING = 0.02f; // see ltc_compute_deficit
constexpr double GRADIENT_TOLERANCE = 1e-3;
constexpr double MIN_IMPROVEMENT = 1e-5; // of the objective, in one round
constexpr double INITIAL_STEP_SIZE = 0.1;
constexpr double LINE_SEARCH_TOLERANCE = 0.5;
enum { MAX_ROUNDS = 6, STEPS_PER_ROUND = 12 };

// These prevent divisions by zero.
constexpr double MIN_WIDTH = 1e-12;
constexpr double MIN_ENERGY = 1e-30;

// The unknowns are the elements of E in M^-1 = (I + E) base_matrix, so their scale is independent
// of the lobe's width.
typedef struct {
    const lobe_quadrature_t *lobe;
    double energy;
    bool is_axisymmetric;
    ltc_matrix_t base_matrix;
    // GSL requests the value and the gradient separately, but one pass computes both.
    bool is_cached;
    ltc_matrix_t update, gradient;
    double value;
} fit_state_t;

static ltc_matrix_t get_update_matrix(const gsl_vector *unknowns) {
    return (ltc_matrix_t){{1 + gsl_vector_get(unknowns, LTC_00), gsl_vector_get(unknowns, LTC_02),
                           gsl_vector_get(unknowns, LTC_20), 1 + gsl_vector_get(unknowns, LTC_22)}};
}

static void update_objective(fit_state_t *state, ltc_matrix_t update) {
    for (int k = 0; k < LTC_ELEMENT_COUNT; k++)
        state->is_cached &= update.elements[k] == state->update.elements[k];
    if (state->is_cached)
        return;
    state->is_cached = true;
    state->update = update;
    ltc_matrix_t local_gradient, inverse_update = ltc_invert_matrix(update);
    state->value = ltc_compute_deficit(state->lobe, state->energy,
                                       ltc_multiply_matrices(update, state->base_matrix), SMOOTHING,
                                       &local_gradient);
    state->gradient = ltc_multiply_matrices(
        local_gradient,
        (ltc_matrix_t){{inverse_update.elements[LTC_00], inverse_update.elements[LTC_20],
                        inverse_update.elements[LTC_02], inverse_update.elements[LTC_22]}});
    if (state->is_axisymmetric)
        state->gradient = (ltc_matrix_t){{[LTC_22] = state->gradient.elements[LTC_22]}};
}

static double evaluate_objective(const gsl_vector *unknowns, void *context) {
    update_objective(context, get_update_matrix(unknowns));
    return ((fit_state_t *)context)->value;
}

static void evaluate_gradient(const gsl_vector *unknowns, void *context, gsl_vector *gradient) {
    update_objective(context, get_update_matrix(unknowns));
    for (size_t k = 0; k < LTC_ELEMENT_COUNT; k++)
        gsl_vector_set(gradient, k, ((fit_state_t *)context)->gradient.elements[k]);
}

static void evaluate_objective_and_gradient(const gsl_vector *unknowns, void *context,
                                            double *value, gsl_vector *gradient) {
    *value = evaluate_objective(unknowns, context);
    evaluate_gradient(unknowns, context, gradient);
}

// Returns an LTC with the lobe's mean direction and mean widths. The mean widths of a narrow LTC
// equal the scale factors of M.
static ltc_matrix_t compute_initial_guess(const fit_state_t *state) {
    ltc_moments_t mean = ltc_compute_moments(state->lobe, (vec3_t){});
    double angle = state->is_axisymmetric ? 0 : atan2(mean.x, mean.z), s = sin(angle),
           c = cos(angle);
    mean = ltc_compute_moments(state->lobe, (vec3_t){{(float)c, 0, (float)-s}});
    double width = fmax(mean.off_plane / state->energy, MIN_WIDTH);
    double ratio =
        state->is_axisymmetric ? 1 : width / fmax(mean.in_plane / state->energy, MIN_WIDTH);
    return (ltc_matrix_t){{ratio * c, -ratio * s, width * s, width * c}};
}

// Runs BFGS from `base_matrix`, and updates it. Returns whether the fit is finished.
static bool run_descent_round(fit_state_t *state, gsl_multimin_fdfminimizer *minimizer) {
    double zeros[LTC_ELEMENT_COUNT] = {};
    gsl_vector_view origin = gsl_vector_view_array(zeros, LTC_ELEMENT_COUNT);
    gsl_multimin_function_fdf function = {evaluate_objective, evaluate_gradient,
                                          evaluate_objective_and_gradient, LTC_ELEMENT_COUNT,
                                          state};
    state->is_cached = false;
    gsl_multimin_fdfminimizer_set(minimizer, &function, &origin.vector, INITIAL_STEP_SIZE,
                                  LINE_SEARCH_TOLERANCE);
    double initial_value = minimizer->f;
    bool has_converged = false;
    for (int step = 0; step < STEPS_PER_ROUND && !has_converged; step++) {
        if (gsl_multimin_fdfminimizer_iterate(minimizer) != GSL_SUCCESS)
            break;
        has_converged =
            gsl_multimin_test_gradient(minimizer->gradient, GRADIENT_TOLERANCE) == GSL_SUCCESS;
    }
    ltc_matrix_t update = get_update_matrix(minimizer->x);
    if (!(minimizer->f < initial_value && isfinite(ltc_compute_determinant(update))))
        return true;
    state->base_matrix = ltc_multiply_matrices(update, state->base_matrix);
    return has_converged || initial_value - minimizer->f < MIN_IMPROVEMENT;
}

ltc_fit_result_t ltc_fit_lobe(const lobe_quadrature_t *lobe, bool is_axisymmetric) {
    color_t energy = lobe_sum_energy(lobe);
    fit_state_t state = {lobe, (energy.v[0] + energy.v[1] + energy.v[2]) / CHANNEL_COUNT,
                         is_axisymmetric};
    if (!(state.energy > MIN_ENERGY && isfinite(state.energy)))
        return (ltc_fit_result_t){{{1, 0, 0, 1}}, 0};
    state.base_matrix = compute_initial_guess(&state);
    gsl_multimin_fdfminimizer *minimizer =
        gsl_multimin_fdfminimizer_alloc(gsl_multimin_fdfminimizer_vector_bfgs2, LTC_ELEMENT_COUNT);
    bool is_done = false;
    for (int round = 0; round < MAX_ROUNDS && !is_done; round++)
        is_done = run_descent_round(&state, minimizer);
    gsl_multimin_fdfminimizer_free(minimizer);
    // Negating the first row gives the same distribution. Choose the positive determinant, so that
    // neighboring table entries can be interpolated.
    if (ltc_compute_determinant(state.base_matrix) < 0)
        state.base_matrix = ltc_multiply_matrices((ltc_matrix_t){{-1, 0, 0, 1}}, state.base_matrix);
    ltc_matrix_t local_gradient;
    return (ltc_fit_result_t){
        state.base_matrix,
        ltc_compute_deficit(lobe, state.energy, state.base_matrix, 0, &local_gradient)};
}
