// Evaluates and samples an RGL measurement. In the files, theta_i and phi_i are the angles of wo.
#include "models/vector/elementary.h"
#include "suite/subjects/measured/rgl.h"
#include "suite/subjects/measured/warp.h"

#include <string.h>

typedef struct {
    const rgl_material_t *material;
    vf3 wo;            // mirrored into the measured sector
    vf sign_x, sign_y; // the factors of that mirroring, 1 or -1
    vf phi_offset;     // the origin of the half vector's azimuth
    square_point_t wo_point;
    slice_blend_t blend;
} rgl_view_t;

// A half vector as a point of the unit square, and the uniform point that the warp maps to it.
typedef struct {
    square_point_t half_point, uniform_point;
    vf jacobian;         // the solid angle of wi per unit area at `half_point`
    vi is_above_surface; // both directions are above the surface
} half_vector_sample_t;

VF_INLINE square_point_t angles_to_square(vf theta, vf phi) {
    vf y = phi * (0.5f / VF_PI) + 0.5f;
    return (square_point_t){vf_sqrt(theta * (2 / VF_PI)),
                            y + vf_keep(y < 0, vf_set(1)) - vf_keep(y > 1, vf_set(1))};
}

VF_INLINE vf interpolate_single_slice(const slice_table_t *table, square_point_t point) {
    return slice_table_interpolate(table, &(slice_blend_t){1, .weights = {vf_set(1)}}, 1, 0, point);
}

VF_INLINE grid_position_t find_axis_interval(const rgl_axis_t *axis, vf x) {
    vi index = {};
    for (size_t i = 1; i + 1 < axis->count; i++)
        index -= x >= axis->nodes[i];
    vf lower_node = warp_gather(axis->nodes, index),
       upper_node = warp_gather(axis->nodes, index + (axis->count > 1));
    return (grid_position_t){index,
                             vf_keep(upper_node > lower_node,
                                     warp_saturate((x - lower_node) / (upper_node - lower_node)))};
}

VF_INLINE slice_blend_t compute_blend(const rgl_material_t *material, vf theta, vf phi) {
    grid_position_t row = find_axis_interval(&material->phi, phi),
                    column = find_axis_interval(&material->theta, theta);
    slice_blend_t blend = {material->phi.count > 1 ? 4 : 2};
    for (int k = 0; k < blend.count; k++) {
        blend.slice_indices[k] = (row.index + k / 2) * (int)material->theta.count + column.index +
                                 (k % 2 && material->theta.count > 1);
        blend.weights[k] = (k / 2 ? row.fraction : 1 - row.fraction) *
                           (k % 2 ? column.fraction : 1 - column.fraction);
    }
    return blend;
}

VF_INLINE vf3 mirror_direction(const rgl_view_t *view, vf3 w) {
    return (vf3){w.x * view->sign_x, w.y * view->sign_y, w.z};
}

// Returns -1 or 1 from the sign bit, since the sign of a zero determines the result of atan2.
VF_INLINE vf get_sign(vf x) {
    return vf_select((vi)x < 0, vf_set(-1), vf_set(1));
}

VF_INLINE rgl_view_t create_view(const rgl_material_t *material, vf3 wo) {
    rgl_view_t view = {material};
    view.sign_y =
        material->symmetry_order == 1 ? vf_set(1) : get_sign(wo.y * material->sector_center_y);
    view.sign_x =
        material->symmetry_order == 4 ? get_sign(wo.x * material->sector_center_x) : view.sign_y;
    view.wo = mirror_direction(&view, wo);
    vf theta = vf_atan2(vf_sqrt(wo.x * wo.x + wo.y * wo.y), wo.z),
       phi = vf_atan2(view.wo.y, view.wo.x);
    view.phi_offset = material->is_isotropic ? phi : vf_set(0);
    view.wo_point = angles_to_square(theta, phi);
    view.blend = compute_blend(material, theta, phi);
    return view;
}

static half_vector_sample_t locate_half_vector(const rgl_view_t *view, vf3 wi) {
    vf3 h = vf3_add(view->wo, mirror_direction(view, wi));
    vf h_xy_length = vf_sqrt(h.x * h.x + h.y * h.y);
    square_point_t half_point =
        angles_to_square(vf_atan2(h_xy_length, h.z), vf_atan2(h.y, h.x) - view->phi_offset);
    // The Jacobian is 2 pi^2 x sin(theta_h) from the square to the half vector, times 4 wo.h from
    // the half vector to wi. Here h is not normalized, and its length is 2 wo.h. The first factor
    // is 0 at the mirror direction, so it is clamped to 1e-6, as in the authors' loader.
    vf jacobian =
        vf_max(4 * VF_PI * VF_PI * half_point.x * h_xy_length, 2e-6f * vf_sqrt(vf3_dot(h, h)));
    return (half_vector_sample_t){half_point,
                                  warp_invert(&view->material->vndf, &view->blend, half_point),
                                  jacobian, (view->wo.z > 0) & (wi.z > 0)};
}

// Returns f cos. A negative channel is a color outside the gamut, and is clamped to 0.
static vf3 evaluate_brdf_cos(const rgl_view_t *view, const half_vector_sample_t *sample) {
    vf scale = vf_set(1), channels[CHANNEL_COUNT];
    if (view->material->has_jacobian) {
        vf sigma = interpolate_single_slice(&view->material->sigma, view->wo_point);
        scale =
            vf_keep(sigma != 0, interpolate_single_slice(&view->material->ndf, sample->half_point) /
                                    (4 * sigma));
    }
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        vf table_value = slice_table_interpolate(&view->material->color, &view->blend,
                                                 CHANNEL_COUNT, channel, sample->uniform_point);
        channels[channel] =
            vf_keep(sample->is_above_surface & ~(table_value < 0), table_value * scale);
    }
    return (vf3){channels[0], channels[1], channels[2]};
}

static vf evaluate_pdf(const rgl_view_t *view, const half_vector_sample_t *sample) {
    return vf_keep(
        sample->is_above_surface,
        warp_evaluate_pdf(&view->material->luminance, &view->blend, sample->uniform_point) *
            warp_evaluate_pdf(&view->material->vndf, &view->blend, sample->half_point) /
            sample->jacobian);
}

// Samples wi by applying the luminance warp and then the visible-normal warp to `u`.
static vf3 sample_direction(const rgl_view_t *view, vf3 u) {
    square_point_t uniform_point =
        warp_sample(&view->material->luminance, &view->blend, (square_point_t){u.y, u.x});
    square_point_t half_point = warp_sample(&view->material->vndf, &view->blend, uniform_point);
    vf sin_theta, cos_theta, cos_phi, sin_phi;
    vf_sincos(half_point.x * half_point.x * (VF_PI / 2), &sin_theta, &cos_theta);
    vf_sincos((2 * half_point.y - 1) * VF_PI + view->phi_offset, &sin_phi, &cos_phi);
    vf3 h = {sin_theta * cos_phi, sin_theta * sin_phi, cos_theta};
    return mirror_direction(
        view, vf3_add(vf3_scale(h, 2 * vf3_dot(view->wo, h)), vf3_scale(view->wo, vf_set(-1))));
}

VF_INLINE vf3 load_vectors(const float *const rows[VEC3_SIZE], size_t i, size_t lane_count) {
    return (vf3){vf_load_part(rows[0] + i, lane_count), vf_load_part(rows[1] + i, lane_count),
                 vf_load_part(rows[2] + i, lane_count)};
}

VF_INLINE void store_vectors(vf3 v, float *const rows[VEC3_SIZE], size_t i, size_t lane_count) {
    vf_store_part(v.x, lane_count, rows[0] + i);
    vf_store_part(v.y, lane_count, rows[1] + i);
    vf_store_part(v.z, lane_count, rows[2] + i);
}

void SC_ISA_SYMBOL(rgl_run_batch)(const rgl_material_t *material, entry_t entry,
                                  const sc_batch *batch) {
    for (size_t i = 0; i < batch->count; i += VF_LANES) {
        size_t lane_count = MIN(VF_LANES, batch->count - i);
        rgl_view_t view = create_view(material, load_vectors(batch->wo, i, lane_count));
        vf3 wi = entry == ENTRY_SAMPLE
                     ? sample_direction(&view, load_vectors(batch->u, i, lane_count))
                     : load_vectors(batch->wi, i, lane_count);
        half_vector_sample_t sample = locate_half_vector(&view, wi);
        if (entry == ENTRY_EVAL_COS) {
            store_vectors(evaluate_brdf_cos(&view, &sample), batch->value, i, lane_count);
            continue;
        }
        vf pdf = evaluate_pdf(&view, &sample);
        vf_store_part(pdf, lane_count, batch->pdf + i);
        if (entry == ENTRY_SAMPLE) {
            store_vectors(vf3_keep(pdf > 0, vf3_scale(evaluate_brdf_cos(&view, &sample), 1 / pdf)),
                          batch->value, i, lane_count);
            store_vectors(wi, batch->direction, i, lane_count);
            memset(batch->delta + i, 0, lane_count * sizeof *batch->delta);
        }
    }
}
