// Generates the quadrilateral lights with which sc_area_light is tested.
#ifndef SC_PROBES_AREA_LIGHTS_H
#define SC_PROBES_AREA_LIGHTS_H

#include "suite/probes/probe.h"

// Gives each item of `inputs` a random rectangle, on either side of the surface or across it.
void area_lights_generate_random(uint64_t seed, input_batch_t *inputs);

// For the output validator: calls sc_area_light from `views` with lights that are tiny, huge or
// degenerate, that cross the horizon or lie in it, and that touch the shading point.
void area_lights_run_edge_cases(probe_t *probe, const vec3_t *views, size_t view_count,
                                uint64_t seed);

enum { AREA_LIGHTS_PER_SIDE = 32 };

// Fills `inputs` with lights entirely above the surface, or below it if `side` is -1, in both
// windings:
// ceilings, walls, squares around the mirror direction of `wo`, and random ones.
void area_lights_generate_for_view(vec3_t wo, float side, uint64_t seed, input_batch_t *inputs);

// Fills `inputs` with large squares that cross the horizon, with one, two or three corners below
// it.
void area_lights_generate_across_horizon(vec3_t wo, uint64_t seed, input_batch_t *inputs);

// The size of a square light that faces the shading point.
typedef struct {
    double half_width; // divided by `distance`
    double distance;
} light_size_t;

// Returns a square of `size` that is centered on `direction` and faces the shading point, with a
// random roll and winding.
quad_light_t area_lights_make_square(vec3_t direction, light_size_t size, uint64_t *random_state);

#endif
