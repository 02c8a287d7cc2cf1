#include "suite/probes/area_lights.h"

#include "reference/directions.h"
#include "suite/numerics/direction.h"
#include "suite/numerics/random.h"
#include "suite/numerics/sobol.h"

#include <math.h>

// The local axes of a light.
typedef struct {
    ref_vec3 tangent, bitangent, normal;
} light_frame_t;

// At a tilt of 0 the normal is +Z, and at pi / 2 the bitangent is.
static light_frame_t make_frame(double azimuth, double tilt) {
    ref_vec3 tangent = {-sin(azimuth), cos(azimuth), 0}, normal = ref_spherical(tilt, azimuth);
    return (light_frame_t){tangent, ref_cross(normal, tangent), normal};
}

static light_frame_t make_rolled_frame(double azimuth, double tilt, uint64_t *random_state) {
    double roll = 2 * M_PI * random_next(random_state);
    light_frame_t base_frame = make_frame(azimuth, tilt);
    ref_vec3 tangent = ref_combine(cos(roll), base_frame.tangent, sin(roll), base_frame.bitangent);
    return (light_frame_t){tangent, ref_cross(base_frame.normal, tangent), base_frame.normal};
}

static light_frame_t make_random_frame(uint64_t *random_state) {
    double azimuth = 2 * M_PI * random_next(random_state),
           tilt = acos(1 - 2 * random_next(random_state));
    return make_rolled_frame(azimuth, tilt, random_state);
}

// A rectangle in a light's frame: its extents along two axes, and its offset along the normal.
typedef struct {
    double tangent_range[2], bitangent_range[2], distance;
} rectangle_t;

static quad_light_t make_quad(const light_frame_t *frame, rectangle_t rectangle) {
    quad_light_t quad;
    for (int k = 0; k < QUAD_CORNER_COUNT; k++) {
        ref_vec3 in_plane_offset =
            ref_combine(rectangle.tangent_range[k == 1 || k == 2], frame->tangent,
                        rectangle.bitangent_range[k / 2], frame->bitangent);
        ref_vec3 corner = ref_combine(1, in_plane_offset, rectangle.distance, frame->normal);
        quad.corner[k] = (vec3_t){{(float)corner.x, (float)corner.y, (float)corner.z}};
    }
    return quad;
}

static quad_light_t make_random_quad(uint64_t *random_state) {
    light_frame_t frame = make_random_frame(random_state);
    rectangle_t rectangle = {.distance = 1};
    for (int k = 0; k < 2; k++) {
        double *range = k ? rectangle.tangent_range : rectangle.bitangent_range;
        double center = 2 * random_next(random_state) - 1,
               half_width = 0.1 + 1.4 * random_next(random_state);
        range[0] = center - half_width;
        range[1] = center + half_width;
    }
    return make_quad(&frame, rectangle);
}

void area_lights_generate_random(uint64_t seed, input_batch_t *inputs) {
    inputs->stream = sobol_create_stream(seed, 0);
    for (size_t i = 0; i < inputs->count; i++)
        quad_batch_set(make_random_quad(&seed), i, &inputs->light);
}

static const rectangle_t EDGE_CASE_RECTANGLES[] = {
    {{-1, 1}, {-1, 1}, 1},                // ordinary: above, across or below the horizon
    {{-1, 1}, {0, 1}, 1},                 // in a vertical frame, touching from above
    {{-1, 1}, {-1, 0}, 1},                // in a vertical frame, touching from below
    {{-1, 1}, {0, 1}, 0},                 // an edge through the shading point
    {{-1, 2}, {0, 1}, 0},                 //
    {{-1, 1}, {0, 1}, 1e-7},              // an edge near the shading point
    {{-1, 1}, {1e-4, 1}, 1e-4},           //
    {{-1, 1}, {-1, 1}, 1e-4},             // the plane almost contains the shading point
    {{-1, 1}, {-1, 1}, 0},                // the light contains the shading point
    {{0, 1}, {0, 1}, 0},                  // a corner at the shading point
    {{1, 2}, {-1, 1}, 0},                 // seen edge on
    {{-1, 1}, {0.5, 0.5}, 1},             // a line
    {{0.5, 0.5}, {0.5, 0.5}, 1},          // a point
    {{0, 0}, {0, 0}, 0},                  // the shading point itself
    {{0.5, 0.500001}, {0, 1e-6}, 1},      // tiny
    {{0.5, 0.5003}, {0.2, 0.2003}, 1},    //
    {{-1e-6, 1e-6}, {-1e-6, 1e-6}, 1e-6}, // tiny and near
    {{-1e6, 1e6}, {-1e6, 1e6}, 1},        // huge
    {{-1e6, 1e6}, {-1, 1}, 1},            //
    {{-1, 1}, {-1, 1}, 1e6},              // far
};

// These frames are exact, which those from sines and cosines are not.
static const light_frame_t AXIS_ALIGNED_FRAMES[] = {
    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},  {{0, 1, 0}, {1, 0, 0}, {0, 0, -1}},
    {{0, 1, 0}, {0, 0, 1}, {1, 0, 0}},  {{0, -1, 0}, {0, 0, 1}, {-1, 0, 0}},
    {{-1, 0, 0}, {0, 0, 1}, {0, 1, 0}}, {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}},
};

void area_lights_run_edge_cases(probe_t *probe, const vec3_t *views, size_t view_count,
                                uint64_t seed) {
    enum {
        FRAME_COUNT = 2 * G_N_ELEMENTS(AXIS_ALIGNED_FRAMES),
        SHAPE_COUNT = G_N_ELEMENTS(EDGE_CASE_RECTANGLES) + 1,
        VIEWS_PER_LIGHT = 4
    };
    static_assert(FRAME_COUNT * SHAPE_COUNT * VIEWS_PER_LIGHT <= BATCH_MAX);
    SCRATCH(probe->scratch, input_batch_t, inputs);
    input_batch_init(0, inputs);
    inputs->stream = sobol_create_stream(seed, 0);
    for (size_t f = 0; f < FRAME_COUNT; f++) {
        light_frame_t frame = f < G_N_ELEMENTS(AXIS_ALIGNED_FRAMES) ? AXIS_ALIGNED_FRAMES[f]
                                                                    : make_random_frame(&seed);
        for (size_t s = 0; s < SHAPE_COUNT; s++) {
            quad_light_t light =
                make_quad(&frame, EDGE_CASE_RECTANGLES[s % G_N_ELEMENTS(EDGE_CASE_RECTANGLES)]);
            if (s == G_N_ELEMENTS(EDGE_CASE_RECTANGLES))
                light.corner[3] = light.corner[2]; // a triangle
            // Each light gets the first view and a random choice of the others.
            for (size_t v = 0; v < VIEWS_PER_LIGHT; v++, inputs->count++) {
                vec3_t wo = views[v ? random_mix(seed, inputs->count) % view_count : 0];
                input_batch_set_call(&(call_record_t){.wo = wo, .light = light}, inputs->count,
                                     inputs);
            }
        }
    }
    probe_fold_directions(probe, ENTRY_AREA_LIGHT, inputs);
    probe_call_entry(probe, ENTRY_AREA_LIGHT, inputs, &probe->scratch_outputs);
}

static bool is_above_surface(const quad_light_t *light) {
    for (int k = 0; k < QUAD_CORNER_COUNT; k++)
        if (light->corner[k].v[2] <= 0)
            return false;
    return true;
}

// Returns light `index` above the surface: ceilings, walls, squares around the mirror direction of
// the view (theta, phi), and then random rectangles.
static quad_light_t make_upper_light(size_t index, double theta, double phi,
                                     uint64_t *random_state) {
    static const rectangle_t OVERHEAD_RECTANGLES[] = {
        {{-20, 20}, {-20, 20}, 1}, {{-3, 3}, {-3, 3}, 1},   {{-1, 1}, {-1, 1}, 1},
        {{-4, 4}, {0.2, 8}, 1},    {{-4, 4}, {-8, 0.2}, 1}, {{0.2, 4}, {-4, 4}, 1}};
    static const double HALF_WIDTHS[] = {0.001, 0.02, 0.08, 0.2, 0.4, 0.8, 1.5, 3};
    enum { WALL_COUNT = 4 };
    light_frame_t frame = make_frame(phi, 0);
    if (index < G_N_ELEMENTS(OVERHEAD_RECTANGLES))
        return make_quad(&frame, OVERHEAD_RECTANGLES[index]);
    index -= G_N_ELEMENTS(OVERHEAD_RECTANGLES);
    if (index < WALL_COUNT) {
        frame = make_frame(phi + M_PI_2 * (double)index, M_PI_2);
        return make_quad(&frame, (rectangle_t){{-2, 2}, {0.002, 4}, 1});
    }
    index -= WALL_COUNT;
    if (index < G_N_ELEMENTS(HALF_WIDTHS)) {
        double half_width = HALF_WIDTHS[index], horizon_distance = 0.9 / tan(theta);
        frame = make_frame(phi + M_PI, theta);
        return make_quad(&frame, (rectangle_t){{-half_width, half_width},
                                               {-fmin(half_width, horizon_distance), half_width},
                                               1});
    }
    quad_light_t light;
    do
        light = make_random_quad(random_state);
    while (!is_above_surface(&light));
    return light;
}

void area_lights_generate_for_view(vec3_t wo, float side, uint64_t seed, input_batch_t *inputs) {
    input_batch_init(AREA_LIGHTS_PER_SIDE, inputs);
    inputs->stream = sobol_create_stream(seed, 0);
    vec3_batch_fill(wo, inputs->count, &inputs->wo);
    for (size_t i = 0; i < inputs->count; i++) {
        quad_light_t light =
            make_upper_light(i, direction_get_theta(wo), direction_get_phi(wo), &seed);
        bool reverse_winding = random_next(&seed) < 0.5;
        float scale = (float)pow(10, 2 * random_next(&seed) - 1);
        for (int k = 0; k < QUAD_CORNER_COUNT; k++) {
            const float *p = light.corner[reverse_winding ? 3 - k : k].v;
            vec3_batch_set((vec3_t){{scale * p[0], scale * p[1], side * scale * p[2]}}, i,
                           &inputs->light.corner[k]);
        }
    }
}

quad_light_t area_lights_make_square(vec3_t direction, light_size_t size, uint64_t *random_state) {
    light_frame_t frame = make_rolled_frame(direction_get_phi(direction),
                                            direction_get_theta(direction), random_state);
    double extent = size.half_width * size.distance,
           signed_extent = random_next(random_state) < 0.5 ? -extent : extent;
    return make_quad(
        &frame, (rectangle_t){{-signed_extent, signed_extent}, {-extent, extent}, size.distance});
}

void area_lights_generate_across_horizon(vec3_t wo, uint64_t seed, input_batch_t *inputs) {
    // A square of half-width 1 extends pi / 4 from its center, so each of these crosses the
    // horizon.
    constexpr double MAX_ELEVATION_RADIANS = 0.7;
    enum { LIGHT_COUNT = 16 };
    input_batch_init(LIGHT_COUNT, inputs);
    inputs->stream = sobol_create_stream(seed, 0);
    vec3_batch_fill(wo, inputs->count, &inputs->wo);
    for (size_t i = 0; i < inputs->count; i++) {
        double elevation = MAX_ELEVATION_RADIANS * (2 * random_next(&seed) - 1),
               azimuth = direction_get_phi(wo) + 2 * M_PI * (double)i / LIGHT_COUNT;
        light_size_t size = {.half_width = 1 + 2 * random_next(&seed)};
        size.distance = pow(10, 2 * random_next(&seed) - 1);
        vec3_t center = direction_normalize(cos(azimuth), sin(azimuth), tan(elevation));
        quad_batch_set(area_lights_make_square(center, size, &seed), i, &inputs->light);
    }
}
