// Two new processes give one timing pair per trial, by alternating short time slices on one
// core. A disturbance that outlasts a slice slows both, and the median discards interrupted slices.
#include "bench/timing/trial_pair.h"

#include "bench/timing/worker_group.h"
#include "bench/timing/workload.h"
#include "suite/numerics/random.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <sched.h>
#include <sys/mman.h>

// The counts and durations are empirical choices that trade precision against total run time.
enum {
    MIN_ROUNDS = 3,
    MAX_ROUNDS = 25,
    CALIBRATION_COUNT = 3, // timings that refine the first estimate of a kernel's speed
    // An isolated input may lie on a discontinuity, where rounding determines the output.
    MAX_TOLERATED_MISMATCHES = 2,
};

// Far shorter than a scheduler time slice, and far longer than reading the clock.
constexpr double TIME_SLICE_NS = 2.5e4;
// The total duration of the slices of one trial in one process.
constexpr double TRIAL_BUDGET_NS = 1e6;
// Relative. An empirical choice: far above float rounding, so that reordered arithmetic matches.
constexpr double OUTPUT_TOLERANCE = 1e-3;

// Allocated in shared memory. Arrays of two are indexed by worker, and worker 0 runs first.
typedef struct {
    const trial_pair_t *pair;
    trial_kind_t kind;
    size_t before_index; // the worker of the older subject
    workload_t workload;
    double estimated_ns_per_item[2];
    output_batch_t outputs[2];
    double ns_per_item[2][MAX_ROUNDS];
    size_t trial_count;
    trial_t trials[];
} shared_state_t;

static bool has_output_mismatch(call_output_t a, call_output_t b) {
    if (a.is_sample && a.pdf == 0 && b.pdf == 0)
        return false;
    double max_difference = workload_get_relative_difference(a.pdf, b.pdf);
    // The offset of 2 makes the difference relative to the vector's length, not to the component.
    for (int c = 0; c < VEC3_SIZE; c++)
        max_difference =
            fmax(max_difference,
                 workload_get_relative_difference(2 + a.direction.v[c], 2 + b.direction.v[c]));
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        max_difference = fmax(max_difference, workload_get_relative_difference(a.value.v[channel],
                                                                               b.value.v[channel]));
    return a.is_delta != b.is_delta || max_difference > OUTPUT_TOLERANCE;
}

static void yield_to_peer(group_worker_t *worker) {
    worker_group_signal_peer(worker, 1 - worker->index);
    worker_group_wait_signal(worker);
}

static bool is_finite_output(call_output_t output) {
    double sum = output.pdf;
    for (int c = 0; c < VEC3_SIZE; c++)
        sum += (double)output.direction.v[c] + output.value.v[c];
    return isfinite(sum);
}

// Both subjects get the same sequence of calls, so that their own random number generators agree.
static void compare_outputs(group_worker_t *worker, shared_state_t *state, trial_t *trial) {
    workload_time_kernel(&state->workload, worker->instance, trial->entry, 1);
    workload_take_outputs(&state->workload, &state->outputs[worker->index]);
    yield_to_peer(worker);
    if (worker->index == 1)
        return;
    size_t mismatch_count = 0;
    bool has_new_non_finite_output = false;
    for (size_t i = 0; i < BATCH_MAX; i++) {
        call_output_t before = output_batch_get_item(&state->outputs[state->before_index],
                                                     trial->entry, i),
                      after = output_batch_get_item(&state->outputs[1 - state->before_index],
                                                    trial->entry, i);
        bool is_mismatch = has_output_mismatch(before, after);
        mismatch_count += is_mismatch;
        has_new_non_finite_output |=
            is_mismatch && is_finite_output(before) && !is_finite_output(after);
    }
    if (mismatch_count > MAX_TOLERATED_MISMATCHES || has_new_non_finite_output)
        trial->mismatch_fraction = (double)mismatch_count / BATCH_MAX;
}

static timing_pair_t summarize_rounds(shared_state_t *state, size_t round_count) {
    double *before_times = state->ns_per_item[state->before_index], ratios[MAX_ROUNDS];
    for (size_t i = 0; i < round_count; i++)
        ratios[i] = state->ns_per_item[1 - state->before_index][i] / before_times[i];
    double before = gsl_stats_median(before_times, 1, round_count);
    return (timing_pair_t){before, before * gsl_stats_median(ratios, 1, round_count)};
}

static void time_rounds(group_worker_t *worker, shared_state_t *state, trial_t *trial) {
    const workload_t *workload = &state->workload;
    entry_t entry = trial->entry;
    double estimated_ns_per_item = workload_time_kernel(workload, worker->instance, entry, 1);
    for (int i = 0; i < CALIBRATION_COUNT && estimated_ns_per_item * BATCH_MAX < TRIAL_BUDGET_NS;
         i++)
        estimated_ns_per_item =
            fmin(estimated_ns_per_item, workload_time_kernel(workload, worker->instance, entry, 1));
    state->estimated_ns_per_item[worker->index] = estimated_ns_per_item;
    yield_to_peer(worker);

    double max_ns_per_item = fmax(state->estimated_ns_per_item[0], state->estimated_ns_per_item[1]);
    size_t pass_count = workload_get_pass_count(workload, max_ns_per_item, TIME_SLICE_NS);
    size_t round_count =
        workload_get_pass_count(workload, max_ns_per_item, TRIAL_BUDGET_NS) / pass_count;
    round_count = CLAMP(round_count, MIN_ROUNDS, MAX_ROUNDS);
    for (size_t round_index = 0; round_index < round_count; round_index++) {
        // Warm up again, because the peer's slice has evicted predictor and cache state.
        workload_time_kernel(workload, worker->instance, entry, 1 + pass_count / 4);
        state->ns_per_item[worker->index][round_index] =
            workload_time_kernel(workload, worker->instance, entry, pass_count);
        yield_to_peer(worker);
    }
    if (worker->index == 0)
        trial->times = summarize_rounds(state, round_count);
}

static void apply_setting(instance_t *instance, const trial_pair_t *pair, unsigned setting_index) {
    const contract_t *contract = &instance->subject->contract;
    float params[MAX_PARAMS];
    subject_get_default_params(instance->subject, params);
    for (int i = 0; i < contract->param_count; i++) {
        int index =
            contract_find_param(&pair->subjects[1]->contract, contract->params[i].name, nullptr);
        if (index >= 0)
            params[i] =
                g_array_index(pair->settings, timing_setting_t, setting_index).params[index];
    }
    instance_set_params(instance, params);
}

// Only one worker runs at a time. When worker 0 resumes from the last yield of a trial, worker 1
// has completed that trial too.
static void run_trials(group_worker_t *worker, void *context) {
    shared_state_t *state = context;
    const trial_pair_t *pair = state->pair;
    if (worker->index == 1)
        worker_group_wait_signal(worker);
    for (trial_t *trial = state->trials; trial < state->trials + state->trial_count; trial++) {
        apply_setting(worker->instance, pair, trial->setting_index);
        if (worker->index == 0)
            workload_fill_inputs(&state->workload, pair->subjects[1], trial->entry, pair->seed,
                                 worker->scratch);
        (state->kind == TRIAL_TIME ? time_rounds : compare_outputs)(worker, state, trial);
    }
    worker_group_signal_peer(worker, 1 - worker->index);
}

bool trial_pair_run(trial_pair_t *pair, trial_kind_t kind, GArray *trials, GError **error) {
    if (trials->len == 0)
        return true;
    size_t trial_bytes = trials->len * sizeof(trial_t);
    shared_state_t *state = workload_map_shared_memory(sizeof *state + trial_bytes);
    g_auto(workload_t) workload = workload_create(BATCH_MAX, true);
    size_t before_index = pair->pair_count % 2;
    *state = (shared_state_t){pair, kind, before_index, workload, .trial_count = trials->len};
    memcpy(state->trials, trials->data, trial_bytes);
    int core = sched_getcpu();
    bool is_ok = worker_group_run(
        &(worker_group_config_t){
            .worker_count = 2,
            .subjects = {pair->subjects[before_index], pair->subjects[1 - before_index]},
            .cores = {core, core},
            .layout_seed = random_mix(pair->seed, pair->pair_count),
            .run_worker = run_trials,
            .context = state},
        error);
    pair->pair_count++;
    memcpy(trials->data, state->trials, trial_bytes);
    munmap(state, sizeof *state + trial_bytes);
    return is_ok;
}
