// Tests that ref_integrate matches GSL's QAG, and never uses GSL's global error handler.
#include "suite/tests/integral_assertions.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_integration.h>

TestSuite(reference_quadrature, .timeout = SUITE_TIMEOUT_SECONDS);

// Between them, these reach every stopping criterion. SYMMETRIC gives intervals with equal errors.
typedef enum {
    SMOOTH,
    PEAK,
    SYMMETRIC,
    STEP,
    POLE,
    OSCILLATING,
    ROUNDED,
    CANCELING,
    ZERO,
    SHAPE_COUNT
} shape_t;

static double evaluate_shape(double x, void *shape) {
    const double values[SHAPE_COUNT] = {
        [SMOOTH] = exp(x),
        [PEAK] = 1 / (1e-6 + ref_square(x - 0.3)),
        [SYMMETRIC] = sqrt(fabs(x)),
        [STEP] = x > 0.1,
        [POLE] = 1 / (fabs(x - 0.7) + 1e-30),
        [OSCILLATING] = sin(1e4 * x * x),
        [ROUNDED] = (float)exp(x),
        [CANCELING] = 1e6 * sin(x),
    };
    return values[*(shape_t *)shape];
}

Test(reference_quadrature, results_equal_gsl_qag) {
    enum { MAX_INTERVALS = 100 };
    gsl_set_error_handler_off();
    gsl_integration_workspace *workspace = gsl_integration_workspace_alloc(MAX_INTERVALS);
    for (shape_t shape = 0; shape < SHAPE_COUNT; shape++) {
        for (int digit_count = 1; digit_count <= 16; digit_count++) {
            double tolerance = pow(10, -digit_count);
            ref_estimate expected,
                actual = ref_integrate(evaluate_shape, &shape, KNOTS(-1, 1), tolerance);
            gsl_integration_qag(&(gsl_function){evaluate_shape, &shape}, -1, 1, 1e-4 * tolerance,
                                tolerance, MAX_INTERVALS,
                                tolerance < 1e-8 ? GSL_INTEG_GAUSS31 : GSL_INTEG_GAUSS15, workspace,
                                &expected.value, &expected.error);
            cr_expect(actual.value == expected.value && actual.error == expected.error,
                      "shape %d, tolerance %g: got %a +- %a, expected %a +- %a", (int)shape,
                      tolerance, actual.value, actual.error, expected.value, expected.error);
        }
    }
    gsl_integration_workspace_free(workspace);
}

// A GSL error handler takes no context.
static _Atomic int handler_call_count;

static void count_error(const char *reason, const char *file, int line, int code) {
    (void)reason, (void)file, (void)line, (void)code;
    handler_call_count++;
}

Test(reference_quadrature, missed_tolerance_does_not_call_handler) {
    gsl_set_error_handler(count_error);
    cr_expect_gt(ref_integrate(evaluate_shape, &(shape_t){POLE}, KNOTS(-1, 1), 1e-10).error, 1e-3);
    cr_expect_eq(handler_call_count, 0);
    cr_expect_eq(gsl_set_error_handler(nullptr), count_error);
}

static double report_error_and_count(double x, void *report_count) {
    gsl_error("an error of the calling program", __FILE__, __LINE__, GSL_EDOM);
    ++*(_Atomic int *)report_count;
    return x;
}

static void *integrate_repeatedly(void *report_count) {
    for (int i = 0; i < 1000; i++)
        ref_integrate(report_error_and_count, report_count, KNOTS(0, 1), 1e-6);
    return nullptr;
}

// The integrand reports errors during the call, so a disabled handler fails on any schedule.
Test(reference_quadrature, handler_stays_installed_during_concurrent_calls) {
    gsl_set_error_handler(count_error);
    _Atomic int report_count = 0;
    GThread *thread = g_thread_new("integrator", integrate_repeatedly, (void *)&report_count);
    integrate_repeatedly((void *)&report_count);
    g_thread_join(thread);
    cr_expect_gt(report_count, 0);
    cr_expect_eq(handler_call_count, report_count);
    cr_expect_eq(gsl_set_error_handler(nullptr), count_error);
}
