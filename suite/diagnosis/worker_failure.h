// Diagnoses a crash, exit or timeout of the subject.
#ifndef SC_DIAGNOSIS_WORKER_FAILURE_H
#define SC_DIAGNOSIS_WORKER_FAILURE_H

#include "suite/run/check_run.h"

// Returns `failure` with the batch item that caused it, and the last line that the subject printed.
finding_t worker_failure_diagnose(check_run_t *run, finding_t failure);

#endif
