// Writes a temporary file beside the destination, then renames it over the destination.
#include "suite/platform/atomic_file.h"

#include "suite/platform/cleanup_process.h"
#include "suite/platform/error.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_SYMLINK_DEPTH = 40 }; // the limit of Linux path resolution

static bool set_write_error(const char *path, const char *reason, GError **error) {
    return error_set(error, ERROR_IO, "cannot write %s: %s", path, reason);
}

static bool is_descriptor_path(const char *path) {
    return strcmp(path, "-") == 0 || g_str_has_prefix(path, "/dev/std") ||
           g_str_has_prefix(path, "/dev/fd/");
}

// Returns whether `path` must be written in place: a rename would replace a device or a pipe.
static bool is_stream_path(const char *path) {
    return is_descriptor_path(path) ||
           (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR));
}

static bool write_contents(const atomic_file_t *file, FILE *stream) {
    fwrite(file->bytes, 1, file->size, stream);
    if (file->write_remainder)
        file->write_remainder(stream, file->context);
    return fflush(stream) == 0 && !ferror(stream);
}

static bool write_stream(const atomic_file_t *file, GError **error) {
    bool is_stdout = strcmp(file->path, "-") == 0;
    FILE *stream = is_stdout ? stdout : fopen(file->path, "ae");
    bool ok = (stream && write_contents(file, stream)) ||
              set_write_error(file->path, g_strerror(errno), error);
    if (stream && !is_stdout)
        fclose(stream);
    return ok;
}

// Maps the real path of each protected input to its replacement prefix, which may be NULL. The
// table is process-wide, because any output may name any input.
static GHashTable *protected_inputs;

void atomic_file_protect_input(const char *input_path, const char *replacement_prefix) {
    protected_inputs = protected_inputs
                           ? protected_inputs
                           : g_hash_table_new_full(g_str_hash, g_str_equal, free, nullptr);
    char *real_path = realpath(input_path, nullptr);
    if (real_path)
        g_hash_table_replace(protected_inputs, real_path, (char *)replacement_prefix);
}

void atomic_file_unprotect_input(const char *input_path) {
    g_autofree char *real_path = realpath(input_path, nullptr);
    if (real_path && protected_inputs)
        g_hash_table_remove(protected_inputs, real_path);
}

// Fails if `file` would replace a protected input. If `file->bytes` is NULL, the contents are not
// known yet, and an input with a replacement prefix is accepted.
static bool validate_input_protection(const atomic_file_t *file, GError **error) {
    g_autofree char *real_path = realpath(file->path, nullptr);
    void *replacement_prefix;
    return !real_path || !protected_inputs ||
           !g_hash_table_lookup_extended(protected_inputs, real_path, nullptr,
                                         &replacement_prefix) ||
           (replacement_prefix &&
            (!file->bytes || strncmp(file->bytes, replacement_prefix,
                                     MIN(file->size, strlen(replacement_prefix))) == 0)) ||
           set_write_error(file->path, "it is an input of this run", error);
}

// Writes `file` to a temporary file beside `target_path`. Returns its path, which the caller passes
// to cleanup_release_temp_path, or NULL on failure.
static const char *write_temp_file(const atomic_file_t *file, const char *target_path, int mode,
                                   bool should_sync, GError **error) {
    g_autofree char *prefix = g_strconcat(target_path, ".", nullptr);
    int fd;
    const char *temp_path = cleanup_create_temp_file(prefix, mode, &fd);
    FILE *stream = temp_path ? fdopen(fd, "w") : nullptr;
    bool ok = (stream && write_contents(file, stream) &&
               (!should_sync || fsync(fd) == 0 || errno == EINVAL)) ||
              set_write_error(file->path, g_strerror(errno), error);
    if (stream && fclose(stream) != 0 && ok)
        ok = set_write_error(file->path, g_strerror(errno), error);
    if (temp_path && !ok)
        cleanup_release_temp_path(temp_path);
    return ok ? temp_path : nullptr;
}

bool atomic_file_write_internal(const atomic_file_t *file, int mode, bool should_sync,
                                GError **error) {
    const char *temp_path = write_temp_file(file, file->path, mode, should_sync, error);
    if (!temp_path)
        return false;
    bool ok =
        rename(temp_path, file->path) == 0 || set_write_error(file->path, g_strerror(errno), error);
    cleanup_release_temp_path(temp_path);
    return ok;
}

// Returns the final target of the symbolic links at `path`, even if the target does not exist.
static char *resolve_symlinks(const char *path) {
    char *target_path = g_strdup(path), *link_target;
    for (int link_count = 0;
         link_count < MAX_SYMLINK_DEPTH && (link_target = g_file_read_link(target_path, nullptr));
         link_count++) {
        g_autofree char *directory = g_path_get_dirname(target_path);
        g_free(target_path);
        target_path = g_build_filename(g_path_is_absolute(link_target) ? "" : directory,
                                       link_target, nullptr);
        g_free(link_target);
    }
    return target_path;
}

// Recurses, so that each temporary file is renamed only after all later files have been written.
bool atomic_file_write_all(const atomic_file_t *files, size_t file_count, GError **error) {
    if (file_count == 0)
        return true;
    if (is_stream_path(files->path))
        return write_stream(files, error) &&
               atomic_file_write_all(files + 1, file_count - 1, error);
    g_autofree char *target_path = resolve_symlinks(files->path);
    struct stat existing_stat;
    bool target_exists = stat(target_path, &existing_stat) == 0;
    const char *temp_path = validate_input_protection(files, error)
                                ? write_temp_file(files, target_path, 0666, target_exists, error)
                                : nullptr;
    if (!temp_path)
        return false;
    if (target_exists)
        chmod(temp_path, existing_stat.st_mode & ACCESSPERMS);
    bool ok = atomic_file_write_all(files + 1, file_count - 1, error) &&
              (rename(temp_path, target_path) == 0 ||
               set_write_error(files->path, g_strerror(errno), error));
    cleanup_release_temp_path(temp_path);
    return ok;
}

bool atomic_file_write(const char *path, const char *bytes, size_t size, GError **error) {
    return atomic_file_write_all(&(atomic_file_t){path, bytes, size}, 1, error);
}

// Tests `directory` by creating a file in it, because permission bits are unreliable for root and
// on file systems such as /proc. Sets errno on failure.
static bool can_create_files(const char *directory) {
    g_autofree char *prefix = g_build_filename(directory, ".shadecheck-", nullptr);
    int fd;
    const char *temp_path = cleanup_create_temp_file(prefix, 0600, &fd);
    if (!temp_path)
        return false;
    close(fd);
    cleanup_release_temp_path(temp_path);
    return true;
}

bool atomic_file_can_write(const char *path, GError **error) {
    if (is_descriptor_path(path))
        return true;
    if (!*path || g_str_has_suffix(path, "/") || g_file_test(path, G_FILE_TEST_IS_DIR))
        return set_write_error(path, *path ? g_strerror(EISDIR) : "the name is empty", error);
    if (!validate_input_protection(&(atomic_file_t){path}, error))
        return false;
    g_autofree char *target_path = resolve_symlinks(path),
                    *directory = g_path_get_dirname(target_path);
    bool is_path_valid = access(path, W_OK) == 0 || errno == ENOENT;
    return (is_path_valid && (is_stream_path(path) || can_create_files(directory))) ||
           set_write_error(path, g_strerror(errno), error);
}

bool atomic_file_create_directory(const char *path, GError **error) {
    return (g_mkdir_with_parents(path, 0777) == 0 && can_create_files(path)) ||
           set_write_error(path, g_strerror(errno), error);
}

bool atomic_file_is_same_file(const char *first_path, const char *second_path) {
    struct stat first_stat, second_stat;
    return first_path && second_path && stat(first_path, &first_stat) == 0 &&
           stat(second_path, &second_stat) == 0 && first_stat.st_dev == second_stat.st_dev &&
           first_stat.st_ino == second_stat.st_ino;
}
