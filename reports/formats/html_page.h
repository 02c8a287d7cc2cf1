// A self-contained, responsive HTML page with light and dark themes. Write its body with
// escape_append_markup.
// The stylesheet defines these classes: each status name and `quiet` (text colors), `badge`,
// `scroll` (wraps a wide table), `plots` and `pictures` (wrap figures), and `number` (a table
// cell).
#ifndef SC_REPORTS_FORMATS_HTML_PAGE_H
#define SC_REPORTS_FORMATS_HTML_PAGE_H

#include "reports/formats/escape.h"
#include "reports/plots/plot.h"

// Returns a page with the given `title` and an open body.
GString *html_page_begin(const char *title);

// Closes and frees `page`, and returns its text.
char *html_page_end(GString *page);

// Adds `plot` as a figure, if it has been rendered. `caption` may be NULL.
void html_page_add_plot(GString *page, const plot_t *plot, const char *caption);

// Adds a grid of figures. `plots` may be NULL.
void html_page_add_plots(GString *page, const GPtrArray *plots);

// Adds `png` as an embedded image. `caption` may be NULL.
void html_page_add_png(GString *page, GBytes *png, const char *caption);

#endif
