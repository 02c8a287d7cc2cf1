// Common code of the library's functions: dispatch by instruction set, and loads and stores of
// batches.
#ifndef SC_MODELS_BATCH_H
#define SC_MODELS_BATCH_H

#include "models/include/shadecheck_kernels.h"
#include "models/loops.h"
#include "models/vector/powers.h"

// The offset of a loop within its page can change a kernel's time by up to 29%. Page alignment
// makes that offset independent of the code that is linked before the kernel.
#define PAGE_ALIGNED __attribute__((aligned(4096)))

// LIBRARY_FUNCTION begins the definition of the public function `name` for the instruction set
// being compiled. The object of the baseline set also defines `name` itself, which dispatches to
// the current set. A declaration in the public header is optional; the compiler checks that it
// matches.
#ifdef SC_ISA_BASELINE
#define DISPATCHER(name, parameters, arguments)                                                    \
    void name parameters {                                                                         \
        typeof(name) *implementation = SC_ISA_SELECT_CURRENT(name);                                \
        implementation arguments;                                                                  \
    }
#else
#define DISPATCHER(name, parameters, arguments)
#endif
#define LIBRARY_FUNCTION(name, parameters, arguments)                                              \
    void name parameters;                                                                          \
    SC_ISA_DECLARE(typeof(name), name);                                                            \
    DISPATCHER(name, parameters, arguments)                                                        \
    PAGE_ALIGNED void SC_ISA_SYMBOL(name) parameters

// Defines name(model, batch), which computes `constants` with prepare(model) and then runs `loop`.
// The variable arguments are the loop's compute functions. The local copy of `batch` tells the
// compiler that no store can modify the batch's pointers.
#define BATCH_FUNCTION(name, parameters, prepare, loop, unroll_factor, store, ...)                 \
    LIBRARY_FUNCTION(name, (const parameters *model, const sc_batch *batch), (model, batch)) {     \
        const sc_batch batch_copy = *batch;                                                        \
        auto const constants = prepare(model);                                                     \
        loop(batch_copy.count, unroll_factor, store, &batch_copy, __VA_ARGS__, &constants,         \
             &batch_copy);                                                                         \
    }

// Loads `items` from `array`. For a prefetch span, issues a prefetch and returns zero.
VF_INLINE vf span_load(span items, const float *array) {
    if (items.is_prefetch_only) {
        __builtin_prefetch(array + items.first);
        return (vf){};
    }
    return vf_load_part(array + items.first, items.count);
}

// Loads `items` from the x, y and z `arrays`.
VF_INLINE vf3 span_load3(span items, const float *const arrays[3]) {
    return (vf3){span_load(items, arrays[0]), span_load(items, arrays[1]),
                 span_load(items, arrays[2])};
}

// Stores `v` as `items` of `array`.
VF_INLINE void span_store(span items, vf v, float *array) {
    vf_store_part(v, items.count, array + items.first);
}

// Stores `v` as `items` of the x, y and z `arrays`.
VF_INLINE void span_store3(span items, vf3 v, float *const arrays[3]) {
    span_store(items, v.x, arrays[0]);
    span_store(items, v.y, arrays[1]);
    span_store(items, v.z, arrays[2]);
}

// Stores `value` in every color channel, or only in the first if batch->value[1] is NULL.
VF_INLINE void span_store_gray(span items, vf value, const sc_batch *batch) {
    span_store(items, value, batch->value[0]);
    if (batch->value[1]) {
        span_store(items, value, batch->value[1]);
        span_store(items, value, batch->value[2]);
    }
}

// Stores `pdf` as `items` of batch->pdf.
VF_INLINE void span_store_pdf(span items, vf pdf, const sc_batch *batch) {
    span_store(items, pdf, batch->pdf);
}

// Stores `direction` as `items` of batch->direction.
VF_INLINE void span_store_direction(span items, vf3 direction, const sc_batch *batch) {
    span_store3(items, direction, batch->direction);
}

#endif
