// A summary of the outputs of all entry points for a fixed set of inputs.
#ifndef SC_PROBES_FINGERPRINT_H
#define SC_PROBES_FINGERPRINT_H

#include "suite/probes/probe.h"

typedef struct {
    uint64_t digest;
    entry_set_t nonzero_entries; // those with a nonzero output
    bool reflects;               // a value or weight on the side of the view is nonzero
    bool transmits;              // a value or weight on the other side is nonzero
    bool is_z_up; // the values are not all zero, and a rotation of 180° about Z preserves them
} fingerprint_t;

// Returns the fingerprint of the subject at the probe's current parameters.
fingerprint_t probe_compute_fingerprint(probe_t *probe);

#endif
