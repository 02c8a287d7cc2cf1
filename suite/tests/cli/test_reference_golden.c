// Compares the `reference` command with golden.tsv, or with the table that SHADECHECK_GOLDEN names.
#include "suite/tests/harness.h"

#include <math.h>

TestSuite(reference_golden, .timeout = SUITE_TIMEOUT_SECONDS);

Test(reference_golden, every_row_matches_within_1e_11) {
    const char *override_path = g_getenv("SHADECHECK_GOLDEN");
    const char *path = override_path ? override_path : "suite/tests/reference/golden.tsv";
    g_autofree char *table_text = nullptr, *quoted_path = g_shell_quote(path);
    cr_assert(g_file_get_contents(path, &table_text, nullptr, nullptr), "cannot read %s", path);
    g_auto(command_result_t) run =
        run_shell("tail -n +2 %s | cut -f 1,2 | shadecheck reference -", quoted_path);
    expect_exit_status(run, 0);
    g_auto(GStrv) rows = g_strsplit(g_strchomp(table_text), "\n", -1);
    g_auto(GStrv) output_lines = g_strsplit(g_strchomp(run.stdout_text), "\n", -1);
    cr_assert_eq(g_strv_length(output_lines), 307);
    cr_assert_eq(g_strv_length(rows), 1 + 307);
    for (size_t i = 0; output_lines[i]; i++) {
        double expected = g_ascii_strtod(strrchr(rows[i + 1], '\t'), nullptr);
        double error = fabs(g_ascii_strtod(output_lines[i], nullptr) - expected);
        cr_expect_leq(error, expected == 0 ? 1e-15 : 1e-11 * fabs(expected), "%s, but got %s",
                      rows[i + 1], output_lines[i]);
    }
}
