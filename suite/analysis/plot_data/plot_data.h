// Collects the grids and preview images from which a subject's report is plotted.
#ifndef SC_ANALYSIS_PLOT_DATA_PLOT_DATA_H
#define SC_ANALYSIS_PLOT_DATA_PLOT_DATA_H

#include "reports/result.h"
#include "suite/subjects/subject.h"

typedef struct {
    bool should_collect_grids, should_render_previews;
    grid_axes_t axes;
} plot_options_t;

// Adds grids for the checks that ran, and preview images, to `subject_result`. Changes no verdict.
// Skips a subject that crashed during the checks. Adds a note if the subject crashes now.
void plot_data_collect(const subject_t *subject, const plot_options_t *options,
                       unsigned worker_count, result_subject_t *subject_result);

#endif
