// Loads a subject's shared library.
#ifndef SC_SUBJECTS_NATIVE_SHARED_LIBRARY_H
#define SC_SUBJECTS_NATIVE_SHARED_LIBRARY_H

// Calls dlopen on `path`, which must contain a slash. Returns NULL on failure; see dlerror.
void *shared_library_open(const char *path);

// Makes later calls of shared_library_open map even a large library at a random page. A process
// that times a subject calls this, so that code placement varies between processes.
void shared_library_randomize_addresses(void);

#endif
