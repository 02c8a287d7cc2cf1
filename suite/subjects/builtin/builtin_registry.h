// The built-in subjects: the SIMD models, and the BRDFs and BTDFs of the reference library.
#ifndef SC_SUBJECTS_BUILTIN_BUILTIN_REGISTRY_H
#define SC_SUBJECTS_BUILTIN_BUILTIN_REGISTRY_H

#include "suite/subjects/subject.h"

#include <shadecheck.h>

// Returns the names of all built-in subjects. Free the array with g_strfreev.
char **builtin_list_names(void);

// Returns the names of the SIMD models. Free the array with g_strfreev.
char **builtin_list_simd_names(void);

// Returns whether `subject` is one of the built-in SIMD models.
bool builtin_is_simd_model(const subject_t *subject);

// Returns the plugin of the built-in subject `name`, ignoring letter case, or NULL if there is
// none.
const sc_plugin *builtin_find_plugin(const char *name);

#endif
