// Compares the reference library with analytic results. Each integral is computed twice: by
// quadrature, which must agree within its error estimate, and by seeded Monte Carlo, which must
// agree within MAX_STANDARD_ERRORS.
#ifndef SC_TESTS_INTEGRAL_ASSERTIONS_H
#define SC_TESTS_INTEGRAL_ASSERTIONS_H

#include "reference/reference.h"
#include "suite/tests/harness.h"

// A normally distributed error exceeds 4.5 standard errors with the probability 7e-6.
constexpr double MAX_STANDARD_ERRORS = 4.5;
enum { MONTE_CARLO_SAMPLE_COUNT = 40000 };

// Evaluates a query in the syntax of `shadecheck reference`. Fails the test if the query is
// invalid.
double query_value(const char *format, ...) G_GNUC_PRINTF(1, 2);

// Binds a query that has no direction arguments. Fails the test if the query is invalid.
ref_material bind_material(const char *format, ...) G_GNUC_PRINTF(1, 2);

// Returns the value of `material` for `wo` and `wi`.
double evaluate_material(const ref_material *material, ref_vec3 wo, ref_vec3 wi);

// Returns a random number generator for `seed`.
ref_random create_random(int seed);

typedef double sample_function_t(ref_random *random, void *context);

// Returns the mean of MONTE_CARLO_SAMPLE_COUNT calls of `sample`, and its standard error.
ref_estimate estimate_mean(sample_function_t *sample, void *context);

typedef struct {
    ref_estimate quadrature, monte_carlo;
} integral_estimates_t;

// Integrates `f` from the first of `knots` to the last.
integral_estimates_t integrate_interval(ref_integrand *f, void *context, const double *knots,
                                        size_t knot_count);

// Integrates `f` over [0, 1]^2.
integral_estimates_t integrate_unit_square(double (*f)(double u, double v, void *context),
                                           void *context);

// Integrates `f` over the sphere, with quadrature knots at the direction `peak`.
integral_estimates_t integrate_sphere(ref_spherical_function *f, void *context, ref_vec3 peak);

// Integrates `weight` times a REF_PLAIN `quantity` over its parameter at `parameter_index`.
integral_estimates_t integrate_parameter(ref_material quantity, size_t parameter_index,
                                         double (*weight)(double), const double *knots,
                                         size_t knot_count);

// Returns 2 pi sin(theta).
double spherical_jacobian(double theta);

// Returns 2 pi r.
double polar_jacobian(double r);

typedef struct {
    ref_material material;
    ref_vec3 wo;
} view_context_t;

// Integrates the fraction of power that the non-delta lobes scatter. The Monte Carlo estimate uses
// the model's own sampler.
integral_estimates_t integrate_albedo(ref_material material, ref_vec3 wo);

// Returns the quadrature estimate of integrate_albedo, with the tolerance 1e-4.
double approximate_albedo(ref_material material, ref_vec3 wo);

// Returns the Monte Carlo estimate of integrate_albedo.
ref_estimate sample_albedo(ref_material material, ref_vec3 wo);

// Returns 1 for every direction.
double evaluate_unit_radiance(ref_vec3 w, void *unused);

#define KNOTS(...) (const double[]){__VA_ARGS__}, sizeof(double[]){__VA_ARGS__} / sizeof(double)

// Returns whether `actual` matches `expected` within its error, which must be below 1e-5.
bool is_within_quadrature_error(ref_estimate actual, double expected);

// Returns whether `actual` matches `expected` within MAX_STANDARD_ERRORS. The standard error must
// be below 4%.
bool is_within_sampling_error(ref_estimate actual, double expected);

// Expects both estimates of `actual` to match `expected`. A failure reports `line`.
void expect_integral_at_line(integral_estimates_t actual, double expected, int line);

// Expects the Monte Carlo estimate `actual` to match `expected`. A failure reports `line`.
void expect_mean_at_line(ref_estimate actual, double expected, int line);

// Expects |actual - expected| <= tolerance. A failure reports `line`.
void expect_near_at_line(double actual, double expected, double tolerance, int line);

#define expect_integral(actual, expected) expect_integral_at_line(actual, expected, __LINE__)
#define expect_mean(actual, expected) expect_mean_at_line(actual, expected, __LINE__)
#define expect_near(actual, expected, tolerance)                                                   \
    expect_near_at_line(actual, expected, tolerance, __LINE__)
#define expect_equal(actual, expected)                                                             \
    expect_near(actual, expected, 1e-13 * fmax(1, fabs((double)(expected))))
#define expect_equal_vectors(a, b) expect_near(ref_length(ref_subtract(a, b)), 0, 1e-14)

#endif
