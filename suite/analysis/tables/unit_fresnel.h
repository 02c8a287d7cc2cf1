// Sets a subject's parameters so that its Fresnel term is 1, as the split-sum terms require.
#ifndef SC_ANALYSIS_TABLES_UNIT_FRESNEL_H
#define SC_ANALYSIS_TABLES_UNIT_FRESNEL_H

#include "suite/analysis/tables/table.h"

// Fixes at 1 each variable parameter that is the reflectance at normal incidence, according to an
// `expect` line or to its name.
void unit_fresnel_fix_named_params(contract_t *contract);

// Tests whether the subject of `source` is a mirror at the smooth end of its axis. If it is not,
// searches the ends of the other parameters' ranges for a setting at which it is, and makes that
// the default in `contract`, which must be the subject's own. Returns NULL on success, and with
// `error` set. Otherwise returns the evidence that the Fresnel term is not 1; the caller frees it.
char *unit_fresnel_find_setting(const table_source_t *source, contract_t *contract, GError **error);

#endif
