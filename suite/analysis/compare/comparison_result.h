// The differences between two subjects in one quantity: the worst case, and the extent of all.
#ifndef SC_ANALYSIS_COMPARE_COMPARISON_RESULT_H
#define SC_ANALYSIS_COMPARE_COMPARISON_RESULT_H

#include "reports/result.h"
#include "suite/subjects/instance.h"

typedef struct {
    float params[MAX_PARAMS];   // indexed as the first subject declares them
    result_location_t location; // only its inputs are set
} input_point_t;

typedef struct {
    float min, max;
} value_range_t;

typedef struct {
    char *name;
    const char *unit;
    status_t status; // STATUS_FAIL if the subjects differ; STATUS_SKIPPED if it is informational
    double max_difference;
    input_point_t worst_point;
    char *description;                 // the values of both subjects at `worst_point`; may be NULL
    size_t case_count, mismatch_count; // of inputs or, for a sampler and the albedo, of views
    // The bounding box of all mismatches.
    value_range_t param_ranges[MAX_PARAMS], cos_o_range, cos_i_range;
} comparison_result_t;

// Returns the point that has the parameters `params` and the inputs of `call`.
input_point_t input_point_from_call(const float *params, const call_record_t *call);

// Records the `difference` at `point`, and counts it if `is_mismatch`. Returns whether it is the
// new worst case, for which the caller then sets the description.
bool comparison_result_update_worst(comparison_result_t *result, double difference,
                                    bool is_mismatch, const input_point_t *point);

// Replaces the description of `result` by a formatted string.
void comparison_result_set_description(comparison_result_t *result, const char *format, ...)
    G_GNUC_PRINTF(2, 3);

// Frees the strings of the comparison_result_t at `result`. This is a GDestroyNotify.
void comparison_result_clear(void *result);

#endif
