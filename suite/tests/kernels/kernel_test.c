// The driver of the kernel accuracy tests: input generation, error measurement and batch
// invariance.
#include "suite/tests/kernels/kernel_test.h"

#include "models/loops.h"
#include "suite/numerics/random.h"
#include "suite/numerics/vec3_batch.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { MAX_BATCH_LENGTH = 67, ROUND_COUNT = 6, MAX_REPORTS = 3 };

#define OUTPUT_SENTINEL (-7.0f)
#define ONE_MINUS_EPSILON (1 - 0x1p-24)

float kernel_test_sample_parameter(uint64_t *rng_state, double low, double high,
                                   bool is_logarithmic) {
    double t = fmin(fmax(2 * random_next(rng_state) - 0.5, 0), 1);
    return (float)(is_logarithmic ? low * pow(high / low, t) : low + t * (high - low));
}

ref_vec3 kernel_test_sample_direction(uint64_t *rng_state) {
    double selector = random_next(rng_state), t = random_next(rng_state), offset = pow(1e-4, t);
    double theta = selector < 0.2 ? offset : selector < 0.4 ? M_PI_2 - offset : M_PI_2 * t;
    return ref_spherical(theta, 2 * M_PI * random_next(rng_state));
}

ref_vec3 kernel_test_sample_uniforms(uint64_t *rng_state) {
    double selector = random_next(rng_state), t = random_next(rng_state), offset = pow(1e-4, t) / 2;
    double radial = selector < 0.1 ? offset : selector < 0.2 ? 1 - offset : t;
    return ref_scale(ONE_MINUS_EPSILON,
                     (ref_vec3){random_next(rng_state), radial, random_next(rng_state)});
}

sc_batch kernel_test_create_batch(size_t count, float *const *inputs, float *const *outputs) {
    sc_batch batch = {
        .count = count, .pdf = outputs[OUTPUT_PDF], .delta = (void *)outputs[OUTPUT_DELTA]};
    for (int c = 0; c < VEC3_SIZE; c++) {
        batch.wo[c] = inputs[INPUT_WO + c];
        batch.wi[c] = batch.u[c] = inputs[INPUT_ARGUMENT + c];
        batch.value[c] = outputs[OUTPUT_VALUE + c];
        batch.direction[c] = outputs[OUTPUT_DIRECTION + c];
    }
    return batch;
}

static double choose_value(uint64_t *rng_state, const double *choices, size_t count) {
    return choices[(size_t)(random_next(rng_state) * (double)count)];
}
#define CHOOSE_VALUE(rng_state, ...)                                                               \
    choose_value(rng_state, (const double[]){__VA_ARGS__},                                         \
                 sizeof((double[]){__VA_ARGS__}) / sizeof(double))

// Returns a direction at a pole or the horizon, one with denormal components, or the zero vector.
static ref_vec3 sample_degenerate_direction(uint64_t *rng_state) {
    double x = CHOOSE_VALUE(rng_state, 0, 0, 1e-40, 1e-20, 1, -1),
           y = CHOOSE_VALUE(rng_state, 0, 0, -1e-42, 1e-9, 1);
    double z =
        CHOOSE_VALUE(rng_state, 0, 1e-44, 1e-30, 1e-19, 1e-12, 2e-8, 1.1e-7, 1.5e-7, 1e-6, 1, 1);
    return ref_normalize((ref_vec3){x, y, z * CHOOSE_VALUE(rng_state, 1, 1, -1)});
}

// Replaces each vector of `inputs` by a degenerate one, which is often a reflection of the previous
// vector.
static void generate_degenerate_input(const kernel_test_t *test, uint64_t *rng_state,
                                      double *inputs) {
    ref_vec3 w = sample_degenerate_direction(rng_state);
    for (int offset = test->scalar_input_count; offset + VEC3_SIZE <= test->input_count;
         offset += VEC3_SIZE) {
        store_vector(w, inputs + offset);
        double xy_sign = CHOOSE_VALUE(rng_state, 1, -1), z_sign = CHOOSE_VALUE(rng_state, 1, -1);
        w = random_next(rng_state) < 0.5 ? (ref_vec3){xy_sign * w.x, xy_sign * w.y, z_sign * w.z}
                                         : sample_degenerate_direction(rng_state);
    }
    for (int c = 0; test->is_sampler && c < VEC3_SIZE; c++)
        inputs[INPUT_ARGUMENT + c] =
            CHOOSE_VALUE(rng_state, 0, 1e-42, 0x1p-24, 0.25, 0.5, 0.75, ONE_MINUS_EPSILON);
}

static bool is_direction(int output_index) {
    return output_index >= OUTPUT_DIRECTION && output_index < OUTPUT_DIRECTION + VEC3_SIZE;
}

static void normalize_directions(int direction_count, double *inputs) {
    for (int offset = 0; offset < VEC3_SIZE * direction_count; offset += VEC3_SIZE)
        store_vector(load_direction(inputs + offset), inputs + offset);
}

// Rounding gives two directions different lengths, which rotates their half vector. For an exact
// mirror pair it does not, so the tolerance must exclude that effect; at the peak of a lobe, input
// rounding then has no effect at all. Directions near the pole are excluded, because there the
// Fresnel term (1 - cos)^5 depends on the length itself.
static bool is_mirror_pair(const double *inputs) {
    return inputs[0] == -inputs[3] && inputs[1] == -inputs[4] && inputs[2] == inputs[5] &&
           fabs(inputs[2]) < 0.9;
}

// Returns the error of `actual` as a fraction of its bound, after subtracting the effect of a
// relative change of SC_INPUT_ROUNDING in each input.
static double compute_normalized_error(const kernel_test_t *test, reference_function_t *reference,
                                       int direction_count, const double *raw_inputs,
                                       int output_index, double actual) {
    double expected[MAX_OUTPUTS] = {}, inputs[MAX_INPUTS], perturbed_inputs[MAX_INPUTS];
    memcpy(inputs, raw_inputs, sizeof inputs);
    normalize_directions(direction_count, inputs);
    reference(test, inputs, expected);
    double value_floor = test->value_floor > 0 ? test->value_floor : SC_VALUE_FLOOR;
    double angle_bound =
        test->is_sampler && inputs[INPUT_ARGUMENT + 1] > 0.99 ? SC_RIM_ERROR : SC_DIRECTION_ERROR;
    double bound = is_direction(output_index)
                       ? angle_bound / sqrt(3)
                       : SC_VALUE_ERROR * fmax(fabs(expected[output_index]), value_floor);
    double error = fabs(actual - expected[output_index]);
    for (int i = 0; i < test->input_count && error > bound / 4; i++) {
        double sensitivity = 0;
        for (int sign = -1; sign <= 1; sign += 2) {
            double perturbed_outputs[MAX_OUTPUTS] = {};
            memcpy(perturbed_inputs, inputs, sizeof perturbed_inputs);
            perturbed_inputs[i] *= 1 + sign * SC_INPUT_ROUNDING;
            normalize_directions(is_mirror_pair(inputs) ? direction_count : 0, perturbed_inputs);
            reference(test, perturbed_inputs, perturbed_outputs);
            sensitivity =
                fmax(sensitivity, fabs(perturbed_outputs[output_index] - expected[output_index]));
        }
        error -= sensitivity;
    }
    return error / bound;
}

static double compute_output_error(const kernel_test_t *test, const double *inputs,
                                   const double *outputs, int output_index, bool is_degenerate) {
    if (!isfinite(outputs[output_index]) ||
        (!is_direction(output_index) && outputs[output_index] < 0))
        return INFINITY;
    if (is_degenerate)
        return is_direction(output_index) && fabs(outputs[output_index]) > 1.001 ? INFINITY : 0;
    double error = compute_normalized_error(test, test->reference, test->direction_count, inputs,
                                            output_index, outputs[output_index]);
    if (error > 0.25 && test->reference_at_direction && !is_direction(output_index) &&
        output_index != OUTPUT_DELTA) {
        double direction_pair[MAX_INPUTS];
        memcpy(direction_pair, inputs, sizeof direction_pair);
        memcpy(direction_pair + INPUT_ARGUMENT, outputs + OUTPUT_DIRECTION,
               VEC3_SIZE * sizeof *direction_pair);
        error = fmin(error,
                     compute_normalized_error(test, test->reference_at_direction, 2, direction_pair,
                                              output_index, outputs[output_index]));
    }
    return error;
}

static void print_mismatch(const kernel_test_t *test, const double *inputs, int output_index,
                           double actual, double error) {
    double expected[MAX_OUTPUTS] = {};
    test->reference(test, inputs, expected);
    printf(
        "%s %s: output %d is %.9g, expected %.9g (%.3g of the bound); parameters %g %g %g; inputs",
        test->model_name, test->entry_name, output_index, actual, expected[output_index], error,
        test->parameters[0], test->parameters[1], test->parameters[2]);
    for (int i = 0; i < test->input_count; i++)
        printf(" %.9g", inputs[i]);
    printf("\n");
}

// Each array starts at an offset of one float, so that it is unaligned, and has a sentinel at each
// end.
typedef struct {
    alignas(64) float inputs[MAX_INPUTS][80], outputs[MAX_OUTPUTS][80];
} batch_buffers_t;

static void run_batch(kernel_test_t *test, size_t count, bool is_degenerate, uint64_t *rng_state,
                      batch_buffers_t *buffers) {
    float *inputs[MAX_INPUTS], *outputs[MAX_OUTPUTS];
    for (int k = 0; k < MAX_INPUTS; k++)
        inputs[k] = buffers->inputs[k] + 1;
    for (int k = 0; k < MAX_OUTPUTS; k++) {
        outputs[k] = buffers->outputs[k] + 1;
        for (size_t i = 0; i < count + 2; i++)
            buffers->outputs[k][i] = OUTPUT_SENTINEL;
    }
    test->configure(test, rng_state);
    for (size_t i = 0; i < count; i++) {
        double item[MAX_INPUTS] = {};
        test->generate_input(test, rng_state, item);
        if (is_degenerate)
            generate_degenerate_input(test, rng_state, item);
        for (int k = 0; k < MAX_INPUTS; k++)
            inputs[k][i] = (float)item[k];
    }
    test->call_kernel(test, count, inputs, outputs);
}

static double compute_item_error(const kernel_test_t *test, const batch_buffers_t *buffers,
                                 size_t item_index, unsigned output_mask, bool is_degenerate,
                                 int *report_count) {
    double inputs[MAX_INPUTS], outputs[MAX_OUTPUTS], max_error = 0;
    for (int k = 0; k < MAX_INPUTS; k++)
        inputs[k] = buffers->inputs[k][item_index];
    for (int k = 0; k < MAX_OUTPUTS; k++)
        outputs[k] = buffers->outputs[k][item_index];
    if (output_mask >> OUTPUT_DELTA & 1) {
        int32_t delta;
        memcpy(&delta, &buffers->outputs[OUTPUT_DELTA][item_index], sizeof delta);
        outputs[OUTPUT_DELTA] = delta;
    }
    for (int k = 0; k < MAX_OUTPUTS; k++) {
        double error = output_mask >> k & 1
                           ? compute_output_error(test, inputs, outputs, k, is_degenerate)
                       : outputs[k] == OUTPUT_SENTINEL ? 0
                                                       : INFINITY;
        if (!(error <= 1) && ++*report_count <= MAX_REPORTS)
            print_mismatch(test, inputs, k, outputs[k], error);
        max_error = fmax(max_error, isnan(error) ? INFINITY : error);
    }
    return max_error;
}

// The outputs of an item must be identical at every index of a batch.
static bool matches_single_item_batch(const kernel_test_t *test, batch_buffers_t *buffers,
                                      size_t item_index) {
    float *inputs[MAX_INPUTS], *outputs[MAX_OUTPUTS], single_outputs[MAX_OUTPUTS];
    for (int k = 0; k < MAX_INPUTS; k++)
        inputs[k] = buffers->inputs[k] + item_index;
    for (int k = 0; k < MAX_OUTPUTS; k++)
        outputs[k] = &single_outputs[k], single_outputs[k] = OUTPUT_SENTINEL;
    test->call_kernel(test, 1, inputs, outputs);
    bool is_equal = true;
    for (int k = 0; k < MAX_OUTPUTS; k++)
        is_equal &= single_outputs[k] == buffers->outputs[k][item_index];
    return is_equal;
}

// The guarded arrays, which are mapped once and shared by all tests.
static char *pages;

// Returns the inaccessible page that follows the array `array_index`, so that an overrun crashes.
static float *get_guard_page(int array_index) {
    enum { ARRAY_COUNT = MAX_INPUTS + MAX_OUTPUTS };
    const size_t capacity_bytes = 2 * sizeof(float) * MIN_PREFETCH_COUNT;
    if (!pages) {
        pages = mmap(nullptr, 2 * capacity_bytes * ARRAY_COUNT, PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        for (size_t k = 0; k < ARRAY_COUNT; k++)
            if (mprotect(pages + 2 * capacity_bytes * k, capacity_bytes, PROT_READ | PROT_WRITE) !=
                0)
                abort();
    }
    return (float *)(void *)(pages + capacity_bytes * (2 * (size_t)array_index + 1));
}

// The main loops run only on long batches. Repeating the same items must give bit-identical
// outputs.
static bool matches_repeated_batch(const kernel_test_t *test, const batch_buffers_t *buffers,
                                   size_t count, size_t repeat_count) {
    size_t length = repeat_count * count, byte_count = count * sizeof(float);
    float *inputs[MAX_INPUTS], *outputs[MAX_OUTPUTS];
    for (int k = 0; k < MAX_INPUTS; k++) {
        inputs[k] = get_guard_page(k) - length;
        for (size_t i = 0; i < length && k < test->input_count; i += count)
            memcpy(inputs[k] + i, buffers->inputs[k] + 1, byte_count);
    }
    float sentinels[MAX_BATCH_LENGTH];
    for (size_t i = 0; i < count; i++)
        sentinels[i] = OUTPUT_SENTINEL;
    for (int k = 0; k < MAX_OUTPUTS; k++) {
        outputs[k] = get_guard_page(MAX_INPUTS + k) - length;
        for (size_t i = 0; i < length; i += count)
            memcpy(outputs[k] + i, sentinels, byte_count);
    }
    test->call_kernel(test, length, inputs, outputs);
    bool is_equal = true;
    for (int k = 0; k < MAX_OUTPUTS; k++)
        for (size_t i = 0; i < length; i += count)
            is_equal &= memcmp(outputs[k] + i, buffers->outputs[k] + 1, byte_count) == 0;
    return is_equal;
}

double kernel_test_measure_error(kernel_test_t *test) {
    batch_buffers_t buffers = {};
    uint64_t rng_state = 1;
    double max_error = 0;
    int report_count = 0;
    for (int round_index = 0; round_index < ROUND_COUNT; round_index++) {
        for (size_t count = 0; count <= MAX_BATCH_LENGTH; count++) {
            bool is_degenerate = round_index % 2;
            run_batch(test, count, is_degenerate, &rng_state, &buffers);
            // Only kernels with one or two direction inputs prefetch, and the others are slow under
            // qemu.
            bool should_test_prefetch = round_index == 0 && count == MAX_BATCH_LENGTH &&
                                        !test->is_sampler && test->input_count <= 6;
            size_t repeat_count =
                should_test_prefetch ? MIN_PREFETCH_COUNT / MAX_BATCH_LENGTH + 1 : 9;
            if (!matches_repeated_batch(test, &buffers, count, repeat_count)) {
                printf("%s %s: the outputs of %zu items change when the batch is repeated\n",
                       test->model_name, test->entry_name, count);
                return INFINITY;
            }
            for (size_t item_index = 0; item_index < count + 2; item_index++) {
                unsigned output_mask =
                    item_index > 0 && item_index <= count ? test->output_mask : 0;
                max_error =
                    fmax(max_error, compute_item_error(test, &buffers, item_index, output_mask,
                                                       is_degenerate, &report_count));
                if (output_mask && !matches_single_item_batch(test, &buffers, item_index)) {
                    printf("%s %s: item %zu of %zu has different outputs in a batch of one\n",
                           test->model_name, test->entry_name, item_index, count);
                    return INFINITY;
                }
            }
        }
    }
    return max_error;
}
