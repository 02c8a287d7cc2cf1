// Terminal output: exit statuses, color, error messages and the progress line.
#include "suite/cli/cli.h"

#include <unistd.h>

const char *cli_program_name = "shadecheck";

// A terminal gets one line that is rewritten, and a log gets an occasional new line.
enum {
    TERMINAL_DELAY_MICROSECONDS = G_USEC_PER_SEC,
    TERMINAL_INTERVAL_MICROSECONDS = G_USEC_PER_SEC / 10,
    LOG_INTERVAL_MICROSECONDS = 10 * G_USEC_PER_SEC,
};

// The state of the process's one progress line.
static gint64 next_progress_microseconds; // 0 until a subject first reports progress
static bool is_progress_visible;

static bool is_ansi_terminal(FILE *stream) {
    return isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

int cli_get_exit_status(status_t verdict) {
    static const int EXIT_STATUSES[STATUS_COUNT] = {[STATUS_INCONCLUSIVE] = EXIT_INCONCLUSIVE,
                                                    [STATUS_FAIL] = EXIT_FAILED,
                                                    [STATUS_ERROR] = EXIT_USAGE};
    return EXIT_STATUSES[verdict];
}

FILE *cli_get_text_stream(char *const *paths, size_t path_count) {
    for (size_t i = 0; i < path_count; i++)
        if (g_strcmp0(paths[i], "-") == 0)
            return stderr;
    return stdout;
}

text_writer_t cli_get_text_style(FILE *stream) {
    const char *no_color = g_getenv("NO_COLOR");
    return (text_writer_t){stream, is_ansi_terminal(stream) && !(no_color && *no_color),
                           cli_program_name};
}

void cli_print_error(const GError *error) {
    fflush(stdout);
    fprintf(stderr, "shadecheck: %s\n", error->message);
}

void cli_print_progress(const char *name, const char *stage, size_t started_count,
                        size_t total_count) {
    gint64 now_microseconds = g_get_monotonic_time();
    if (next_progress_microseconds != 0 && now_microseconds < next_progress_microseconds)
        return;
    bool is_terminal = is_ansi_terminal(stderr), is_first_call = next_progress_microseconds == 0;
    next_progress_microseconds =
        now_microseconds + (!is_terminal    ? LOG_INTERVAL_MICROSECONDS
                            : is_first_call ? TERMINAL_DELAY_MICROSECONDS
                                            : TERMINAL_INTERVAL_MICROSECONDS);
    if (is_first_call)
        return;
    g_autofree char *escaped_name = g_strescape(name, nullptr);
    fprintf(stderr, "%s%.30s: %s, case %zu", is_terminal ? "\r" : "", escaped_name, stage,
            started_count);
    if (total_count > 0)
        fprintf(stderr, " of %zu", total_count);
    fputs(is_terminal ? "\033[K" : "\n", stderr);
    is_progress_visible = is_terminal;
}

void cli_clear_progress(void) {
    if (is_progress_visible)
        fputs("\r\033[K", stderr);
    is_progress_visible = false;
    next_progress_microseconds = 0;
}
