// All plots of a result, indexed by check.
#ifndef SC_REPORTS_PLOTS_PLOT_COLLECTION_H
#define SC_REPORTS_PLOTS_PLOT_COLLECTION_H

#include "reports/plots/gnuplot.h"
#include "reports/result.h"

typedef struct {
    const result_t *result;
    grid_axes_t axes;
    bool include_passed_checks;
    char **subject_labels;      // from result_build_labels
    GPtrArray *plots;           // owns every plot
    GHashTable *plots_by_check; // from a check, or NULL, to its list of plots
    GHashTable *used_names;     // the file names already assigned
} plot_collection_t;

// Creates a collection that holds the overlay plots of `result`. A passed check gets a plot of its
// test cases only if `include_passed_checks` is set.
plot_collection_t *plot_collection_create(const result_t *result, grid_axes_t axes,
                                          bool include_passed_checks);

// Frees `collection` and its plots.
void plot_collection_free(plot_collection_t *collection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(plot_collection_t, plot_collection_free)

// Builds the plots of every check of the subject at `subject_index`.
void plot_collection_add_subject(plot_collection_t *collection, guint subject_index);

// Returns the plots of `check`, or the overlay plots if `check` is NULL. Returns NULL if the
// check's subject has not been added.
GPtrArray *plot_collection_get_plots(const plot_collection_t *collection,
                                     const result_check_t *check);

// Writes every plot of `result` to `output_directory`, in batches that bound memory use.
bool plot_collection_save_all(const result_t *result, grid_axes_t axes, plot_format_t format,
                              const char *output_directory, GError **error);

#endif
