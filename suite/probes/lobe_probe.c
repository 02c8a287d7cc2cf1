// Evaluates a subject at the points of a lobe quadrature.
#include "suite/probes/lobe_probe.h"

#include "suite/numerics/sobol.h"

void probe_measure_lobe(probe_t *probe, vec3_t wo, const cubature_t *cubature,
                        unsigned component_mask, size_t point_count, lobe_quadrature_t *lobe) {
    SCRATCH(probe->scratch, input_batch_t, inputs);
    chart_t chart = chart_create_for_view(wo, 1);
    lobe_distribute_points(cubature, &chart, component_mask, point_count, lobe);
    vec3_batch_fill(wo, BATCH_MAX, &inputs->wo);
    for (size_t b = 0; b < lobe->batch_count; b++) {
        lobe_batch_t *batch = &lobe->batches[b];
        input_batch_init(batch->count, inputs);
        inputs->stream = sobol_create_stream(point_count, b);
        inputs->arg = batch->wi;
        probe_evaluate_value_cos(probe, inputs, &batch->energy);
        lobe_apply_weights(batch);
    }
}
