// Parses and validates the options that several commands share.
#include "suite/checks/check.h"
#include "suite/cli/cli.h"
#include "suite/platform/atomic_file.h"
#include "suite/runner/subject_runner.h"

enum { DEFAULT_TIMEOUT_SECONDS = 10, MAX_JOBS = 4096 };

static char **parameter_overrides, **extra_declarations;
static char *timeout_text, *seed_text, *device_name, *precision_name;

const GOptionEntry SUBJECT_OPTIONS[] = {
    OPTION_LIST("set", &parameter_overrides, "Fix a parameter at one value", "NAME=X"),
    OPTION_LIST("declare", &extra_declarations, "Add a declaration, such as 'claim lossless'",
                "LINE"),
    OPTION_TEXT("seed", &seed_text, "Seed for all random numbers (default 1)", "N"),
    OPTION_TEXT("timeout", &timeout_text, "Timeout of one call, in seconds (default 10)", "S"),
    OPTION_TEXT("device", &device_name, "The device that runs shaders (default cpu)", "cpu|gpu"),
    OPTION_TEXT("precision", &precision_name,
                "mediump evaluates an ES shader's mediump values in half precision",
                "highp|mediump"),
    {0},
};

bool cli_parse_integer(const char *option, const char *text, guint64 min_value, guint64 max_value,
                       guint64 *value, GError **error) {
    return !text || g_ascii_string_to_unsigned(text, 10, min_value, max_value, value, nullptr) ||
           error_set(error, ERROR_USAGE,
                     "%s takes a whole number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT
                     ", not '%s'",
                     option, min_value, max_value, text);
}

bool cli_parse_jobs(const char *text, unsigned *job_count, GError **error) {
    guint64 parsed_value = subject_runner_get_core_count();
    bool ok = cli_parse_integer("--jobs", text, 1, MAX_JOBS, &parsed_value, error);
    *job_count = (unsigned)parsed_value;
    return ok;
}

bool cli_parse_plot_format(const char *name, plot_format_t *format, GError **error) {
    int format_index =
        name ? parse_find_keyword(name, PLOT_FORMAT_NAMES, "plot format", error) : PLOT_SVG;
    *format = (plot_format_t)MAX(format_index, 0);
    return format_index >= 0;
}

// Converts an option that abbreviates a declaration into that declaration, so that rerun commands
// include it.
static void append_option_declaration(const char *keyword, char **value) {
    if (!*value)
        return;
    guint declaration_count = extra_declarations ? g_strv_length(extra_declarations) : 0;
    extra_declarations = g_renew(char *, extra_declarations, declaration_count + 2);
    extra_declarations[declaration_count] = g_strjoin(" ", keyword, *value, nullptr);
    extra_declarations[declaration_count + 1] = nullptr;
    g_clear_pointer(value, g_free);
}

bool cli_parse_subject_options(subject_options_t *options, uint32_t *seed, GError **error) {
    append_option_declaration("device", &device_name);
    append_option_declaration("precision", &precision_name);
    *options = (subject_options_t){extra_declarations, parameter_overrides,
                                   .timeout_seconds = DEFAULT_TIMEOUT_SECONDS,
                                   .check_ids = check_get_ids()};
    if (timeout_text && (!parse_double(timeout_text, &options->timeout_seconds, nullptr) ||
                         options->timeout_seconds <= 0))
        return error_set(error, ERROR_USAGE,
                         "--timeout takes a number of seconds above zero, not '%s'", timeout_text);
    guint64 parsed_value = 1;
    bool ok = cli_parse_integer("--seed", seed_text, 0, UINT32_MAX, &parsed_value, error);
    *seed = (uint32_t)parsed_value;
    return ok;
}

bool cli_validate_output_path(const char *option, const char *path, GError **error) {
    return !path || !subject_has_known_extension(path) ||
           error_set(error, ERROR_USAGE,
                     "%s %s: that is the name of a subject; expected the name of an output file",
                     option, path);
}

bool cli_validate_writable_output(const char *option, const char *path, GError **error) {
    return cli_validate_output_path(option, path, error) &&
           (!path || atomic_file_can_write(path, error));
}

bool cli_write_output(const char *path, char *text, GError **error) {
    bool ok = text && atomic_file_write(path, text, strlen(text), error);
    g_free(text);
    return ok;
}
