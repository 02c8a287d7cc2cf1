// Runs the stages of a preview, and encodes the image.
#include "suite/analysis/render/preview_png.h"

#include "reports/formats/png.h"
#include "suite/numerics/color_batch.h"
#include "suite/platform/error.h"

#include <math.h>

static size_t count_nonfinite_pixels(const float *rgb, size_t pixel_count) {
    size_t nonfinite_count = 0;
    for (size_t i = 0; i < pixel_count; i++) {
        float channel_sum = 0;
        for (size_t channel = 0; channel < CHANNEL_COUNT; channel++)
            channel_sum += rgb[CHANNEL_COUNT * i + channel];
        nonfinite_count += isfinite(channel_sum) ? 0 : 1;
    }
    return nonfinite_count;
}

GBytes *preview_png_render(const subject_t *subject, preview_scene_t *scene,
                           size_t *nonfinite_count, GError **error) {
    if (!preview_is_supported(subject)) {
        error_set(error, ERROR_SUBJECT, "%s: to render it, define sc_eval or sc_sample",
                  subject->spec);
        return nullptr;
    }
    g_autoptr(subject_runner_t) runner =
        grid_job_create_runner(subject, subject_runner_get_core_count());
    float params[MAX_PARAMS] = {};
    subject_get_default_params(subject, params);
    if ((scene->light_mask & LIGHTS_UNIFORM) &&
        !preview_compute_albedos(runner, subject, params, &scene->albedos, error))
        return nullptr;
    g_autofree float *rgb = preview_render_image(runner, subject, scene, error);
    if (!rgb)
        return nullptr;
    *nonfinite_count = count_nonfinite_pixels(rgb, (size_t)scene->size_pixels * scene->size_pixels);
    return png_encode_radiance(rgb, scene->size_pixels, scene->size_pixels);
}
