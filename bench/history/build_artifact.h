// A subject's compiled build as a single file, which remains loadable after its source and this
// program have changed.
#ifndef SC_BENCH_HISTORY_BUILD_ARTIFACT_H
#define SC_BENCH_HISTORY_BUILD_ARTIFACT_H

#include "suite/subjects/subject.h"

// Returns the shared library of the built-in SIMD models that is embedded in this program.
GBytes *build_artifact_get_models(void);

// Returns the build of `subject`, which is `models_library` for a built-in SIMD model. Fails for a
// kind of subject that has no compiled build.
GBytes *build_artifact_read(const subject_t *subject, GBytes *models_library, GError **error);

// Returns the compiler flags of `subject`, or NULL if they are unknown. The caller frees the text.
char *build_artifact_format_flags(const subject_t *subject);

// Returns the default parameters of `subject`, such as "alpha=0.5 rho=1". The caller frees the
// text.
char *build_artifact_format_params(const subject_t *subject);

// Returns the declared ranges of `subject`, such as "alpha=0.001:1 rho=0:1". The caller frees the
// text.
char *build_artifact_format_ranges(const subject_t *subject);

// Sets the declared ranges of `subject`, a stored build, from the text `ranges` that
// build_artifact_format_ranges returned. A range that `ranges` lacks is unbounded; it may be NULL.
void build_artifact_restore_ranges(subject_t *subject, const char *ranges);

// Opens the file at `path`, which holds an earlier or current build of `template_subject`. `params`
// is what build_artifact_format_params returned for that build, or NULL.
subject_t *build_artifact_open(const subject_t *template_subject, const char *path,
                               const char *params, GError **error);

#endif
