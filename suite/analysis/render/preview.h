// Renders a sphere with the subject at its default parameters. docs/reports.md describes the scene.
#ifndef SC_ANALYSIS_RENDER_PREVIEW_H
#define SC_ANALYSIS_RENDER_PREVIEW_H

#include "suite/analysis/grid_job.h"

typedef enum {
    LIGHT_AMBIENT,
    LIGHT_DIRECTIONAL,
    LIGHT_POINT,
    LIGHT_SPOT,
    LIGHT_FURNACE
} light_kind_t;
typedef enum { SHADING_FLAT, SHADING_GOURAUD, SHADING_PHONG } shading_mode_t;

#define LIGHT_BIT(kind) (1u << (kind))
#define LIGHTS_UNIFORM (LIGHT_BIT(LIGHT_AMBIENT) | LIGHT_BIT(LIGHT_FURNACE))
#define PREVIEW_DEFAULT_LIGHTS                                                                     \
    (LIGHT_BIT(LIGHT_AMBIENT) | LIGHT_BIT(LIGHT_DIRECTIONAL) | LIGHT_BIT(LIGHT_POINT))

enum { PREVIEW_DEFAULT_SEGMENT_COUNT = 48, PREVIEW_AZIMUTH_COUNT = 12 };

// Under uniform light, the reflected radiance is the albedo times the incident radiance, so a table
// of albedos replaces Monte Carlo integration.
typedef struct {
    float rgb[PREVIEW_AZIMUTH_COUNT][GRID_JOB_VIEW_COUNT][CHANNEL_COUNT];
} preview_albedo_table_t;

typedef struct {
    unsigned size_pixels, segment_count;
    shading_mode_t shading;
    unsigned light_mask;
    preview_albedo_table_t albedos; // needed for LIGHTS_UNIFORM
} preview_scene_t;

// Returns whether `subject` can be rendered, which needs an eval entry point or weighted samples.
bool preview_is_supported(const subject_t *subject);

// Fills `albedos` at the parameter values `params`. `runner` must come from grid_job_create_runner.
// Fails if the subject fails.
bool preview_compute_albedos(subject_runner_t *runner, const subject_t *subject,
                             const float params[MAX_PARAMS], preview_albedo_table_t *albedos,
                             GError **error);

// Returns linear RGB pixels, row by row from the top, which the caller frees with g_free. Returns
// NULL if the subject crashes, hangs or exits. `runner` must come from grid_job_create_runner.
float *preview_render_image(subject_runner_t *runner, const subject_t *subject,
                            const preview_scene_t *scene, GError **error);

#endif
