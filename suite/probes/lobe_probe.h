// Measurement of a subject's lobe at one view, as a lobe quadrature.
#ifndef SC_PROBES_LOBE_PROBE_H
#define SC_PROBES_LOBE_PROBE_H

#include "suite/numerics/lobe_quadrature.h"
#include "suite/probes/probe.h"

// Fills `lobe` with about `point_count` directions and the subject's energy at each. `cubature`
// determines their distribution: its components in `component_mask` must hold the integral of f cos
// for `wo`, or for `wo` rotated about Z.
void probe_measure_lobe(probe_t *probe, vec3_t wo, const cubature_t *cubature,
                        unsigned component_mask, size_t point_count, lobe_quadrature_t *lobe);

#endif
