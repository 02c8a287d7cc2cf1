// `shadecheck table`: parses the options, and selects the handler for the kind of table.
#include "suite/cli/table_kinds.h"
#include "suite/platform/atomic_file.h"

static char **output_paths;
static char *size_text, *axis_text, *jobs_text, *input_table_path, *plots_directory,
    *plot_format_name;

static const GOptionEntry OPTIONS[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME_ARRAY, &output_paths,
     "Write the table as .tsv, .h or .dds; - is standard output. May be repeated", "FILE"},
    OPTION_TEXT("size", &size_text, "Cells along each axis (default 64)", "N"),
    OPTION_TEXT("axis", &axis_text, "The parameters that vary along the roughness axis",
                "NAME[=MAPPING],..."),
    OPTION_TEXT("judge", &input_table_path,
                "For ltc: report the error of an existing .dds or .tsv table", "FILE"),
    OPTION_TEXT("plots", &plots_directory, "For ltc: plot the errors and the worst lobes", "DIR"),
    OPTION_PLOT_FORMAT(&plot_format_name),
    OPTION_JOBS(&jobs_text),
    {0},
};

static const struct {
    const char *name;
    table_handler_fn_t *handler;
} TABLE_KINDS[] = {
    {"albedo", table_run_albedo},
    {"dfg", table_run_dfg},
    {"ltc", table_run_ltc},
    {"merl", table_run_merl},
};

static int find_kind(char **operands, GError **error) {
    const char *names[G_N_ELEMENTS(TABLE_KINDS) + 1] = {};
    for (size_t i = 0; i < G_N_ELEMENTS(TABLE_KINDS); i++)
        names[i] = TABLE_KINDS[i].name;
    if (g_strv_length(operands) == 2)
        return parse_find_keyword(operands[0], names, "table", error);
    g_autofree char *joined_names = g_strjoinv(", ", (char **)names);
    error_set(error, ERROR_USAGE, "table needs a kind (%s), and one subject", joined_names);
    return -1;
}

static bool parse_output_options(table_handler_fn_t *handler, table_request_t *request,
                                 GError **error) {
    if ((input_table_path || plots_directory) && handler != table_run_ltc)
        return error_set(error, ERROR_USAGE, "--judge and --plots apply only to 'table ltc'");
    // Create the plots directory first, because an output path may be inside it.
    if (!cli_parse_plot_format(plot_format_name, &request->plot_format, error) ||
        (plots_directory && !atomic_file_create_directory(plots_directory, error)))
        return false;
    for (char **path = output_paths; path && *path; path++) {
        if (atomic_file_is_same_file(*path, input_table_path))
            return error_set(error, ERROR_USAGE, "-o %s would replace the table that --judge reads",
                             *path);
        if (!atomic_file_can_write(*path, error))
            return false;
    }
    request->input_table_path = input_table_path;
    request->plots_directory = plots_directory;
    return output_paths || input_table_path || error_set(error, ERROR_USAGE, "table needs -o FILE");
}

static int run_table_command(char **operands, GError **error) {
    subject_options_t options;
    table_request_t request = {.output_paths = output_paths, .axis_spec = axis_text};
    guint64 size = 0;
    int kind_index = find_kind(operands, error);
    if (kind_index < 0 || !cli_parse_subject_options(&options, &request.seed, error) ||
        !cli_parse_integer("--size", size_text, 2, TABLE_MAX_SIZE, &size, error) ||
        !cli_parse_jobs(jobs_text, &request.worker_count, error) ||
        !parse_output_options(TABLE_KINDS[kind_index].handler, &request, error))
        return EXIT_USAGE;
    g_autoptr(subject_t) subject = subject_open(operands[1], &options, error);
    if (!subject)
        return EXIT_USAGE;
    request.kind = TABLE_KINDS[kind_index].name;
    request.subject = subject;
    request.size = size;
    request.report_stream =
        cli_get_text_stream(output_paths, output_paths ? g_strv_length(output_paths) : 0);
    int exit_status = TABLE_KINDS[kind_index].handler(&request, error);
    cli_clear_progress();
    return exit_status;
}

const command_t command_table = {
    "table",
    "albedo|dfg|ltc|merl SUBJECT -o FILE",
    "Bake a lookup table from a subject",
    "Kinds:\n"
    "  albedo  the directional albedo, and its mean over view directions\n"
    "  dfg     the split sum's scale and bias, at parameters that make the Fresnel term 1\n"
    "  ltc     linearly transformed cosines, for area lights; -o is optional with --judge\n"
    "  merl    the BRDF itself, in the MERL format (.binary)\n\n"
    "MAPPING gives the parameter in terms of alpha: alpha, roughness (sqrt(alpha)), smoothness\n"
    "(1 - sqrt(alpha)), exponent (2 / alpha^2 - 2) or range (from its minimum to its maximum).\n\n"
    "Exit status: 0 success; 1 an albedo is outside [0, 1], or an LTC table does not fit the\n"
    "subject; 2 invalid usage; 3 some cells could not be resolved, or the Fresnel term of a dfg\n"
    "table is not 1.",
    {OPTIONS, SUBJECT_OPTIONS},
    run_table_command,
};
