// Reruns a task that ended its worker, to find the failing call and capture its output.
#include "suite/diagnosis/worker_failure.h"

#include <unistd.h>

// Adds a Python traceback to the notes, since it is too long for a description. Returns whether the
// output contains one.
static bool add_traceback_note(const subject_t *subject, int output_fd) {
    static const char TRACEBACK_HEADER[] = "Traceback (most recent call last):";
    g_auto(GStrv) lines = output_capture_get_last_lines(output_fd);
    char **line = lines;
    while (*line && strcmp(*line, TRACEBACK_HEADER) != 0)
        line++;
    bool has_traceback = *line, is_already_noted = g_ptr_array_find_with_equal_func(
                                    subject->notes, TRACEBACK_HEADER, g_str_equal, nullptr);
    for (; *line && !is_already_noted; line++)
        g_ptr_array_add(subject->notes, g_strdup(*line));
    return has_traceback;
}

finding_t worker_failure_diagnose(check_run_t *run, finding_t failure) {
    if (!failure.outcome.has_call) {
        task_t unbatched_task = failure.task;
        unbatched_task.is_unbatched = true;
        task_result_t result;
        executor_collect_results(run->executor, &unbatched_task, 1, &result);
        if (result.outcomes[check_get_index(&check_runs)].has_call)
            failure.outcome = result.outcomes[check_get_index(&check_runs)];
    }
    // A rerun of a hang would take the whole timeout, and would print no final message.
    if (!failure.outcome.has_call || failure.outcome.is_timeout)
        return failure;

    int output_fd = output_capture_create();
    task_t single_call_task = failure.task;
    single_call_task.kind = TEST_CASE_SINGLE_CALL;
    single_call_task.single_call = failure.outcome.call;
    task_result_t rerun_result;
    executor_collect_in_new_process(run->executor, &single_call_task, 1, output_fd, &rerun_result);
    if (rerun_result.has_worker_failure && !add_traceback_note(run->subject, output_fd)) {
        g_autofree char *output_tail = output_capture_get_last_line(output_fd);
        if (output_tail && !strstr(failure.outcome.description, "after printing")) {
            g_strlcat(failure.outcome.description,
                      ", after printing: ", sizeof failure.outcome.description);
            g_strlcat(failure.outcome.description, output_tail, sizeof failure.outcome.description);
        }
    }
    close(output_fd);
    return failure;
}
