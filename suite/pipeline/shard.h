// Splits the subjects of one command among several processes or machines. A shard holds whole,
// consecutive subjects, so that `report` merges shards by concatenation.
#ifndef SC_PIPELINE_SHARD_H
#define SC_PIPELINE_SHARD_H

#include "suite/run/settings.h"

// The subjects with indices in [first_index, end_index), out of `subject_count`.
typedef struct {
    guint first_index, end_index, subject_count;
} shard_t;

// Returns shard `shard_number` of `shard_count`, counted from 1. Shard sizes differ by at most 1.
shard_t shard_select(guint shard_number, guint shard_count, guint subject_count);

// Returns whether `shard` omits any subject.
static inline bool shard_is_partial(shard_t shard) {
    return shard.end_index - shard.first_index < shard.subject_count;
}

// Returns a hash of the arguments that all shards of one run have in common. `report` uses it to
// keep the shards of one run from filling the gaps of another. `specs` is NULL-terminated.
guint32 shard_compute_run_hash(char **specs, const subject_options_t *options,
                               const run_settings_t *settings);

#endif
