// The HTML dashboard of a whole history.
#ifndef SC_BENCH_HISTORY_DASHBOARD_H
#define SC_BENCH_HISTORY_DASHBOARD_H

#include "bench/history/history_store.h"

// Returns the page for `history`, or NULL if gnuplot fails. The caller frees the text.
char *dashboard_render_page(const history_store_t *history, GError **error);

#endif
