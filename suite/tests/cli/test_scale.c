// Tests of runs with many subjects, of shards, and of long histories.
#include "bench/history/benchmark_run_json.h"
#include "bench/history/history_store.h"
#include "bench/history/trend.h"
#include "suite/tests/harness.h"

TestSuite(scale, .timeout = SUITE_TIMEOUT_SECONDS);

// More subjects than stay in memory, so that the last ones are spilled. The last one fails.
#define CHECK_COMMAND                                                                              \
    "shadecheck check $(yes lambert | head -9) phong brdf_phong_classic --only reciprocity "       \
    "--effort quick"

Test(scale, shards_merged_in_any_order_match_unsharded_run) {
    g_auto(command_result_t) run = run_shell(
        "cd $TMP; " CHECK_COMMAND
        " --json all.json --junit all.xml --html all.html --plots all >all.txt; "
        "for k in 1 2 3; do " CHECK_COMMAND " --shard $k/3 --json $k.json; done >/dev/null; "
        "shadecheck report 3.json 1.json --json 13.json >/dev/null 2>&1; "
        "shadecheck report 13.json 2.json --json joined.json --junit joined.xml --html joined.html "
        "--plots joined >joined.txt; test $? = 1 && diff -r all joined && "
        "for kind in json xml html txt; do cmp all.$kind joined.$kind || exit; done");
    expect_exit_status(run, 0);
    g_auto(command_result_t) single_subject_run =
        run_shell("cd $TMP; shadecheck check brdf_phong_classic --only reciprocity --effort quick "
                  "--plots alone; cmp alone/*-reciprocity.tsv all/brdf_*-reciprocity.tsv");
    expect_exit_status(single_subject_run, 0);
    g_auto(command_result_t) baseline_run =
        run_shell("cd $TMP; " CHECK_COMMAND " --baseline joined.json --json -");
    expect_exit_status(baseline_run, 0);
    json_t *last_subject = json_array_get(json_object_get(baseline_run.json, "subjects"), 10);
    cr_expect_str_eq(
        get_json_string(json_array_get(json_object_get(last_subject, "checks"), 0), "status"),
        "allowed");
}

Test(scale, missing_shard_is_inconclusive) {
    g_auto(command_result_t) shard_run =
        run_shell("cd $TMP; for k in 1 2 3 4; do shadecheck check lambert phong ggx --only finite "
                  "--effort quick --shard $k/4 --json $k.json || exit; done");
    expect_exit_status(shard_run, 0);
    g_auto(command_result_t) missing_shard_run =
        run_shell("cd $TMP; shadecheck report 1.json 1.json 3.json 4.json --json - "
                  "--junit a.xml; s=$?; grep -q 'errors=\"1\"' a.xml && exit $s");
    expect_exit_status(missing_shard_run, 3);
    expect_contains(missing_shard_run.stderr_text, "a shard is missing: 1 of the subjects");
    cr_expect_str_eq(get_json_string(missing_shard_run.json, "verdict"), "inconclusive");
    // Shard 4 is empty, so the other three complete the run.
    g_auto(command_result_t) complete_run =
        run_shell("cd $TMP; shadecheck report 3.json 2.json 1.json");
    expect_exit_status(complete_run, 0);
    g_auto(command_result_t) empty_shard_run = run_shell("shadecheck report $TMP/4.json");
    expect_exit_status(empty_shard_run, 3);
    expect_contains(empty_shard_run.stderr_text, "a shard is missing");
}

Test(scale, shards_of_different_runs_do_not_complete_each_other) {
    g_auto(command_result_t) run = run_shell(
        "mkdir $TMP/a $TMP/b; for f in a/x a/y b/x b/y; do cp " STORED_DIRECTORY
        "gain.c $TMP/$f.c; done; "
        "cd $TMP; shard() { shadecheck check --only finite --effort quick \"$@\" >/dev/null; }; "
        "shard lambert phong --shard 1/2 --json 1.json; "
        "for other in '--seed 2' '--only runs' '--set n=9' '--declare=claim\\ isotropic'; do "
        "eval shard lambert phong $other --shard 2/2 --json 2.json; "
        "shadecheck report 1.json 2.json >/dev/null; printf $?; done; "
        "for up in '' $TMP/; do shard ${up}a/*.c --shard 1/2 --json 1.json; "
        "shard ${up}b/*.c --shard 2/2 --json 2.json; "
        "shadecheck report 1.json 2.json >/dev/null; printf $?; done");
    // Only the last pair is one run: absolute paths may differ in their directory.
    cr_expect_str_eq(run.stdout_text, "333330");
}

Test(scale, shard_cannot_overwrite_baseline) {
    g_auto(command_result_t) run =
        run_shell("cd $TMP; set -- check lambert phong --only finite --effort quick "
                  "--json a.json; shadecheck $@; shadecheck $@ --baseline a.json && "
                  "shadecheck $@ --baseline a.json --shard 1/2");
    expect_exit_status(run, 2);
    expect_contains(run.stderr_text, "a.json: it is an input of this run");
}

Test(scale, repeated_merge_preserves_subject_seed) {
    g_auto(command_result_t) run = run_shell(
        "cd $TMP; for k in 1 2 3; do shadecheck check lambert --only finite --effort quick "
        "--seed $k --json $k.json; done >/dev/null; shadecheck report 1.json 2.json --json "
        "12.json >/dev/null; shadecheck report 3.json 12.json | grep -o 'seed .'");
    cr_expect_str_eq(run.stdout_text, "seed 1\nseed 2\n");
}

Test(scale, shard_accepts_plot_axis_of_other_shard) {
    g_auto(command_result_t) run =
        run_shell("for k in 1 3; do shadecheck check lambert ggx --only finite "
                  "--effort quick --shard $k/3 --plot-axes alpha_x || exit; done");
    expect_exit_status(run, 0);
}

Test(scale, spilled_subject_retains_inconclusive_count) {
    g_auto(command_result_t) run = run_shell(
        "cd $TMP; shadecheck check $(yes ggx | head -9) --set alpha_x=1e-8 --set alpha_y=1e-8 "
        "--only pdf-mass --effort quick --json a.json --junit a.xml >a.txt; "
        "shadecheck report a.json | cmp - a.txt && cat a.xml");
    expect_exit_status(run, 0);
    expect_contains(run.stdout_text, "inconclusive in");
    cr_expect_not(strstr(run.stdout_text, "inconclusive in 0 "));
}

Test(scale, json_syntax_error_in_later_subject_reports_line) {
    g_auto(command_result_t) run = run_shell(
        "cd $TMP; shadecheck check lambert phong --only finite --effort quick --json a.json; "
        "sed 's/{\"name\": \"phong\"/\\n{\\n?/; s/\"checks\"/\\n&/' a.json >b.json; "
        "shadecheck report b.json");
    expect_exit_status(run, 2);
    expect_contains(run.stderr_text, "b.json:4: not JSON");
}

// The store drops old records from memory while it reads. A trend keeps its latest points, which
// remain relative to the first build.
Test(scale, long_history_retains_latest_points_and_retired_subjects) {
    enum { LAST_RUN_NUMBER = 200 };
    const double stored_ratio = 2.76428202; // of run 2 to the first build
    g_auto(command_result_t) run = run_shell(
        "cp -r " STORED_DIRECTORY
        "history $TMP; cd $TMP/history/runs; sed 's/timed.c/retired.c/' 000001.json >0.json; "
        "for n in $(seq 3 %d); do cp 000002.json $n.json; done; cd $TMP; "
        "shadecheck bench nightly lambert --history history --html - ",
        LAST_RUN_NUMBER);
    expect_exit_status(run, 0);
    expect_contains(run.stdout_text, "retired.c");
    expect_contains(run.stdout_text, "timed.c");
    g_auto(command_result_t) count_run = run_shell("ls $TMP/history/runs | wc -l");
    cr_expect_str_eq(count_run.stdout_text, "202\n");

    g_autofree char *directory = g_build_filename(g_getenv("TMP"), "history", nullptr);
    g_autoptr(history_store_t) store = history_store_open(directory, nullptr, nullptr);
    g_autoptr(benchmark_run_t) series_run =
        benchmark_run_read_file(STORED_DIRECTORY "history/runs/000002.json", nullptr);
    cr_assert(store && series_run);
    const GArray *points = trend_get_points(store->trends, series_run, "timed.c", "eval");
    cr_assert_eq(points->len, TREND_MAX_POINTS);
    for (guint i = 0; i < points->len; i++) {
        const trend_point_t *point = &g_array_index(points, trend_point_t, i);
        cr_expect_eq(point->run_number, LAST_RUN_NUMBER - TREND_MAX_POINTS + 1 + i);
        cr_expect_float_eq(point->relative_time, stored_ratio, 1e-6);
    }
    cr_expect_eq(trend_get_points(store->trends, series_run, "retired.c", "eval")->len, 1);
}
