// The worker pool. Workers claim tasks with an atomic counter; the parent polls their sockets and
// heartbeats to detect completion, crashes and timeouts.
#include "suite/platform/pool.h"

#include "suite/platform/error.h"
#include "suite/platform/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NO_TASK = -1, CACHE_LINE_SIZE = 64 };

// These are empirical choices. Smaller values detect a hang sooner, but risk reporting a slow
// subject or a loaded machine as one.
enum { POLL_INTERVAL_MS = 20, COMPILE_TIMEOUT_FACTOR = 6, REDUCED_TIMEOUT_FACTOR = 10 };
static constexpr double MIN_REDUCED_TIMEOUT_SECONDS = 0.05;

typedef struct {
    atomic_size_t next_index;
    size_t task_count;
    atomic_long active_tasks[]; // the task index of each worker, or NO_TASK
} task_queue_t;

typedef struct {
    pid_t pid; // of the worker's supervisor; 0 if the worker is not running
    int socket_fd;
    bool is_busy;
    uint64_t last_heartbeat;
    double stall_seconds; // the time since the last heartbeat
} worker_t;

struct pool {
    pool_config_t config;
    worker_t *workers;
    struct pollfd *poll_fds;
    double max_stall_seconds; // the longest stall that ended without a timeout
    bool has_timed_out;

    size_t shared_size;
    task_queue_t *queue; // the start of the shared memory
    char *tasks, *results, *traces;
};

static size_t align_to_cache_line(size_t size) {
    return (size + CACHE_LINE_SIZE - 1) / CACHE_LINE_SIZE * CACHE_LINE_SIZE;
}

static void *get_trace(const pool_t *pool, size_t worker_index) {
    return pool->traces + worker_index * align_to_cache_line(pool->config.trace_size);
}

pool_t *pool_create(const pool_config_t *config) {
    pool_t *pool = g_new0(pool_t, 1);
    pool->config = *config;
    pool->config.worker_count = MIN(config->worker_count, POOL_CAPACITY);
    pool->workers = g_new0(worker_t, pool->config.worker_count);
    pool->poll_fds = g_new0(struct pollfd, pool->config.worker_count);

    size_t tasks_offset =
        align_to_cache_line(sizeof(task_queue_t) + pool->config.worker_count * sizeof(atomic_long));
    size_t results_offset = tasks_offset + align_to_cache_line(POOL_CAPACITY * config->task_size);
    size_t traces_offset =
        results_offset + align_to_cache_line(POOL_CAPACITY * config->result_size);
    pool->shared_size =
        traces_offset + pool->config.worker_count * align_to_cache_line(config->trace_size);
    void *shared_memory =
        mmap(nullptr, pool->shared_size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared_memory == MAP_FAILED)
        g_error("cannot map %zu bytes of shared memory", pool->shared_size);
    pool->queue = shared_memory;
    pool->tasks = (char *)shared_memory + tasks_offset;
    pool->results = (char *)shared_memory + results_offset;
    pool->traces = (char *)shared_memory + traces_offset;
    return pool;
}

// Kills `worker` and returns its wait status.
static int kill_worker(worker_t *worker) {
    int wait_status = supervisor_kill_process(worker->pid);
    close(worker->socket_fd);
    *worker = (worker_t){};
    return wait_status;
}

void pool_free(pool_t *pool) {
    for (unsigned i = 0; i < pool->config.worker_count; i++)
        if (pool->workers[i].pid)
            kill_worker(&pool->workers[i]);
    munmap(pool->queue, pool->shared_size);
    g_free(pool->workers);
    g_free(pool->poll_fds);
    g_free(pool);
}

// Backs stdout and stderr for the lifetime of a worker process.
static char stream_buffers[2][1 << 16];

static void redirect_standard_streams(int output_fd) {
    int null_fd = open("/dev/null", O_RDWR | O_CLOEXEC);
    g_assert(null_fd >= 0);
    dup2(null_fd, STDIN_FILENO);
    dup2(output_fd < 0 ? null_fd : output_fd, STDOUT_FILENO);
    dup2(output_fd < 0 ? null_fd : output_fd, STDERR_FILENO);
    // Buffer discarded output, to avoid system calls. Captured output is unbuffered, so that it
    // survives a crash.
    setvbuf(stdout, stream_buffers[0], output_fd < 0 ? _IOFBF : _IONBF, sizeof *stream_buffers);
    setvbuf(stderr, stream_buffers[1], output_fd < 0 ? _IOFBF : _IONBF, sizeof *stream_buffers);
}

// The state of pool_abort_task, which is called through the plugin ABI and so has no context. A
// worker sends one byte to the parent when the queue is empty, or a worker_failure_t.
static int parent_socket_fd;
static jmp_buf worker_loop_jump;

void pool_abort_task(const worker_failure_t *failure) {
    send(parent_socket_fd, failure, sizeof *failure, MSG_NOSIGNAL);
    longjmp(worker_loop_jump, 1);
}

G_NORETURN static void run_worker_loop(pool_t *pool, size_t worker_index, int socket_fd) {
    // A crash is an expected result: write no core file, and bypass the signal handlers of a test
    // runner or sanitizer.
    prctl(PR_SET_DUMPABLE, 0);
    const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++)
        signal(fatal_signals[i], SIG_DFL);
    redirect_standard_streams(pool->config.output_fd);

    parent_socket_fd = socket_fd;
    (void)setjmp(worker_loop_jump);
    char byte;
    while (TEMP_FAILURE_RETRY(recv(socket_fd, &byte, 1, 0)) == 1) {
        for (size_t task_index;
             (task_index = pool->queue->next_index++) < pool->queue->task_count;) {
            pool->queue->active_tasks[worker_index] = (long)task_index;
            pool->config.run_task(pool->config.context,
                                  pool->tasks + task_index * pool->config.task_size,
                                  pool->results + task_index * pool->config.result_size,
                                  get_trace(pool, worker_index));
            pool->queue->active_tasks[worker_index] = NO_TASK;
        }
        send(socket_fd, &byte, 1, MSG_NOSIGNAL);
    }
    _exit(0);
}

static bool spawn_worker(pool_t *pool, size_t worker_index) {
    int socket_fds[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, socket_fds) != 0)
        return false;
    fflush(nullptr); // otherwise exit() in a subject would flush the inherited buffers again
    pool->queue->active_tasks[worker_index] = NO_TASK;
    pid_t pid = supervisor_fork_process();
    if (pid == 0)
        run_worker_loop(pool, worker_index, socket_fds[1]);
    close(socket_fds[1]);
    if (pid < 0)
        close(socket_fds[0]);
    else
        pool->workers[worker_index] = (worker_t){.pid = pid, .socket_fd = socket_fds[0]};
    return pid > 0;
}

// Starts idle workers on the pending tasks. Returns the number of busy workers.
static size_t wake_idle_workers(pool_t *pool) {
    size_t started_count = pool->queue->next_index, busy_count = 0;
    size_t pending_count = pool->queue->task_count - MIN(started_count, pool->queue->task_count);
    for (unsigned i = 0; i < pool->config.worker_count; i++) {
        worker_t *worker = &pool->workers[i];
        if (!worker->is_busy && pending_count > 0 && (worker->pid || spawn_worker(pool, i))) {
            send(worker->socket_fd, "", 1, MSG_NOSIGNAL);
            worker->is_busy = true;
            worker->stall_seconds = 0;
            pending_count--;
        }
        pool->poll_fds[i] = (struct pollfd){worker->is_busy ? worker->socket_fd : -1, POLLIN, 0};
        busy_count += worker->is_busy;
    }
    return busy_count;
}

static bool is_compiling(const pool_t *pool, size_t worker_index) {
    return ((const pool_heartbeat_t *)get_trace(pool, worker_index))->is_compiling != 0;
}

// Returns the timeout in seconds. After the first timeout it is reduced to a multiple of the
// longest successful stall, so that a subject that hangs often does not cost the full timeout each
// time.
static double get_timeout(const pool_t *pool, size_t worker_index) {
    double timeout_seconds = pool->config.timeout_seconds,
           reduced_timeout_seconds =
               fmax(MIN_REDUCED_TIMEOUT_SECONDS, REDUCED_TIMEOUT_FACTOR * pool->max_stall_seconds);
    return is_compiling(pool, worker_index) ? COMPILE_TIMEOUT_FACTOR * timeout_seconds
           : pool->has_timed_out            ? fmin(reduced_timeout_seconds, timeout_seconds)
                                            : timeout_seconds;
}

static bool update_stall_timer(pool_t *pool, size_t worker_index, double elapsed_seconds) {
    worker_t *worker = &pool->workers[worker_index];
    uint64_t heartbeat = ((const pool_heartbeat_t *)get_trace(pool, worker_index))->counter;
    if (heartbeat != worker->last_heartbeat) {
        pool->max_stall_seconds = fmax(pool->max_stall_seconds, worker->stall_seconds);
        worker->last_heartbeat = heartbeat;
        worker->stall_seconds = 0;
        return false;
    }
    worker->stall_seconds += elapsed_seconds;
    return worker->stall_seconds > get_timeout(pool, worker_index);
}

static bool has_exited(const worker_t *worker) {
    siginfo_t info = {};
    return waitid(P_PID, (id_t)worker->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

static void report_task_failure(pool_t *pool, size_t worker_index, worker_failure_t failure) {
    long task_index = atomic_exchange(&pool->queue->active_tasks[worker_index], NO_TASK);
    failure.message[sizeof failure.message - 1] = '\0';
    if (task_index >= 0 && task_index < POOL_CAPACITY)
        pool->config.on_failure(pool->config.context, (size_t)task_index, failure,
                                get_trace(pool, worker_index));
}

static void poll_worker(pool_t *pool, size_t worker_index, double elapsed_seconds) {
    worker_t *worker = &pool->workers[worker_index];
    worker_failure_t reply;
    ssize_t received_size = recv(worker->socket_fd, &reply, sizeof reply, MSG_DONTWAIT);
    if (received_size > 0) {
        worker->is_busy = false;
        if (received_size == sizeof reply)
            report_task_failure(pool, worker_index, reply);
        return;
    }
    bool is_exited = has_exited(worker);
    if (!is_exited && !update_stall_timer(pool, worker_index, elapsed_seconds)) {
        if (received_size == 0)
            g_usleep(200); // the socket closes shortly before waitid reports the exit
        return;
    }
    int wait_status = kill_worker(worker);
    worker_failure_t failure = !is_exited ? (worker_failure_t){WORKER_TIMED_OUT, 0}
                               : WIFSIGNALED(wait_status)
                                   ? (worker_failure_t){WORKER_CRASHED, WTERMSIG(wait_status)}
                                   : (worker_failure_t){WORKER_EXITED, WEXITSTATUS(wait_status)};
    if (!is_exited && is_compiling(pool, worker_index))
        failure.kind = WORKER_COMPILE_TIMED_OUT;
    pool->has_timed_out |= !is_exited;
    report_task_failure(pool, worker_index, failure);
}

void *pool_run_tasks(pool_t *pool, const void *tasks, size_t task_count, GError **error) {
    g_assert(task_count <= POOL_CAPACITY);
    memcpy(pool->tasks, tasks, task_count * pool->config.task_size);
    memset(pool->results, 0, task_count * pool->config.result_size);
    pool->queue->task_count = task_count;
    pool->queue->next_index = 0;
    for (gint64 previous_time_us = g_get_monotonic_time(); wake_idle_workers(pool) > 0;) {
        poll(pool->poll_fds, pool->config.worker_count, POLL_INTERVAL_MS);
        gint64 current_time_us = g_get_monotonic_time();
        // Count at most two poll intervals, so that suspending the program causes no timeout.
        double elapsed_seconds =
            fmin((double)(current_time_us - previous_time_us) * 1e-6, 2e-3 * POLL_INTERVAL_MS);
        previous_time_us = current_time_us;
        for (unsigned i = 0; i < pool->config.worker_count; i++)
            if (pool->workers[i].is_busy)
                poll_worker(pool, i, elapsed_seconds);
        size_t started_count = pool->queue->next_index;
        if (pool->config.on_progress)
            pool->config.on_progress(pool->config.context, MIN(started_count, task_count));
    }
    if (pool->queue->next_index >= task_count)
        return pool->results;
    error_set(error, ERROR_ENVIRONMENT, "cannot start a worker process: %s", g_strerror(errno));
    return nullptr;
}

void pool_cancel_tasks(pool_t *pool) {
    pool->queue->next_index = pool->queue->task_count;
}

char *pool_describe_failure(worker_failure_t failure, double timeout_seconds) {
    if (*failure.message)
        return g_utf8_make_valid(failure.message, -1);
    if (failure.kind == WORKER_CRASHED)
        return g_strdup_printf("crashed (%s)", g_strsignal(failure.code));
    if (failure.kind == WORKER_EXITED)
        return g_strdup_printf("exited with status %d", failure.code);
    if (failure.kind == WORKER_COMPILE_TIMED_OUT)
        return g_strdup_printf("was not compiled within %g s; --timeout allows more, and "
                               "GALLIVM_PERF=nopt makes llvmpipe compile much faster",
                               COMPILE_TIMEOUT_FACTOR * timeout_seconds);
    return g_strdup_printf("did not return within %g s", timeout_seconds);
}
