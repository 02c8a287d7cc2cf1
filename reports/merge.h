// Merging of saved results, including the shards of one run.
#ifndef SC_REPORTS_MERGE_H
#define SC_REPORTS_MERGE_H

#include "reports/result.h"

// Appends the subjects of `source` to `destination`; the two results then share them. If the seed
// or effort differs, each appended subject records its own in a note.
void result_merge(result_t *destination, result_t *source);

// Restores the subject order of each sharded run. Clears the shard origins of complete runs, and
// adds the subjects that incomplete runs lack to `missing_subject_count`.
void result_join_shards(result_t *result);

// Returns a message about the missing shards, or NULL if none is missing.
char *result_describe_missing_shards(const result_t *result);

#endif
