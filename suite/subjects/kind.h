// The interface of a subject loader. Every loader exposes its subject as an sc_plugin.
#ifndef SC_SUBJECTS_KIND_H
#define SC_SUBJECTS_KIND_H

#include "suite/subjects/instance.h"
#include "suite/subjects/subject.h"

#include <shadecheck.h>

struct subject_kind {
    const char *extensions; // file extensions, each followed by a space
    // Runs in the parent process: parses the declarations, calls subject_apply_options, and builds
    // the subject. NULL if the declarations come from the plugin manifest.
    bool (*prepare)(subject_t *subject, GError **error);
    // Runs in a worker: returns the plugin, or NULL with `error` set. A loader that calls its
    // subject one item at a time records each item in `trace`.
    const sc_plugin *(*load)(const subject_t *subject, call_trace_t *trace, GError **error);
    GDestroyNotify release; // frees subject->loader_data
    // Runs in a worker, after `load`: returns a note for the report, such as the name of the
    // renderer. May be NULL.
    char *(*get_note)(void);
    // The build and shader declarations that this kind supports, separated by spaces. May be NULL.
    const char *build_keywords;
};

// The kinds that are selected by file extension. Each loader defines its own KIND_NAME.
#define FOR_EACH_FILE_KIND                                                                         \
    KIND(ADAPTER)                                                                                  \
    KIND(PLUGIN)                                                                                   \
    KIND(GLSL)                                                                                     \
    KIND(HLSL)                                                                                     \
    KIND(EXPLORER)                                                                                 \
    KIND(PYTHON)                                                                                   \
    KIND(MERL)                                                                                     \
    KIND(RGL)

#define KIND(name) extern const subject_kind_t KIND_##name;
FOR_EACH_FILE_KIND
KIND(BUILT_IN)
#undef KIND

// Adds the --declare lines after the subject's own, finalizes the parser, and applies the
// replacement expectations and the --set overrides.
bool subject_apply_options(subject_t *subject, GError **error);

#endif
