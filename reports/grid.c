// Allocates and frees result grids.
#include "reports/grid.h"

static result_axis_t copy_axis(result_axis_t axis) {
    return (result_axis_t){g_strdup(axis.name), axis.count,
                           g_memdup2(axis.coordinates, axis.count * sizeof(float))};
}

result_grid_t *result_grid_create(const char *check_id, const char *quantity, result_axis_t x_axis,
                                  result_axis_t y_axis, size_t param_count) {
    size_t cell_count = x_axis.count * y_axis.count;
    result_grid_t *grid = g_new(result_grid_t, 1);
    *grid = (result_grid_t){g_strdup(check_id),
                            g_strdup(quantity),
                            copy_axis(x_axis),
                            copy_axis(y_axis),
                            .params = g_new0(float, param_count + 1),
                            .values = g_new0(float, cell_count)};
    return grid;
}

void result_grid_free(result_grid_t *grid) {
    const void *allocations[] = {grid->check_id,      grid->quantity, grid->x.name,
                                 grid->x.coordinates, grid->y.name,   grid->y.coordinates,
                                 grid->params,        grid->values};
    for (size_t i = 0; i < G_N_ELEMENTS(allocations); i++)
        g_free((void *)allocations[i]);
    g_free(grid);
}
