// Vectorized interpolation and sampling of slice tables, which are bilinear between their nodes. A
// warp treats a normalized table as a density, and maps uniform points to that density: y from the
// marginal distribution, then x from the conditional one. Each SIMD lane holds one item.
#ifndef SC_SUBJECTS_MEASURED_WARP_H
#define SC_SUBJECTS_MEASURED_WARP_H

#include "models/vector/vector.h"
#include "suite/subjects/measured/slice_table.h"

typedef struct {
    vf x, y;
} square_point_t;

// The slices of the measured views around the view of each item, and their interpolation weights.
typedef struct {
    int count;
    vi slice_indices[4];
    vf weights[4];
} slice_blend_t;

typedef struct {
    vi index;
    vf fraction; // in [0, 1], from node `index` to the next
} grid_position_t;

// Clamps `x` to [0, 1]. NaN, which a corrupt file can produce, maps to 0.
VF_INLINE vf warp_saturate(vf x) {
    return vf_keep(x > 0, vf_min(x, vf_set(1)));
}

// Returns the position of `coordinate` among `node_count` equally spaced nodes on [0, 1].
VF_INLINE grid_position_t warp_locate_node(vf coordinate, int node_count) {
    vf scaled = warp_saturate(coordinate) * (float)(node_count - 1);
    vi index = __builtin_convertvector(vf_min(scaled, vf_set((float)(node_count - 2))), vi);
    return (grid_position_t){index, scaled - vf_from_int(index)};
}

// Interpolates linearly from `start_value` to `end_value`.
VF_INLINE vf warp_lerp(vf start_value, vf end_value, vf fraction) {
    return start_value * (1 - fraction) + end_value * fraction;
}

// Returns data[index] for each lane.
VF_INLINE vf warp_gather(const float *data, vi index) {
    vf values;
    for (int lane = 0; lane < VF_LANES; lane++)
        values[lane] = data[index[lane]];
    return values;
}

// Returns the weighted sum of element `index` over the slices of `blend`.
VF_INLINE vf warp_gather_blended(const float *data, int slice_size, const slice_blend_t *blend,
                                 vi index) {
    vf sum = {};
    for (int k = 0; k < blend->count; k++)
        sum += blend->weights[k] * warp_gather(data, blend->slice_indices[k] * slice_size + index);
    return sum;
}

// Interpolates `data`, an array of `table`, along `column` at `y`. Each view has `channel_count`
// consecutive slices.
VF_INLINE vf warp_interpolate_column(const slice_table_t *table, const float *data,
                                     int channel_count, const slice_blend_t *blend,
                                     grid_position_t y, vi column) {
    int slice_size = channel_count * table->width * table->height;
    vi index = y.index * table->width + column;
    return warp_lerp(warp_gather_blended(data, slice_size, blend, index),
                     warp_gather_blended(data, slice_size, blend, index + table->width),
                     y.fraction);
}

// Returns the value of `channel` at `point`, interpolated bilinearly and between views.
VF_INLINE vf slice_table_interpolate(const slice_table_t *table, const slice_blend_t *blend,
                                     int channel_count, int channel, square_point_t point) {
    const float *data = table->values + (ptrdiff_t)channel * table->width * table->height;
    grid_position_t x = warp_locate_node(point.x, table->width),
                    y = warp_locate_node(point.y, table->height);
    return warp_lerp(warp_interpolate_column(table, data, channel_count, blend, y, x.index),
                     warp_interpolate_column(table, data, channel_count, blend, y, x.index + 1),
                     x.fraction);
}

// Returns the integral over [0, `fraction`] of the line from `start_value` to `end_value`.
VF_INLINE vf warp_integrate_linear(vf fraction, vf start_value, vf end_value) {
    return fraction * (start_value + fraction * (end_value - start_value) * 0.5f);
}

// Returns the fraction at which warp_integrate_linear equals `mass`. This form of the quadratic
// formula has no cancellation where `start_value` is close to `end_value`.
VF_INLINE vf warp_invert_linear_integral(vf mass, vf start_value, vf end_value) {
    return warp_saturate(2 * mass /
                         (start_value + vf_sqrt(vf_max(start_value * start_value +
                                                           2 * mass * (end_value - start_value),
                                                       vf_set(0)))));
}

// Returns the integral of `table` along `row`.
VF_INLINE vf warp_get_row_integral(const slice_table_t *table, const slice_blend_t *blend, vi row) {
    return warp_gather_blended(table->conditional_cdf, table->width * table->height, blend,
                               (row + 1) * table->width - 1);
}

// Returns the integral of `table` from row 0 to `row`.
VF_INLINE vf warp_get_marginal_cdf(const slice_table_t *table, const slice_blend_t *blend, vi row) {
    return warp_gather_blended(table->marginal_cdf, table->height, blend, row);
}

// Maps `uniform` to a point that is distributed as `table`, by a binary search on each axis.
VF_INLINE square_point_t warp_sample(const slice_table_t *table, const slice_blend_t *blend,
                                     square_point_t uniform) {
    grid_position_t x = {}, y = {};
    for (int remaining_count = table->height - 1; remaining_count > 1;
         remaining_count -= remaining_count / 2)
        y.index +=
            (warp_get_marginal_cdf(table, blend, y.index + remaining_count / 2) <= uniform.y) &
            (remaining_count / 2);
    vf lower_row_integral = warp_get_row_integral(table, blend, y.index),
       upper_row_integral = warp_get_row_integral(table, blend, y.index + 1);
    y.fraction =
        warp_invert_linear_integral(uniform.y - warp_get_marginal_cdf(table, blend, y.index),
                                    lower_row_integral, upper_row_integral);

    vf mass = uniform.x * warp_lerp(lower_row_integral, upper_row_integral, y.fraction);
    for (int remaining_count = table->width - 1; remaining_count > 1;
         remaining_count -= remaining_count / 2)
        x.index += (warp_interpolate_column(table, table->conditional_cdf, 1, blend, y,
                                            x.index + remaining_count / 2) <= mass) &
                   (remaining_count / 2);
    x.fraction = warp_invert_linear_integral(
        mass - warp_interpolate_column(table, table->conditional_cdf, 1, blend, y, x.index),
        warp_interpolate_column(table, table->values, 1, blend, y, x.index),
        warp_interpolate_column(table, table->values, 1, blend, y, x.index + 1));
    return (square_point_t){(vf_from_int(x.index) + x.fraction) / (float)(table->width - 1),
                            (vf_from_int(y.index) + y.fraction) / (float)(table->height - 1)};
}

// Returns the uniform point that warp_sample maps to `point`.
VF_INLINE square_point_t warp_invert(const slice_table_t *table, const slice_blend_t *blend,
                                     square_point_t point) {
    grid_position_t x = warp_locate_node(point.x, table->width),
                    y = warp_locate_node(point.y, table->height);
    vf lower_row_integral = warp_get_row_integral(table, blend, y.index),
       upper_row_integral = warp_get_row_integral(table, blend, y.index + 1);
    vf mass = warp_interpolate_column(table, table->conditional_cdf, 1, blend, y, x.index) +
              warp_integrate_linear(
                  x.fraction, warp_interpolate_column(table, table->values, 1, blend, y, x.index),
                  warp_interpolate_column(table, table->values, 1, blend, y, x.index + 1));
    return (square_point_t){
        mass / warp_lerp(lower_row_integral, upper_row_integral, y.fraction),
        warp_get_marginal_cdf(table, blend, y.index) +
            warp_integrate_linear(y.fraction, lower_row_integral, upper_row_integral)};
}

// Returns the density of warp_sample at `point`, per unit area of the square.
VF_INLINE vf warp_evaluate_pdf(const slice_table_t *table, const slice_blend_t *blend,
                               square_point_t point) {
    return slice_table_interpolate(table, blend, 1, 0, point) *
           (float)((table->width - 1) * (table->height - 1));
}

#endif
