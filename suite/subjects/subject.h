// A subject: the implementation under test. Its code runs only in worker processes, through an
// instance_t.
#ifndef SC_SUBJECTS_SUBJECT_H
#define SC_SUBJECTS_SUBJECT_H

#include "suite/declarations/declaration_parser.h"
#include "suite/subjects/entries.h"

typedef struct subject_kind subject_kind_t;

// Each array is NULL-terminated. The first three may be NULL.
typedef struct {
    char **extra_declarations;    // the lines of --declare
    char **overrides;             // the NAME=X assignments of --set
    char **expectations;          // `expect` lines that replace all others
    double timeout_seconds;       // the time limit of one call
    const char *const *check_ids; // the ids that `allow` and `tolerance` may name
} subject_options_t;

typedef struct {
    char *spec; // a path or a built-in name, as given on the command line
    char *name;
    subject_options_t options; // its arrays are borrowed
    const subject_kind_t *kind;
    contract_t contract;
    build_options_t build_options;
    shader_options_t shader_options;
    declaration_parser_t parser; // writes to the three fields above
    entry_set_t entries;
    entry_set_t redundant_entries; // defined beside their alternative, and left out of `entries`
    GPtrArray *notes;              // messages for the report
    int library_fd;                // the descriptor of an adapter's compiled library, or -1
    void *loader_data;             // set by kind->prepare, and read by kind->load
    bool is_measured;              // noisy data: pointwise checks test the median error
} subject_t;

// Returns a subject with no kind, declarations or entry points. subject_open fills one in.
subject_t *subject_create(const char *spec, const subject_options_t *options);

// Frees `subject` and its loader data, and closes its library.
void subject_free(subject_t *subject);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(subject_t, subject_free)

// Sets `params` to the default value of each parameter, and the unused elements to 0.
void subject_get_default_params(const subject_t *subject, float params[MAX_PARAMS]);

#endif
