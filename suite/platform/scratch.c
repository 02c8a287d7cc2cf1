// A stack allocator over one fixed reservation.
#include "suite/platform/scratch.h"

#include <string.h>

// The capacity is address space: only the pages in use are resident.
enum { CAPACITY = 64 << 20, ALIGNMENT = 64 };

struct scratch {
    char *memory;
    size_t used_size;
};

scratch_t *scratch_create(void) {
    scratch_t *scratch = g_new0(scratch_t, 1);
    scratch->memory = g_aligned_alloc(1, CAPACITY, ALIGNMENT);
    return scratch;
}

void scratch_free(scratch_t *scratch) {
    g_aligned_free(scratch->memory);
    g_free(scratch);
}

void *scratch_allocate(scratch_t *scratch, size_t size) {
    void *buffer = scratch->memory + scratch->used_size;
    scratch->used_size += (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (scratch->used_size > CAPACITY)
        g_error("scratch buffers need %zu bytes; the capacity is %d", scratch->used_size, CAPACITY);
#ifdef __SANITIZE_ADDRESS__
    memset(buffer, 0xff, size);
#endif
    return buffer;
}

scratch_mark_t scratch_get_mark(scratch_t *scratch) {
    return (scratch_mark_t){scratch, scratch->used_size};
}

void scratch_release(const scratch_mark_t *mark) {
    mark->scratch->used_size = mark->used_size;
}
