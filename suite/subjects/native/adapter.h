// C and C++ adapters: built in the parent, and called item by item in a worker.
#ifndef SC_SUBJECTS_NATIVE_ADAPTER_H
#define SC_SUBJECTS_NATIVE_ADAPTER_H

#include "suite/subjects/kind.h"

bool adapter_build(subject_t *subject, GError **error);

#endif
