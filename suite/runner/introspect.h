// Finds a subject's entry points and manifest. Loading runs the subject's code, so a worker does
// it.
#ifndef SC_RUNNER_INTROSPECT_H
#define SC_RUNNER_INTROSPECT_H

#include "suite/subjects/subject.h"

// Loads `subject` in a worker, and sets its entry points. For a kind without a `prepare` step, also
// reads the declarations from its manifest. Returns false if the subject does not load.
bool subject_introspect(subject_t *subject, GError **error);

#endif
