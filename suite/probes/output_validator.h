// Records non-finite, negative and malformed outputs in the violations of a probe.
#ifndef SC_PROBES_OUTPUT_VALIDATOR_H
#define SC_PROBES_OUTPUT_VALIDATOR_H

#include "suite/probes/probe.h"

// Records the non-finite and negative values among the `outputs` of `entry`.
void validator_check_outputs(probe_t *probe, entry_t entry, const input_batch_t *inputs,
                             const output_batch_t *outputs);

// Classifies `samples` from their outputs, and records the malformed ones.
void validator_check_samples(probe_t *probe, const input_batch_t *inputs, sample_batch_t *samples);

#endif
