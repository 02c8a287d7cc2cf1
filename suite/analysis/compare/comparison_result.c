// Tracks the worst case and the bounding box of the mismatches.
#include "suite/analysis/compare/comparison_result.h"

#include "suite/run/rerun.h"

#include <math.h>
#include <string.h>

// The sweep starts with the simplest settings, which are the easiest to rerun. A later case
// replaces the worst one only if its difference is larger by this factor, an empirical choice.
constexpr double REPLACEMENT_RATIO = 1.02;

static void extend_range(value_range_t *range, float x, bool is_first) {
    *range = is_first ? (value_range_t){x, x}
                      : (value_range_t){fminf(range->min, x), fmaxf(range->max, x)};
}

bool comparison_result_update_worst(comparison_result_t *result, double difference,
                                    bool is_mismatch, const input_point_t *point) {
    bool is_first = is_mismatch && result->mismatch_count == 0;
    if (is_mismatch) {
        result->mismatch_count++;
        result->status = STATUS_FAIL;
        for (int i = 0; i < MAX_PARAMS; i++)
            extend_range(&result->param_ranges[i], point->params[i], is_first);
        extend_range(&result->cos_o_range,
                     point->location.wo.is_set ? point->location.wo.components[2] : NAN, is_first);
        extend_range(&result->cos_i_range,
                     point->location.wi.is_set ? point->location.wi.components[2] : NAN, is_first);
    }
    if (!is_first && (difference <= REPLACEMENT_RATIO * result->max_difference ||
                      is_mismatch != (result->mismatch_count > 0)))
        return false;
    result->max_difference = difference;
    result->worst_point = *point;
    return true;
}

void comparison_result_set_description(comparison_result_t *result, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_free(result->description);
    result->description = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

input_point_t input_point_from_call(const float *params, const call_record_t *call) {
    input_point_t point = {.location = rerun_get_location(call)};
    memcpy(point.params, params, sizeof point.params);
    return point;
}

void comparison_result_clear(void *result) {
    g_free(((comparison_result_t *)result)->name);
    g_free(((comparison_result_t *)result)->description);
}
