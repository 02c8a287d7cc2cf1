// The parameter settings at which two subjects are timed against each other.
#ifndef SC_BENCH_TIMING_TIMING_SETTINGS_H
#define SC_BENCH_TIMING_TIMING_SETTINGS_H

#include "suite/declarations/contract.h"

typedef struct {
    float params[MAX_PARAMS]; // indexed as the newer subject declares them
} timing_setting_t;

// Returns an array of distinct timing_setting_t, whose first is the defaults of `after_contract`.
// The others reach both ends of each range and every listed value, and each pair of parameters at
// each combination of their ends. Only parameters that `before_contract` has too are varied, and
// only within its declared ranges.
GArray *timing_settings_plan(const contract_t *before_contract, const contract_t *after_contract);

// Adds the setting that timing_setting_format wrote as `text`, unless `settings` has it. Parameters
// that `text` lacks keep their defaults in `contract`. Returns the setting's index.
unsigned timing_settings_add_text(GArray *settings, const contract_t *contract, const char *text);

// Returns setting `index` as text, such as "alpha=0.5 rho=1". The caller frees it.
char *timing_setting_format(const GArray *settings, unsigned index, const contract_t *contract);

#endif
