// Validates the output options of `check` and `report`, and calls the report writers.
#include "suite/cli/outputs.h"

#include "reports/formats/html.h"
#include "reports/formats/json.h"
#include "reports/formats/junit.h"
#include "suite/cli/cli.h"
#include "suite/platform/atomic_file.h"
#include "suite/platform/text_file.h"

#include <string.h>

enum { OUTPUT_JSON, OUTPUT_JUNIT, OUTPUT_HTML, OUTPUT_FILE_COUNT };
static const char *const FILE_OPTIONS[OUTPUT_FILE_COUNT] = {"--json", "--junit", "--html"};

static char *output_paths[OUTPUT_FILE_COUNT], *plots_directory, *format_name, *axes_text;
static plot_format_t format;
static grid_axes_t axes;
static gboolean show_skipped;

const GOptionEntry OUTPUT_OPTIONS[] = {
    {"show-skipped", 0, 0, G_OPTION_ARG_NONE, &show_skipped,
     "List each skipped check, and what would enable it"},
    OPTION_TEXT("json", &output_paths[OUTPUT_JSON],
                "Write the result as JSON; - is standard output", "FILE"),
    OPTION_TEXT("junit", &output_paths[OUTPUT_JUNIT], "Write the result as JUnit XML", "FILE"),
    OPTION_TEXT("html", &output_paths[OUTPUT_HTML], "Write the result as one HTML page with plots",
                "FILE"),
    OPTION_TEXT("plots", &plots_directory, "Write each plot with its gnuplot script and data",
                "DIR"),
    OPTION_PLOT_FORMAT(&format_name),
    OPTION_TEXT("plot-axes", &axes_text, "Plot axes: each is view, azimuth or a parameter's name",
                "X[,Y]"),
    {0},
};

static const char *normalize_axis_name(const char *name) {
    return g_ascii_strcasecmp(name, "view") == 0      ? AXIS_VIEW
           : g_ascii_strcasecmp(name, "azimuth") == 0 ? AXIS_VIEW_AZIMUTH
                                                      : g_intern_string(name);
}

static bool parse_axes(GError **error) {
    if (!axes_text)
        return true;
    g_auto(GStrv) names = g_strsplit(axes_text, ",", -1);
    guint name_count = g_strv_length(names);
    axes.x = name_count > 0 ? normalize_axis_name(g_strstrip(names[0])) : "";
    axes.y = name_count > 1 ? normalize_axis_name(g_strstrip(names[1])) : nullptr;
    return (name_count <= 2 && *axes.x && (!axes.y || (*axes.y && strcmp(axes.x, axes.y) != 0))) ||
           error_set(error, ERROR_USAGE,
                     "--plot-axes takes one name, or two different ones, not '%s'", axes_text);
}

static bool validate_output_path(int output_index, GError **error) {
    const char *path = output_paths[output_index], *option = FILE_OPTIONS[output_index];
    if (!cli_validate_output_path(option, path, error))
        return false;
    if (output_index != OUTPUT_JSON && text_file_has_extension(path, ".json "))
        return error_set(error, ERROR_USAGE, "%s %s: that is the name of a saved result", option,
                         path);
    g_autofree char *canonical_path = g_canonicalize_filename(path, nullptr);
    for (int k = 0; k < output_index; k++) {
        g_autofree char *other_path =
            output_paths[k] ? g_canonicalize_filename(output_paths[k], nullptr) : nullptr;
        if (g_strcmp0(canonical_path, other_path) == 0 && strcmp(canonical_path, "/dev/null") != 0)
            return error_set(error, ERROR_USAGE, "%s and %s cannot both write to %s",
                             FILE_OPTIONS[k], option, path);
    }
    return true;
}

bool outputs_prepare(GError **error) {
    if (!cli_parse_plot_format(format_name, &format, error) || !parse_axes(error))
        return false;
    for (int i = 0; i < OUTPUT_FILE_COUNT; i++)
        if (output_paths[i] && !validate_output_path(i, error))
            return false;
    // Create the plots directory first, because an output path may be inside it.
    if (plots_directory && !atomic_file_create_directory(plots_directory, error))
        return false;
    for (int i = 0; i < OUTPUT_FILE_COUNT; i++)
        if (output_paths[i] && !atomic_file_can_write(output_paths[i], error))
            return false;
    return true;
}

plot_options_t outputs_get_plot_options(void) {
    bool needs_images = output_paths[OUTPUT_JSON] || output_paths[OUTPUT_HTML];
    return (plot_options_t){needs_images || plots_directory, needs_images, axes};
}

text_writer_t outputs_get_text_writer(void) {
    text_writer_t writer = cli_get_text_style(cli_get_text_stream(output_paths, OUTPUT_FILE_COUNT));
    writer.show_skipped = show_skipped;
    return writer;
}

// A subject without the parameter `axis` keeps its default axes. It is an error if no subject has
// the parameter, unless `result` is a shard, which holds only some of the subjects.
static bool validate_axis(const result_t *result, const char *axis, GError **error) {
    if (result->subjects->len == 0)
        return true;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < result->subjects->len; i++) {
        const result_subject_t *subject_result = result->subjects->pdata[i];
        if (result_find_param(subject_result, axis) >= 0 ||
            subject_result->shard_origin.subject_count > 0)
            return true;
        for (guint k = 0; k < subject_result->params->len; k++)
            g_ptr_array_add(names, g_array_index(subject_result->params, result_param_t, k).name);
    }
    if (!axis || strcmp(axis, AXIS_VIEW) == 0 || strcmp(axis, AXIS_VIEW_AZIMUTH) == 0)
        return true;
    g_ptr_array_add(names, "view");
    g_ptr_array_add(names, "azimuth");
    g_ptr_array_add(names, nullptr);
    int nearest_index =
        parse_find_keyword(axis, (const char *const *)names->pdata, "plot axis", error);
    return nearest_index >= 0 &&
           error_set(error, ERROR_USAGE, "unknown plot axis '%s'; the nearest is '%s'", axis,
                     (char *)names->pdata[nearest_index]);
}

static bool print_and_clear_error(GError **error) {
    bool has_error = *error;
    if (has_error)
        cli_print_error(*error);
    g_clear_error(error);
    return has_error;
}

bool outputs_is_json_path(const char *path) {
    return atomic_file_is_same_file(output_paths[OUTPUT_JSON], path);
}

void outputs_exclude_path(const char *path) {
    for (int i = 0; i < OUTPUT_FILE_COUNT; i++) {
        if (atomic_file_is_same_file(output_paths[i], path)) {
            fprintf(stderr,
                    "shadecheck: the baseline %s was not overwritten, because this run did not "
                    "pass against it\n",
                    path);
            g_clear_pointer(&output_paths[i], g_free);
        }
    }
}

int outputs_write_reports(const result_t *result) {
    g_autoptr(GError) error = nullptr;
    bool has_error =
        !validate_axis(result, axes.x, &error) || !validate_axis(result, axes.y, &error);
    print_and_clear_error(&error);
    if (output_paths[OUTPUT_JSON])
        result_write_json(result, output_paths[OUTPUT_JSON], &error);
    has_error |= print_and_clear_error(&error);
    for (int i = OUTPUT_JUNIT; i < OUTPUT_FILE_COUNT; i++) {
        g_autofree char *text = !output_paths[i]    ? nullptr
                                : i == OUTPUT_JUNIT ? junit_format_result(result)
                                                    : html_format_result(result, axes, &error);
        has_error |= print_and_clear_error(&error);
        if (text)
            atomic_file_write(output_paths[i], text, strlen(text), &error);
        has_error |= print_and_clear_error(&error);
    }
    if (plots_directory)
        plot_collection_save_all(result, axes, format, plots_directory, &error);
    has_error |= print_and_clear_error(&error);
    // An empty shard is not inconclusive.
    bool all_skipped = result->subjects->len > 0 && result_get_verdict(result) == STATUS_SKIPPED;
    if (all_skipped)
        fputs("shadecheck: every check was skipped, so the result is inconclusive\n", stderr);
    return has_error     ? EXIT_USAGE
           : all_skipped ? EXIT_INCONCLUSIVE
                         : cli_get_exit_status(result_get_verdict(result));
}
