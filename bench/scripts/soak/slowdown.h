// Injects a known slowdown into a subject.
#ifndef SC_BENCH_SCRIPTS_SOAK_SLOWDOWN_H
#define SC_BENCH_SCRIPTS_SOAK_SLOWDOWN_H

#include "suite/subjects/subject.h"

// Restricts two subjects of the same kind to `entry`, and makes `after_subject` process
// `slowdown_fraction` of its items twice. Only the most recent pair of subjects is valid.
bool slowdown_inject(subject_t *before_subject, subject_t *after_subject, entry_t entry,
                     double slowdown_fraction, GError **error);

#endif
