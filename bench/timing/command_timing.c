// Obtains timing pairs of two commands from hyperfine, one run of each per pair.
#include "bench/timing/command_timing.h"

#include "bench/timing/command_capture.h"
#include "suite/platform/error.h"
#include "suite/platform/pool.h"

#include <unistd.h>

// The smallest even count that ratio.h allows, since commands are slow and both orders must occur
// equally often.
enum { INITIAL_PAIR_COUNT = 6 };

typedef struct {
    char *command_lines[2]; // before, after
    size_t round_count;
} command_pair_t;

// Returns the time of one command from hyperfine's JSON export, or 0 if it is missing. Debian 12
// and 13 ship hyperfine 1; hyperfine 2 has another schema.
static double get_mean_seconds(json_t *root, size_t command_index) {
    json_t *result_json = json_array_get(json_object_get(root, "results"), command_index);
    if (json_integer_value(json_object_get(root, "schema_version")) >= 2)
        result_json = json_object_get(json_object_get(result_json, "summary"), "time_wall_clock");
    return json_number_value(json_object_get(result_json, "mean"));
}

static bool time_round(void *context, unsigned series_mask, timing_pair_t pairs[RATIO_MAX_SERIES],
                       GError **error) {
    (void)series_mask;
    command_pair_t *commands = context;
    // The position of each command in this round.
    size_t before_index = commands->round_count++ % 2, after_index = 1 - before_index;
    // An anonymous file leaves nothing behind, even if this process is killed.
    int export_fd = output_capture_create();
    g_autofree char *path = g_strdup_printf("/proc/%d/fd/%d", getpid(), export_fd);
    const char *const argv[] = {"hyperfine",
                                "-N",
                                "--runs=1",
                                "--export-json",
                                path,
                                commands->command_lines[before_index],
                                commands->command_lines[after_index],
                                nullptr};
    g_autofree char *stdout_text = command_capture_stdout(argv, error);
    json_t *root = stdout_text ? json_load_file(path, 0, nullptr) : nullptr;
    close(export_fd);
    if (!stdout_text)
        return false;
    double seconds[2] = {get_mean_seconds(root, 0), get_mean_seconds(root, 1)};
    json_decref(root);
    pairs[0] = (timing_pair_t){1e3 * seconds[before_index], 1e3 * seconds[after_index]};
    return (seconds[0] > 0 && seconds[1] > 0) ||
           error_set(error, ERROR_ENVIRONMENT,
                     "hyperfine exported times of %g s and %g s; expected both to be positive",
                     seconds[0], seconds[1]);
}

// Quotes each argument. hyperfine -N splits the line as a shell does, and expands nothing.
static char *format_command_line(char *const *argv) {
    GString *line = g_string_new(nullptr);
    for (; *argv; argv++) {
        g_autofree char *quoted_argument = g_shell_quote(*argv);
        g_string_append_printf(line, "%s ", quoted_argument);
    }
    return g_string_free(line, FALSE);
}

bool command_timing_measure(char *const *before_argv, char *const *after_argv, double threshold,
                            timing_ratio_t *ratio, GError **error) {
    g_autofree char *before_line = format_command_line(before_argv);
    g_autofree char *after_line = format_command_line(after_argv);
    command_pair_t commands = {{before_line, after_line}};
    timing_pair_t warmup_pairs[RATIO_MAX_SERIES];
    timing_ratio_t ratios[RATIO_MAX_SERIES];
    if (!time_round(&commands, 1, warmup_pairs, error) ||
        !ratio_measure_series(&(ratio_config_t){threshold, INITIAL_PAIR_COUNT}, 1, time_round,
                              &commands, ratios, error))
        return false;
    *ratio = ratios[0];
    return true;
}
