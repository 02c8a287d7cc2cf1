// Runs a kernel at every batch length on unaligned arrays, and compares its errors with their
// bounds.
#ifndef SC_TESTS_KERNELS_KERNEL_TEST_H
#define SC_TESTS_KERNELS_KERNEL_TEST_H

#include "models/include/shadecheck_kernels.h"
#include "reference/reference.h"

// An item is an array of numbers. These are the offsets of the fields of sc_batch in that array.
enum { INPUT_WO = 0, INPUT_ARGUMENT = 3, MAX_INPUTS = 32 };
enum { OUTPUT_VALUE = 0, OUTPUT_DIRECTION = 3, OUTPUT_PDF = 6, OUTPUT_DELTA = 7, MAX_OUTPUTS = 8 };

typedef struct kernel_test kernel_test_t;

// Computes the expected `outputs` for `inputs`.
typedef void reference_function_t(const kernel_test_t *test, const double *inputs, double *outputs);

struct kernel_test {
    const char *model_name, *entry_name;
    int input_count;
    unsigned output_mask;   // one bit for each output that the kernel writes
    double value_floor;     // 0 means SC_VALUE_FLOOR
    bool is_sampler;        // the vector at INPUT_ARGUMENT is u
    int scalar_input_count; // the inputs before the vectors, which are never degenerate
    int direction_count;    // the leading vectors that the reference needs normalized
    void *context;
    // Selects the parameters of the next batch, and stores them in `parameters`.
    void (*configure)(kernel_test_t *test, uint64_t *rng_state);
    // Generates the inputs of one non-degenerate item.
    void (*generate_input)(const kernel_test_t *test, uint64_t *rng_state, double *inputs);
    void (*call_kernel)(const kernel_test_t *test, size_t count, float *const *inputs,
                        float *const *outputs);
    reference_function_t *reference;
    // For a sampler: computes the outputs with the sampled direction at INPUT_ARGUMENT. The weight
    // and the pdf may match either reference function, because each is ill-conditioned for some
    // inputs.
    reference_function_t *reference_at_direction;
    double parameters[REF_MAX_PARAMETERS];
};

// Returns the maximum error as a fraction of its bound. The outputs of degenerate items only have
// to be finite and within range.
double kernel_test_measure_error(kernel_test_t *test);

// Returns a batch of `count` items whose arrays are `inputs` and `outputs`.
sc_batch kernel_test_create_batch(size_t count, float *const *inputs, float *const *outputs);

// Samples a value in [low, high]. Each end of the range has the probability 1/4.
float kernel_test_sample_parameter(uint64_t *rng_state, double low, double high,
                                   bool is_logarithmic);
// Samples a direction above the surface, often near the pole or the horizon.
ref_vec3 kernel_test_sample_direction(uint64_t *rng_state);
// Samples three numbers that stay in [0, 1) as floats. The second is often near 0 or 1.
ref_vec3 kernel_test_sample_uniforms(uint64_t *rng_state);

// Returns the vector that starts at `row`.
static inline ref_vec3 load_vector(const double *row) {
    return (ref_vec3){row[0], row[1], row[2]};
}

// Returns the normalized vector that starts at `row`.
static inline ref_vec3 load_direction(const double *row) {
    return ref_normalize(load_vector(row));
}

// Stores `v` at `row`.
static inline void store_vector(ref_vec3 v, double *row) {
    row[0] = v.x, row[1] = v.y, row[2] = v.z;
}

#endif
