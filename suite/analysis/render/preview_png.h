// The PNG image that `shadecheck render` writes.
#ifndef SC_ANALYSIS_RENDER_PREVIEW_PNG_H
#define SC_ANALYSIS_RENDER_PREVIEW_PNG_H

#include "suite/analysis/render/preview.h"

// Renders `subject` in `scene` on all cores, and returns the PNG file's contents, or NULL on an
// error. Fills the scene's albedo table if its lights need one. Sets `nonfinite_count` to the
// number of pixels that are NaN or infinite.
GBytes *preview_png_render(const subject_t *subject, preview_scene_t *scene,
                           size_t *nonfinite_count, GError **error);

#endif
