// The time per item of each entry point, by instruction set, batch size and core count.
#ifndef SC_BENCH_TIMING_THROUGHPUT_H
#define SC_BENCH_TIMING_THROUGHPUT_H

#include "suite/subjects/subject.h"

#include <stdint.h>

enum {
    THROUGHPUT_MIN_BATCH_SIZE = 16,
    THROUGHPUT_DEFAULT_BATCH_SIZE = 4096,
    THROUGHPUT_MAX_BATCH_SIZE = 1 << 24
};

typedef struct {
    size_t batch_size; // items per core
    unsigned core_count;
    double ns_per_item; // the median of the samples
    double lower_quartile, upper_quartile;
} throughput_point_t;

// The measurements of one entry point on one instruction set.
typedef struct {
    char *subject_name, *path;
    const char *entry_name;
    const char *isa;                      // NULL unless the subject is a built-in SIMD model
    throughput_point_t single_core_point; // at the configured batch size
    double max_error, weight_variance;    // see quality_metrics_t
    GArray *sweep_points;                 // of throughput_point_t
} throughput_result_t;

typedef struct {
    size_t batch_size;
    bool should_sweep; // also time batch sizes from the minimum to beyond the cache
    bool should_time_all_isas;
    unsigned core_count;
    uint64_t seed;
    void (*on_progress)(const char *name, const char *stage, size_t started_count,
                        size_t total_count);
} throughput_config_t;

// Returns an empty array of throughput_result_t that owns its elements' allocations.
GArray *throughput_create_results(void);

// Times `subject`, and appends one result per entry point and instruction set to `results`. The
// instruction set in use comes first.
bool throughput_measure_subject(const subject_t *subject, const throughput_config_t *config,
                                GArray *results, GError **error);

#endif
