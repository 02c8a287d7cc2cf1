// Forks a process under a supervisor, which kills all of its descendants when it ends. That
// includes those that have left its session, and the case that the caller is killed by SIGKILL.
#ifndef SC_PLATFORM_SUPERVISOR_H
#define SC_PLATFORM_SUPERVISOR_H

#include <sys/types.h>

// Returns 0 in the new process, and -1 on failure. In the caller, returns the pid of the
// supervisor, which ends with the wait status of the new process once no descendant is left.
pid_t supervisor_fork_process(void);

// Kills the process under `supervisor_pid` and its descendants, and returns its wait status.
int supervisor_kill_process(pid_t supervisor_pid);

#endif
