// Files of format 1 must load without loss. Never regenerate those in stored/: commit e4dfafd wrote
// stored/v1/, and an earlier version wrote the others.
#include "bench/history/benchmark_run_json.h"
#include "bench/history/history_store.h"
#include "suite/tests/harness.h"

// The result and its two shards come from `check --effort quick` on V1_ARGUMENTS.
#define V1_DIRECTORY STORED_DIRECTORY "v1/"
#define V1_ARGUMENTS                                                                               \
    STORED_DIRECTORY "gain.c " V1_DIRECTORY "quad.c " V1_DIRECTORY "sampler.c "                    \
                     "--only reciprocity,energy-gain,sample-values,area-light"

TestSuite(format_compatibility, .timeout = SUITE_TIMEOUT_SECONDS);

static char *read_stored_file(const char *path) {
    char *text;
    cr_assert(g_file_get_contents(path, &text, nullptr, nullptr), "cannot read %s", path);
    return text;
}

static void expect_report_equals_file(const char *input_paths, const char *expected_path) {
    g_auto(command_result_t) run = run_shell("shadecheck report %s --json -", input_paths);
    g_autofree char *expected_text = read_stored_file(expected_path);
    expect_exit_status(run, 1);
    cr_expect(strcmp(run.stdout_text, expected_text) == 0, "the report of %s differs from %s",
              input_paths, expected_path);
}

Test(format_compatibility, result_is_reserialized_byte_for_byte) {
    g_autofree char *text = read_stored_file(V1_DIRECTORY "result.json");
    const char *const required_keys[] = {
        "\"wi\": [", "\"u\": [",      "\"quad\": [[", "\"grids\": [{",
        "\"lit\": ", "\"furnace\": ", "\"allow\": "};
    for (size_t i = 0; i < G_N_ELEMENTS(required_keys); i++)
        cr_expect(strstr(text, required_keys[i]), "the fixture lacks %s", required_keys[i]);
    const char *const paths[] = {V1_DIRECTORY "result.json", STORED_DIRECTORY "result.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        expect_report_equals_file(paths[i], paths[i]);
}

Test(format_compatibility, shards_merge_into_unsharded_result) {
    expect_report_equals_file(V1_DIRECTORY "shard2.json " V1_DIRECTORY "shard1.json",
                              V1_DIRECTORY "result.json");
    // An incomplete run keeps its shard origins, and here its verdict.
    expect_report_equals_file(V1_DIRECTORY "shard2.json", V1_DIRECTORY "shard2.json");
}

Test(format_compatibility, baseline_allows_exactly_its_failures) {
    json_auto_t *baseline = json_load_file(V1_DIRECTORY "result.json", 0, nullptr);
    g_auto(command_result_t) run = run_shell("shadecheck check " V1_ARGUMENTS
                                             " --baseline " V1_DIRECTORY "result.json --json -");
    expect_exit_status(run, 0);
    size_t subject_index, check_index, failure_count = 0;
    json_t *subject, *check;
    json_array_foreach(json_object_get(baseline, "subjects"), subject_index, subject) {
        json_t *actual_checks = json_object_get(
            json_array_get(json_object_get(run.json, "subjects"), subject_index), "checks");
        json_array_foreach(json_object_get(subject, "checks"), check_index, check) {
            const char *stored_status = get_json_string(check, "status");
            bool is_failure = strcmp(stored_status, "fail") == 0;
            failure_count += is_failure;
            cr_expect_str_eq(get_json_string(json_array_get(actual_checks, check_index), "status"),
                             is_failure ? "allowed" : stored_status, "%s: %s",
                             get_json_string(subject, "name"), get_json_string(check, "id"));
        }
    }
    cr_expect_eq(failure_count, 4);
}

Test(format_compatibility, history_retains_every_field_of_every_run) {
    const char *const directories[] = {V1_DIRECTORY "history", STORED_DIRECTORY "history"};
    for (size_t i = 0; i < G_N_ELEMENTS(directories); i++) {
        // Opening a history writes to its directory, so open a copy.
        g_auto(command_result_t) copy_run =
            run_shell("cp -r %s $TMP/%zu && printf %%s $TMP/%zu", directories[i], i, i);
        g_autoptr(history_store_t) store =
            history_store_open(copy_run.stdout_text, nullptr, nullptr);
        cr_assert(store, "cannot open %s", directories[i]);
        cr_expect_eq(store->read_errors->len, 0);
        cr_assert_eq(store->runs->len, 2);
        for (guint k = 0; k < store->runs->len; k++) {
            g_autofree char *path = g_strdup_printf("%s/runs/%06u.json", directories[i], k + 1);
            g_autofree char *expected_text = read_stored_file(path);
            g_autofree char *actual_text = benchmark_run_format_json(store->runs->pdata[k]);
            cr_expect_str_eq(actual_text, expected_text);
        }
    }
}

// The expected figures are those that e4dfafd printed for the table: the mean error, the 99th
// percentile and the maximum, at the cells and then between them.
Test(format_compatibility, ltc_table_has_same_errors_in_each_encoding) {
    const double expected_errors[] = {0.1263, 0.5675, 0.6034, 0.1979, 0.4985, 0.5131};
    const char *const names[] = {"ltc.tsv", "ltc.dds"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_auto(command_result_t) run =
            run_shell("shadecheck table ltc ggx --judge " V1_DIRECTORY "%s >$TMP/report && "
                      "awk '/^    [a-z ]+( +[0-9][0-9.e+-]*)+$/ "
                      "{ print $(NF-4), $(NF-3), $(NF-2) }' $TMP/report",
                      names[i]);
        expect_exit_status(run, 0);
        char *cursor = run.stdout_text;
        for (size_t k = 0; k < G_N_ELEMENTS(expected_errors); k++) {
            double actual_error = g_ascii_strtod(cursor, &cursor);
            cr_expect_float_eq(actual_error, expected_errors[k], 1e-3, "%s:\n%s", names[i],
                               run.stdout_text);
        }
    }
}

Test(format_compatibility, reformatted_result_loads) {
    const char *const filters[] = {"cat", "sed -E 's/(: [0-9]{1,9}),/\\1.0,/g'",
                                   "sed 's/^/\\xef\\xbb\\xbf/; s/, \"/,\\r\\n\\t\"/g'"};
    for (size_t i = 0; i < G_N_ELEMENTS(filters); i++) {
        g_auto(command_result_t) run =
            run_shell("%s " STORED_DIRECTORY "result.json | shadecheck report /dev/stdin --json - "
                      "--junit $TMP/a.xml --html $TMP/a.html",
                      filters[i]);
        expect_exit_status(run, 1);
        cr_expect_str_eq(get_check_status(&run, "reciprocity"), "fail");
        cr_expect_float_eq(get_worst_value(&run, "energy-gain"), 0.5 * G_PI - 1, 1e-3);
    }
}

static command_result_t run_with_baseline(const char *path) {
    return run_shell(
        "shadecheck check %s --only energy-gain,reciprocity --baseline " STORED_DIRECTORY
        "result.json --json -",
        path);
}

Test(format_compatibility, baseline_accepts_failures_but_not_regressions) {
    g_auto(command_result_t) unchanged_run = run_with_baseline(STORED_DIRECTORY "gain.c");
    expect_exit_status(unchanged_run, 0);
    cr_expect_str_eq(get_check_status(&unchanged_run, "energy-gain"), "allowed");
    g_auto(command_result_t) edit_run =
        run_shell("sed s/0.4f/0.5f/ " STORED_DIRECTORY "gain.c >$TMP/gain.c");
    expect_exit_status(edit_run, 0);
    g_auto(command_result_t) regressed_run = run_with_baseline("$TMP/gain.c");
    cr_expect_str_eq(get_check_status(&regressed_run, "energy-gain"), "fail");
}

Test(format_compatibility, history_retains_regression_and_trend) {
    g_auto(command_result_t) run =
        run_shell("cp -r " STORED_DIRECTORY
                  "history $TMP; cd $TMP; shadecheck bench accept --history history; "
                  "shadecheck bench nightly lambert --threshold 1000 --history history --html -");
    expect_contains(run.stdout_text, "timed.c: second is now the pinned build");
    expect_contains(run.stdout_text, "Run 2: eval +176.4% at second, after first.");
    cr_expect(!strstr(run.stderr_text, "shadecheck: skipped:"), "%s", run.stderr_text);
}

Test(format_compatibility, non_result_json_is_rejected) {
    const char *const cases[][2] = {
        {"cat " STORED_DIRECTORY "history/runs/000001.json", "another command"},
        {"echo '{\"name\": 1}'", "another program"},
        {"echo '[]'", "another program"},
        {"true", "is empty"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(command_result_t) run = run_shell("%s | shadecheck report /dev/stdin", cases[i][0]);
        expect_exit_status(run, 2);
        expect_contains(run.stderr_text, cases[i][1]);
    }
}
