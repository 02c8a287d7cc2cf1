// Counts the false positives and false negatives of paired timing, and prints a Markdown table.
// Usage: timing_soak EQUAL SLOWED RUNS LOAD LIBRARY...
// EQUAL is the number of entry points compared with equal code, SLOWED the number compared at each
// of 2% and 5% more work, RUNS the number of nightly runs, and LOAD the number of busy background
// processes. Each LIBRARY holds the built-in models, linked at a different address.
#include "bench/history/benchmark_summary.h"
#include "bench/history/build_artifact.h"
#include "bench/history/nightly.h"
#include "bench/scripts/soak/slowdown.h"
#include "bench/timing/command_capture.h"
#include "bench/timing/machine.h"
#include "bench/timing/paired_timing.h"
#include "bench/timing/workload.h"
#include "suite/checks/check.h"
#include "suite/numerics/random.h"
#include "suite/runner/subject_open.h"
#include "suite/subjects/builtin/builtin_registry.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

enum {
    ARG_EQUAL_TRIALS,
    ARG_SLOWED_TRIALS,
    ARG_NIGHTLY_RUNS,
    ARG_LOAD_PROCESSES,
    COUNT_ARGUMENT_COUNT,
    LOAD_BUFFER_BYTES = 64 << 20
};

static const char ADAPTER_PATH[] = "suite/examples/ggx.c";

static char **library_paths, **model_names;
static subject_options_t default_options = {.timeout_seconds = 10};
static GError *error;

typedef struct {
    unsigned trial_count, slower_count, faster_count, inconclusive_count;
    double max_seconds;
    GArray *ratios;
} soak_statistics_t;

static void exit_on_failure(bool ok) {
    if (!ok) {
        fprintf(stderr, "%s\n", error->message);
        exit(2);
    }
}

// Forks a process that loads a core and the memory in bursts of random length, until its parent
// exits.
static void spawn_load_process(uint64_t random_state) {
    if (fork() != 0)
        return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    volatile double *memory = g_malloc0(LOAD_BUFFER_BYTES);
    for (;;) {
        size_t element_count =
            (size_t)(random_next(&random_state) * LOAD_BUFFER_BYTES / sizeof *memory);
        for (size_t i = 0; i < element_count; i++)
            memory[i] = sqrt(memory[i] + 1);
        g_usleep((gulong)(1000 * random_next(&random_state)));
    }
}

// Every fourth trial uses the scalar adapter, and the others cycle through the models. Each
// `variant_index` gives the same code at a different address.
static subject_t *open_variant(unsigned trial_index, unsigned variant_index) {
    bool is_scalar = trial_index % 4 == 3;
    g_autofree char *linker_declaration =
        g_strdup_printf("ldflags -Wl,--section-start=.text=0x%x",
                        0x100000 + 64 * (unsigned)(random_mix(0, variant_index) % 256));
    subject_options_t variant_options = default_options;
    variant_options.extra_declarations =
        is_scalar ? (char *[]){linker_declaration, nullptr} : nullptr;
    subject_t *source_subject = subject_open(
        is_scalar ? ADAPTER_PATH
                  : model_names[(trial_index - trial_index / 4) % g_strv_length(model_names)],
        &variant_options, &error);
    exit_on_failure(source_subject);
    source_subject->options.extra_declarations = nullptr;
    if (is_scalar)
        return source_subject;
    subject_t *archived_subject = build_artifact_open(
        source_subject, library_paths[variant_index % g_strv_length(library_paths)], nullptr,
        &error);
    exit_on_failure(archived_subject);
    subject_free(source_subject);
    return archived_subject;
}

static double get_elapsed_seconds(gint64 start_microseconds) {
    return (double)(g_get_monotonic_time() - start_microseconds) / G_USEC_PER_SEC;
}

static void run_comparison(unsigned trial_index, double slowdown_fraction,
                           soak_statistics_t *statistics) {
    g_autoptr(subject_t) before_subject = open_variant(trial_index, trial_index);
    g_autoptr(subject_t) after_subject =
        open_variant(trial_index, trial_index + 1 + trial_index % 3);
    if (slowdown_fraction > 0) {
        entry_t slowed_entry = (entry_t)(random_mix(1, trial_index) % ENTRY_COUNT);
        while (!(workload_get_timed_entries(after_subject) & ENTRY_BIT(slowed_entry)))
            slowed_entry = (entry_t)(random_mix(trial_index++, slowed_entry) % ENTRY_COUNT);
        exit_on_failure(slowdown_inject(before_subject, after_subject, slowed_entry,
                                        slowdown_fraction, &error));
    }
    g_autoptr(GArray) settings =
        timing_settings_plan(&before_subject->contract, &after_subject->contract);
    paired_timing_t timing;
    gint64 start_microseconds = g_get_monotonic_time();
    exit_on_failure(paired_timing_measure(
        before_subject, after_subject,
        &(paired_timing_config_t){settings, PAIRED_TIMING_DEFAULT_THRESHOLD, trial_index}, &timing,
        &error));
    statistics->max_seconds =
        fmax(statistics->max_seconds,
             get_elapsed_seconds(start_microseconds) / __builtin_popcount(timing.entries));
    for (entry_t e = 0; e < ENTRY_COUNT; e++) {
        if (!(timing.entries & ENTRY_BIT(e)))
            continue;
        timing_verdict_t verdict = timing.ratios[e].verdict;
        statistics->trial_count++;
        statistics->slower_count += verdict == TIMING_SLOWER;
        statistics->faster_count += verdict == TIMING_FASTER;
        statistics->inconclusive_count += verdict == TIMING_INCONCLUSIVE;
        g_array_append_val(statistics->ratios, timing.ratios[e].value);
        g_autofree char *change_text = ratio_format_change(&timing.ratios[e]);
        if (verdict != (slowdown_fraction > 0 ? TIMING_SLOWER : TIMING_SAME))
            fprintf(stderr, "%s %s, %g%% more work: %s %s\n", after_subject->name,
                    entry_get_name(e), 100 * slowdown_fraction, TIMING_VERDICT_NAMES[verdict],
                    change_text);
    }
}

static void print_row(const char *label, const soak_statistics_t *statistics,
                      const char *time_unit_label) {
    if (statistics->trial_count > 0)
        printf("| %s | %u | %u | %u | %u | %+.1f%% | %.2f s %s |\n", label, statistics->trial_count,
               statistics->slower_count, statistics->faster_count, statistics->inconclusive_count,
               100 * (gsl_stats_median((double *)statistics->ratios->data, 1,
                                       statistics->ratios->len) -
                      1),
               statistics->max_seconds, time_unit_label);
    fflush(stdout);
    g_array_unref(statistics->ratios);
}

static void run_comparison_trials(const char *label, double slowdown_fraction,
                                  unsigned trial_count) {
    soak_statistics_t statistics = {.ratios = g_array_new(FALSE, FALSE, sizeof(double))};
    for (unsigned trial_index = 0; statistics.trial_count < trial_count; trial_index++)
        run_comparison(trial_index, slowdown_fraction, &statistics);
    print_row(label, &statistics, "per entry point");
}

static void accumulate_run(const benchmark_run_t *run, soak_statistics_t *statistics) {
    statistics->trial_count++;
    statistics->slower_count += benchmark_run_get_status(run) == BENCHMARK_SLOWER;
    statistics->faster_count += benchmark_run_get_status(run) == BENCHMARK_FASTER;
    statistics->inconclusive_count += benchmark_run_get_status(run) == BENCHMARK_INCONCLUSIVE;
    for (guint i = 0; i < run->records->len; i++) {
        const benchmark_record_t *record = run->records->pdata[i];
        if (record->status > BENCHMARK_SAME)
            benchmark_summary_print_record(record, stderr);
        if (record->status == BENCHMARK_ERROR)
            exit(2);
        for (size_t k = 0; k < record->timing_count; k++)
            g_array_append_val(statistics->ratios, record->timings[k].pinned_ratio.value);
    }
}

// An additional first run only stores the baselines.
static void run_nightly_trials(unsigned run_count) {
    soak_statistics_t statistics = {.ratios = g_array_new(FALSE, FALSE, sizeof(double))};
    g_autofree char *directory = g_dir_make_tmp("shadecheck-soak-XXXXXX", &error);
    g_autoptr(history_store_t) history =
        directory ? history_store_open(directory, nullptr, &error) : nullptr;
    exit_on_failure(history);
    for (unsigned i = 0; run_count > 0 && i <= run_count; i++) {
        const char *library_path = library_paths[i % g_strv_length(library_paths)];
        g_autoptr(GMappedFile) file = g_mapped_file_new(library_path, FALSE, &error);
        exit_on_failure(file);
        g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
        gint64 start_microseconds = g_get_monotonic_time();
        benchmark_run_t *run =
            nightly_run_benchmarks(&(nightly_config_t){.specs = model_names,
                                                       .commands = (char *[]){nullptr},
                                                       .revision = library_path,
                                                       .options = default_options,
                                                       .models_library = bytes,
                                                       .threshold = PAIRED_TIMING_DEFAULT_THRESHOLD,
                                                       .seed = 1},
                                   history);
        exit_on_failure(history_store_add_run(history, run, &error));
        statistics.max_seconds =
            fmax(statistics.max_seconds, get_elapsed_seconds(start_microseconds));
        if (i > 0)
            accumulate_run(run, &statistics);
    }
    g_free(command_capture_stdout((const char *const[]){"rm", "-r", directory, nullptr}, nullptr));
    g_autofree char *label =
        g_strdup_printf("Nightly runs of %u unchanged models", g_strv_length(model_names));
    print_row(label, &statistics, "per run");
}

int main(int argc, char **argv) {
    guint64 counts[COUNT_ARGUMENT_COUNT];
    if (argc < COUNT_ARGUMENT_COUNT + 2) {
        fputs("Usage: timing_soak EQUAL SLOWED RUNS LOAD LIBRARY...\n", stderr);
        return 2;
    }
    for (int i = 0; i < COUNT_ARGUMENT_COUNT; i++)
        exit_on_failure(g_ascii_string_to_unsigned(
            argv[1 + i], 10, 0, i == ARG_LOAD_PROCESSES ? 256 : 100000, &counts[i], &error));
    library_paths = argv + 1 + COUNT_ARGUMENT_COUNT;
    model_names = builtin_list_simd_names();
    default_options.check_ids = check_get_ids();
    for (uint64_t i = 0; i < counts[ARG_LOAD_PROCESSES]; i++)
        spawn_load_process(i);

    printf("%s, %s, with %u busy processes:\n\n", machine_get_cpu_name(), machine_get_isa_name(),
           (unsigned)counts[ARG_LOAD_PROCESSES]);
    puts("| Trial | Count | Slower | Faster | Inconclusive | Median change | Longest time |\n"
         "|---|--:|--:|--:|--:|--:|--:|");
    run_comparison_trials("Equal code at shifted addresses", 0, (unsigned)counts[ARG_EQUAL_TRIALS]);
    run_comparison_trials("2% more work", 0.02, (unsigned)counts[ARG_SLOWED_TRIALS]);
    run_comparison_trials("5% more work", 0.05, (unsigned)counts[ARG_SLOWED_TRIALS]);
    run_nightly_trials((unsigned)counts[ARG_NIGHTLY_RUNS]);
    return 0;
}
