// A forked process that waits for the main process to exit, then kills the running command and
// removes the temporary paths. The state is process-wide, because signal handlers use it.
#include "suite/platform/cleanup_process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// The grace period between SIGTERM and SIGKILL is an empirical choice: a longer period gives a
// compiler more time to remove its files, and delays the exit.
enum { MAX_TEMP_PATHS = 8, KILL_GRACE_PERIOD_MS = 50 };

// Mapped in both the main process and the cleanup process.
static struct {
    volatile pid_t process_group; // of the running command, or 0
    char temp_paths[MAX_TEMP_PATHS][PATH_MAX];
} *shared_state;

static pid_t parent_pid, cleanup_pid;

void cleanup_remove_path(const char *path) {
    g_autoptr(GDir) directory = unlink(path) == 0 ? nullptr : g_dir_open(path, 0, nullptr);
    for (const char *name; directory && (name = g_dir_read_name(directory));) {
        g_autofree char *child_path = g_build_filename(path, name, nullptr);
        unlink(child_path);
    }
    rmdir(path);
}

// Runs the cleanup process. All signals must be blocked on entry.
G_NORETURN static void run_cleanup_process(void) {
    setpgid(0, 0); // to survive a signal to the parent's process group
    closefrom(0);
    prctl(PR_SET_PDEATHSIG, SIGUSR1);
    sigset_t wake_signals;
    sigemptyset(&wake_signals);
    sigaddset(&wake_signals, SIGUSR1);
    while (getppid() == parent_pid && sigwaitinfo(&wake_signals, nullptr) < 0)
        continue;
    // SIGTERM comes first, so that a compiler can remove its own temporary files.
    pid_t process_group = shared_state->process_group;
    if (process_group > 0 && kill(-process_group, SIGTERM) == 0) {
        g_usleep(KILL_GRACE_PERIOD_MS * G_TIME_SPAN_MILLISECOND);
        kill(-process_group, SIGKILL);
    }
    for (size_t i = 0; i < MAX_TEMP_PATHS; i++)
        if (*shared_state->temp_paths[i])
            cleanup_remove_path(shared_state->temp_paths[i]);
    _exit(0);
}

// Triggers the cleanup and waits for it. Does nothing in a worker, which inherits this exit handler
// and the signal handler below.
static void wait_for_cleanup_process(void) {
    if (getpid() != parent_pid || cleanup_pid <= 0)
        return;
    kill(cleanup_pid, SIGUSR1);
    TEMP_FAILURE_RETRY(waitpid(cleanup_pid, nullptr, 0));
    cleanup_pid = 0;
}

static void handle_termination_signal(int signal_number) {
    wait_for_cleanup_process();
    raise(signal_number);
}

static void ensure_cleanup_process(void) {
    if (shared_state)
        return;
    shared_state = mmap(nullptr, sizeof *shared_state, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared_state == MAP_FAILED)
        g_error("cannot map %zu bytes of shared memory", sizeof *shared_state);
    struct sigaction action = {.sa_handler = handle_termination_signal,
                               .sa_flags = (int)SA_RESETHAND},
                     previous_action;
    sigset_t previous_mask;
    sigfillset(&action.sa_mask);
    sigprocmask(SIG_SETMASK, &action.sa_mask, &previous_mask);
    parent_pid = getpid();
    cleanup_pid = fork();
    if (cleanup_pid == 0)
        run_cleanup_process();
    // After a normal exit or a catchable signal, the cleanup finishes before the process ends.
    atexit(wait_for_cleanup_process);
    const int termination_signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(termination_signals); i++)
        if (sigaction(termination_signals[i], nullptr, &previous_action) == 0 &&
            previous_action.sa_handler == SIG_DFL)
            sigaction(termination_signals[i], &action, nullptr);
    sigprocmask(SIG_SETMASK, &previous_mask, nullptr);
}

// Stores `prefix` and "XXXXXX" in a free slot of the shared memory. The template is completed in
// place, so the cleanup process has the path before the file exists. Returns NULL if it is too
// long.
static char *reserve_path_template(const char *prefix) {
    ensure_cleanup_process();
    char (*path)[PATH_MAX] = shared_state->temp_paths;
    while (**path)
        if (++path == shared_state->temp_paths + MAX_TEMP_PATHS)
            g_error("more than %d temporary paths are in use", MAX_TEMP_PATHS);
    errno = ENAMETOOLONG;
    if (strlen(prefix) + sizeof "XXXXXX" > PATH_MAX)
        return nullptr;
    // The first byte marks the slot as used and is written last: a partial path could name an
    // unrelated file.
    snprintf(*path + 1, PATH_MAX - 1, "%sXXXXXX", prefix + 1);
    **path = *prefix;
    return *path;
}

static const char *commit_path_slot(bool is_created, char *path) {
    if (path && !is_created)
        *path = '\0';
    return is_created ? path : nullptr;
}

const char *cleanup_create_temp_directory(const char *prefix) {
    char *path = reserve_path_template(prefix);
    return commit_path_slot(path && g_mkdtemp(path), path);
}

const char *cleanup_create_temp_file(const char *prefix, int mode, int *fd) {
    char *path = reserve_path_template(prefix);
    *fd = path ? g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, mode) : -1;
    return commit_path_slot(*fd >= 0, path);
}

void cleanup_release_temp_path(const char *temp_path) {
    cleanup_remove_path(temp_path);
    *(char *)temp_path = '\0';
}

// Runs in the child. Creates a process group, so that its descendants can be killed with it.
static void setup_child_process(void *unused) {
    (void)unused;
    setpgid(0, 0);
    shared_state->process_group = getpid();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent_pid)
        _exit(1);
}

bool cleanup_run_command(const char *working_directory, const char *const *command,
                         char **stdout_text, char **stderr_text, int *wait_status, GError **error) {
    ensure_cleanup_process();
    bool is_started =
        g_spawn_sync(working_directory, (char **)command, nullptr, G_SPAWN_SEARCH_PATH,
                     setup_child_process, nullptr, stdout_text, stderr_text, wait_status, error);
    shared_state->process_group = 0;
    return is_started;
}
