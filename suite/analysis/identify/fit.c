// Levenberg-Marquardt minimization with box constraints. GSL's solver does not support bounds, and
// common solutions, such as r0 = 1 or a zero Lambert term, lie on a bound.
#include "suite/analysis/identify/fit.h"

#include "reference/quantities.h"

#include <gsl/gsl_linalg.h>
#include <math.h>
#include <string.h>

// Empirical limits: larger values cost time, and smaller ones miss more minima.
enum { MAX_ITERATIONS = 40, INITIAL_ITERATIONS = 3, START_WIDTH_COUNT = 6 };

// A forward difference has a truncation error of the order of the step, and a rounding error of
// DBL_EPSILON / step, or 2e-10. Both are far below the accuracy that a Jacobian needs.
constexpr double FINITE_DIFFERENCE_STEP = 1e-6;
// An observation with this noise, about 100 float ulps, has half the weight of a noiseless one.
constexpr double FLOAT_NOISE = 1e-5;
// About 2 FLT_EPSILON: the subject's float results allow no closer fit.
constexpr double CONVERGED_RESIDUAL = 2e-7;
// The noise is the largest of a few random perturbations, so it underestimates the rounding error.
// This margin is empirical.
constexpr double NOISE_MARGIN = 8;

// The damping schedule is empirical. It affects the number of iterations more than the solution.
constexpr double INITIAL_DAMPING = 1e-4;
constexpr double MIN_DAMPING = 1e-12;
constexpr double MAX_DAMPING = 1e3;
constexpr double DAMPING_INCREASE = 30;
constexpr double DAMPING_DECREASE = 10;
// An iteration has stalled if it keeps more than this fraction of the residual.
constexpr double STALL_RATIO = 0.99;
enum { MAX_STALL_COUNT = 2 };
// Two starts whose residuals differ by less than this fraction have reached the same minimum.
constexpr double SAME_MINIMUM_TOLERANCE = 0.02;

#define AMPLITUDE_SLOTS (FIT_SLOT_BIT(FIT_SLOT_SCALE) | FIT_SLOT_BIT(FIT_SLOT_LAMBERT))

typedef struct {
    const candidate_model_t *model;
    const sample_set_t *samples;
    int channel;
    resolved_properties_t properties;
    double weights[SAMPLE_SET_SIZE], lambert_values[SAMPLE_SET_SIZE];
} fit_problem_t;

typedef struct {
    fit_result_t fit;
    double lobe_values[SAMPLE_SET_SIZE], model_values[SAMPLE_SET_SIZE],
        weighted_errors[SAMPLE_SET_SIZE];
} fit_state_t;

// Evaluates `quantity` at each observation as an `expect` line would, with 0 where it is undefined.
static void evaluate_quantity(const fit_problem_t *problem, const ref_quantity *quantity,
                              const double *arguments, size_t argument_count, double *values) {
    expect_declaration_t line = {.quantity = quantity};
    expectations_t expected = {&problem->properties, 1, {{.line = &line, .scale = 1}}};
    memcpy(expected.terms[0].arguments, arguments, argument_count * sizeof *arguments);
    ref_role role = problem->samples->role;
    for (size_t i = 0; i < problem->samples->observation_count; i++) {
        const observation_t *observation = &problem->samples->observations[i];
        values[i] =
            fmax(expectations_evaluate_mean(&expected, role, observation->wo, observation->wi), 0) *
            (role == REF_BRDF ? fabsf(observation->wi.v[2]) : 1);
    }
}

static void evaluate_lobe(const fit_problem_t *problem, const double *slot_values,
                          double *lobe_values) {
    const ref_quantity *quantity = problem->model->quantity;
    if ((problem->model->slot_mask & FIT_SLOT_BIT(FIT_SLOT_SCALE)) &&
        !(quantity->objection && quantity->objection(slot_values)))
        evaluate_quantity(problem, quantity, slot_values, REF_MAX_PARAMETERS, lobe_values);
    else
        memset(lobe_values, 0, SAMPLE_SET_SIZE * sizeof *lobe_values);
}

static void init_problem(const candidate_model_t *model, const sample_set_t *samples, int channel,
                         fit_problem_t *problem) {
    *problem = (fit_problem_t){model, samples, channel, samples->properties};
    problem->properties.params = samples->setting.params;
    double squared_weight_sum = 0;
    for (size_t i = 0; i < samples->observation_count; i++) {
        problem->weights[i] = 1 / (1 + samples->observations[i].noise / FLOAT_NOISE);
        squared_weight_sum += problem->weights[i] * problem->weights[i];
    }
    for (size_t i = 0; i < samples->observation_count; i++)
        problem->weights[i] /= sqrt(squared_weight_sum);
    if (model->slot_mask & FIT_SLOT_BIT(FIT_SLOT_LAMBERT))
        evaluate_quantity(problem, REF(brdf_lambert), (double[]){1}, 1, problem->lambert_values);
}

static void compute_residual(const fit_problem_t *problem, fit_state_t *state) {
    const double *slot_values = state->fit.values;
    double squared_error_sum = 0, max_error = 0;
    for (size_t i = 0; i < problem->samples->observation_count; i++) {
        const observation_t *observation = &problem->samples->observations[i];
        state->model_values[i] = slot_values[FIT_SLOT_SCALE] * state->lobe_values[i] +
                                 slot_values[FIT_SLOT_LAMBERT] * problem->lambert_values[i] +
                                 SAMPLE_LOG_OFFSET;
        double log_error = log(state->model_values[i]) - observation->log_value[problem->channel];
        state->weighted_errors[i] = problem->weights[i] * log_error;
        squared_error_sum += state->weighted_errors[i] * state->weighted_errors[i];
        max_error = MAX(max_error, fabs(log_error) - NOISE_MARGIN * observation->noise);
    }
    state->fit.residual = problem->samples->observation_count > 0 && isfinite(squared_error_sum)
                              ? sqrt(squared_error_sum)
                              : INFINITY;
    state->fit.max_error = max_error;
}

// The coordinate and the bounds of one slot in the search.
typedef struct {
    int slot;
    bool is_logarithmic;
    double min, max;
} search_axis_t;

static search_axis_t get_search_axis(const candidate_model_t *model, int slot) {
    if (slot >= FIT_SLOT_SCALE)
        return (search_axis_t){slot, slot == FIT_SLOT_SCALE, slot == FIT_SLOT_SCALE ? 1e-12 : 0,
                               1e12};
    const ref_parameter *argument = model->quantity->parameters[slot];
    bool is_logarithmic = argument->log || argument->min > 0;
    return (search_axis_t){slot, is_logarithmic,
                           is_logarithmic ? fmax(argument->min, 1e-6) : argument->min,
                           argument->max};
}

static double step_along_axis(const search_axis_t *axis, double value, double delta) {
    double new_value = axis->is_logarithmic ? value * exp(CLAMP(delta, -2, 2)) : value + delta;
    return CLAMP(new_value, axis->min, axis->max);
}

static void compute_jacobian_column(const fit_problem_t *problem, const fit_state_t *state,
                                    const search_axis_t *axis, double *column) {
    fit_result_t perturbed_fit = state->fit;
    double initial_value = perturbed_fit.values[axis->slot],
           scale = perturbed_fit.values[FIT_SLOT_SCALE];
    double step = step_along_axis(axis, initial_value, FINITE_DIFFERENCE_STEP) < axis->max
                      ? FINITE_DIFFERENCE_STEP
                      : -FINITE_DIFFERENCE_STEP;
    perturbed_fit.values[axis->slot] = step_along_axis(axis, initial_value, step);
    if (axis->slot < FIT_SLOT_SCALE)
        evaluate_lobe(problem, perturbed_fit.values, column);
    for (size_t i = 0; i < problem->samples->observation_count; i++) {
        double derivative = axis->slot == FIT_SLOT_LAMBERT ? problem->lambert_values[i]
                            : axis->slot == FIT_SLOT_SCALE
                                ? scale * state->lobe_values[i]
                                : scale * (column[i] - state->lobe_values[i]) / step;
        column[i] = problem->weights[i] * derivative / state->model_values[i];
    }
}

// The normal equations, restricted to the axes that affect the model and are not blocked by a
// bound.
typedef struct {
    size_t axis_count;
    search_axis_t axes[FIT_SLOT_COUNT];
    double jacobian[FIT_SLOT_COUNT][SAMPLE_SET_SIZE];
    double normal_matrix[FIT_SLOT_COUNT][FIT_SLOT_COUNT], negative_gradient[FIT_SLOT_COUNT];
} normal_equations_t;

static double dot(size_t count, const double *a, const double *b) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static void build_normal_equations(const fit_problem_t *problem, const fit_state_t *state,
                                   fit_slot_set_t free_slots, normal_equations_t *system) {
    double (*jacobian)[SAMPLE_SET_SIZE] = system->jacobian;
    size_t n = 0, observation_count = problem->samples->observation_count;
    // Lobe widths have the lowest slots. Perturb them last, because a quantity may cache a table
    // for the most recent width.
    for (int slot = FIT_SLOT_COUNT - 1; slot >= 0; slot--) {
        if (!(free_slots & FIT_SLOT_BIT(slot)))
            continue;
        search_axis_t axis = system->axes[n] = get_search_axis(problem->model, slot);
        compute_jacobian_column(problem, state, &axis, jacobian[n]);
        double negative_gradient = system->negative_gradient[n] =
            -dot(observation_count, jacobian[n], state->weighted_errors);
        for (size_t k = 0; k <= n; k++)
            system->normal_matrix[n][k] = dot(observation_count, jacobian[n], jacobian[k]);
        double value = state->fit.values[slot];
        bool is_at_bound = negative_gradient > 0 ? value >= axis.max : value <= axis.min;
        n += !is_at_bound && system->normal_matrix[n][n] > 1e-20;
    }
    system->axis_count = n;
}

// Solves the damped equations, and applies the step to `state` if it lowers the residual.
static bool try_step(const fit_problem_t *problem, const normal_equations_t *system, double damping,
                     fit_state_t *state) {
    size_t n = system->axis_count;
    double matrix[FIT_SLOT_COUNT * FIT_SLOT_COUNT], step[FIT_SLOT_COUNT];
    for (size_t i = 0; i < n; i++) {
        step[i] = system->negative_gradient[i];
        for (size_t k = 0; k <= i; k++)
            matrix[i * n + k] = matrix[k * n + i] = system->normal_matrix[i][k];
        matrix[i * n + i] += damping * (matrix[i * n + i] + 1e-6);
    }
    gsl_matrix_view m = gsl_matrix_view_array(matrix, n, n);
    gsl_vector_view x = gsl_vector_view_array(step, n);
    if (gsl_linalg_cholesky_decomp1(&m.matrix) || gsl_linalg_cholesky_svx(&m.matrix, &x.vector))
        return false;
    fit_state_t next_state = *state;
    for (size_t i = 0; i < n; i++) {
        const search_axis_t *axis = &system->axes[i];
        next_state.fit.values[axis->slot] = step_along_axis(axis, next_state.fit.values[axis->slot],
                                                            isfinite(step[i]) ? step[i] : 0);
    }
    if (system->axes[n - 1].slot < FIT_SLOT_SCALE)
        evaluate_lobe(problem, next_state.fit.values, next_state.lobe_values);
    compute_residual(problem, &next_state);
    if (next_state.fit.residual >= state->fit.residual)
        return false;
    *state = next_state;
    return true;
}

static void minimize_residual(const fit_problem_t *problem, fit_slot_set_t free_slots,
                              int max_iterations, fit_state_t *state) {
    double damping = INITIAL_DAMPING;
    for (int iteration = 0, stall_count = 0;
         iteration < max_iterations && stall_count < MAX_STALL_COUNT &&
         state->fit.residual > CONVERGED_RESIDUAL;
         iteration++) {
        normal_equations_t system;
        build_normal_equations(problem, state, free_slots, &system);
        double previous_residual = state->fit.residual;
        while (system.axis_count > 0 && damping < MAX_DAMPING &&
               !try_step(problem, &system, damping, state))
            damping *= DAMPING_INCREASE;
        damping = fmax(damping / DAMPING_DECREASE, MIN_DAMPING);
        stall_count = state->fit.residual == previous_residual                ? MAX_STALL_COUNT
                      : state->fit.residual > STALL_RATIO * previous_residual ? stall_count + 1
                                                                              : 0;
    }
}

static void init_state(const fit_problem_t *problem, fit_state_t *state) {
    evaluate_lobe(problem, state->fit.values, state->lobe_values);
    compute_residual(problem, state);
}

void fit_refine(const candidate_model_t *model, const sample_set_t *samples, int channel,
                fit_slot_set_t free_slots, fit_result_t *fit) {
    fit_problem_t problem;
    init_problem(model, samples, channel, &problem);
    fit_state_t state = {*fit};
    init_state(&problem, &state);
    minimize_residual(&problem, free_slots, MAX_ITERATIONS, &state);
    *fit = state.fit;
}

// Sets lobe widths and exponents at `width_fraction` of their logarithmic range. Sets the other
// arguments at `other_fraction` of their range or, if that is NaN, to their defaults.
static fit_result_t make_initial_guess(const fit_problem_t *problem, double width_fraction,
                                       double other_fraction) {
    fit_result_t guess = {};
    memcpy(guess.values, problem->model->default_values, sizeof guess.values);
    for (int slot = 0; slot < FIT_SLOT_SCALE; slot++) {
        if (!(problem->model->slot_mask & FIT_SLOT_BIT(slot)))
            continue;
        const ref_parameter *argument = problem->model->quantity->parameters[slot];
        double low = argument->low, high = argument->high;
        if (argument->log)
            guess.values[slot] = low * pow(high / low, width_fraction);
        else if (!isnan(other_fraction))
            guess.values[slot] = low + (high - low) * other_fraction;
        else if (strcmp(argument->name, "eta") == 0 && isfinite(problem->properties.eta))
            guess.values[slot] = CLAMP(problem->properties.eta, argument->min, argument->max);
    }
    // The darkest observation is an upper bound on the Lambert term.
    double max_lambert_rho = INFINITY;
    for (size_t i = 0; i < problem->samples->observation_count; i++)
        if (problem->lambert_values[i] > 0)
            max_lambert_rho =
                fmin(max_lambert_rho,
                     (exp(problem->samples->observations[i].log_value[problem->channel]) -
                      SAMPLE_LOG_OFFSET) /
                         problem->lambert_values[i]);
    guess.values[FIT_SLOT_LAMBERT] = isfinite(max_lambert_rho) ? fmax(max_lambert_rho, 0) : 0;
    return guess;
}

fit_result_t fit_multistart(const candidate_model_t *model, const sample_set_t *samples,
                            int channel) {
    static const double OTHER_FRACTIONS[] = {NAN, 0.7, 0.02};
    fit_problem_t problem;
    init_problem(model, samples, channel, &problem);
    fit_result_t best_fit = {.residual = INFINITY};
    for (size_t r = 0; r < G_N_ELEMENTS(OTHER_FRACTIONS) && best_fit.residual > FLOAT_NOISE; r++) {
        fit_state_t best_state;
        for (int w = 0; w < START_WIDTH_COUNT; w++) {
            fit_state_t state = {
                make_initial_guess(&problem, (w + 0.5) / START_WIDTH_COUNT, OTHER_FRACTIONS[r])};
            init_state(&problem, &state);
            minimize_residual(&problem, model->slot_mask & AMPLITUDE_SLOTS, INITIAL_ITERATIONS,
                              &state);
            if (w == 0 || state.fit.residual < best_state.fit.residual)
                best_state = state;
        }
        minimize_residual(&problem, model->slot_mask, MAX_ITERATIONS, &best_state);
        bool is_same_minimum = fabs(best_state.fit.residual - best_fit.residual) <
                               SAME_MINIMUM_TOLERANCE * best_state.fit.residual;
        if (r == 0 || best_state.fit.residual < best_fit.residual)
            best_fit = best_state.fit;
        if (is_same_minimum)
            break;
    }
    return best_fit;
}
