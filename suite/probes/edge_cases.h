// Inputs that random sampling never produces: poles, the horizon, exact mirror directions, and the
// bounds of u.
#ifndef SC_PROBES_EDGE_CASES_H
#define SC_PROBES_EDGE_CASES_H

#include "suite/probes/probe.h"

// Calls every entry point with its edge cases, the simplest first. The results are the probe's
// violations.
void edge_cases_run(probe_t *probe, uint64_t seed);

#endif
