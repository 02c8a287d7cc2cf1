// sc_ltc_*: the density of a linearly transformed cosine, and its integral over a convex polygon.
// Each item has its own lobe and polygon. The formulas are in terms/ltc.h.
//
// Source: Heitz, Dupuy, Hill and Neubelt 2016.
#include "models/batch.h"
#include "models/terms/ltc.h"

static_assert(SC_MAX_CORNERS == LTC_MAX_CORNERS, "SC_MAX_CORNERS must equal LTC_MAX_CORNERS");

VF_INLINE ltc_inverse load_inverse(const sc_ltc_batch *batch, span items) {
    return (ltc_inverse){span_load(items, batch->inverse[0]), span_load(items, batch->inverse[1]),
                         span_load(items, batch->inverse[2]), span_load(items, batch->inverse[3])};
}

VF_INLINE vf eval_density_span(const sc_ltc_batch *batch, span items) {
    return ltc_density(load_inverse(batch, items), span_load3(items, batch->wi));
}

// Repeats the last corner, which leaves the integral unchanged, so that every polygon can be
// processed with 4 or SC_MAX_CORNERS corners. Returns an empty batch if the corner count is
// invalid.
VF_INLINE sc_ltc_batch pad_corners(const sc_ltc_batch *batch) {
    sc_ltc_batch batch_copy = *batch;
    if (batch_copy.corner_count < 3 || batch_copy.corner_count > SC_MAX_CORNERS)
        return (sc_ltc_batch){};
    for (size_t i = batch_copy.corner_count; i < SC_MAX_CORNERS; i++)
        memcpy(batch_copy.corners[i], batch_copy.corners[i - 1], sizeof batch_copy.corners[i]);
    return batch_copy;
}

VF_INLINE void load_corners(const sc_ltc_batch *batch, size_t corner_count, span items,
                            vf3 *corners) {
    FOR_EACH_CORNER(i, 0, corner_count)
        corners[i] = span_load3(items, batch->corners[i]);
}

// The polygon is clipped at up to two horizons, and each clip may add a corner.
VF_INLINE vf integrate_polygon_span(const sc_ltc_batch *batch, size_t corner_count,
                                    bool should_clip_horizon, span items) {
    vf3 corners[SC_MAX_CORNERS + 2];
    load_corners(batch, corner_count, items, corners);
    vi is_visible = ~(vi){};
    if (should_clip_horizon) {
        polygon_clip_and_project(corners, corner_count++);
        is_visible = corners[0].z > 0;
    }
    ltc_transform_polygon(load_inverse(batch, items), corners, corner_count);
    return vf_keep(is_visible, cosine_integrate_polygon(corners, corner_count + 1));
}

typedef struct {
    vf3 corners[5];
} clipped_quad;

VF_INLINE clipped_quad begin_quad(const sc_ltc_batch *batch, span items) {
    clipped_quad quad;
    load_corners(batch, 4, items, quad.corners);
    ltc_transform_polygon(load_inverse(batch, items), quad.corners, 4);
    return quad;
}

VF_INLINE vf finish_quad(const sc_ltc_batch *batch, const clipped_quad *quad, span items) {
    (void)batch, (void)items;
    return cosine_integrate_polygon(quad->corners, 5);
}

LIBRARY_FUNCTION(sc_ltc_density, (const sc_ltc_batch *batch), (batch)) {
    const sc_ltc_batch batch_copy = *batch;
    FOR_EACH_SPAN(batch_copy.count, UNROLL_FACTOR, span_store, batch_copy.value, eval_density_span,
                  &batch_copy);
}

LIBRARY_FUNCTION(sc_ltc_polygon, (const sc_ltc_batch *batch), (batch)) {
    const sc_ltc_batch batch_copy = pad_corners(batch);
    if (batch_copy.corner_count <= 4)
        FOR_EACH_SPAN_PIPELINED(batch_copy.count, 1, span_store, batch_copy.value, begin_quad,
                                finish_quad, &batch_copy);
    else
        FOR_EACH_SPAN(batch_copy.count, 1, span_store, batch_copy.value, integrate_polygon_span,
                      &batch_copy, SC_MAX_CORNERS, false);
}

LIBRARY_FUNCTION(sc_ltc_polygon_above, (const sc_ltc_batch *batch), (batch)) {
    const sc_ltc_batch batch_copy = pad_corners(batch);
    if (batch_copy.corner_count <= 4)
        FOR_EACH_SPAN(batch_copy.count, 1, span_store, batch_copy.value, integrate_polygon_span,
                      &batch_copy, 4, true);
    else
        FOR_EACH_SPAN(batch_copy.count, 1, span_store, batch_copy.value, integrate_polygon_span,
                      &batch_copy, SC_MAX_CORNERS, true);
}
