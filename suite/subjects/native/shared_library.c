// Opens shared libraries, optionally from an in-memory copy.
#include "suite/subjects/native/shared_library.h"

#include <dlfcn.h>
#include <glib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// Process-wide, like the address space that it affects.
static bool should_randomize_addresses;

void shared_library_randomize_addresses(void) {
    should_randomize_addresses = true;
}

// Copies a library to a memfd, and returns the descriptor. Linux aligns the mapping of a file of 2
// MiB or more to 2 MiB, so its code would have the same cache conflicts in every process. A memfd
// is not aligned in that way. Returns -1 on failure, or if the library may locate other files
// relative to its own path.
static int copy_to_memfd(const char *path) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, nullptr);
    const char *contents = file ? g_mapped_file_get_contents(file) : nullptr;
    size_t size = file ? g_mapped_file_get_length(file) : 0;
    if (size == 0)
        return -1;
    static const char *const PATH_DEPENDENCY_MARKERS[] = {"$ORIGIN", "${ORIGIN}", "dladdr"};
    for (size_t i = 0; i < G_N_ELEMENTS(PATH_DEPENDENCY_MARKERS); i++)
        if (memmem(contents, size, PATH_DEPENDENCY_MARKERS[i], strlen(PATH_DEPENDENCY_MARKERS[i])))
            return -1;
    int memory_fd = memfd_create("subject", MFD_CLOEXEC);
    if (memory_fd < 0 || write(memory_fd, contents, size) == (ssize_t)size)
        return memory_fd;
    close(memory_fd);
    return -1;
}

void *shared_library_open(const char *path) {
    int memory_fd = should_randomize_addresses ? copy_to_memfd(path) : -1;
    g_autofree char *memory_path =
        memory_fd < 0 ? nullptr : g_strdup_printf("/proc/self/fd/%d", memory_fd);
    // The system may forbid executing a memfd, so the original file is the fallback.
    void *library = memory_path ? dlopen(memory_path, RTLD_NOW | RTLD_LOCAL) : nullptr;
    return library ? library : dlopen(path, RTLD_NOW | RTLD_LOCAL);
}
