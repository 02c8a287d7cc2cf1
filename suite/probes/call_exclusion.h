// Omits the edge cases that crash a subject, so that a retry of the test case reaches the others.
#ifndef SC_PROBES_CALL_EXCLUSION_H
#define SC_PROBES_CALL_EXCLUSION_H

#include "suite/platform/scratch.h"
#include "suite/subjects/instance.h"

// Each exclusion costs a retry in a new worker. Empirical: one cause needs up to about 12.
enum { MAX_CALL_EXCLUSIONS = 32 };

// A call is excluded if it is of the entry point of an item, and meets all of its conditions.
typedef struct {
    unsigned count;
    struct {
        entry_t entry;
        unsigned condition_mask; // from cause_classify_call
    } items[MAX_CALL_EXCLUSIONS];
} call_exclusions_t;

// Calls `entry` as instance_call does, except that the outputs of excluded items are zero.
void call_exclusions_call_entry(const call_exclusions_t *exclusions, instance_t *instance,
                                scratch_t *scratch, entry_t entry, const input_batch_t *inputs,
                                output_batch_t *outputs);

#endif
