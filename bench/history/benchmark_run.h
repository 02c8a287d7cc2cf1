// The results of one `bench nightly` run. Every string is interned with benchmark_intern_string, so
// strings are compared by address and never freed. Only `name` fields are never NULL.
#ifndef SC_BENCH_HISTORY_BENCHMARK_RUN_H
#define SC_BENCH_HISTORY_BENCHMARK_RUN_H

#include "bench/timing/ratio.h"

// Ordered from best to worst, so that the status of a group is the maximum.
typedef enum {
    BENCHMARK_NEW, // there is no baseline yet
    BENCHMARK_SAME,
    BENCHMARK_FASTER,
    BENCHMARK_ACCEPTED,
    BENCHMARK_INCONCLUSIVE,
    BENCHMARK_DIFFERENT, // the outputs differ from the last good build's
    BENCHMARK_SLOWER,
    BENCHMARK_ERROR,
    BENCHMARK_STATUS_COUNT
} benchmark_status_t;

extern const char *const BENCHMARK_STATUS_NAMES[BENCHMARK_STATUS_COUNT + 1];

typedef struct {
    const char *digest; // SHA-256 of the build, and its file name in the history
    const char *revision;
    const char *params; // such as "alpha=0.5 rho=1", in the build's parameter order
    // These three are NULL if they do not apply, or if the run predates them.
    const char *ranges;        // the declared ranges, such as "alpha=0.001:1 rho=0:1"
    const char *overrides;     // the values of --set; empty if there were none
    const char *script_digest; // SHA-256 of the script among a command's arguments
} build_info_t;

// Returns whether `a` and `b` consist of the same files.
static inline bool build_info_is_same(const build_info_t *a, const build_info_t *b) {
    return a->digest == b->digest && a->script_digest == b->script_digest;
}

// The timing of one entry point, or of a whole command. A ratio's pair_count is 0 if its baseline
// does not exist.
typedef struct {
    const char *name;
    benchmark_status_t status;
    timing_ratio_t control_ratio;                 // the current build against itself
    timing_ratio_t last_good_ratio, pinned_ratio; // the current build against each baseline
    double mismatch_fraction; // of outputs that differ from the last good build's
    // The parameters of the worst ratio and of the mismatch, in the form of build_info_t.params.
    // NULL for those of the current build.
    const char *ratio_setting, *mismatch_setting;
} entry_timing_t;

// The result of one benchmark, a subject or a command, in one run.
typedef struct {
    const char *name, *unit, *compiler, *flags;
    double threshold;
    benchmark_status_t status;
    const char *note;                // an error message or a warning
    const char *first_slow_revision; // where the current regression was first reported
    build_info_t current_build;
    build_info_t last_good_build, pinned_build; // the baselines for the next run
    size_t timing_count;
    entry_timing_t timings[RATIO_MAX_SERIES];
} benchmark_record_t;

typedef struct {
    unsigned number; // from the name of the run's file
    const char *timestamp, *revision;
    const char *cpu, *isa; // runs with equal values form a series
    GPtrArray *records;    // of benchmark_record_t
} benchmark_run_t;

// Returns a run without records, stamped with the current time.
benchmark_run_t *benchmark_run_create(const char *revision, const char *cpu, const char *isa);

// Frees `run` and its records.
void benchmark_run_free(benchmark_run_t *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(benchmark_run_t, benchmark_run_free)

// Appends a copy of `record` to `run`, and returns the copy.
benchmark_record_t *benchmark_run_add_record(benchmark_run_t *run,
                                             const benchmark_record_t *record);

// Returns the record called `name`, which must be interned, or NULL.
const benchmark_record_t *benchmark_run_find_record(const benchmark_run_t *run, const char *name);

// Returns the timing of the entry point `name`, which must be interned, or NULL.
const entry_timing_t *benchmark_record_find_timing(const benchmark_record_t *record,
                                                   const char *name);

// Returns whether runs `a` and `b` have the same CPU model and instruction set.
bool benchmark_run_is_same_series(const benchmark_run_t *a, const benchmark_run_t *b);

// Returns the worst status among the records of `run`.
benchmark_status_t benchmark_run_get_status(const benchmark_run_t *run);

// Returns whether any entry point's outputs differ from those of the last good build.
bool benchmark_record_has_output_mismatch(const benchmark_record_t *record);

// Returns the interned copy of `text`, sanitized to one line of valid UTF-8. Maps NULL to NULL.
const char *benchmark_intern_string(const char *text);

#endif
