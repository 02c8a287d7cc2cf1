// Builds the plots of each check of a result.
#include "reports/plots/plot_collection.h"

#include "reports/plots/plot_builder.h"
#include "reports/result_spill.h"

#include <string.h>

enum { PLOT_BATCH_SIZE = 100 };

// Takes ownership of the list and of its plots; the list must have no free function.
static void register_plots(plot_collection_t *collection, const result_check_t *check,
                           GPtrArray *plots) {
    plot_deduplicate_names(plots, collection->used_names);
    g_ptr_array_extend(collection->plots, plots, nullptr, nullptr);
    g_hash_table_insert(collection->plots_by_check, (void *)check, plots);
}

plot_collection_t *plot_collection_create(const result_t *result, grid_axes_t axes,
                                          bool include_passed_checks) {
    plot_collection_t *collection = g_new(plot_collection_t, 1);
    *collection = (plot_collection_t){
        result,
        axes,
        include_passed_checks,
        result_build_labels(result),
        plot_list_create(),
        g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)g_ptr_array_unref),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr)};
    GPtrArray *overlays = g_ptr_array_new();
    plot_build_overlays(result, collection->subject_labels, overlays);
    register_plots(collection, nullptr, overlays);
    return collection;
}

// Builds the plots of the check's grids. Each builder adds nothing if its quantities are absent.
static void build_grid_plots(const plot_builder_t *builder) {
    plot_build_albedo(builder);
    plot_build_reciprocity(builder);
    plot_build_sampler(builder);
    const result_grid_t *value_grid = plot_builder_find_grid(builder, GRID_VALUE);
    if (value_grid && strcmp(value_grid->y.name, AXIS_CHANNEL) == 0)
        plot_build_fresnel(builder);
    else
        plot_build_lobes(builder);
}

void plot_collection_add_subject(plot_collection_t *collection, guint subject_index) {
    const result_subject_t *resident_subject = collection->result->subjects->pdata[subject_index];
    g_autoptr(result_subject_t) subject = result_load_subject(collection->result, subject_index);
    for (guint check_index = 0; check_index < subject->checks->len; check_index++) {
        const result_check_t *check = &g_array_index(subject->checks, result_check_t, check_index);
        plot_builder_t builder = {subject, collection->subject_labels[subject_index], check,
                                  collection->axes, g_ptr_array_new()};
        build_grid_plots(&builder);
        if (collection->include_passed_checks || check->status > STATUS_ALLOWED ||
            (check->status == STATUS_ALLOWED && builder.plots->len == 0))
            plot_build_cases(&builder);
        register_plots(collection,
                       &g_array_index(resident_subject->checks, result_check_t, check_index),
                       builder.plots);
    }
}

void plot_collection_free(plot_collection_t *collection) {
    g_strfreev(collection->subject_labels);
    g_hash_table_unref(collection->used_names);
    g_hash_table_unref(collection->plots_by_check);
    g_ptr_array_unref(collection->plots);
    g_free(collection);
}

GPtrArray *plot_collection_get_plots(const plot_collection_t *collection,
                                     const result_check_t *check) {
    return g_hash_table_lookup(collection->plots_by_check, check);
}

bool plot_collection_save_all(const result_t *result, grid_axes_t axes, plot_format_t format,
                              const char *output_directory, GError **error) {
    g_autoptr(plot_collection_t) collection = plot_collection_create(result, axes, true);
    for (guint i = 0; i < result->subjects->len; i++) {
        plot_collection_add_subject(collection, i);
        if (collection->plots->len < PLOT_BATCH_SIZE)
            continue;
        if (!gnuplot_save_plots(collection->plots, format, output_directory, error))
            return false;
        g_hash_table_remove_all(collection->plots_by_check);
        g_ptr_array_set_size(collection->plots, 0);
    }
    return gnuplot_save_plots(collection->plots, format, output_directory, error);
}
