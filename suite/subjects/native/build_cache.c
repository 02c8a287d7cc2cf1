// The object cache. Each entry starts with the SHA-1 digest of the object that follows, so an entry
// that a crash or a full disk has corrupted is treated as a miss.
#include "suite/subjects/native/build_cache.h"

#include "suite/platform/atomic_file.h"
#include "suite/platform/cleanup_process.h"
#include "suite/platform/error.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

// The eviction limits are a policy choice that trades disk space against recompilation.
enum { MAX_AGE_SECONDS = 14 * 24 * 3600, MAX_CACHE_MIB = 512 };
enum { DIGEST_LENGTH = 40 }; // SHA-1, in hexadecimal

// A process prunes the cache once. Pruning on every store would take time that is quadratic in the
// number of subjects.
static bool is_pruned;

static void *set_unwritable_error(const char *cache_directory, GError **error) {
    error_set(error, ERROR_IO,
              "cannot write to the build cache %s: %s; set SHADECHECK_CACHE to another directory",
              cache_directory, g_strerror(errno));
    return nullptr;
}

char *build_cache_open(GError **error) {
    const char *configured_directory = g_getenv("SHADECHECK_CACHE");
    g_autofree char *cache_directory =
        configured_directory && *configured_directory
            ? g_canonicalize_filename(configured_directory, nullptr)
            : g_build_filename(g_get_user_cache_dir(), "shadecheck", nullptr);
    struct stat file_status;
    if (g_mkdir_with_parents(cache_directory, 0700) != 0 ||
        stat(cache_directory, &file_status) != 0)
        return set_unwritable_error(cache_directory, error);
    // Anyone who can write to the cache can inject code into this process. Write access for the
    // user's primary group is accepted, since many systems give each user a private group.
    mode_t shared_write_mask = S_IWOTH | (file_status.st_gid == getegid() ? 0 : S_IWGRP);
    if (file_status.st_uid == geteuid() && !(file_status.st_mode & shared_write_mask))
        return g_steal_pointer(&cache_directory);
    error_set(error, ERROR_IO,
              "the build cache %s is not private to you: expected a directory that you own and "
              "that other users cannot write to; set SHADECHECK_CACHE to another directory",
              cache_directory);
    return nullptr;
}

const char *build_cache_create_scratch_directory(const char *cache_directory, GError **error) {
    g_autofree char *prefix = g_build_filename(cache_directory, "sc-build-", nullptr);
    const char *scratch_directory = cleanup_create_temp_directory(prefix);
    return scratch_directory ? scratch_directory : set_unwritable_error(cache_directory, error);
}

typedef struct {
    const char *path;
    time_t last_use_time;
    off_t size;
} cache_file_t;

static int compare_newest_first(const void *a, const void *b) {
    time_t time_a = ((const cache_file_t *)a)->last_use_time,
           time_b = ((const cache_file_t *)b)->last_use_time;
    return (time_a < time_b) - (time_a > time_b);
}

// Evicts entries by age and total size. The directory may hold the user's own files, so only names
// that the cache generates are considered.
static void prune_cache(const char *cache_directory) {
    g_autoptr(GRegex) name_pattern =
        g_regex_new("^sc-(build-\\w{6}|[0-9a-f]{40}\\.o(\\.\\w{6})?)$", G_REGEX_RAW, 0, nullptr);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(cache_file_t));
    g_autoptr(GDir) directory = g_dir_open(cache_directory, 0, nullptr);
    for (const char *name; directory && (name = g_dir_read_name(directory));) {
        char *path = g_build_filename(cache_directory, name, nullptr);
        g_ptr_array_add(paths, path);
        struct stat file_status;
        if (g_regex_match(name_pattern, name, 0, nullptr) && lstat(path, &file_status) == 0)
            g_array_append_val(files,
                               ((cache_file_t){path, file_status.st_mtime, file_status.st_size}));
    }
    g_array_sort(files, compare_newest_first);
    off_t total_size = 0;
    for (guint i = 0; i < files->len; i++) {
        const cache_file_t *file = &g_array_index(files, cache_file_t, i);
        total_size += file->size;
        // A recent file that is not an object may be in use by a concurrent run.
        if (file->last_use_time < time(nullptr) - MAX_AGE_SECONDS ||
            (total_size > (off_t)MAX_CACHE_MIB << 20 && g_str_has_suffix(file->path, ".o")))
            cleanup_remove_path(file->path);
    }
}

static char *get_object_path(const char *cache_directory, const char *key) {
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, key, -1);
    return g_strdup_printf("%s/sc-%s.o", cache_directory, digest);
}

GBytes *build_cache_fetch(const char *cache_directory, const char *key) {
    g_autofree char *path = get_object_path(cache_directory, key), *contents = nullptr;
    struct stat file_status;
    size_t size;
    if (lstat(path, &file_status) != 0 || file_status.st_uid != geteuid() ||
        !g_file_get_contents(path, &contents, &size, nullptr) || size < DIGEST_LENGTH)
        return nullptr;
    g_autoptr(GBytes) object = g_bytes_new(contents + DIGEST_LENGTH, size - DIGEST_LENGTH);
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, object);
    utime(path, nullptr);
    return memcmp(digest, contents, DIGEST_LENGTH) == 0 ? g_steal_pointer(&object) : nullptr;
}

void build_cache_store(const char *cache_directory, const char *key, GBytes *object) {
    g_autofree char *path = get_object_path(cache_directory, key);
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, object);
    g_autoptr(GString) contents = g_string_new(digest);
    g_string_append_len(contents, g_bytes_get_data(object, nullptr),
                        (gssize)g_bytes_get_size(object));
    if (!is_pruned)
        prune_cache(cache_directory);
    is_pruned = true;
    atomic_file_write_internal(&(atomic_file_t){path, contents->str, contents->len}, 0600, false,
                               nullptr);
}
