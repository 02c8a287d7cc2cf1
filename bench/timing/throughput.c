// Times each entry point over instruction sets, batch sizes and core counts.
#include "bench/timing/throughput.h"

#include "bench/timing/machine.h"
#include "bench/timing/quality.h"
#include "bench/timing/worker_group.h"
#include "bench/timing/workload.h"
#include "models/vector/isa.h"
#include "suite/subjects/builtin/builtin_registry.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <sched.h>
#include <sys/mman.h>

// The counts and durations are empirical choices that trade precision against total run time.
enum {
    BATCH_GROWTH_FACTOR = 4,
    MIN_SAMPLES = 5,
    MAX_SAMPLES = 41,
    CALIBRATION_COUNT = 2,   // timings that refine the first estimate of a kernel's speed
    MIN_ITEM_BYTES = 16,     // the memory per item of the smallest entry point
    MIN_CORES_PER_CACHE = 8, // assumed for a machine with several last-level caches
};

// Far shorter than a scheduler time slice, so that most samples are not preempted.
constexpr double SAMPLE_DURATION_NS = 1e5;
// The total duration of the samples of one entry point at one batch size.
constexpr double POINT_BUDGET_NS = 4e6;
// The sweep ends before a single pass over a batch would take longer than this.
constexpr double MAX_PASS_NS = 3e8;

typedef struct {
    size_t batch_size;
    uint64_t seed;
    throughput_point_t points[WORKER_GROUP_MAX_SIZE][ENTRY_COUNT];
} shared_state_t;

static void time_entries(group_worker_t *worker, void *context) {
    shared_state_t *state = context;
    const subject_t *subject = worker->instance->subject;
    g_auto(workload_t) workload = workload_create(state->batch_size, false);
    for (entry_t e = 0; e < ENTRY_COUNT; e++) {
        if (!(workload_get_timed_entries(subject) & ENTRY_BIT(e)))
            continue;
        workload_fill_inputs(&workload, subject, e, state->seed, worker->scratch);
        double estimated_ns_per_item = workload_time_kernel(&workload, worker->instance, e, 1);
        for (int i = 0; i < CALIBRATION_COUNT &&
                        estimated_ns_per_item * (double)workload.item_count < POINT_BUDGET_NS;
             i++) {
            size_t pass_count =
                workload_get_pass_count(&workload, estimated_ns_per_item, SAMPLE_DURATION_NS);
            estimated_ns_per_item =
                fmin(estimated_ns_per_item,
                     workload_time_kernel(&workload, worker->instance, e, pass_count));
        }
        size_t pass_count =
            workload_get_pass_count(&workload, estimated_ns_per_item, SAMPLE_DURATION_NS);
        size_t sample_count =
            workload_get_pass_count(&workload, estimated_ns_per_item, POINT_BUDGET_NS) / pass_count;
        sample_count = CLAMP(sample_count, MIN_SAMPLES, MAX_SAMPLES);

        double ns_per_item[MAX_SAMPLES];
        worker_group_wait_barrier(worker);
        for (size_t i = 0; i < sample_count; i++)
            ns_per_item[i] = workload_time_kernel(&workload, worker->instance, e, pass_count);
        gsl_sort(ns_per_item, 1, sample_count);
        state->points[worker->index][e] = (throughput_point_t){
            .ns_per_item = gsl_stats_quantile_from_sorted_data(ns_per_item, 1, sample_count, 0.5),
            .lower_quartile =
                gsl_stats_quantile_from_sorted_data(ns_per_item, 1, sample_count, 0.25),
            .upper_quartile =
                gsl_stats_quantile_from_sorted_data(ns_per_item, 1, sample_count, 0.75)};
    }
}

// Starts with the core that runs this process, which is the most likely to be free.
static void choose_cores(worker_group_config_t *config) {
    cpu_set_t allowed_cpus;
    sched_getaffinity(0, sizeof allowed_cpus, &allowed_cpus);
    size_t core = (size_t)sched_getcpu();
    for (unsigned selected_count = 0; selected_count < config->worker_count;
         core = (core + 1) % CPU_SETSIZE)
        if (CPU_ISSET(core, &allowed_cpus))
            config->cores[selected_count++] = (int)core;
}

// The cores run concurrently, so their rates are summed.
static throughput_point_t combine_core_points(const shared_state_t *state, entry_t entry,
                                              unsigned core_count) {
    double rate = 0, fast_rate = 0, slow_rate = 0;
    for (unsigned i = 0; i < core_count; i++) {
        rate += 1 / state->points[i][entry].ns_per_item;
        fast_rate += 1 / state->points[i][entry].lower_quartile;
        slow_rate += 1 / state->points[i][entry].upper_quartile;
    }
    return (throughput_point_t){state->batch_size, core_count, 1 / rate, 1 / fast_rate,
                                1 / slow_rate};
}

static bool measure_point(const subject_t *subject, size_t batch_size, unsigned core_count,
                          uint64_t seed, throughput_point_t points[ENTRY_COUNT], GError **error) {
    shared_state_t *state = workload_map_shared_memory(sizeof *state);
    state->batch_size = batch_size;
    state->seed = seed;
    worker_group_config_t config = {.worker_count = core_count,
                                    .layout_seed = seed,
                                    .run_worker = time_entries,
                                    .context = state};
    for (unsigned i = 0; i < core_count; i++)
        config.subjects[i] = subject;
    choose_cores(&config);
    bool ok = worker_group_run(&config, error);
    for (entry_t e = 0; e < ENTRY_COUNT; e++)
        points[e] = combine_core_points(state, e, core_count);
    munmap(state, sizeof *state);
    return ok;
}

static bool is_beyond_cache(size_t batch_size, unsigned core_count) {
    size_t cache_count = (core_count + MIN_CORES_PER_CACHE - 1) / MIN_CORES_PER_CACHE;
    return batch_size * core_count * MIN_ITEM_BYTES >= 2 * cache_count * machine_get_cache_size();
}

// Appends sweep points to `entry_results`, which has one element per timed entry point.
static bool sweep_batch_sizes(const subject_t *subject, const throughput_config_t *config,
                              unsigned core_count, throughput_result_t *entry_results,
                              GError **error) {
    for (size_t batch_size = THROUGHPUT_MIN_BATCH_SIZE, step = 1;
         batch_size <= THROUGHPUT_MAX_BATCH_SIZE; batch_size *= BATCH_GROWTH_FACTOR) {
        config->on_progress(subject->name, core_count > 1 ? "all cores" : "one core", step++, 0);
        throughput_point_t points[ENTRY_COUNT];
        if (!measure_point(subject, batch_size, core_count, config->seed, points, error))
            return false;
        double max_ns_per_item = 0;
        throughput_result_t *result = entry_results;
        for (entry_t e = 0; e < ENTRY_COUNT; e++) {
            if (workload_get_timed_entries(subject) & ENTRY_BIT(e)) {
                g_array_append_vals(result++->sweep_points, &points[e], 1);
                max_ns_per_item = fmax(max_ns_per_item, points[e].ns_per_item * core_count);
            }
        }
        if (is_beyond_cache(batch_size, core_count) ||
            max_ns_per_item * (double)(batch_size * BATCH_GROWTH_FACTOR) > MAX_PASS_NS)
            break;
    }
    return true;
}

static bool measure_on_isa(const subject_t *subject, const throughput_config_t *config,
                           const char *isa_name, GArray *results, GError **error) {
    quality_metrics_t metrics;
    throughput_point_t single_core_points[ENTRY_COUNT];
    if (!measure_point(subject, config->batch_size, 1, config->seed, single_core_points, error) ||
        !quality_measure_subject(subject, config->seed, &metrics, error))
        return false;
    guint first_index = results->len;
    for (entry_t e = 0; e < ENTRY_COUNT; e++) {
        if (!(workload_get_timed_entries(subject) & ENTRY_BIT(e)))
            continue;
        throughput_result_t result = {g_strdup(subject->name),
                                      g_strdup(subject->spec),
                                      entry_get_name(e),
                                      isa_name,
                                      single_core_points[e],
                                      metrics.max_error[e],
                                      ENTRY_BIT(e) & ENTRIES_SAMPLER ? metrics.weight_variance
                                                                     : NAN,
                                      g_array_new(FALSE, FALSE, sizeof(throughput_point_t))};
        g_array_append_val(results, result);
    }
    throughput_result_t *entry_results = &g_array_index(results, throughput_result_t, first_index);
    unsigned core_count = MIN(config->core_count, WORKER_GROUP_MAX_SIZE);
    return !config->should_sweep ||
           (sweep_batch_sizes(subject, config, 1, entry_results, error) &&
            (core_count == 1 ||
             sweep_batch_sizes(subject, config, core_count, entry_results, error)));
}

bool throughput_measure_subject(const subject_t *subject, const throughput_config_t *config,
                                GArray *results, GError **error) {
    if (!builtin_is_simd_model(subject))
        return measure_on_isa(subject, config, nullptr, results, error);
    sc_isa active_isa = sc_isa_current();
    bool ok = true;
    for (int isa_offset = 0; ok && isa_offset < (config->should_time_all_isas ? SC_ISA_COUNT : 1);
         isa_offset++) {
        const char *isa_name =
            sc_isa_name((sc_isa)(((int)active_isa + SC_ISA_COUNT - isa_offset) % SC_ISA_COUNT));
        ok = !sc_isa_use(isa_name) || measure_on_isa(subject, config, isa_name, results, error);
    }
    sc_isa_use(sc_isa_name(active_isa));
    return ok;
}

static void clear_result(void *element) {
    throughput_result_t *result = element;
    g_free(result->subject_name);
    g_free(result->path);
    g_array_unref(result->sweep_points);
}

GArray *throughput_create_results(void) {
    GArray *results = g_array_new(FALSE, FALSE, sizeof(throughput_result_t));
    g_array_set_clear_func(results, clear_result);
    return results;
}
