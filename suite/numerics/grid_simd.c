// SIMD loops that bin points into the cells of a grid and sum cells into regions.
#include "suite/numerics/grid.h"
#include "suite/numerics/lanes.h"

typedef float float_channels_t __attribute__((vector_size(GRID_CHANNELS * sizeof(float))));
typedef double double_channels_t __attribute__((vector_size(GRID_CHANNELS * sizeof(double))));

// Returns the interval that contains each lane, and sets `fraction` to the position within it.
VF_INLINE vi find_interval(const grid_t *grid, int axis, vf coordinate, vf *fraction) {
    const float *knot = grid->knots[axis];
    vi interval = {};
    vf low = vf_set(knot[0]), high = vf_set(knot[1]);
    for (int i = 1; i < grid->cell_counts[axis]; i++) {
        vi is_past_knot = coordinate >= knot[i];
        interval -= is_past_knot;
        low = vf_select(is_past_knot, vf_set(knot[i]), low);
        high = vf_select(is_past_knot, vf_set(knot[i + 1]), high);
    }
    *fraction = (coordinate - low) / (high - low);
    return interval;
}

void SC_ISA_SYMBOL(grid_bin_points)(const grid_t *grid, size_t count, const chart_points_t *points,
                                    const float *density, const color_batch_t *color,
                                    grid_moments_t *moments) {
    alignas(64) float s[BATCH_CAPACITY], t[BATCH_CAPACITY];
    alignas(64) int32_t cell_indices[BATCH_CAPACITY];
    for (size_t i = 0; i < count; i += VF_LANES) {
        vf phi_fraction, x_fraction;
        vi index =
            find_interval(grid, AXIS_PHI, vf_load(points->coordinates[AXIS_PHI] + i),
                          &phi_fraction) *
                grid->cell_counts[AXIS_X] +
            find_interval(grid, AXIS_X, vf_load(points->coordinates[AXIS_X] + i), &x_fraction);
        vf_store(phi_fraction, s + i);
        vf_store(x_fraction, t + i);
        memcpy(cell_indices + i, &index, sizeof index);
    }
    for (size_t i = 0; i < count; i++) {
        float_channels_t value = {density[i], color->row[0][i], color->row[1][i], color->row[2][i]};
        float_channels_t *sum = (float_channels_t *)moments->cells[cell_indices[i]];
        sum[MOMENT_1] += value;
        sum[MOMENT_S] += value * s[i];
        sum[MOMENT_T] += value * t[i];
        sum[MOMENT_ST] += value * s[i] * t[i];
    }
}

void SC_ISA_SYMBOL(grid_accumulate_moments)(const grid_t *grid, const grid_moments_t *moments,
                                            grid_regions_t *sums) {
    int row_count = grid->cell_counts[AXIS_PHI], column_count = grid->cell_counts[AXIS_X];
    double_channels_t *region = (double_channels_t *)sums->values;
    double_channels_t previous_row_sums[GRID_MAX_X + 1] = {};
    for (int i = 0; i <= row_count; i++) {
        // Sums over this row's cells so far: unweighted, and weighted by 1 - s along phi.
        double_channels_t row_sum = {}, weighted_row_sum = {};
        for (int j = 0; j <= column_count; j++) {
            double_channels_t m[MOMENT_COUNT] = {};
            for (int k = 0; k < MOMENT_COUNT && i < row_count && j < column_count; k++)
                m[k] = __builtin_convertvector(
                    *(const float_channels_t *)moments->cells[i * column_count + j][k],
                    double_channels_t);
            row_sum += m[MOMENT_1];
            weighted_row_sum += m[MOMENT_1] - m[MOMENT_S];
            *region++ += previous_row_sums[j] + weighted_row_sum - (m[MOMENT_T] - m[MOMENT_ST]);
            previous_row_sums[j] += row_sum - m[MOMENT_T];
        }
    }
}

void SC_ISA_SYMBOL(grid_average_regions)(const grid_t *grid, const grid_regions_t *sums, int count,
                                         double scale, grid_regions_t *mean,
                                         grid_regions_t *variance) {
    int region_count = grid_get_region_count(grid);
    for (int r = 0; r < region_count; r++) {
        double_channels_t average = {}, squared_deviation_sum = {};
        for (int k = 0; k < count; k++)
            average += *(const double_channels_t *)sums[k].values[r];
        average /= (double)count;
        for (int k = 0; k < count; k++) {
            double_channels_t deviation = *(const double_channels_t *)sums[k].values[r] - average;
            squared_deviation_sum += deviation * deviation;
        }
        *(double_channels_t *)mean->values[r] = average * scale;
        *(double_channels_t *)variance->values[r] =
            squared_deviation_sum * (scale * scale / (count * (count - 1.0)));
    }
}
