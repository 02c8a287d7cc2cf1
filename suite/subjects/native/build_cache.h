// The directory of cached object files. Any number of processes may use it concurrently.
#ifndef SC_SUBJECTS_NATIVE_BUILD_CACHE_H
#define SC_SUBJECTS_NATIVE_BUILD_CACHE_H

#include <glib.h>

// Creates the cache directory if it is missing, and returns its path. Fails if another user could
// write to it. The caller frees the path.
char *build_cache_open(GError **error);

// Creates a temporary directory in `cache_directory`, and returns its path. Release it with
// cleanup_release_temp_path.
const char *build_cache_create_scratch_directory(const char *cache_directory, GError **error);

// Returns the object that is stored under `key`, or NULL if the entry is missing or corrupt.
GBytes *build_cache_fetch(const char *cache_directory, const char *key);

// Stores `object` under `key`. Write errors are ignored, since they only cause a later cache miss.
void build_cache_store(const char *cache_directory, const char *key, GBytes *object);

#endif
