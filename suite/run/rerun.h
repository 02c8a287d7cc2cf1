// Shell commands that reproduce a finding.
#ifndef SC_RUN_RERUN_H
#define SC_RUN_RERUN_H

#include "reports/result.h"
#include "suite/subjects/instance.h"

// Returns `text` as one shell word, with quotes only if they are needed.
char *rerun_quote_argument(const char *text);

// Returns a location that holds the inputs that the entry point of `call` takes.
result_location_t rerun_get_location(const call_record_t *call);

// Returns "shadecheck COMMAND SUBJECT", followed by the subject's --declare options and by the
// parameters and inputs of `location`.
GString *rerun_build_command(const char *command, const subject_t *subject,
                             const result_location_t *location);

#endif
