// Merges results, and reassembles sharded runs.
#include "reports/merge.h"

#include "reports/result_spill.h"

#include <string.h>

#define SETTINGS_NOTE_PREFIX "checked with --seed "

// Returns whether an earlier merge recorded the subject's own seed and effort in a note.
static bool has_settings_note(const result_subject_t *subject) {
    for (guint i = 0; i < subject->notes->len; i++)
        if (g_str_has_prefix(subject->notes->pdata[i], SETTINGS_NOTE_PREFIX))
            return true;
    return false;
}

void result_merge(result_t *destination, result_t *source) {
    bool has_same_settings =
        source->seed == destination->seed && strcmp(source->effort, destination->effort) == 0;
    for (guint i = 0; i < source->subjects->len; i++) {
        result_subject_t *resident_subject = source->subjects->pdata[i];
        bool needs_note = !has_same_settings && !has_settings_note(resident_subject);
        result_subject_t *subject =
            needs_note ? result_load_subject(source, i) : g_rc_box_acquire(resident_subject);
        if (needs_note)
            g_ptr_array_add(subject->notes, g_strdup_printf(SETTINGS_NOTE_PREFIX "%u --effort %s",
                                                            source->seed, source->effort));
        g_ptr_array_add(destination->subjects, subject);
        result_spill_last_subject(destination, nullptr);
    }
}

typedef struct {
    guint run_start_index; // the index of its run's first subject; its own if unsharded
    result_subject_t *subject;
} sort_entry_t;

static int compare_sort_entries(const void *first, const void *second) {
    const sort_entry_t *a = first, *b = second;
    guint32 i = a->subject->shard_origin.subject_index, j = b->subject->shard_origin.subject_index;
    return a->run_start_index != b->run_start_index
               ? (a->run_start_index > b->run_start_index ? 1 : -1)
               : (i > j) - (i < j);
}

static GArray *sort_subjects_by_run(const result_t *result) {
    GArray *sort_entries = g_array_new(FALSE, FALSE, sizeof(sort_entry_t));
    g_autoptr(GHashTable) run_start_indices =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < result->subjects->len; i++) {
        sort_entry_t entry = {i, result->subjects->pdata[i]};
        char *run_key = g_strdup_printf("%u %u", entry.subject->shard_origin.run_hash,
                                        entry.subject->shard_origin.subject_count);
        const guint *run_start_index = g_hash_table_lookup(run_start_indices, run_key);
        entry.run_start_index =
            run_start_index && entry.subject->shard_origin.subject_count ? *run_start_index : i;
        g_hash_table_insert(run_start_indices, run_key,
                            g_memdup2(&entry.run_start_index, sizeof entry.run_start_index));
        g_array_append_val(sort_entries, entry);
    }
    g_array_sort(sort_entries, compare_sort_entries); // a stable sort
    return sort_entries;
}

void result_join_shards(result_t *result) {
    g_autoptr(GArray) sort_entries = sort_subjects_by_run(result);
    const sort_entry_t *entries = (const sort_entry_t *)(void *)sort_entries->data;
    for (guint start = 0, end = 0; start < sort_entries->len; start = end) {
        guint32 expected_count = entries[start].subject->shard_origin.subject_count,
                present_count = 0;
        for (; end < sort_entries->len &&
               entries[end].run_start_index == entries[start].run_start_index;
             end++) {
            present_count +=
                end == start || compare_sort_entries(&entries[end - 1], &entries[end]) != 0;
            result->subjects->pdata[end] = entries[end].subject;
        }
        result->missing_subject_count +=
            present_count < expected_count ? expected_count - present_count : 0;
        for (guint i = start; i < end && present_count >= expected_count; i++)
            entries[i].subject->shard_origin = (result_shard_origin_t){};
    }
    // Only a shard can be empty, and its run has at least one subject.
    result->missing_subject_count += sort_entries->len == 0;
}

char *result_describe_missing_shards(const result_t *result) {
    if (!result->missing_subject_count)
        return nullptr;
    if (result->subjects->len == 0)
        return g_strdup("a shard is missing: none of these results has a subject");
    return g_strdup_printf("a shard is missing: %zu of the subjects %s in none of these results",
                           result->missing_subject_count,
                           result->missing_subject_count == 1 ? "is" : "are");
}
