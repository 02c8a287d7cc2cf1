// Tabulates a subject, at its default parameters, in the MERL file format.
#ifndef SC_ANALYSIS_MERL_TABLE_H
#define SC_ANALYSIS_MERL_TABLE_H

#include "suite/runner/subject_runner.h"
#include "suite/subjects/subject.h"

// Returns the MERL_FILE_SIZE bytes of the file, or NULL on error. A negative or non-finite value is
// stored as missing data, and counted in `invalid_count`. `report_progress` may be NULL.
char *merl_table_bake(const subject_t *subject, unsigned worker_count,
                      progress_fn_t *report_progress, size_t *invalid_count, GError **error);

#endif
