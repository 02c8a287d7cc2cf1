// Fits an LTC to a BRDF. As in Heitz et al. 2016, Nelder-Mead minimizes an error that is sampled
// from both lobes, a and b. Here the error is the integral of (a - b)^2 / (a + b), which stays
// bounded for arbitrarily narrow lobes.
#include "reference/integrals/ltc_fit.h"
#include "reference/integrals/albedo.h"

#include <gsl/gsl_multimin.h>

// Empirical choices, which trade the accuracy of the fit against its time.
enum { GRID_SIZE = 12, SAMPLE_COUNT = GRID_SIZE * GRID_SIZE / 2, MAX_ITERATIONS = 300 };
enum { LOG_WIDTH_X, LOG_WIDTH_Y, SHEAR, TILT, UNKNOWN_COUNT };

typedef struct {
    const ref_material *material;
    ref_vec3 wo;
    double albedo;
    ref_vec3 cosine_samples[SAMPLE_COUNT];
    ref_scatter brdf_samples[SAMPLE_COUNT];
} fit_target;

// Returns M = (rotation about Y) (width_x 0 shear; 0 width_y 0; 0 0 1).
static ref_matrix make_matrix(const double *x) {
    double c = cos(x[TILT]), s = sin(x[TILT]), width = exp(x[LOG_WIDTH_X]), shear = x[SHEAR];
    return (ref_matrix){{{c * width, 0, c * shear + s},
                         {0, exp(x[LOG_WIDTH_Y]), 0},
                         {-s * width, 0, c - s * shear}}};
}

static double eval_sample_error(const fit_target *target, const ref_matrix *inverse,
                                ref_scatter sample) {
    double a = sample.weight * sample.pdf / target->albedo, b = ref_ltc_density(inverse, sample.wi);
    return a + b > 0 ? ref_square(a - b) / ((a + b) * (sample.pdf + b)) : 0;
}

static double eval_fit_error(const gsl_vector *x, void *context) {
    const fit_target *target = context;
    ref_matrix m = make_matrix(x->data), inverse = ref_inverse(&m);
    double sum = 0;
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        ref_vec3 wi = ref_normalize(ref_transform(&m, target->cosine_samples[i]));
        ref_scatter sample =
            ref_weigh(target->material->model, target->material->p, target->wo, wi);
        sample.wi = wi;
        sum += eval_sample_error(target, &inverse, sample);
        sum += target->brdf_samples[i].pdf > 0
                   ? eval_sample_error(target, &inverse, target->brdf_samples[i])
                   : 0;
    }
    return fmin(sum / SAMPLE_COUNT, 1e9); // replaces a NaN, which GSL reports as an error
}

// Sets `x` from the mean direction of the lobe and the mean absolute deviation from that direction.
static void compute_initial_guess(const fit_target *target, double *x) {
    ref_vec3 mean_direction = {};
    double total_weight = REF_HORIZON, spread_x = REF_HORIZON, spread_y = REF_HORIZON;
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        mean_direction = ref_combine(1, mean_direction, target->brdf_samples[i].weight,
                                     target->brdf_samples[i].wi);
        total_weight += target->brdf_samples[i].weight;
    }
    x[TILT] = atan2(mean_direction.x, mean_direction.z);
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        ref_scatter sample = target->brdf_samples[i];
        spread_x += sample.weight * fabs(sample.wi.x * cos(x[TILT]) - sample.wi.z * sin(x[TILT]));
        spread_y += sample.weight * fabs(sample.wi.y);
    }
    x[LOG_WIDTH_X] = log(spread_x / total_weight);
    x[LOG_WIDTH_Y] = log(spread_y / total_weight);
    x[SHEAR] = 0;
}

ref_ltc_fit ref_fit_ltc(const ref_material *material, double theta, double albedo) {
    fit_target target = {material, ref_spherical(theta, 0), albedo};
    for (int i = 0; i < SAMPLE_COUNT; i++) { // by symmetry, half of the azimuths suffice
        int row = i / GRID_SIZE, column = i % GRID_SIZE;
        ref_vec3 u = {(row + 0.5) / GRID_SIZE, (column + 0.5) / GRID_SIZE, 0.5};
        target.cosine_samples[i] = ref_cosine_power_sample(1, u.x, u.y);
        target.brdf_samples[i] = ref_sample(material->model, material->p, target.wo, u);
    }
    double x[UNKNOWN_COUNT];
    compute_initial_guess(&target, x);
    double width = exp(x[LOG_WIDTH_X]), steps[UNKNOWN_COUNT] = {0.5, 0.5, 0.2, width / 2};
    gsl_vector_view start = gsl_vector_view_array(x, UNKNOWN_COUNT),
                    step = gsl_vector_view_array(steps, UNKNOWN_COUNT);
    gsl_multimin_function objective = {eval_fit_error, UNKNOWN_COUNT, &target};
    gsl_multimin_fminimizer *simplex =
        gsl_multimin_fminimizer_alloc(gsl_multimin_fminimizer_nmsimplex2, UNKNOWN_COUNT);
    gsl_multimin_fminimizer_set(simplex, &objective, &start.vector, &step.vector);
    for (int i = 0; i < MAX_ITERATIONS && gsl_multimin_fminimizer_size(simplex) > 1e-7; i++)
        gsl_multimin_fminimizer_iterate(simplex);
    ref_matrix m = make_matrix(simplex->x->data);
    ref_ltc_fit fit = {ref_inverse(&m), simplex->fval};
    gsl_multimin_fminimizer_free(simplex);
    for (size_t i = 0; i < sizeof m.rows / sizeof *m.rows; i++)
        fit.inverse.rows[i] = ref_scale(m.rows[1].y, fit.inverse.rows[i]);
    return fit;
}

static double eval_fitted_entry(const double *p) {
    ref_material ggx = ref_make_ggx_material(p[1], 1);
    ref_vec3 wo = ref_spherical(p[0], 0);
    double albedo = ref_approximate_microfacet_albedo(ref_make_ggx_lobe(p[1], 1), wo);
    ref_vec3 row = ref_fit_ltc(&ggx, p[0], albedo).inverse.rows[(int)p[2]];
    return (double[]){row.x, row.y, row.z}[(int)p[3]];
}

#define INDEX_PARAMETER(name) REF_PARAMETER(name, 0, 2, 0, 2, 0, .whole = true)

REF_DECLARE(ltc_fit_ggx, "an entry of M^-1 fitted to brdf_ggx_correlated; one good fit among many",
            "1", "after Heitz et al. 2016",
            .parameters = {REF_PARAMETER("theta", 0, 1.57, 0, 1.5, 0.5),
                           REF_PARAMETER("alpha", 0.001, 1, 0.01, 1, 0.3, .log = true),
                           INDEX_PARAMETER("row"), INDEX_PARAMETER("column")},
            .value = eval_fitted_entry);
