#include "suite/pipeline/shard.h"

// Saved shards contain the hash, so its definition must not change.
enum { HASH_MULTIPLIER = 31 };

// Returns ceil(shard_number * subject_count / shard_count).
static guint get_end_index(guint64 shard_number, guint shard_count, guint subject_count) {
    return (guint)((shard_number * subject_count + shard_count - 1) / shard_count);
}

shard_t shard_select(guint shard_number, guint shard_count, guint subject_count) {
    return (shard_t){get_end_index(shard_number - 1, shard_count, subject_count),
                     get_end_index(shard_number, shard_count, subject_count), subject_count};
}

// Each CI job may have its own working directory, so only the base name of an absolute path counts.
// With `may_contain_paths`, a path may start anywhere in an argument.
static guint32 hash_arguments(guint32 hash, char **arguments, bool may_contain_paths) {
    for (; arguments && *arguments; arguments++) {
        g_autofree char *base_name = g_path_get_basename(*arguments);
        bool has_directory = may_contain_paths || g_path_is_absolute(*arguments);
        hash = HASH_MULTIPLIER * hash + g_str_hash(has_directory ? base_name : *arguments);
    }
    return hash;
}

guint32 shard_compute_run_hash(char **specs, const subject_options_t *options,
                               const run_settings_t *settings) {
    guint32 hash = HASH_MULTIPLIER * settings->seed + settings->effort;
    hash = HASH_MULTIPLIER * hash + check_set_hash(settings->selected_checks);
    hash = hash_arguments(hash, specs, false);
    hash = hash_arguments(hash, options->overrides, false);
    return hash_arguments(hash, options->extra_declarations, true);
}
