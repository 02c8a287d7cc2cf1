// The skip reason for missing entry points.
#ifndef SC_CHECKS_COMMON_SKIP_REASON_H
#define SC_CHECKS_COMMON_SKIP_REASON_H

#include "suite/checks/check.h"

// Returns a skip reason that names the first of eval, sampler and pdf that is in `required_entries`
// but not in `present_entries`, or NULL if none is missing.
const char *check_describe_missing_entries(entry_set_t present_entries,
                                           entry_set_t required_entries);

#endif
