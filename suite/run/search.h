// A pattern search for a check's worst test case.
#ifndef SC_RUN_SEARCH_H
#define SC_RUN_SEARCH_H

#include "suite/run/check_run.h"

// Searches parameters and view directions for a worse outcome of the check, starting from its worst
// logged outcomes. Logs every test case that it runs.
void search_find_worst_case(check_run_t *run, check_index_t check_index);

#endif
