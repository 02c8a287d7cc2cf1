// Starts pinned workers at randomized addresses, and synchronizes them with semaphores.
#include "bench/timing/worker_group.h"

#include "bench/timing/workload.h"
#include "suite/numerics/random.h"
#include "suite/runner/subject_runner.h"
#include "suite/subjects/native/shared_library.h"

#include <semaphore.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum {
    HEARTBEAT_INTERVAL_NS = 20000000,
    // Empirical choices: enough to vary the low address bits that caches and predictors index by.
    GAP_COUNT = 16,
    MAX_GAP_PAGES = 64,
    RESERVATION_BYTES = 64 << 20,
    MAX_SHIFT_PAGES = 512, // 2 MiB of 4 KiB pages
};

// Allocated in shared memory; `config` points to memory that each worker inherits by fork.
struct worker_group {
    const worker_group_config_t *config;
    atomic_bool is_aborted;
    sem_t semaphores[WORKER_GROUP_MAX_SIZE];
};

// A forked process inherits its parent's address layout, so without this any bias from code or data
// placement would be the same in every timing pair.
static void randomize_address_layout(void *context, const void *job) {
    const worker_group_t *group = context;
    uint64_t seed = random_mix(group->config->layout_seed, *(const unsigned *)job);
    shared_library_randomize_addresses();
    for (uint64_t i = 0; i < GAP_COUNT; i++) {
        size_t page_count = 1 + random_mix(seed, i) % MAX_GAP_PAGES;
        (void)mmap(nullptr, page_count * (size_t)getpagesize(), PROT_NONE,
                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    }
    // The small mappings only fill holes. A library too large for any hole is mapped just below
    // this reservation, whose lower end is shifted by a random number of pages.
    char *reservation =
        mmap(nullptr, RESERVATION_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (reservation != MAP_FAILED)
        munmap(reservation,
               (1 + random_mix(seed, GAP_COUNT) % MAX_SHIFT_PAGES) * (size_t)getpagesize());
}

static void run_worker(worker_context_t *worker_context, void *context, const void *job,
                       void *result) {
    (void)result;
    group_worker_t worker = {context, *(const unsigned *)job, &worker_context->instance,
                             worker_context->scratch};
    // No worker takes a second job, since none passes the barrier until every job has a worker.
    worker_group_wait_barrier(&worker);
    worker.group->config->run_worker(&worker, worker.group->config->context);
}

// The failure policy. The other workers may be waiting for the one that failed.
static failure_action_t abort_group(void *context, size_t job_index, const job_failure_t *failure,
                                    void *job) {
    (void)job_index, (void)failure, (void)job;
    ((worker_group_t *)context)->is_aborted = true;
    return FAILURE_ABORT;
}

bool worker_group_run(const worker_group_config_t *config, GError **error) {
    worker_group_t *group = workload_map_shared_memory(sizeof *group);
    group->config = config;
    unsigned jobs[WORKER_GROUP_MAX_SIZE];
    worker_placement_t placements[WORKER_GROUP_MAX_SIZE];
    for (unsigned i = 0; i < config->worker_count; i++) {
        jobs[i] = i;
        placements[i] = (worker_placement_t){config->subjects[i], config->cores[i]};
        sem_init(&group->semaphores[i], true, 0);
    }
    g_autoptr(subject_runner_t) runner = subject_runner_create(&(subject_runner_config_t){
        .subject = config->subjects[0],
        .worker_count = config->worker_count,
        .run_job = run_worker,
        .context = group,
        .job_size = sizeof *jobs,
        .failure_policy = abort_group,
        // A waiting worker updates its heartbeat once per interval; allow five intervals.
        .min_timeout_seconds = 5e-9 * HEARTBEAT_INTERVAL_NS,
        .placements = placements,
        .before_load = randomize_address_layout});
    bool ok = subject_runner_run_jobs(runner, jobs, config->worker_count, jobs, error);
    munmap(group, sizeof *group);
    return ok;
}

void worker_group_wait_signal(group_worker_t *worker) {
    struct timespec deadline;
    do {
        if (worker->group->is_aborted)
            _exit(0);
        worker->instance->trace->heartbeat.counter++;
        clock_gettime(CLOCK_MONOTONIC, &deadline);
        long nanoseconds = deadline.tv_nsec + HEARTBEAT_INTERVAL_NS;
        deadline =
            (struct timespec){deadline.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    } while (sem_clockwait(&worker->group->semaphores[worker->index], CLOCK_MONOTONIC, &deadline) !=
             0);
}

void worker_group_signal_peer(const group_worker_t *worker, unsigned peer_index) {
    sem_post(&worker->group->semaphores[peer_index]);
}

void worker_group_wait_barrier(group_worker_t *worker) {
    unsigned worker_count = worker->group->config->worker_count;
    if (worker->index > 0) {
        worker_group_signal_peer(worker, 0);
        worker_group_wait_signal(worker);
        return;
    }
    for (unsigned i = 1; i < worker_count; i++)
        worker_group_wait_signal(worker);
    for (unsigned i = 1; i < worker_count; i++)
        worker_group_signal_peer(worker, i);
}
