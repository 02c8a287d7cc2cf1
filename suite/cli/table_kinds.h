// The handler of each kind of `shadecheck table`. Each returns the exit status.
#ifndef SC_CLI_TABLE_KINDS_H
#define SC_CLI_TABLE_KINDS_H

#include "suite/cli/table_request.h"

// Bakes and reports a table of the directional albedo.
int table_run_albedo(const table_request_t *request, GError **error);

// Bakes and reports a table of the split sum's scale and bias.
int table_run_dfg(const table_request_t *request, GError **error);

// Fits an LTC table, measures an existing one, or both, and reports the errors.
int table_run_ltc(const table_request_t *request, GError **error);

// Tabulates the BRDF in the MERL format.
int table_run_merl(const table_request_t *request, GError **error);

#endif
