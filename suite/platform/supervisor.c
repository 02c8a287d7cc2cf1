// The supervisor is a subreaper: every orphaned descendant becomes its child, so it can find it.
#include "suite/platform/supervisor.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// Sent by the caller, or by the kernel when the caller ends.
enum { STOP_SIGNAL = SIGUSR1 };

// Returns the parent of the process with the decimal pid `pid_text`, or 0.
static pid_t read_parent_pid(const char *pid_text) {
    g_autofree char *path = g_strconcat("/proc/", pid_text, "/stat", nullptr), *text = nullptr;
    // The format is "PID (NAME) STATE PPID ...", and NAME may contain any character.
    const char *name_end =
        g_file_get_contents(path, &text, nullptr, nullptr) ? strrchr(text, ')') : nullptr;
    return name_end && strlen(name_end) > strlen(") S ")
               ? (pid_t)strtol(name_end + strlen(") S "), nullptr, 10)
               : 0;
}

// Returns whether any child was signaled. The pid of a child cannot be reused before it is reaped.
static bool kill_children(void) {
    bool has_killed = false;
    g_autoptr(GDir) directory = g_dir_open("/proc", 0, nullptr);
    for (const char *name; directory && (name = g_dir_read_name(directory));)
        if (g_ascii_isdigit(*name) && read_parent_pid(name) == getpid())
            has_killed |= kill((pid_t)strtol(name, nullptr, 10), SIGKILL) == 0;
    return has_killed;
}

// The children of a killed child become children in turn.
static void kill_descendants(void) {
    for (pid_t pid; (pid = waitpid(-1, nullptr, WNOHANG)) >= 0;)
        if (pid == 0 && (!kill_children() || waitpid(-1, nullptr, 0) < 0))
            return;
}

static int wait_for_process(pid_t process_pid, pid_t parent_pid) {
    sigset_t wake_signals;
    sigemptyset(&wake_signals);
    sigaddset(&wake_signals, SIGCHLD);
    sigaddset(&wake_signals, STOP_SIGNAL);
    for (int signal_number = 0;; signal_number = sigwaitinfo(&wake_signals, nullptr)) {
        if (signal_number == STOP_SIGNAL || getppid() != parent_pid)
            kill(process_pid, SIGKILL);
        int wait_status;
        for (pid_t pid; (pid = waitpid(-1, &wait_status, WNOHANG)) > 0;)
            if (pid == process_pid)
                return wait_status;
    }
}

// All signals must be blocked on entry.
G_NORETURN static void run_supervisor(pid_t process_pid, pid_t parent_pid) {
    setpgid(0, 0); // to survive a signal to the caller's process group
    closefrom(0);
    prctl(PR_SET_DUMPABLE, 0); // repeating a crash below must write no core file
    prctl(PR_SET_PDEATHSIG, STOP_SIGNAL);
    int wait_status = wait_for_process(process_pid, parent_pid);
    kill_descendants();
    if (WIFSIGNALED(wait_status)) {
        sigset_t fatal_signals;
        sigemptyset(&fatal_signals);
        sigaddset(&fatal_signals, WTERMSIG(wait_status));
        signal(WTERMSIG(wait_status), SIG_DFL);
        sigprocmask(SIG_UNBLOCK, &fatal_signals, nullptr);
        raise(WTERMSIG(wait_status));
    }
    _exit(WEXITSTATUS(wait_status));
}

// Runs in the supervisor, and returns in its child. If the process limit allows no child, it
// returns in the supervisor, which then does the work itself.
static void start_supervised_process(pid_t parent_pid) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, SIG_DFL);
    pid_t supervisor_pid = getpid(), pid = fork();
    if (pid > 0)
        run_supervisor(pid, parent_pid);
    if (pid < 0)
        signal(STOP_SIGNAL, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != (pid == 0 ? supervisor_pid : parent_pid))
        _exit(0);
}

pid_t supervisor_fork_process(void) {
    sigset_t all_signals, previous_mask;
    sigfillset(&all_signals);
    sigprocmask(SIG_SETMASK, &all_signals, &previous_mask);
    pid_t parent_pid = getpid(), pid = fork();
    if (pid == 0)
        start_supervised_process(parent_pid);
    sigprocmask(SIG_SETMASK, &previous_mask, nullptr);
    return pid;
}

int supervisor_kill_process(pid_t supervisor_pid) {
    int wait_status = 0;
    kill(supervisor_pid, STOP_SIGNAL);
    TEMP_FAILURE_RETRY(waitpid(supervisor_pid, &wait_status, 0));
    return wait_status;
}
