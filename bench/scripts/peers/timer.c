// Times calls from C, to exclude Python's call overhead.
#include <stdint.h>
#include <time.h>

// Every kernel takes at most five pointers or integers, which are passed in the same registers.
typedef void kernel_fn_t(intptr_t, intptr_t, intptr_t, intptr_t, intptr_t);

static double get_time_ns(clockid_t clock_id) {
    struct timespec now;
    clock_gettime(clock_id, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

// Returns the nanoseconds per call, after one untimed call that warms the cache. A measurement
// above 2 ms is likely to be preempted, so it uses CPU time. A shorter one uses wall-clock time,
// because a virtual machine can underreport short CPU times.
double time_calls(kernel_fn_t *kernel, const intptr_t *arguments, int call_count) {
    kernel(arguments[0], arguments[1], arguments[2], arguments[3], arguments[4]);
    double cpu_ns = get_time_ns(CLOCK_THREAD_CPUTIME_ID), wall_ns = get_time_ns(CLOCK_MONOTONIC);
    for (int i = 0; i < call_count; i++)
        kernel(arguments[0], arguments[1], arguments[2], arguments[3], arguments[4]);
    wall_ns = get_time_ns(CLOCK_MONOTONIC) - wall_ns;
    cpu_ns = get_time_ns(CLOCK_THREAD_CPUTIME_ID) - cpu_ns;
    return (cpu_ns > 2e6 ? cpu_ns : wall_ns) / call_count;
}
