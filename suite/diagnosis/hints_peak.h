// Detects precision loss in the specular peak.
#ifndef SC_DIAGNOSIS_HINTS_PEAK_H
#define SC_DIAGNOSIS_HINTS_PEAK_H

#include "suite/diagnosis/hint_context.h"

// Returns a hint if float cancellation, an epsilon or a clamp causes the failure, or NULL.
char *hint_detect_peak_precision_loss(const hint_context_t *context);

#endif
