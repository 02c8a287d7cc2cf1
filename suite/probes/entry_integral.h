// Integrates an entry point over the domain of one of its inputs. Integrals of a BSDF over wi use
// the view estimator, whose chart follows the lobes.
#ifndef SC_PROBES_ENTRY_INTEGRAL_H
#define SC_PROBES_ENTRY_INTEGRAL_H

#include "suite/probes/probe.h"

typedef struct {
    double value[CHANNEL_COUNT], standard_error[CHANNEL_COUNT];
} entry_integral_t;

// Returns the integral of the color or scalar that the entry point of `call` returns, over the
// domain of `input`. The other inputs keep their values in `call`.
entry_integral_t probe_integrate_entry(probe_t *probe, const call_record_t *call,
                                       input_index_t input, uint64_t seed);

#endif
