// Detects a sampler and a pdf that use different values of one parameter.
#ifndef SC_DIAGNOSIS_HINTS_SAMPLER_H
#define SC_DIAGNOSIS_HINTS_SAMPLER_H

#include "suite/diagnosis/hint_context.h"

// Returns a hint if the sampler matches the pdf at another value of one parameter, or NULL.
char *hint_detect_roughness_mismatch(const hint_context_t *context);

#endif
