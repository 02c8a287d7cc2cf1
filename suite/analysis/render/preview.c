// Shades the preview sphere in batches of pixels. Uniform lights use a table of albedos, and
// punctual lights evaluate the subject directly.
#include "suite/analysis/render/preview.h"

#include "suite/analysis/render/sphere.h"
#include "suite/numerics/direction.h"

#include <string.h>

enum { PIXELS_PER_JOB = BATCH_MAX / 3 }; // Gouraud shading evaluates three vertices per pixel

// The scene is an aesthetic choice. Lengths are in sphere radii, and a radiance of 1 is white.
constexpr double IMAGE_HALF_WIDTH = 1.1;
constexpr float BACKGROUND_RADIANCE = 0.02f;
constexpr double AMBIENT_RADIANCE = 0.12;
constexpr double FURNACE_RADIANCE = 0.5; // below white, so that an energy gain is visible too
constexpr double SUN_IRRADIANCE = 2.4;
#define SUN_DIRECTION ((ref_vec3){-0.6, 0.6, 0.5})
#define POINT_POSITION ((ref_vec3){2.4, -0.8, 1.2})
constexpr double POINT_INTENSITY = 4.0;
#define SPOT_POSITION ((ref_vec3){0.8, 1.6, 3.2}) // aimed at the sphere's center
constexpr double SPOT_INTENSITY = 18.0;
constexpr double SPOT_CUTOFF_RADIANS = 0.2;

constexpr double MIN_VIEW_COSINE = 0.0175; // 89 degrees, the last of GRID_JOB_VIEW_DEGREES

// A subject counts as isotropic if its albedos at this view angle agree between all azimuths. The
// tolerances are empirical. They must exceed the integration error, and larger ones hide
// anisotropy.
constexpr float ISOTROPY_VIEW_DEGREES = 75;
constexpr float ISOTROPY_TOLERANCE = 3e-3f;
constexpr float STOCHASTIC_ISOTROPY_TOLERANCE = 3e-2f;

bool preview_is_supported(const subject_t *subject) {
    return (subject->entries & ENTRIES_VALUE) || entry_set_has_sample_weights(subject->entries);
}

static bool compute_albedo_grid(subject_runner_t *runner, const float params[MAX_PARAMS],
                                const float *view_degrees, size_t view_count, size_t azimuth_count,
                                float *rgb, GError **error) {
    grid_job_point_t job_points[PREVIEW_AZIMUTH_COUNT * GRID_JOB_VIEW_COUNT] = {};
    for (size_t i = 0; i < azimuth_count * view_count; i++) {
        size_t azimuth_index = i / view_count;
        memcpy(job_points[i].params, params, sizeof job_points[i].params);
        job_points[i].theta = view_degrees[i % view_count] * M_PI / 180;
        job_points[i].phi = 2 * M_PI * (double)azimuth_index / PREVIEW_AZIMUTH_COUNT;
    }
    return grid_job_evaluate_points(
        runner, &(grid_job_config_t){grid_job_compute_albedo, .values_per_point = CHANNEL_COUNT},
        job_points, azimuth_count * view_count, rgb, error);
}

bool preview_compute_albedos(subject_runner_t *runner, const subject_t *subject,
                             const float params[MAX_PARAMS], preview_albedo_table_t *albedos,
                             GError **error) {
    // An isotropic subject needs only one azimuth. A stochastic subject's `isotropic` claim is
    // trusted without a test, because its integrals are the most expensive.
    bool is_stochastic = contract_has_claim(&subject->contract, CLAIM_STOCHASTIC);
    float albedo_by_azimuth[PREVIEW_AZIMUTH_COUNT * CHANNEL_COUNT] = {};
    float isotropy_tolerance = is_stochastic ? STOCHASTIC_ISOTROPY_TOLERANCE : ISOTROPY_TOLERANCE;
    if (!(is_stochastic && contract_has_claim(&subject->contract, CLAIM_ISOTROPIC)) &&
        !compute_albedo_grid(runner, params, &ISOTROPY_VIEW_DEGREES, 1, PREVIEW_AZIMUTH_COUNT,
                             albedo_by_azimuth, error))
        return false;
    size_t azimuth_count = 1;
    for (size_t i = CHANNEL_COUNT; i < G_N_ELEMENTS(albedo_by_azimuth); i++)
        if (fabsf(albedo_by_azimuth[i] - albedo_by_azimuth[i % CHANNEL_COUNT]) >
                isotropy_tolerance ||
            !isnan(albedo_by_azimuth[i]) != !isnan(albedo_by_azimuth[i % CHANNEL_COUNT]))
            azimuth_count = PREVIEW_AZIMUTH_COUNT;
    if (!compute_albedo_grid(runner, params, GRID_JOB_VIEW_DEGREES, GRID_JOB_VIEW_COUNT,
                             azimuth_count, (float *)albedos->rgb, error))
        return false;
    for (size_t i = azimuth_count; i < PREVIEW_AZIMUTH_COUNT; i++)
        memcpy(albedos->rgb[i], albedos->rgb[0], sizeof albedos->rgb[0]);
    return true;
}

// The reference rasterizer shades one point per call, but a subject is evaluated in batches. Each
// pixel is therefore shaded twice: first to record its shading points, then to read their colors.
typedef struct {
    size_t count;
    ref_vec3 positions[BATCH_MAX];
    ref_frame frames[BATCH_MAX];
    color_batch_t rgb;
    int channel;
} shading_points_t;

static double record_shading_point(ref_vec3 position, ref_vec3 normal, const void *context) {
    shading_points_t *points = (shading_points_t *)context;
    // The tangent follows the lines of latitude. The offset keeps it defined at the poles.
    ref_vec3 tangent = ref_normalize((ref_vec3){normal.z + 1e-12, 0, -normal.x});
    points->positions[points->count] = position;
    points->frames[points->count++] = (ref_frame){tangent, ref_cross(normal, tangent), normal};
    return 0;
}

static double read_shaded_value(ref_vec3, ref_vec3, const void *context) {
    shading_points_t *points = (shading_points_t *)context;
    return points->rgb.row[points->channel][points->count++];
}

static float shade_triangle(const ref_triangle *triangle, shading_mode_t mode,
                            const double barycentrics[2]) {
    return (float)(mode == SHADING_FLAT ? ref_shade_flat(triangle)
                   : mode == SHADING_GOURAUD
                       ? ref_shade_gouraud(triangle, barycentrics[0], barycentrics[1])
                       : ref_shade_phong(triangle, barycentrics[0], barycentrics[1]));
}

// Returns the view direction in `frame`, clamped at the silhouette to the range that the checks
// cover.
static vec3_t get_view_direction(const ref_frame *frame) {
    ref_vec3 wo = ref_to_local(frame, REF_NORMAL);
    return direction_normalize(wo.x, wo.y, fmax(wo.z, MIN_VIEW_COSINE));
}

// Adds `radiance` times the albedo, interpolated bilinearly from `table`, to each point.
static void add_uniform_light(const preview_albedo_table_t *table, double radiance,
                              const vec3_batch_t *view_directions, shading_points_t *points) {
    for (size_t i = 0; i < points->count; i++) {
        vec3_t wo = vec3_batch_get(view_directions, i);
        double theta_degrees = direction_get_theta(wo) * 180 / M_PI;
        double azimuth_coordinate =
            fmod(direction_get_phi(wo) / (2 * M_PI) + 1, 1) * PREVIEW_AZIMUTH_COUNT;
        size_t row = 0, column = (size_t)azimuth_coordinate;
        while (row + 2 < GRID_JOB_VIEW_COUNT && GRID_JOB_VIEW_DEGREES[row + 1] < theta_degrees)
            row++;
        double row_fraction = (theta_degrees - GRID_JOB_VIEW_DEGREES[row]) /
                              (GRID_JOB_VIEW_DEGREES[row + 1] - GRID_JOB_VIEW_DEGREES[row]);
        for (size_t corner = 0; corner < 4; corner++) {
            const float *rgb =
                table->rgb[(column + corner / 2) % PREVIEW_AZIMUTH_COUNT][row + corner % 2];
            double weight = (corner % 2 ? row_fraction : 1 - row_fraction) *
                            (corner / 2 ? azimuth_coordinate - (double)column
                                        : 1 - azimuth_coordinate + (double)column);
            for (int c = 0; c < CHANNEL_COUNT; c++)
                points->rgb.row[c][i] += (float)(radiance * weight * rgb[c]);
        }
    }
}

// Returns the irradiance at `position` on a surface that faces the light, and sets
// `light_direction`.
static double compute_irradiance(light_kind_t kind, ref_vec3 position, ref_vec3 *light_direction) {
    if (kind == LIGHT_DIRECTIONAL) {
        *light_direction = ref_normalize(SUN_DIRECTION);
        return SUN_IRRADIANCE;
    }
    ref_vec3 offset = ref_subtract(kind == LIGHT_POINT ? POINT_POSITION : SPOT_POSITION, position);
    *light_direction = ref_normalize(offset);
    bool is_in_cone =
        ref_dot(*light_direction, ref_normalize(SPOT_POSITION)) >= cos(SPOT_CUTOFF_RADIANS);
    return (kind == LIGHT_POINT ? POINT_INTENSITY
            : is_in_cone        ? SPOT_INTENSITY
                                : 0) /
           ref_dot(offset, offset);
}

static void add_punctual_light(probe_t *probe, light_kind_t kind,
                               const vec3_batch_t *view_directions, shading_points_t *points) {
    SCRATCH(probe->scratch, input_batch_t, inputs);
    SCRATCH(probe->scratch, color_batch_t, values);
    size_t lit_indices[BATCH_MAX];
    float irradiance[BATCH_MAX];
    input_batch_init(0, inputs);
    for (size_t i = 0; i < points->count; i++) {
        ref_vec3 light_direction;
        irradiance[i] = (float)compute_irradiance(kind, points->positions[i], &light_direction);
        ref_vec3 wi = ref_to_local(&points->frames[i], light_direction);
        if (irradiance[i] > 0 && (wi.z > 0 || probe->properties.transmits)) {
            vec3_batch_set(vec3_batch_get(view_directions, i), inputs->count, &inputs->wo);
            vec3_batch_set(direction_normalize(wi.x, wi.y, wi.z), inputs->count, &inputs->arg);
            lit_indices[inputs->count++] = i;
        }
    }
    if (inputs->count > 0)
        probe_evaluate_value_cos(probe, inputs, values);
    for (size_t k = 0; k < inputs->count; k++)
        for (int c = 0; c < CHANNEL_COUNT; c++)
            points->rgb.row[c][lit_indices[k]] += irradiance[lit_indices[k]] * values->row[c][k];
}

static void shade_points(probe_t *probe, const preview_scene_t *scene, shading_points_t *points) {
    SCRATCH(probe->scratch, vec3_batch_t, view_directions);
    for (size_t i = 0; i < points->count; i++)
        vec3_batch_set(get_view_direction(&points->frames[i]), i, view_directions);
    color_batch_fill((color_t){}, points->count, &points->rgb);
    if (scene->light_mask & LIGHTS_UNIFORM)
        add_uniform_light(&scene->albedos,
                          scene->light_mask & LIGHT_BIT(LIGHT_FURNACE) ? FURNACE_RADIANCE
                                                                       : AMBIENT_RADIANCE,
                          view_directions, points);
    for (light_kind_t kind = LIGHT_DIRECTIONAL; kind <= LIGHT_SPOT; kind++)
        if ((scene->light_mask & LIGHT_BIT(kind)) && (probe->entries & ENTRIES_VALUE))
            add_punctual_light(probe, kind, view_directions, points);
}

typedef struct {
    ref_triangle items[PIXELS_PER_JOB];
} pixel_triangles_t;

static void shade_pixels(worker_context_t *worker, const grid_job_point_t *job_point,
                         const void *job_options, float *rgb) {
    probe_t *probe = worker->probe;
    SCRATCH(probe->scratch, shading_points_t, points);
    SCRATCH(probe->scratch, pixel_triangles_t, pixel_triangles);
    ref_triangle *triangles = pixel_triangles->items;
    const preview_scene_t *scene = job_options;
    double barycentrics[PIXELS_PER_JOB][2], pixel_size = 2 * IMAGE_HALF_WIDTH / scene->size_pixels;
    bool is_hit[PIXELS_PER_JOB];
    points->count = 0;
    for (size_t i = 0; i < PIXELS_PER_JOB; i++) {
        size_t pixel = job_point->job_index * PIXELS_PER_JOB + i, row = pixel / scene->size_pixels;
        is_hit[i] = sphere_find_triangle(
            scene->segment_count,
            pixel_size * ((double)(pixel % scene->size_pixels) + 0.5) - IMAGE_HALF_WIDTH,
            IMAGE_HALF_WIDTH - pixel_size * ((double)row + 0.5), &triangles[i], barycentrics[i]);
        triangles[i].shader = record_shading_point;
        triangles[i].context = points;
        if (is_hit[i])
            shade_triangle(&triangles[i], scene->shading, barycentrics[i]);
        triangles[i].shader = read_shaded_value;
    }
    shade_points(probe, scene, points);
    float background_radiance = scene->light_mask & LIGHT_BIT(LIGHT_FURNACE)
                                    ? (float)FURNACE_RADIANCE
                                    : BACKGROUND_RADIANCE;
    for (points->channel = 0; points->channel < CHANNEL_COUNT; points->channel++) {
        points->count = 0;
        for (size_t i = 0; i < PIXELS_PER_JOB; i++)
            rgb[CHANNEL_COUNT * i + (size_t)points->channel] =
                is_hit[i] ? shade_triangle(&triangles[i], scene->shading, barycentrics[i])
                          : background_radiance;
    }
}

float *preview_render_image(subject_runner_t *runner, const subject_t *subject,
                            const preview_scene_t *scene, GError **error) {
    size_t job_count =
        ((size_t)scene->size_pixels * scene->size_pixels + PIXELS_PER_JOB - 1) / PIXELS_PER_JOB;
    grid_job_config_t config = {shade_pixels, scene, sizeof *scene,
                                (size_t)CHANNEL_COUNT * PIXELS_PER_JOB};
    g_autofree grid_job_point_t *job_points = g_new0(grid_job_point_t, job_count);
    for (size_t i = 0; i < job_count; i++)
        subject_get_default_params(subject, job_points[i].params);
    g_autofree float *rgb = g_new(float, job_count *config.values_per_point);
    return grid_job_evaluate_points(runner, &config, job_points, job_count, rgb, error)
               ? g_steal_pointer(&rgb)
               : nullptr;
}
