// Helpers for the checks that use the albedo.
#ifndef SC_CHECKS_COMMON_ENERGY_H
#define SC_CHECKS_COMMON_ENERGY_H

#include "suite/checks/check.h"
#include "suite/checks/common/skip_reason.h"

// Returns the skip reason if the albedo is available neither from eval nor from the sample weights,
// or NULL.
static inline const char *energy_get_skip_reason(const contract_t *contract, entry_set_t entries) {
    (void)contract;
    return entry_set_has_sample_weights(entries)
               ? nullptr
               : check_describe_missing_entries(entries, ENTRIES_VALUE);
}

// Returns the albedo that an `expect albedo_*` line gives at the test case's view, or NaN if there
// is no such line.
static inline double energy_get_expected_albedo(const test_case_t *test_case, int channel) {
    double rgb[CHANNEL_COUNT];
    expectations_evaluate_rgb(&test_case->probe->expectations, REF_ALBEDO, test_case->wo,
                              test_case->wo, rgb);
    return rgb[channel];
}

#endif
