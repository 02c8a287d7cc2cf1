// The comparison of the `reciprocity` check, which its plots also use.
#ifndef SC_CHECKS_COMMON_RECIPROCITY_H
#define SC_CHECKS_COMMON_RECIPROCITY_H

#include "suite/checks/check.h"
#include "suite/checks/common/pair_search.h"

// Builds the comparison of each pair (wo, wi) with (wi, wo). Ignores `context`.
pair_comparison_fn_t reciprocity_build_comparison;

#endif
