// Compares the kernels that have no plugin with the reference library, through their public
// functions.
#include "suite/numerics/random.h"
#include "suite/numerics/vec3_batch.h"
#include "suite/tests/kernels/accuracy.h"
#include "suite/tests/kernels/kernel_test.h"

static double sample_signed_uniform(uint64_t *rng_state) {
    return 2 * random_next(rng_state) - 1;
}

// ---- Densities on the sphere. A negative exponent selects the uniform sphere. ----

enum { PARAMETER_EXPONENT, PARAMETER_MATRIX };

static void configure_matrix(kernel_test_t *test, uint64_t *rng_state) {
    bool is_identity = random_next(rng_state) < 0.3;
    for (int i = 0; i < 9; i++)
        test->parameters[PARAMETER_MATRIX + i] =
            (float)((i % 4 == 0) + (is_identity ? 0 : 0.3 * sample_signed_uniform(rng_state)));
}

static void configure_cosine_power(kernel_test_t *test, uint64_t *rng_state) {
    test->parameters[PARAMETER_EXPONENT] =
        (float)(kernel_test_sample_parameter(rng_state, 1, 10001, true) - 1);
    configure_matrix(test, rng_state);
}

static void compute_reference_density(const kernel_test_t *test, const double *inputs,
                                      double *outputs) {
    ref_matrix matrix = ref_matrix_from(test->parameters + PARAMETER_MATRIX),
               inverse = ref_inverse(&matrix);
    ref_preimage preimage = ref_preimage_of(&inverse, load_direction(inputs + INPUT_ARGUMENT));
    double n = test->parameters[PARAMETER_EXPONENT];
    outputs[OUTPUT_PDF] =
        preimage.jacobian *
        (n < 0 ? REF_UNIFORM_SPHERE_DENSITY : ref_cosine_power_density(n, preimage.original.z));
}

static void compute_reference_sample(const kernel_test_t *test, const double *inputs,
                                     double *outputs) {
    ref_matrix matrix = ref_matrix_from(test->parameters + PARAMETER_MATRIX);
    ref_vec3 u = load_vector(inputs + INPUT_ARGUMENT);
    ref_vec3 original =
        test->parameters[PARAMETER_EXPONENT] < 0
            ? ref_uniform_sphere_sample(u.x, u.y)
            : ref_cosine_power_sample(test->parameters[PARAMETER_EXPONENT], u.x, u.y);
    store_vector(ref_normalize(ref_transform(&matrix, original)), outputs + OUTPUT_DIRECTION);
    compute_reference_density(test, outputs + OUTPUT_DIRECTION - INPUT_ARGUMENT, outputs);
}

static void generate_sphere_input(const kernel_test_t *test, uint64_t *rng_state, double *inputs) {
    double sampled_outputs[MAX_OUTPUTS];
    store_vector(kernel_test_sample_uniforms(rng_state), inputs + INPUT_ARGUMENT);
    if (test->is_sampler)
        return;
    compute_reference_sample(test, inputs, sampled_outputs);
    ref_vec3 uniform_direction =
        ref_uniform_sphere_sample(random_next(rng_state), random_next(rng_state));
    store_vector(random_next(rng_state) < 0.5 ? uniform_direction
                                              : load_vector(sampled_outputs + OUTPUT_DIRECTION),
                 inputs + INPUT_ARGUMENT);
}

static void call_density_kernel(const kernel_test_t *test, size_t count, float *const *inputs,
                                float *const *outputs) {
    sc_batch batch = kernel_test_create_batch(count, inputs, outputs);
    sc_uniform_sphere sphere;
    sc_cosine_power power = {.n = (float)test->parameters[PARAMETER_EXPONENT]};
    for (int i = 0; i < 9; i++)
        sphere.matrix[i] = power.matrix[i] = (float)test->parameters[PARAMETER_MATRIX + i];
    if (power.n < 0)
        (test->is_sampler ? sc_uniform_sphere_sample : sc_uniform_sphere_pdf)(&sphere, &batch);
    else
        (test->is_sampler ? sc_cosine_power_sample : sc_cosine_power_pdf)(&power, &batch);
}

static double measure_density_error(bool is_uniform_sphere, bool is_sampler) {
    return kernel_test_measure_error(&(kernel_test_t){
        .model_name = is_uniform_sphere ? "uniform_sphere" : "cosine_power",
        .entry_name = is_sampler ? "sample" : "pdf",
        .input_count = 6,
        .output_mask = 1u << OUTPUT_PDF | (is_sampler ? 7u << OUTPUT_DIRECTION : 0),
        .is_sampler = is_sampler,
        .configure = is_uniform_sphere ? configure_matrix : configure_cosine_power,
        .generate_input = generate_sphere_input,
        .call_kernel = call_density_kernel,
        .reference = is_sampler ? compute_reference_sample : compute_reference_density,
        .parameters = {-1}});
}

// ---- LTCs. An item holds four entries of M^-1, followed by wi or the corners. ----

enum { INPUT_CORNERS = 4, PARAMETER_CLIP_TO_HORIZON = 0 };

static int get_corner_count(const kernel_test_t *test) {
    return (test->input_count - INPUT_CORNERS) / VEC3_SIZE;
}

static void configure_noop(kernel_test_t *test, uint64_t *rng_state) {
    (void)test, (void)rng_state;
}

// Generates a lobe with a width of 0.001 to 1 and a tilt of up to 86 degrees. The corners lie on a
// small or large circle, which often covers the lobe or crosses a horizon.
static void generate_ltc_input(const kernel_test_t *test, uint64_t *rng_state, double *inputs) {
    double width = kernel_test_sample_parameter(rng_state, 0.001, 1, true),
           tilt = 1.5 * random_next(rng_state);
    double aspect = 1 + 0.5 * sample_signed_uniform(rng_state);
    inputs[0] = aspect * cos(tilt), inputs[1] = aspect * sin(tilt);
    inputs[2] = -width * sin(tilt), inputs[3] = width * cos(tilt);
    ref_vec3 center_direction =
        random_next(rng_state) < 0.5
            ? ref_spherical(-tilt + width * sample_signed_uniform(rng_state), 0)
            : ref_uniform_sphere_sample(random_next(rng_state), random_next(rng_state));
    ref_frame plane = ref_frame_around(ref_normalize(
        ref_combine(1.2, center_direction, 1, kernel_test_sample_direction(rng_state))));
    int vertex_count = get_corner_count(test);
    double radius = vertex_count > 1 ? kernel_test_sample_parameter(rng_state, 0.01, 30, true) : 0;
    double distance =
        vertex_count > 1 ? kernel_test_sample_parameter(rng_state, 1e-3, 1e4, true) : 1;
    double step = copysign(2 * M_PI / vertex_count, sample_signed_uniform(rng_state));
    for (int i = 0; i < vertex_count; i++) {
        double angle = step * (i + 0.8 * random_next(rng_state));
        ref_vec3 offset = ref_combine(cos(angle), plane.x, sin(angle), plane.y);
        store_vector(ref_combine(distance, center_direction, distance * radius, offset),
                     &inputs[INPUT_CORNERS + VEC3_SIZE * i]);
    }
}

static void compute_reference_ltc(const kernel_test_t *test, const double *inputs,
                                  double *outputs) {
    ref_matrix inverse = {{{inputs[0], 0, inputs[1]}, {0, 1, 0}, {inputs[2], 0, inputs[3]}}};
    ref_polygon polygon = {get_corner_count(test)};
    for (int i = 0; i < polygon.count; i++)
        polygon.vertices[i] = load_vector(&inputs[INPUT_CORNERS + VEC3_SIZE * i]);
    if (test->parameters[PARAMETER_CLIP_TO_HORIZON] != 0)
        polygon = ref_polygon_clip(&polygon);
    *outputs = get_corner_count(test) == 1
                   ? ref_ltc_density(&inverse, load_direction(inputs + INPUT_CORNERS))
                   : ref_ltc_polygon(&inverse, &polygon);
}

static void call_ltc_kernel(const kernel_test_t *test, size_t count, float *const *inputs,
                            float *const *outputs) {
    sc_ltc_batch batch = {count, {inputs[0], inputs[1], inputs[2], inputs[3]}, .value = outputs[0]};
    batch.corner_count = (size_t)get_corner_count(test);
    for (int i = 0; i < VEC3_SIZE * get_corner_count(test); i++)
        batch.wi[i % VEC3_SIZE] = batch.corners[i / VEC3_SIZE][i % VEC3_SIZE] =
            inputs[INPUT_CORNERS + i];
    if (batch.corner_count == 1)
        sc_ltc_density(&batch);
    else
        (test->parameters[PARAMETER_CLIP_TO_HORIZON] != 0 ? sc_ltc_polygon_above
                                                          : sc_ltc_polygon)(&batch);
}

// A `vertex_count` of 1 tests sc_ltc_density.
static double measure_ltc_error(int vertex_count, bool should_clip) {
    return kernel_test_measure_error(
        &(kernel_test_t){.model_name = "ltc",
                         .entry_name = vertex_count == 1 ? "density" : "polygon",
                         .input_count = INPUT_CORNERS + VEC3_SIZE * vertex_count,
                         .output_mask = 1,
                         .value_floor = vertex_count == 1 ? 0 : SC_POLYGON_FLOOR,
                         .scalar_input_count = INPUT_CORNERS,
                         .configure = configure_noop,
                         .generate_input = generate_ltc_input,
                         .call_kernel = call_ltc_kernel,
                         .reference = compute_reference_ltc,
                         .parameters = {should_clip}});
}

// ---- The dipole. The parameters are sigma_a, sigma_s and eta. ----

static void configure_dipole(kernel_test_t *test, uint64_t *rng_state) {
    test->parameters[0] =
        random_next(rng_state) < 0.1 ? 0 : kernel_test_sample_parameter(rng_state, 1e-4, 100, true);
    test->parameters[1] = kernel_test_sample_parameter(rng_state, 0.01, 100, true);
    test->parameters[2] = kernel_test_sample_parameter(rng_state, 1.1, 2.5, false);
}

static void generate_distance_input(const kernel_test_t *test, uint64_t *rng_state,
                                    double *inputs) {
    double typical_distance = kernel_test_sample_parameter(rng_state, 0.01, 30, true) /
                              (test->parameters[0] + test->parameters[1]);
    *inputs = random_next(rng_state) < 0.8
                  ? typical_distance
                  : kernel_test_sample_parameter(rng_state, 1e-44, 1e6, true);
}

static void compute_reference_dipole(const kernel_test_t *test, const double *inputs,
                                     double *outputs) {
    *outputs = REF(dipole_profile)
                   ->value((double[]){*inputs, test->parameters[0], test->parameters[1],
                                      test->parameters[2]});
}

static void call_dipole_kernel(const kernel_test_t *test, size_t count, float *const *inputs,
                               float *const *outputs) {
    sc_dipole model = {(float)test->parameters[0], (float)test->parameters[1],
                       (float)test->parameters[2]};
    sc_dipole_profile(&model, count, inputs[0], outputs[0]);
}

double measure_library_error(void) {
    double max_error = kernel_test_measure_error(
        &(kernel_test_t){"dipole", "profile", 1, 1, .configure = configure_dipole,
                         .generate_input = generate_distance_input,
                         .call_kernel = call_dipole_kernel, .reference = compute_reference_dipole});
    for (int variant = 0; variant < 2; variant++) {
        max_error = fmax(max_error, fmax(measure_density_error(variant, false),
                                         measure_density_error(variant, true)));
        max_error =
            fmax(max_error, fmax(measure_ltc_error(3, variant), measure_ltc_error(4, variant)));
        max_error = fmax(max_error, fmax(measure_ltc_error(5, variant),
                                         measure_ltc_error(SC_MAX_CORNERS, variant)));
    }
    return fmax(max_error, measure_ltc_error(1, false));
}
