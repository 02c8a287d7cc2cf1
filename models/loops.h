// Loops over a batch that expose instruction-level parallelism by interleaving or software
// pipelining.
#ifndef SC_MODELS_LOOPS_H
#define SC_MODELS_LOOPS_H

#include "models/vector/native.h"

// A range of batch items that fits in one vector.
typedef struct {
    size_t first, count;
    bool is_prefetch_only;
} span;

// Returns the span that starts at `first`, shortened if it would pass `total_count`.
VF_INLINE span make_span(size_t first, size_t total_count) {
    return (span){first, total_count - first < VF_LANES ? total_count - first : VF_LANES};
}

// The dependency chain of one vector is longer than the CPU's out-of-order window. Each iteration
// therefore computes `unroll_factor` vectors before it stores any, and the compiler's instruction
// scheduler, which the build enables, interleaves their chains. A `store` function must do no float
// arithmetic, because the compiler could round it differently in each unrolled copy.
#define FOR_EACH_UNROLLED(unroll_factor)                                                           \
    _Pragma("GCC unroll 8") for (size_t unroll_index = 0; unroll_index < (unroll_factor);          \
                                 unroll_index++)
#define UNROLLED_SPAN(first) ((span){(first) + unroll_index * VF_LANES, VF_LANES})
enum { UNROLL_FACTOR = 4 }; // an empirical default that suits most kernels

// BY_REGISTER_COUNT selects a value by the number of vector registers of the instruction set.
#if defined(__AVX512F__) || defined(__aarch64__)
#define BY_REGISTER_COUNT(with_32_registers, with_16_registers) with_32_registers
#else
#define BY_REGISTER_COUNT(with_32_registers, with_16_registers) with_16_registers
#endif

// FOR_EACH_SPAN(total_count, unroll_factor, store, output, compute, ...) runs store(span,
// compute(..., span), output) for each span of the batch.
#define FOR_EACH_SPAN(...) INTERLEAVED_LOOP(false, __VA_ARGS__)

// FOR_EACH_SPAN with software prefetching. Use it for a kernel that uses every array that it loads,
// and whose arithmetic takes about as long as its memory accesses: hardware prefetching overlaps
// those two only in part. Prefetching costs up to 10% on cached data, so it applies only to batches
// of at least MIN_PREFETCH_COUNT items, which is 1 MiB per array.
#define FOR_EACH_SPAN_PREFETCHED(...) INTERLEAVED_LOOP(true, __VA_ARGS__)
enum { MIN_PREFETCH_COUNT = 1 << 18, ITEMS_PER_CACHE_LINE = 16 };
// In items. At 256 or more, Zen 3 is up to 40% slower if all arrays have the same page offset.
enum { PREFETCH_DISTANCE = 128 };

// Returns the prefetch span for `items`. When a kernel runs on it, the loads become prefetches, and
// the compiler removes the unused arithmetic.
VF_INLINE span make_prefetch_span(span items) {
    return (span){items.first + PREFETCH_DISTANCE, items.count, true};
}

#define INTERLEAVED_ITERATION(unroll_factor, store, output, compute, ...)                          \
    do {                                                                                           \
        typeof(compute(__VA_ARGS__, (span){})) results[unroll_factor];                             \
        FOR_EACH_UNROLLED(unroll_factor)                                                           \
        results[unroll_index] = compute(__VA_ARGS__, UNROLLED_SPAN(first));                        \
        FOR_EACH_UNROLLED(unroll_factor)                                                           \
        store(UNROLLED_SPAN(first), results[unroll_index], output);                                \
    } while (0)

#define INTERLEAVED_LOOP(should_prefetch, total_count, unroll_factor, store, output, compute, ...) \
    do {                                                                                           \
        unsigned saved_mode = vf_flush_denormals();                                                \
        const size_t step = (size_t)(unroll_factor) * VF_LANES;                                    \
        size_t first = 0;                                                                          \
        if ((should_prefetch) && (total_count) >= MIN_PREFETCH_COUNT) {                            \
            for (; first + PREFETCH_DISTANCE + step <= (total_count); first += step) {             \
                FOR_EACH_UNROLLED(unroll_factor)                                                   \
                if (unroll_index * VF_LANES % ITEMS_PER_CACHE_LINE == 0)                           \
                    compute(__VA_ARGS__, make_prefetch_span(UNROLLED_SPAN(first)));                \
                INTERLEAVED_ITERATION(unroll_factor, store, output, compute, __VA_ARGS__);         \
            }                                                                                      \
        }                                                                                          \
        for (; first + step <= (total_count); first += step) {                                     \
            INTERLEAVED_ITERATION(unroll_factor, store, output, compute, __VA_ARGS__);             \
        }                                                                                          \
        for (; first < (total_count); first += VF_LANES)                                           \
            store(make_span(first, total_count),                                                   \
                  compute(__VA_ARGS__, make_span(first, total_count)), output);                    \
        vf_restore_denormals(saved_mode);                                                          \
    } while (0)

// Duplicates the loop for both values of `condition`, so that it is a constant within each copy.
#define UNSWITCH_LOOP(condition, ...)                                                              \
    do {                                                                                           \
        if (condition) /* NOLINT(bugprone-branch-clone) */                                         \
            __VA_ARGS__;                                                                           \
        else                                                                                       \
            __VA_ARGS__;                                                                           \
    } while (0)

// In iterations. RING_SIZE is the smallest power of two above PIPELINE_DEPTH.
enum { PIPELINE_DEPTH = 4, RING_SIZE = 8 };
#define RING_SLOT(ring, first) (ring)[(first) / step % RING_SIZE][(first) % step / VF_LANES]

// A software-pipelined loop, for chains that are too long to interleave without register spills. It
// runs store(span, finish(..., &intermediate, span), output), where intermediate = begin(...,
// span). Each iteration begins `unroll_factor` vectors and finishes those begun PIPELINE_DEPTH
// iterations earlier, so the CPU executes two short, independent chains.
#define FOR_EACH_SPAN_PIPELINED(total_count, unroll_factor, store, output, begin, finish, ...)     \
    do {                                                                                           \
        unsigned saved_mode = vf_flush_denormals();                                                \
        typeof(begin(__VA_ARGS__, (span){})) ring[RING_SIZE][unroll_factor],                       \
            intermediates[unroll_factor];                                                          \
        const size_t step = (size_t)(unroll_factor) * VF_LANES, lag = PIPELINE_DEPTH * step;       \
        typeof(finish(__VA_ARGS__, intermediates, (span){})) results[unroll_factor];               \
        size_t first = 0, finished_count = 0;                                                      \
        for (; first < (total_count) && first < lag; first += VF_LANES)                            \
            RING_SLOT(ring, first) = begin(__VA_ARGS__, make_span(first, total_count));            \
        for (size_t iteration = 0; first + step <= (total_count);                                  \
             first += step, finished_count += step, iteration++) {                                 \
            FOR_EACH_UNROLLED(unroll_factor) {                                                     \
                results[unroll_index] =                                                            \
                    finish(__VA_ARGS__, &ring[iteration % RING_SIZE][unroll_index],                \
                           UNROLLED_SPAN(first - lag));                                            \
                intermediates[unroll_index] = begin(__VA_ARGS__, UNROLLED_SPAN(first));            \
            }                                                                                      \
            FOR_EACH_UNROLLED(unroll_factor)                                                       \
            ring[(iteration + PIPELINE_DEPTH) % RING_SIZE][unroll_index] =                         \
                intermediates[unroll_index];                                                       \
            FOR_EACH_UNROLLED(unroll_factor)                                                       \
            store(UNROLLED_SPAN(first - lag), results[unroll_index], output);                      \
        }                                                                                          \
        for (; first < (total_count); first += VF_LANES)                                           \
            RING_SLOT(ring, first) = begin(__VA_ARGS__, make_span(first, total_count));            \
        for (; finished_count < (total_count); finished_count += VF_LANES) {                       \
            span pending_items = make_span(finished_count, total_count);                           \
            store(pending_items,                                                                   \
                  finish(__VA_ARGS__, &RING_SLOT(ring, finished_count), pending_items), output);   \
        }                                                                                          \
        vf_restore_denormals(saved_mode);                                                          \
    } while (0)

#endif
