// Measures the specular peak at normal incidence, to detect two floating-point faults:
// cancellation, which quantizes the peak, and a clamp or epsilon, which lowers it.
#ifndef SC_PROBES_PEAK_H
#define SC_PROBES_PEAK_H

#include "suite/probes/probe.h"

typedef struct {
    // If a narrow peak is quantized, its largest step relative to its height; otherwise 0.
    double quantization_step;
    // If the tails are correct, the ratio of the peak's height to the expected height; otherwise 0.
    double height_ratio;
} peak_shape_t;

// Measures the peak of `entry`, which is sc_ndf, sc_pdf, sc_eval or sc_eval_cos.
peak_shape_t peak_measure_shape(probe_t *probe, entry_t entry);

#endif
