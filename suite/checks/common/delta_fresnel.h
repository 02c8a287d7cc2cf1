// Compares the power of a sampler's delta lobes with the subject's Fresnel term.
#ifndef SC_CHECKS_COMMON_DELTA_FRESNEL_H
#define SC_CHECKS_COMMON_DELTA_FRESNEL_H

#include "suite/checks/check.h"

// Merges into `outcome` the largest difference between the power of the delta lobes and what F
// gives them, over a range of views. F is sc_fresnel, or without it the expected Fresnel model.
// Does nothing if the subject has no delta lobe, or if F belongs to another lobe.
void delta_fresnel_test(const test_case_t *test_case, outcome_t *outcome);

#endif
