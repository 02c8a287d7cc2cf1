// Splits f cos into the terms of Schlick's Fresnel approximation r0 (1 - e) + e, where e = (1 -
// wo.h)^5.
#ifndef SC_PROBES_SCHLICK_SPLIT_H
#define SC_PROBES_SCHLICK_SPLIT_H

#include "suite/probes/probe.h"

// The result's channels: the channel mean of f cos, that mean times 1 - e, and that mean times e.
enum { SPLIT_TOTAL, SPLIT_R0, SPLIT_R90 };

// Evaluates the subject at `inputs`, and stores the three terms as the channels of `result`.
SC_ISA_DECLARE(batch_function_t, probe_evaluate_schlick_split);
#define probe_evaluate_schlick_split SC_ISA_SELECT_CURRENT(probe_evaluate_schlick_split)

#endif
