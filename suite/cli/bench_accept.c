// `shadecheck bench accept`: makes the latest builds of a history its baselines.
#include "bench/history/accept.h"
#include "suite/cli/bench_options.h"

static char *history_directory;

static const GOptionEntry OPTIONS[] = {
    OPTION_TEXT("history", &history_directory, "The history directory that 'bench nightly' wrote",
                "DIR"),
    {0},
};

static void print_accepted_record(const benchmark_record_t *record) {
    printf("%s: %s is now the pinned build\n", record->name, record->current_build.revision);
}

static int run_bench_accept_command(char **names, GError **error) {
    if (history_directory && !g_file_test(history_directory, G_FILE_TEST_IS_DIR)) {
        error_set(error, ERROR_USAGE, "--history %s: no history directory exists there",
                  history_directory);
        return EXIT_USAGE;
    }
    g_autoptr(history_store_t) history = bench_open_history(history_directory, error);
    int accepted_count =
        history ? accept_latest_builds(history, names, print_accepted_record, error) : -1;
    if (accepted_count == 0)
        puts("There is nothing to accept.");
    return accepted_count < 0 ? EXIT_USAGE : EXIT_OK;
}

const command_t command_bench_accept = {
    "bench accept",
    "[SUBJECT...] --history DIR",
    "Accept reported regressions: make the latest builds the baselines",
    "Applies to each subject or command that is slower, has different outputs, or has a baseline\n"
    "that no longer runs. It measures nothing.",
    {OPTIONS},
    run_bench_accept_command,
};
