// Reads, locks, extends and prunes a history directory.
#include "bench/history/history_store.h"

#include "bench/history/benchmark_run_json.h"
#include "bench/history/trend.h"
#include "suite/platform/atomic_file.h"
#include "suite/platform/error.h"
#include "suite/platform/text_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// A benchmark's builds are kept for this many runs, so that an earlier run can replace a corrupt
// one. The count is an empirical choice that trades disk space against recoverability.
enum { RETAINED_RUN_COUNT = 3 };

static bool acquire_lock(history_store_t *store, void (*on_lock_wait)(const char *directory),
                         GError **error) {
    g_autofree char *path = g_build_filename(store->directory, "lock", nullptr);
    store->lock_fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (store->lock_fd >= 0 && flock(store->lock_fd, LOCK_EX | LOCK_NB) != 0 &&
        errno == EWOULDBLOCK)
        on_lock_wait(store->directory);
    return (store->lock_fd >= 0 && TEMP_FAILURE_RETRY(flock(store->lock_fd, LOCK_EX)) == 0) ||
           error_set(error, ERROR_IO, "cannot lock %s: %s", path, g_strerror(errno));
}

// Returns the set of digests that each benchmark's recent records refer to. If `should_compact`,
// also drops the older records from memory.
static GHashTable *collect_recent_digests(history_store_t *store, bool should_compact) {
    GHashTable *digests = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) run_counts =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = store->runs->len; i-- > 0;) {
        const benchmark_run_t *run = store->runs->pdata[i];
        for (guint k = run->records->len; k-- > 0;) {
            const benchmark_record_t *record = run->records->pdata[k];
            g_autofree char *key = g_strjoin("\n", run->cpu, run->isa, record->name, nullptr);
            int *run_count = g_hash_table_lookup(run_counts, key);
            if (!run_count)
                g_hash_table_insert(run_counts, g_steal_pointer(&key), run_count = g_new0(int, 1));
            bool is_recent = *run_count < RETAINED_RUN_COUNT;
            const char *const record_digests[] = {
                record->current_build.digest,          record->last_good_build.digest,
                record->pinned_build.digest,           record->current_build.script_digest,
                record->last_good_build.script_digest, record->pinned_build.script_digest};
            for (size_t n = 0; n < G_N_ELEMENTS(record_digests) && is_recent; n++)
                if (record_digests[n])
                    g_hash_table_add(digests, (char *)record_digests[n]);
            *run_count += record->status != BENCHMARK_ERROR;
            if (should_compact && !is_recent)
                g_ptr_array_remove_index(run->records, k);
        }
        if (should_compact && run->records->len == 0)
            g_ptr_array_remove_index(store->runs, i);
    }
    return digests;
}

static unsigned parse_run_number(const char *name) {
    return (unsigned)g_ascii_strtoull(name, nullptr, 10);
}

static int compare_run_numbers(const void *a, const void *b) {
    unsigned first_number = parse_run_number(*(char *const *)a),
             second_number = parse_run_number(*(char *const *)b);
    return (first_number > second_number) - (first_number < second_number);
}

static void read_run(history_store_t *store, const char *directory, const char *name) {
    g_autofree char *path = g_build_filename(directory, name, nullptr);
    g_autoptr(GError) read_error = nullptr;
    benchmark_run_t *run = benchmark_run_read_file(path, &read_error);
    store->latest_run_number = parse_run_number(name);
    if (!run) {
        store->latest_corrupt_run_number = store->latest_run_number;
        g_ptr_array_add(store->read_errors, g_strdup(read_error->message));
        return;
    }
    run->number = store->latest_run_number;
    trend_add_run(store->trends, run);
    g_ptr_array_add(store->runs, run);
    // Records with errors do not count as recent runs and so accumulate. Doubling the threshold
    // keeps the total cost of compaction linear in that case.
    if (store->runs->len >= store->compaction_threshold) {
        g_hash_table_unref(collect_recent_digests(store, true));
        store->compaction_threshold = 2 * store->runs->len + RETAINED_RUN_COUNT;
    }
}

static bool read_runs(history_store_t *store, const char *directory, GError **error) {
    g_autoptr(GDir) directory_stream = g_dir_open(directory, 0, error);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; directory_stream && (name = g_dir_read_name(directory_stream));) {
        g_autofree char *path = g_build_filename(directory, name, nullptr);
        if (g_regex_match_simple("^\\d+\\.json\\.\\w{6}$", name, G_REGEX_RAW, 0))
            unlink(path); // a temporary file of a run that was killed
        if (g_regex_match_simple("^\\d{1,9}\\.json$", name, G_REGEX_RAW, 0))
            g_ptr_array_add(names, g_strdup(name));
    }
    g_ptr_array_sort(names, compare_run_numbers);
    for (guint i = 0; i < names->len; i++)
        read_run(store, directory, names->pdata[i]);
    return directory_stream != nullptr;
}

history_store_t *history_store_open(const char *directory,
                                    void (*on_lock_wait)(const char *directory), GError **error) {
    g_autoptr(history_store_t) store = g_new(history_store_t, 1);
    *store = (history_store_t){g_canonicalize_filename(directory, nullptr), -1,
                               g_ptr_array_new_with_free_func((GDestroyNotify)benchmark_run_free),
                               trend_create_table(), g_ptr_array_new_with_free_func(g_free)};
    g_autofree char *runs_directory = g_build_filename(directory, "runs", nullptr);
    g_autofree char *builds_directory = g_build_filename(directory, "builds", nullptr);
    bool ok = atomic_file_create_directory(runs_directory, error) &&
              atomic_file_create_directory(builds_directory, error) &&
              acquire_lock(store, on_lock_wait, error) && read_runs(store, runs_directory, error);
    return ok ? g_steal_pointer(&store) : nullptr;
}

void history_store_free(history_store_t *store) {
    if (store->lock_fd >= 0)
        close(store->lock_fd);
    g_ptr_array_unref(store->runs);
    g_hash_table_unref(store->trends);
    g_ptr_array_unref(store->read_errors);
    g_free(store->directory);
    g_free(store);
}

const benchmark_record_t *history_store_find_latest_record(const history_store_t *store,
                                                           const benchmark_run_t *series_run,
                                                           const char *name) {
    for (guint i = store->runs->len; i-- > 0;) {
        const benchmark_run_t *run = store->runs->pdata[i];
        const benchmark_record_t *record = benchmark_run_find_record(run, name);
        if (record && record->status != BENCHMARK_ERROR &&
            benchmark_run_is_same_series(run, series_run))
            return record;
    }
    return nullptr;
}

static void prune_builds(history_store_t *store) {
    // A recent corrupt run may be repaired, and may refer to builds that no other run does.
    if (store->latest_corrupt_run_number > 0 &&
        store->latest_corrupt_run_number + RETAINED_RUN_COUNT > store->latest_run_number)
        return;
    g_autoptr(GHashTable) referenced_digests = collect_recent_digests(store, false);
    g_autofree char *directory = history_store_get_build_path(store, nullptr);
    g_autoptr(GDir) directory_stream = g_dir_open(directory, 0, nullptr);
    for (const char *name; directory_stream && (name = g_dir_read_name(directory_stream));) {
        g_autofree char *path = history_store_get_build_path(store, name);
        if (g_regex_match_simple("^[0-9a-f]{64}(\\.\\w{6})?$", name, G_REGEX_RAW, 0) &&
            !g_hash_table_contains(referenced_digests, name))
            unlink(path);
    }
}

bool history_store_add_run(history_store_t *store, benchmark_run_t *run, GError **error) {
    run->number = ++store->latest_run_number;
    g_ptr_array_add(store->runs, run);
    trend_add_run(store->trends, run);
    g_autofree char *path = g_strdup_printf("%s/runs/%06u.json", store->directory, run->number);
    g_autofree char *json = benchmark_run_format_json(run);
    if (!atomic_file_write_internal(&(atomic_file_t){path, json, strlen(json)}, 0666, true, error))
        return false;
    prune_builds(store);
    return true;
}

char *history_store_get_build_path(const history_store_t *store, const char *digest) {
    return g_build_filename(store->directory, "builds", digest, nullptr);
}

bool history_store_has_build(const history_store_t *store, const char *digest) {
    g_autofree char *path = history_store_get_build_path(store, digest), *contents = nullptr;
    size_t size;
    if (!text_file_check_regular(path, nullptr, nullptr) ||
        !g_file_get_contents(path, &contents, &size, nullptr))
        return false;
    g_autofree char *actual_digest =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)contents, size);
    return strcmp(actual_digest, digest) == 0;
}

char *history_store_prepare_executable(const history_store_t *store, const char *digest) {
    char *path = history_store_get_build_path(store, digest);
    struct stat status;
    // Whoever may read the file may execute it. If chmod fails, running the file reports the error.
    if (access(path, X_OK) != 0 && stat(path, &status) == 0)
        chmod(path, (status.st_mode & ACCESSPERMS) | (status.st_mode & 0444) >> 2);
    return path;
}

const char *history_store_add_build(const history_store_t *store, GBytes *contents,
                                    GError **error) {
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, contents);
    g_autofree char *path = history_store_get_build_path(store, digest);
    atomic_file_t file = {path, g_bytes_get_data(contents, nullptr), g_bytes_get_size(contents)};
    bool is_stored = history_store_has_build(store, digest) ||
                     atomic_file_write_internal(&file, 0777, true, error);
    return is_stored ? benchmark_intern_string(digest) : nullptr;
}
