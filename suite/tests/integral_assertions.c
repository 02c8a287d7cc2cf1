// Integrals by quadrature and by Monte Carlo, and assertions on their results.
#include "suite/tests/integral_assertions.h"

#include <gsl/gsl_statistics_double.h>

constexpr double QUADRATURE_TOLERANCE = 1e-7;
constexpr double ROUNDING_TOLERANCE = 1e-13;

// Evaluates `query` into `value` if `parameters` is NULL, and otherwise binds it to `parameters`.
static const ref_quantity *run_query(const char *query, double *parameters, double *value) {
    g_auto(GStrv) fields = g_strsplit_set(query, " =", -1);
    const ref_quantity *quantity = ref_find(fields[0]);
    cr_assert(quantity, "%s", query);
    const char *names[2 * REF_MAX_PARAMETERS];
    double values[2 * REF_MAX_PARAMETERS];
    size_t argument_count = g_strv_length(fields) / 2;
    for (size_t i = 0; i < argument_count; i++) {
        names[i] = fields[2 * i + 1];
        values[i] = g_ascii_strtod(fields[2 * i + 2], nullptr);
    }
    ref_error error = {""};
    bool succeeded = parameters
                         ? ref_bind(quantity, argument_count, names, values, parameters, &error)
                         : ref_query(quantity, argument_count, names, values, value, &error);
    cr_assert(succeeded, "%s", error.text);
    return quantity;
}

double query_value(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *query = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    double value = NAN;
    run_query(query, nullptr, &value);
    return value;
}

ref_material bind_material(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *query = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    ref_material material = {};
    material.model = run_query(query, material.p, nullptr);
    return material;
}

double evaluate_material(const ref_material *material, ref_vec3 wo, ref_vec3 wi) {
    return material->model->at(material->p, wo, wi);
}

ref_random create_random(int seed) {
    return ref_random_seeded((ref_vec3){seed, 0, 0}, REF_NORMAL);
}

ref_estimate estimate_mean(sample_function_t *sample, void *context) {
    ref_random random = create_random(1);
    g_autofree double *values = g_new(double, MONTE_CARLO_SAMPLE_COUNT);
    for (int i = 0; i < MONTE_CARLO_SAMPLE_COUNT; i++)
        values[i] = sample(&random, context);
    return (ref_estimate){gsl_stats_mean(values, 1, MONTE_CARLO_SAMPLE_COUNT),
                          gsl_stats_sd(values, 1, MONTE_CARLO_SAMPLE_COUNT) /
                              sqrt(MONTE_CARLO_SAMPLE_COUNT)};
}

typedef struct {
    ref_integrand *f;
    void *context;
    const double *knots;
    size_t knot_count;
} interval_integrand_t;

// Selects one of the intervals between knots with equal probability, and a uniform point in it.
static double sample_interval(ref_random *random, void *context) {
    const interval_integrand_t *integrand = context;
    double segment_count = (double)integrand->knot_count - 1;
    const double *segment = integrand->knots + (size_t)(ref_uniform(random) * segment_count);
    double width = segment[1] - segment[0];
    return segment_count * width *
           integrand->f(segment[0] + width * ref_uniform(random), integrand->context);
}

integral_estimates_t integrate_interval(ref_integrand *f, void *context, const double *knots,
                                        size_t knot_count) {
    return (integral_estimates_t){
        ref_integrate(f, context, knots, knot_count, 1e-10),
        estimate_mean(sample_interval, &(interval_integrand_t){f, context, knots, knot_count})};
}

typedef struct {
    double (*f)(double u, double v, void *context);
    void *context;
    double u, max_error;
} square_integrand_t;

static double evaluate_inner_integrand(double v, void *context) {
    const square_integrand_t *integrand = context;
    return integrand->f(integrand->u, v, integrand->context);
}

static double integrate_row(double u, void *context) {
    square_integrand_t *integrand = context;
    integrand->u = u;
    ref_estimate row =
        ref_integrate(evaluate_inner_integrand, integrand, KNOTS(0, 1), QUADRATURE_TOLERANCE);
    integrand->max_error = fmax(integrand->max_error, row.error);
    return row.value;
}

static double sample_unit_square(ref_random *random, void *context) {
    const square_integrand_t *integrand = context;
    ref_vec3 u = ref_uniform3(random);
    return integrand->f(u.x, u.y, integrand->context);
}

integral_estimates_t integrate_unit_square(double (*f)(double u, double v, void *context),
                                           void *context) {
    square_integrand_t integrand = {f, context};
    ref_estimate sum = ref_integrate(integrate_row, &integrand, KNOTS(0, 1), QUADRATURE_TOLERANCE);
    sum.error += integrand.max_error;
    return (integral_estimates_t){sum, estimate_mean(sample_unit_square, &integrand)};
}

typedef struct {
    ref_spherical_function *f;
    void *context;
} sphere_integrand_t;

static double sample_sphere(ref_random *random, void *context) {
    const sphere_integrand_t *integrand = context;
    ref_vec3 u = ref_uniform3(random);
    return integrand->f(ref_uniform_sphere_sample(u.x, u.y), integrand->context) /
           REF_UNIFORM_SPHERE_DENSITY;
}

integral_estimates_t integrate_sphere(ref_spherical_function *f, void *context, ref_vec3 peak) {
    return (integral_estimates_t){
        ref_integrate_sphere(f, context, (ref_vec3[]){peak, peak}, QUADRATURE_TOLERANCE),
        estimate_mean(sample_sphere, &(sphere_integrand_t){f, context})};
}

typedef struct {
    ref_material quantity;
    size_t parameter_index;
    double (*weight)(double);
} parameter_integrand_t;

static double evaluate_weighted_quantity(double x, void *context) {
    parameter_integrand_t *integrand = context;
    integrand->quantity.p[integrand->parameter_index] = x;
    return integrand->weight(x) * integrand->quantity.model->value(integrand->quantity.p);
}

integral_estimates_t integrate_parameter(ref_material quantity, size_t parameter_index,
                                         double (*weight)(double), const double *knots,
                                         size_t knot_count) {
    return integrate_interval(evaluate_weighted_quantity,
                              &(parameter_integrand_t){quantity, parameter_index, weight}, knots,
                              knot_count);
}

double spherical_jacobian(double theta) {
    return 2 * M_PI * sin(theta);
}

double polar_jacobian(double r) {
    return 2 * M_PI * r;
}

double evaluate_unit_radiance(ref_vec3 w, void *unused) {
    (void)w, (void)unused;
    return 1;
}

// In equilibrium, radiance is proportional to the square of the index of refraction.
static double evaluate_equilibrium_radiance(ref_vec3 wi, void *context) {
    const view_context_t *view = context;
    return 1 / ref_compression(view->wo, wi, ref_material_eta(&view->material));
}

static double sample_weight(ref_random *random, void *context) {
    const view_context_t *view = context;
    ref_scatter scatter =
        ref_sample(view->material.model, view->material.p, view->wo, ref_uniform3(random));
    return scatter.delta ? 0 : scatter.weight * evaluate_equilibrium_radiance(scatter.wi, context);
}

double approximate_albedo(ref_material material, ref_vec3 wo) {
    return ref_lit_by_sky(&material, wo, evaluate_equilibrium_radiance,
                          &(view_context_t){material, wo}, 1e-4)
        .value;
}

ref_estimate sample_albedo(ref_material material, ref_vec3 wo) {
    return estimate_mean(sample_weight, &(view_context_t){material, wo});
}

integral_estimates_t integrate_albedo(ref_material material, ref_vec3 wo) {
    view_context_t view = {material, wo};
    return (integral_estimates_t){
        ref_lit_by_sky(&material, wo, evaluate_equilibrium_radiance, &view, QUADRATURE_TOLERANCE),
        sample_albedo(material, wo)};
}

bool is_within_quadrature_error(ref_estimate actual, double expected) {
    double scale = fmax(1, fabs(expected));
    return actual.error < 1e-5 * scale &&
           fabs(actual.value - expected) <= actual.error + ROUNDING_TOLERANCE * scale;
}

bool is_within_sampling_error(ref_estimate actual, double expected) {
    return actual.error < 0.04 * fabs(expected) &&
           fabs(actual.value - expected) <=
               MAX_STANDARD_ERRORS * actual.error + ROUNDING_TOLERANCE * fabs(expected);
}

void expect_mean_at_line(ref_estimate actual, double expected, int line) {
    cr_expect(is_within_sampling_error(actual, expected),
              "line %d: Monte Carlo gives %.9g +- %.2g, expected %.9g", line, actual.value,
              actual.error, expected);
}

void expect_integral_at_line(integral_estimates_t actual, double expected, int line) {
    cr_expect(is_within_quadrature_error(actual.quadrature, expected),
              "line %d: quadrature gives %.16g +- %.2g, expected %.16g", line,
              actual.quadrature.value, actual.quadrature.error, expected);
    expect_mean_at_line(actual.monte_carlo, expected, line);
}

void expect_near_at_line(double actual, double expected, double tolerance, int line) {
    cr_expect(fabs(actual - expected) <= tolerance, "line %d: %.16g is not within %.2g of %.16g",
              line, actual, tolerance, expected);
}
