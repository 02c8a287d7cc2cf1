// Pairs the subjects of a run with the entries of a baseline. An entry is identified by its path
// and by the macros that --declare defined.
#ifndef SC_PIPELINE_BASELINE_MATCH_H
#define SC_PIPELINE_BASELINE_MATCH_H

#include "reports/result.h"
#include "suite/run/settings.h"

typedef struct {
    const result_t *baseline;
    char **specs;
    const subject_options_t *options;
    int *entry_indices; // for each of `specs`, its entry in `baseline`, or -1
    bool *is_relocated; // for each of `specs`, whether its entry has another path
} baseline_match_t;

// Matches `specs`, the NULL-terminated subjects of all shards. All arguments are borrowed. Entries
// with errors never match. If the run and the baseline have one subject each, those two match
// whatever their paths.
baseline_match_t *baseline_match_create(const result_t *baseline, char **specs,
                                        const subject_options_t *options);

// Frees `match`.
void baseline_match_free(baseline_match_t *match);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(baseline_match_t, baseline_match_free)

// Returns a new reference to the entry of subject `spec_index`, or NULL. Adds a note to
// `subject_result` if there is none, or if it is that of another file or of other defines.
result_subject_t *baseline_match_load_entry(const baseline_match_t *match, guint spec_index,
                                            result_subject_t *subject_result);

// Returns the entries that no subject of the run matches, separated by commas, or NULL.
char *baseline_match_list_absent(const baseline_match_t *match);

// Returns a phrase that names a subject, check or parameter range that the baseline holds and a run
// of `selected_checks` omits, or NULL if the run omits nothing.
char *baseline_match_describe_omission(const baseline_match_t *match, check_set_t selected_checks);

#endif
