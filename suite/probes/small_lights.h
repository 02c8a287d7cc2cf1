// Compares sc_area_light with eval for lights that are too small to hold much of the albedo.
//
// An approximation g of the lobe f may be off by any factor at one direction, so no single small
// light shows a fault. The lights are therefore distributed in proportion to f. The means of
// max(0, 1 - g / f) and of max(0, 1 - f / g) are then both at most the total variation distance
// between f and g.
#ifndef SC_PROBES_SMALL_LIGHTS_H
#define SC_PROBES_SMALL_LIGHTS_H

#include "suite/numerics/lobe_quadrature.h"
#include "suite/probes/area_lights.h"

// The standard error of a mean of this many values in [0, 1] is at most 0.044.
enum { SMALL_LIGHT_COUNT = 128 };

// The centers of the lights of one view.
typedef struct {
    input_batch_t pairs;     // the view, and each center as wi
    color_batch_t value_cos; // f cos at each center
    color_t albedo;
} small_lights_t;

// Distributes the centers in proportion to the energy of `lobe`, which is in the frame in which
// `wo` has azimuth 0. Returns false if `lobe` has no energy.
bool small_lights_distribute(probe_t *probe, vec3_t wo, const lobe_quadrature_t *lobe,
                             small_lights_t *lights);

// Returns, for each channel, the fraction of the lobe that is displaced by a shift of
// `in_plane_angle` radians in the plane of incidence, plus that for `off_plane_angle` across it.
color_t small_lights_measure_shift(probe_t *probe, const small_lights_t *lights,
                                   double in_plane_angle, double off_plane_angle);

typedef struct {
    // The larger of the two means, less three standard errors and the effect of float rounding.
    double misplaced_fraction;
    call_record_t call; // the light that contributes most to it
} small_light_error_t;

// Calls sc_area_light with a square of `size` at each center, and sets `errors` for each channel.
void small_lights_measure_error(probe_t *probe, const small_lights_t *lights, light_size_t size,
                                uint64_t seed, small_light_error_t errors[CHANNEL_COUNT]);

// Returns the integral of f cos over the small `quad`, by the midpoint rule.
color_t small_lights_integrate_quad(probe_t *probe, vec3_t wo, quad_light_t quad);

// Returns the size of a square with the same distance and circumradius as `quad`. The half-width is
// not finite if the center of `quad` is the shading point.
light_size_t small_lights_get_size(quad_light_t quad);

#endif
