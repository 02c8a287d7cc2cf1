// The macros that the command line defines for a subject. With its path, they identify the subject
// in a baseline.
#ifndef SC_SUBJECTS_DEFINES_H
#define SC_SUBJECTS_DEFINES_H

#include "suite/subjects/subject.h"

// Returns each macro that `options->extra_declarations` define with `define`, `replace` or
// `cflags -D`, as NAME=BODY, sorted and without duplicates. Invalid lines are ignored. Free the
// result with g_strfreev.
char **defines_list_macros(const subject_options_t *options);

#endif
