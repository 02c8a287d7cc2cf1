// Bounds the memory of a result with many subjects. Beyond the first few, each subject's test
// cases, series, grids and images are moved to a temporary file; its other fields stay in memory.
#ifndef SC_REPORTS_RESULT_SPILL_H
#define SC_REPORTS_RESULT_SPILL_H

#include "reports/result.h"

// Spills the last subject of `result`, which must be complete. `json` is its serialized text, or
// NULL to serialize it here. If the write fails, the subject stays in memory.
void result_spill_last_subject(result_t *result, const GString *json);

// Returns the subject at `index` with all of its data. Release it with result_subject_unref.
result_subject_t *result_load_subject(const result_t *result, guint index);

// Returns the JSON text of `subject`, whether or not it is spilled.
GString *result_serialize_subject(const result_subject_t *subject);

#endif
