// `shadecheck report`: merges saved results, and regenerates their reports.
#include "reports/formats/json.h"
#include "reports/merge.h"
#include "suite/cli/cli.h"
#include "suite/cli/outputs.h"

static result_t *read_merged_results(char **paths, GError **error) {
    g_autoptr(result_t) result = result_read_json(*paths, error);
    while (result && *++paths) {
        g_autoptr(result_t) next_result = result_read_json(*paths, error);
        if (!next_result)
            return nullptr;
        result_merge(result, next_result);
    }
    return g_steal_pointer(&result);
}

static int run_report_command(char **paths, GError **error) {
    if (!*paths)
        error_set(error, ERROR_USAGE, "report needs a result, as written by 'check --json'");
    g_autoptr(result_t) result = *error ? nullptr : read_merged_results(paths, error);
    if (!result || !outputs_prepare(error))
        return EXIT_USAGE;
    result_join_shards(result);
    text_writer_t style = outputs_get_text_writer();
    for (guint i = 0; i < result->subjects->len; i++) {
        fputs(i > 0 ? "\n" : "", style.stream);
        text_write_subject(result->subjects->pdata[i], &style);
    }
    text_write_summary(result, &style);
    g_autofree char *missing_shards_message = result_describe_missing_shards(result);
    if (missing_shards_message)
        fprintf(stderr, "shadecheck: %s\n", missing_shards_message);
    return outputs_write_reports(result);
}

const command_t command_report = {
    "report",
    "RESULT.json...",
    "Merge saved results, and regenerate their reports and plots",
    "Runs no subject. The exit status is that of 'check' for the same subjects.\n"
    "Shards may be given in any order. If one is missing, the verdict is at best inconclusive.",
    {OUTPUT_OPTIONS},
    run_report_command,
};
