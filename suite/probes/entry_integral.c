#include "suite/probes/entry_integral.h"

#include "suite/numerics/sobol.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

// Randomized quasi-Monte Carlo: each replicate is one batch with an independent scramble. With 8,
// the standard error is itself known to 1 / sqrt(2 * 7) = 27%.
enum { REPLICATE_COUNT = 8 };

entry_integral_t probe_integrate_entry(probe_t *probe, const call_record_t *call,
                                       input_index_t input, uint64_t seed) {
    SCRATCH(probe->scratch, input_batch_t, inputs);
    SCRATCH(probe->scratch, output_batch_t, outputs);
    bool returns_color = ENTRIES[call->entry].output_mask & OUTPUT_VALUE;
    double means[CHANNEL_COUNT][REPLICATE_COUNT] = {}, jacobians[BATCH_MAX];
    call_record_t item = *call;
    for (size_t replicate = 0; replicate < REPLICATE_COUNT; replicate++) {
        input_batch_init(BATCH_MAX, inputs);
        inputs->stream = sobol_create_stream(seed, replicate);
        for (size_t i = 0; i < BATCH_MAX; i++) {
            double u[VEC3_SIZE];
            for (uint32_t c = 0; c < VEC3_SIZE; c++)
                u[c] = sobol_get_coordinate(inputs->stream + i, c);
            domain_point_t node = domain_map_point(INPUTS[input].domain, u);
            item.slots[INPUTS[input].first_slot] = node.point;
            input_batch_set_call(&item, i, inputs);
            jacobians[i] = node.jacobian;
        }
        probe_call_entry(probe, call->entry, inputs, outputs);
        for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
            const float *values = returns_color ? outputs->value.row[channel] : outputs->scalar;
            for (size_t i = 0; i < BATCH_MAX; i++)
                means[channel][replicate] += values[i] * jacobians[i] / BATCH_MAX;
        }
    }
    entry_integral_t integral;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        integral.value[channel] = gsl_stats_mean(means[channel], 1, REPLICATE_COUNT);
        integral.standard_error[channel] =
            gsl_stats_sd(means[channel], 1, REPLICATE_COUNT) / sqrt(REPLICATE_COUNT);
    }
    return integral;
}
