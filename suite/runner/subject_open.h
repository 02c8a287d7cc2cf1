// Opens a subject: selects its loader, reads its declarations, builds it and introspects it.
#ifndef SC_RUNNER_SUBJECT_OPEN_H
#define SC_RUNNER_SUBJECT_OPEN_H

#include "suite/subjects/subject.h"

// Opens `spec`, which is a path or the name of a built-in model. The subject borrows the arrays in
// `options`. Returns NULL if it cannot be read, built or loaded.
subject_t *subject_open(const char *spec, const subject_options_t *options, GError **error);

// Opens `spec` with the loader `kind`, whatever its extension. A NULL `kind` acts as subject_open.
subject_t *subject_open_with_kind(const subject_kind_t *kind, const char *spec,
                                  const subject_options_t *options, GError **error);

// Returns whether `path` has the file extension of any kind of subject.
bool subject_has_known_extension(const char *path);

#endif
