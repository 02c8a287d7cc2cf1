// Integrates slice tables with the trapezoidal rule, which is exact for bilinear interpolation.
#include "suite/subjects/measured/slice_table.h"

#include <glib.h>

void slice_table_clear(slice_table_t *table) {
    g_free(table->values);
    g_free(table->conditional_cdf);
    g_free(table->marginal_cdf);
}

void slice_table_build_cdfs(slice_table_t *table, size_t slice_count) {
    size_t width = (size_t)table->width, height = (size_t)table->height;
    table->conditional_cdf = g_new0(float, slice_count * width * height);
    table->marginal_cdf = g_new0(float, slice_count *height);
    for (size_t slice = 0; slice < slice_count; slice++) {
        float *values = table->values + slice * width * height,
              *marginal_cdf = table->marginal_cdf + slice * height;
        float *conditional_cdf = table->conditional_cdf + slice * width * height;
        double total_integral = 0, previous_row_integral = 0;
        for (size_t y = 0; y < height; y++) {
            double row_integral = 0;
            for (size_t i = y * width + 1; i < (y + 1) * width; i++)
                conditional_cdf[i] =
                    (float)(row_integral += ((double)values[i - 1] + values[i]) / 2);
            marginal_cdf[y] =
                (float)(total_integral += y > 0 ? (previous_row_integral + row_integral) / 2 : 0);
            previous_row_integral = row_integral;
        }
        float scale = total_integral == 0 ? 0 : (float)(1 / total_integral);
        for (size_t i = 0; i < width * height; i++) {
            values[i] *= scale;
            conditional_cdf[i] *= scale;
        }
        for (size_t y = 0; y < height; y++)
            marginal_cdf[y] *= scale;
    }
}
