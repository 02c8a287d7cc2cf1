// A batch of inputs to one entry point at one parameter setting, which both subjects process in
// three steps.
#ifndef SC_ANALYSIS_COMPARE_VALUE_BATCH_H
#define SC_ANALYSIS_COMPARE_VALUE_BATCH_H

#include "suite/analysis/compare/subject_pair.h"
#include "suite/probes/compare.h"

enum { INPUTS_PER_SIDE = 256, INPUTS_PER_BATCH = SIDE_COUNT * INPUTS_PER_SIDE };

typedef enum {
    STEP_GENERATE_INPUTS, // each side generates half of the inputs, concentrated at its own lobes
    STEP_EVALUATE,        // each side stores its values, which are f |wi.z| for eval
    STEP_COMPARE, // each side measures the differences that its own rounding does not explain
} value_batch_step_t;

typedef struct {
    call_record_t call;
    color_t values[SIDE_COUNT]; // a direction fills the three channels, and a scalar is replicated
    float errors[SIDE_COUNT];
    bool is_cancellation; // the rounding of a cosine would explain the error
} value_batch_item_t;

typedef struct {
    value_batch_step_t step;
    entry_set_t entries;
    uint64_t seed;
    float params[MAX_PARAMS];
    bool is_stochastic;                        // at least one subject is stochastic at `params`
    call_record_t non_finite_call[SIDE_COUNT]; // the first edge case with a non-finite output
    bool has_non_finite_call[SIDE_COUNT];
    // Among the items that pass individually: the largest difference, or their common bias.
    difference_t residual_differences[SIDE_COUNT];
    value_batch_item_t items[INPUTS_PER_BATCH];
} value_batch_t;

// Runs the current step of a value_batch_t, with a side_context_t as the context. A sampler
// supports only STEP_GENERATE_INPUTS, which searches its edge cases for non-finite outputs.
subject_runner_job_fn_t value_batch_run_step;

#endif
