#include "suite/probes/edge_cases.h"

#include "suite/numerics/direction.h"
#include "suite/numerics/random.h"
#include "suite/numerics/sobol.h"
#include "suite/probes/area_lights.h"
#include "suite/probes/input_generation.h"

#include <math.h>
#include <string.h>

#define ONE_MINUS_EPSILON (1 - 0x1p-24f)
// The fourth power of this cosine underflows in float (1e-48 < 1e-45), and its square does not.
constexpr double MIN_COSINE = 1e-12;

enum { MAX_EDGE_DIRECTIONS = 96, RANDOM_VIEW_COUNT = 128 };

typedef struct {
    probe_t *probe;
    input_batch_t pair_inputs, sampler_inputs;
    output_batch_t outputs;
    sample_batch_t samples;
} edge_case_run_t;

static size_t generate_edge_directions(const resolved_properties_t *properties,
                                       vec3_t directions[MAX_EDGE_DIRECTIONS]) {
    static const double AZIMUTHS[][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-0.6, 0.8}};
    // Heights at unit distance from the Z axis: 45°, the horizon, 60°, then approaching the horizon
    // and the pole.
    static const struct {
        double height;
        size_t azimuth_count;
    } RINGS[] = {
        {1, 6},   {0, 6},   {0.57735026918962576, 3}, {0.0175, 3}, {1e-4, 3}, {1e-7, 3}, {1e3, 3},
        {1e4, 2}, {1e7, 2}, {MIN_COSINE, 2}};
    size_t count = 0;
    directions[count++] = (vec3_t){{0, 0, 1}};
    for (size_t ring = 0; ring < G_N_ELEMENTS(RINGS); ring++) {
        for (size_t k = 0; k < RINGS[ring].azimuth_count; k++) {
            const double *xy = AZIMUTHS[k];
            directions[count++] =
                direction_normalize(xy[0], xy[1], RINGS[ring].height * hypot(xy[0], xy[1]));
        }
    }
    // The critical angle, and the floats on either side of it.
    double sine = fmin(properties->eta, 1 / properties->eta);
    for (int step = -3; step <= 3 && sine < 1; step++) {
        double cosine = sqrt(1 - sine * sine) * (1 + step * 0x1p-24);
        directions[count++] = direction_normalize(sine, 0, cosine);
    }
    for (size_t i = 0, upper_count = count;
         i < upper_count && properties_should_test_below(properties); i++)
        if (directions[i].v[2] > 0)
            directions[count++] = direction_flip_z(directions[i]);
    return count;
}

// Folding modifies `inputs`. The entry points are ordered so that none needs a sign that an earlier
// one has removed.
static void call_folded(edge_case_run_t *run, entry_t entry, input_batch_t *inputs) {
    probe_fold_directions(run->probe, entry, inputs);
    probe_call_entry(run->probe, entry, inputs, &run->outputs);
}

static void call_with_views(edge_case_run_t *run, const vec3_t *views, size_t count) {
    for (entry_t e = 0; e < ENTRY_COUNT; e++) {
        if (!(run->probe->entries & ENTRY_BIT(e)) || ENTRIES[e].input_mask != INPUT_WO)
            continue;
        for (run->pair_inputs.count = 0; run->pair_inputs.count < count; run->pair_inputs.count++)
            input_batch_set_call(&(call_record_t){.wo = views[run->pair_inputs.count]},
                                 run->pair_inputs.count, &run->pair_inputs);
        call_folded(run, e, &run->pair_inputs);
    }
    run->pair_inputs.count = 0;
}

static void flush_pairs(edge_case_run_t *run) {
    for (entry_t e = 0; e < ENTRY_COUNT; e++)
        if ((run->probe->entries & ENTRY_BIT(e)) &&
            (ENTRIES[e].input_mask & ~(unsigned)INPUT_WO) == INPUT_WI)
            call_folded(run, e, &run->pair_inputs);
    run->pair_inputs.count = 0;
}

static void add_pair(edge_case_run_t *run, vec3_t wo, vec3_t wi) {
    // A nonzero |wo + wi| below 1e-8, under the ulp of a unit vector, does not arise from rounding.
    double sum_length =
        direction_get_length((vec3_t){{wo.v[0] + wi.v[0], wo.v[1] + wi.v[1], wo.v[2] + wi.v[2]}});
    if (sum_length > 0 && sum_length < 1e-8)
        return;
    vec3_batch_set(wo, run->pair_inputs.count, &run->pair_inputs.wo);
    vec3_batch_set(wi, run->pair_inputs.count, &run->pair_inputs.arg);
    if (++run->pair_inputs.count == BATCH_MAX)
        flush_pairs(run);
}

// A renderer evaluates what it has sampled, so those pairs are tested too.
static void run_sampler(edge_case_run_t *run) {
    probe_draw_samples(run->probe, &run->sampler_inputs, &run->samples);
    for (size_t i = 0; i < run->sampler_inputs.count; i++)
        if (run->samples.regular_mask[i] > 0)
            add_pair(run, vec3_batch_get(&run->sampler_inputs.wo, i),
                     vec3_batch_get(&run->samples.wi, i));
}

static void add_sampler_input(edge_case_run_t *run, vec3_t wo, vec3_t u) {
    vec3_batch_set(wo, run->sampler_inputs.count, &run->sampler_inputs.wo);
    vec3_batch_set(u, run->sampler_inputs.count, &run->sampler_inputs.arg);
    if (++run->sampler_inputs.count == BATCH_MAX) {
        run_sampler(run);
        run->sampler_inputs.count = 0;
    }
}

static void add_related_pairs(edge_case_run_t *run, vec3_t wo) {
    float x = wo.v[0], y = wo.v[1], z = wo.v[2];
    // 0 - x, since -x would make a negative zero.
    const vec3_t related_directions[] = {{{x, y, z}},     {{0 - x, 0 - y, z}}, {{0 - x, y, z}},
                                         {{x, 0 - y, z}}, {{0 - y, x, z}},     {{0, 0, 1}}};
    for (size_t k = 0; k < G_N_ELEMENTS(related_directions); k++)
        add_pair(run, wo, related_directions[k]);
    add_pair(run, (vec3_t){{0, 0, 1}}, wo);
    add_pair(run, wo, direction_normalize(-x + 1e-7, -y, z));
    add_pair(run, wo, direction_normalize(-x, -y + 1e-4, z));
    add_pair(run, wo, direction_normalize(x + 1e-4, y, z));
    if (x != 0 || y != 0)
        add_pair(run, wo, direction_normalize(-x * z, -y * z, x * x + y * y)); // at a right angle
    const resolved_properties_t *properties = &run->probe->properties;
    if (!properties_should_test_below(properties))
        return;
    add_pair(run, wo, (vec3_t){{0 - x, 0 - y, 0 - z}});
    add_pair(run, wo, direction_flip_z(wo));
    vec3_t refracted = properties_refract_direction(properties, wo);
    if (direction_get_length(refracted) > 0)
        add_pair(run, wo, refracted);
}

static void add_extreme_random_numbers(edge_case_run_t *run, vec3_t wo) {
    // Ordinary values come first, so that a crash that depends only on `wo` is attributed to it.
    static const float EXTREME_VALUES[] = {0.25f, 0.75f, 0.5f, 0, ONE_MINUS_EPSILON, 0x1p-32f};
    static const float LOBE_SELECTORS[] = {0.5f, 0, ONE_MINUS_EPSILON};
    for (size_t k = 0; k < G_N_ELEMENTS(EXTREME_VALUES) * G_N_ELEMENTS(EXTREME_VALUES); k++) {
        size_t i = k / G_N_ELEMENTS(EXTREME_VALUES), j = k % G_N_ELEMENTS(EXTREME_VALUES);
        for (size_t lobe_index = 0; lobe_index < G_N_ELEMENTS(LOBE_SELECTORS); lobe_index++)
            add_sampler_input(
                run, wo,
                (vec3_t){{EXTREME_VALUES[i], EXTREME_VALUES[j], LOBE_SELECTORS[lobe_index]}});
    }
}

static double get_l1_distance(vec3_t a, vec3_t b) {
    return fabsf(a.v[0] - b.v[0]) + fabsf(a.v[1] - b.v[1]) + fabsf(a.v[2] - b.v[2]);
}

// A sampler that selects a lobe by a component of u, and then rescales that component, gets 0 or 1
// at each boundary between lobes. This bisects the discontinuities of wi down to adjacent floats.
static void find_lobe_boundaries(edge_case_run_t *run, uint64_t *random_state) {
    enum {
        INTERVAL_COUNT = 8,
        SEARCH_COUNT = 2 * VEC3_SIZE * INTERVAL_COUNT,
        BISECTION_STEP_COUNT = 27
    };
    float bounds[2][SEARCH_COUNT];
    vec3_t wi_at_bounds[2][SEARCH_COUNT];
    input_batch_t *inputs = &run->sampler_inputs;
    inputs->count = SEARCH_COUNT;
    for (size_t i = 0; i < SEARCH_COUNT; i++) {
        vec3_batch_set(direction_from_spherical(i >= SEARCH_COUNT / 2 ? 1.3
                                                : properties_scatters_below(&run->probe->properties)
                                                    ? M_PI - 0.5
                                                    : 0.5,
                                                0),
                       i, &inputs->wo);
        for (int c = 0; c < VEC3_SIZE; c++)
            inputs->arg.row[c][i] = 0.05f + 0.9f * (float)random_next(random_state);
        bounds[0][i] = (float)(i % INTERVAL_COUNT) / INTERVAL_COUNT;
        bounds[1][i] = fminf(bounds[0][i] + 1.0f / INTERVAL_COUNT, ONE_MINUS_EPSILON);
    }
    for (int step = -2; step < BISECTION_STEP_COUNT; step++) {
        float trial_values[SEARCH_COUNT];
        for (size_t i = 0; i < SEARCH_COUNT; i++) {
            trial_values[i] = step < 0 ? bounds[step + 2][i] : (bounds[0][i] + bounds[1][i]) / 2;
            inputs->arg.row[i / INTERVAL_COUNT % VEC3_SIZE][i] = trial_values[i];
        }
        run_sampler(run);
        for (size_t i = 0; i < SEARCH_COUNT; i++) {
            vec3_t wi = vec3_batch_get(&run->samples.outputs.direction, i);
            int bound_index = step < 0 ? step + 2
                                       : get_l1_distance(wi, wi_at_bounds[0][i]) >
                                             get_l1_distance(wi, wi_at_bounds[1][i]);
            bounds[bound_index][i] = trial_values[i];
            wi_at_bounds[bound_index][i] = wi;
        }
    }
    inputs->count = 0;
}

// Calls `entry` with every combination of the edge points of its arguments' domains, and then with
// a batch of random points.
static void call_with_domain_points(edge_case_run_t *run, entry_t entry, uint64_t seed) {
    const entry_info_t *info = &ENTRIES[entry];
    SCRATCH(run->probe->scratch, input_batch_t, inputs);
    input_batch_init(0, inputs);
    for (size_t combination = 0, remainder = 0; remainder == 0; combination++) {
        call_record_t call = {};
        remainder = combination;
        for (int k = 0; k < info->argument_count; k++) {
            vec3_t points[DOMAIN_MAX_EDGE_POINTS];
            size_t count = domain_get_edge_points(INPUTS[info->arguments[k].input].domain, points);
            call.slots[info->arguments[k].slot] = points[remainder % count];
            remainder /= count;
        }
        if (remainder == 0)
            input_batch_set_call(&call, inputs->count++, inputs);
        if (remainder > 0 || inputs->count == BATCH_MAX) {
            call_folded(run, entry, inputs);
            inputs->count = 0;
        }
    }
    inputs->count = BATCH_MAX;
    inputs_generate_from_domains(info->input_mask | INPUT_WO, seed, inputs);
    call_folded(run, entry, inputs);
}

void edge_cases_run(probe_t *probe, uint64_t seed) {
    SCRATCH(probe->scratch, edge_case_run_t, run);
    run->probe = probe;
    input_batch_init(0, &run->pair_inputs);
    input_batch_init(0, &run->sampler_inputs);
    run->pair_inputs.stream = run->sampler_inputs.stream = sobol_create_stream(seed, 0);
    vec3_t directions[MAX_EDGE_DIRECTIONS];
    size_t count = generate_edge_directions(&probe->properties, directions);

    call_with_views(run, directions, count);
    for (entry_t e = 0; e < ENTRY_SETUP; e++)
        if ((probe->entries & ENTRY_BIT(e)) && (ENTRIES[e].input_mask & ~(unsigned)SURFACE_INPUTS))
            call_with_domain_points(run, e, seed);
    if (probe->entries & ENTRY_BIT(ENTRY_AREA_LIGHT))
        area_lights_run_edge_cases(probe, directions, count, seed);
    for (size_t i = 0; i < count; i++)
        add_related_pairs(run, directions[i]);
    for (size_t i = 0; i < count * count; i++)
        add_pair(run, directions[i / count], directions[i % count]);
    // Whether a dot product rounds above 1 depends on the last bits, so many views are needed.
    for (size_t i = 0; i < RANDOM_VIEW_COUNT; i++) {
        double theta = (properties_should_test_below(&probe->properties) ? M_PI : M_PI_2) *
                       random_next(&seed),
               phi = 2 * M_PI * random_next(&seed);
        add_related_pairs(
            run, direction_normalize(sin(theta) * cos(phi), sin(theta) * sin(phi), cos(theta)));
    }
    flush_pairs(run);
    if (!(probe->entries & ENTRIES_SAMPLER))
        return;
    find_lobe_boundaries(run, &seed);
    for (size_t i = 0; i < count; i++)
        add_extreme_random_numbers(run, directions[i]);
    run_sampler(run);
    flush_pairs(run);
}
