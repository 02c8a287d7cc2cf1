// Compares stochastic estimates by their means. Their noise exceeds any effect of input rounding.
#include "suite/probes/compare.h"

#include <math.h>

// Replaces COMPARE_FLOOR. The value is empirical: smaller means need too many samples to resolve.
constexpr double NOISY_FLOOR = 2e-2;

// Channels are ranked by their error minus this many standard errors.
constexpr double SIGMA_COUNT = 3;

difference_t compare_means(probe_t *probe, const batch_comparison_t *comparison,
                           running_means_t *sums) {
    SCRATCH(probe->scratch, color_batch_t, measured);
    const input_batch_t *inputs = comparison->inputs;
    comparison->function(probe, inputs, measured);
    for (size_t i = 0; i < inputs->count; i++) {
        color_t a = color_batch_get(comparison->expected, i), b = color_batch_get(measured, i);
        if (!isfinite(a.v[0] + a.v[1] + a.v[2] + b.v[0] + b.v[1] + b.v[2]))
            continue;
        sums->count++;
        for (int c = 0; c < CHANNEL_COUNT; c++) {
            sums->expected[c] += a.v[c];
            sums->measured[c] += b.v[c];
            sums->squared_difference[c] += (double)(a.v[c] - b.v[c]) * (a.v[c] - b.v[c]);
        }
    }
    double floor =
        NOISY_FLOOR *
        (comparison->includes_cosines ? fabsf(inputs->wo.row[2][0] * inputs->arg.row[2][0]) : 1);
    difference_t worst = {};
    for (int c = 0; c < CHANNEL_COUNT && sums->count > 1; c++) {
        double a = sums->expected[c] / sums->count, b = sums->measured[c] / sums->count;
        double variance = fmax(sums->squared_difference[c] / sums->count - (a - b) * (a - b), 0);
        double scale = fmax(fmax(fabs(a), fabs(b)), floor);
        difference_t candidate = {.error = fabs(a - b) / scale,
                                  .channel = c,
                                  .expected = (float)a,
                                  .measured = (float)b,
                                  .noise = sqrt(variance / (sums->count - 1)) / scale};
        if (c == 0 || candidate.error - SIGMA_COUNT * candidate.noise >
                          worst.error - SIGMA_COUNT * worst.noise)
            worst = candidate;
    }
    return worst;
}
