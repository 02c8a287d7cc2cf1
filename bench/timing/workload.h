// The input and output arrays on which a kernel is timed, and the timing loop.
#ifndef SC_BENCH_TIMING_WORKLOAD_H
#define SC_BENCH_TIMING_WORKLOAD_H

#include "suite/platform/scratch.h"
#include "suite/subjects/instance.h"

typedef struct {
    size_t item_count, row_stride; // the stride is in floats
    float *rows;                   // one row per component of each input and output
} workload_t;

// Returns zeroed memory that is shared with the workers forked later. Free it with munmap.
void *workload_map_shared_memory(size_t byte_count);

// Allocates rows for `item_count` items. If `is_shared`, workers forked later share them.
workload_t workload_create(size_t item_count, bool is_shared);

// Frees the rows of `workload`.
void workload_clear(workload_t *workload);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(workload_t, workload_clear)

// Returns the entry points of `subject` that are timed: all but the auxiliary ones.
entry_set_t workload_get_timed_entries(const subject_t *subject);

// Generates BATCH_MAX random inputs for `entry`. wo is uniform over the upper hemisphere. So is wi,
// except that it covers the sphere if `subject` transmits.
void workload_generate_inputs(const subject_t *subject, entry_t entry, uint64_t *random_state,
                              input_batch_t *inputs);

// Fills every item of `workload` with inputs from workload_generate_inputs.
void workload_fill_inputs(const workload_t *workload, const subject_t *subject, entry_t entry,
                          uint64_t seed, scratch_t *scratch);

// Runs `entry` over all items `pass_count` times, and returns the nanoseconds per item.
double workload_time_kernel(const workload_t *workload, instance_t *instance, entry_t entry,
                            size_t pass_count);

// Returns the number of passes, at least 1, that take `duration_ns` at `ns_per_item`.
size_t workload_get_pass_count(const workload_t *workload, double ns_per_item, double duration_ns);

// Copies the outputs of the first BATCH_MAX items, which must exist, and overwrites them with NaN.
// A kernel that writes nothing therefore cannot match the kernel that ran before it.
void workload_take_outputs(const workload_t *workload, output_batch_t *outputs);

// Returns |a - b| relative to the larger of |a|, |b| and COMPARE_FLOOR. Returns 1 if exactly one of
// the two is finite, and 0 if neither is.
double workload_get_relative_difference(double a, double b);

#endif
