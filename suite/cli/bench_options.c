// Parses --threshold, and opens the directory that --history names.
#include "suite/cli/bench_options.h"

bool bench_parse_threshold(const char *text, double *threshold, GError **error) {
    double percent;
    if (!text)
        return true;
    if (!parse_double(text, &percent, nullptr) || percent < 0.1 || percent > 1000)
        return error_set(error, ERROR_USAGE,
                         "--threshold takes a percentage from 0.1 to 1000, not '%s'", text);
    *threshold = percent / 100;
    return true;
}

static void print_lock_wait_notice(const char *directory) {
    fprintf(stderr, "shadecheck: waiting for another run to unlock %s\n", directory);
}

history_store_t *bench_open_history(const char *path, GError **error) {
    if (!path || !*path) {
        error_set(error, ERROR_USAGE,
                  "--history DIR is required: the directory of earlier runs and their builds");
        return nullptr;
    }
    history_store_t *history = history_store_open(path, print_lock_wait_notice, error);
    for (guint i = 0; history && i < history->read_errors->len; i++)
        fprintf(stderr, "shadecheck: skipped: %s\n", (char *)history->read_errors->pdata[i]);
    return history;
}
