// The HTML report of a result: the verdict, then the findings, then the remaining checks.
#ifndef SC_REPORTS_FORMATS_HTML_H
#define SC_REPORTS_FORMATS_HTML_H

#include "reports/plots/plot_collection.h"

// Returns the page. If gnuplot fails, sets `error` and returns a page that explains the missing
// plots.
char *html_format_result(const result_t *result, grid_axes_t axes, GError **error);

// Adds a table of statuses with one row per subject and one column per check.
void html_add_status_matrix(GString *page, const result_t *result);

// Adds the section of one subject. The plots of `collection` must have been rendered.
void html_add_subject(GString *page, const plot_collection_t *collection, guint subject_index);

#endif
