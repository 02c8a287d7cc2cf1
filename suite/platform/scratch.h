// A stack allocator for temporary buffers that are too large for the call stack.
#ifndef SC_PLATFORM_SCRATCH_H
#define SC_PLATFORM_SCRATCH_H

#include <glib.h>

typedef struct scratch scratch_t;

// The allocation level of a scratch_t, to which scratch_release returns it.
typedef struct {
    scratch_t *scratch;
    size_t used_size;
} scratch_mark_t;

// Returns an empty allocator.
scratch_t *scratch_create(void);

// Frees the allocator and all of its buffers.
void scratch_free(scratch_t *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(scratch_t, scratch_free)

// Returns `size` uninitialized bytes, aligned to 64. In a sanitized build, they are set to NaN.
void *scratch_allocate(scratch_t *scratch, size_t size) G_GNUC_MALLOC;

// Returns the current allocation level.
scratch_mark_t scratch_get_mark(scratch_t *scratch);

// Releases every buffer that was allocated after `mark` was taken.
void scratch_release(const scratch_mark_t *mark);

// Declares `type *name`, an uninitialized buffer that is released at the end of the block.
// NOLINTBEGIN(bugprone-macro-parentheses): `type` and `name` form a declaration.
#define SCRATCH(scratch, type, name)                                                               \
    [[gnu::cleanup(scratch_release), maybe_unused]] const scratch_mark_t name##_mark =             \
        scratch_get_mark(scratch);                                                                 \
    type *name = scratch_allocate(scratch, sizeof(type))
// NOLINTEND(bugprone-macro-parentheses)

#endif
