// Plots the error of Monte Carlo and quadrature estimates of a closed-form albedo against their
// cost.
#include "reference/reference.h"
#include "suite/atlas/reference_plots.h"
#include "suite/numerics/random.h"
#include "suite/numerics/sobol.h"

#include <float.h>
#include <gsl/gsl_integration.h>

enum { SIZE_COUNT = 11, MIN_SAMPLE_COUNT = 16, REPEAT_COUNT = 16, ORDER_COUNT = 12 };
enum { SAMPLE_DIMENSION_COUNT = 3 };

constexpr double COS_VIEW = 0.5;
#define SUBTITLE "GGX at alpha = 1, view 60°, whose albedo is 1 − (ln 3)/2"

ref_material atlas_make_ggx(double alpha) {
    ref_material ggx = {REF(brdf_ggx_correlated)};
    ref_error error;
    if (!ref_bind(ggx.model, 2, (const char *[]){"alpha", "r0"}, (double[]){alpha, 1}, ggx.p,
                  &error))
        g_error("%s", error.text);
    return ggx;
}

// At alpha = 1, D = 1 / pi and f = 1 / (2 pi (cos_o + cos_i)), which integrates in closed form.
static double compute_exact_albedo(void) {
    return 1 - COS_VIEW * log1p(1 / COS_VIEW);
}

static double eval_brdf_cos(const ref_material *material, ref_vec3 wi) {
    return material->model->at(material->p, ref_from_cosine(COS_VIEW, 0), wi) * wi.z;
}

typedef struct {
    const char *name;
    bool uses_importance_sampling, is_stratified;
} estimator_t;

static double sample_weight(const ref_material *material, const estimator_t *estimator,
                            uint64_t stream) {
    double u[SAMPLE_DIMENSION_COUNT];
    uint64_t state = stream;
    for (uint32_t c = 0; c < SAMPLE_DIMENSION_COUNT; c++)
        u[c] = estimator->is_stratified ? sobol_get_coordinate(stream, c) : random_next(&state);
    if (!estimator->uses_importance_sampling)
        return 2 * M_PI * eval_brdf_cos(material, ref_cosine_power_sample(0, u[0], u[1]));
    ref_scatter sample = ref_sample(material->model, material->p, ref_from_cosine(COS_VIEW, 0),
                                    (ref_vec3){u[0], u[1], u[2]});
    return sample.pdf > 0 ? sample.weight : 0;
}

static void measure_rms_errors(const ref_material *material, const estimator_t *estimator,
                               double errors[SIZE_COUNT]) {
    double squared_errors[SIZE_COUNT] = {};
    for (uint64_t repeat = 0; repeat < REPEAT_COUNT; repeat++) {
        double sum = 0;
        uint64_t sample_count = 0;
        for (int size_index = 0; size_index < SIZE_COUNT; size_index++) {
            for (; sample_count < (uint64_t)MIN_SAMPLE_COUNT << size_index; sample_count++)
                sum += sample_weight(material, estimator,
                                     sobol_create_stream(1, repeat) + sample_count);
            squared_errors[size_index] +=
                ref_square(sum / (double)sample_count - compute_exact_albedo());
        }
    }
    for (int size_index = 0; size_index < SIZE_COUNT; size_index++)
        errors[size_index] = sqrt(squared_errors[size_index] / REPEAT_COUNT);
}

static plot_t *build_monte_carlo_plot(const ref_material *material) {
    static const estimator_t ESTIMATORS[] = {{"uniform", false, false},
                                             {"visible normals", true, false},
                                             {"uniform, Sobol", false, true},
                                             {"visible normals, Sobol", true, true}};
    plot_t *plot =
        plot_create("convergence-monte-carlo", "Monte Carlo convergence", SUBTITLE,
                    (plot_axis_t){"samples", true}, (plot_axis_t){"RMS error of 16 runs", true});
    double sample_counts[SIZE_COUNT], errors[SIZE_COUNT], reference_slope[SIZE_COUNT];
    for (int size_index = 0; size_index < SIZE_COUNT; size_index++) {
        sample_counts[size_index] = MIN_SAMPLE_COUNT << size_index;
        reference_slope[size_index] = 1 / sqrt(sample_counts[size_index]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(ESTIMATORS); i++) {
        measure_rms_errors(material, &ESTIMATORS[i], errors);
        plot_add_curve(plot, (plot_curve_t){ESTIMATORS[i].name, PLOT_LINE_POINTS, 0, SIZE_COUNT,
                                            sample_counts, errors});
    }
    plot_add_curve(plot, (plot_curve_t){"1/√N", PLOT_DASHED, PLOT_FOREGROUND_COLOR, SIZE_COUNT,
                                        sample_counts, reference_slope});
    return plot;
}

// Integrates with a product rule in cos θ and φ: Gauss-Legendre if `use_gauss`, otherwise midpoint.
static double integrate_product_rule(const ref_material *material, size_t order, bool use_gauss) {
    gsl_integration_glfixed_table *table = gsl_integration_glfixed_table_alloc(order);
    double sum = 0;
    for (size_t cell = 0; cell < order * order; cell++) {
        size_t index[] = {cell / order, cell % order};
        double node[2], weight[2];
        for (int k = 0; k < 2; k++) {
            node[k] = ((double)index[k] + 0.5) / (double)order;
            weight[k] = 1 / (double)order;
            if (use_gauss)
                gsl_integration_glfixed_point(0, 1, index[k], &node[k], &weight[k], table);
        }
        sum += 2 * M_PI * weight[0] * weight[1] *
               eval_brdf_cos(material, ref_from_cosine(node[0], 2 * M_PI * node[1]));
    }
    gsl_integration_glfixed_table_free(table);
    return sum;
}

static plot_t *build_quadrature_plot(const ref_material *material) {
    static const size_t NODE_COUNTS[ORDER_COUNT] = {2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 32, 64};
    plot_t *plot = plot_create("convergence-quadrature", "Quadrature convergence", SUBTITLE,
                               (plot_axis_t){"evaluations", true}, (plot_axis_t){"error", true});
    for (int use_gauss = 0; use_gauss < 2; use_gauss++) {
        double evaluation_counts[ORDER_COUNT], errors[ORDER_COUNT];
        for (int i = 0; i < ORDER_COUNT; i++) {
            evaluation_counts[i] = (double)(NODE_COUNTS[i] * NODE_COUNTS[i]);
            errors[i] = fmax(fabs(integrate_product_rule(material, NODE_COUNTS[i], use_gauss) -
                                  compute_exact_albedo()),
                             DBL_EPSILON);
        }
        plot_add_curve(plot,
                       (plot_curve_t){use_gauss ? "Gauss-Legendre" : "midpoints", PLOT_LINE_POINTS,
                                      0, ORDER_COUNT, evaluation_counts, errors});
    }
    return plot;
}

void atlas_add_convergence_plots(GPtrArray *plots) {
    ref_material ggx = atlas_make_ggx(1);
    g_ptr_array_add(plots, build_monte_carlo_plot(&ggx));
    g_ptr_array_add(plots, build_quadrature_plot(&ggx));
}
