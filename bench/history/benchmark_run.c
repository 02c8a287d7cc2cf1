// Creation and lookup of benchmark runs and their records.
#include "bench/history/benchmark_run.h"

#include "reports/formats/escape.h"

const char *const BENCHMARK_STATUS_NAMES[BENCHMARK_STATUS_COUNT + 1] = {
    "new", "same", "faster", "accepted", "inconclusive", "different", "slower", "error"};

benchmark_run_t *benchmark_run_create(const char *revision, const char *cpu, const char *isa) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *timestamp = g_date_time_format(now, "%FT%TZ");
    benchmark_run_t *run = g_new(benchmark_run_t, 1);
    *run = (benchmark_run_t){.timestamp = benchmark_intern_string(timestamp),
                             .revision = benchmark_intern_string(revision),
                             .cpu = benchmark_intern_string(cpu),
                             .isa = benchmark_intern_string(isa),
                             .records = g_ptr_array_new_with_free_func(g_free)};
    return run;
}

void benchmark_run_free(benchmark_run_t *run) {
    g_ptr_array_unref(run->records);
    g_free(run);
}

benchmark_record_t *benchmark_run_add_record(benchmark_run_t *run,
                                             const benchmark_record_t *record) {
    benchmark_record_t *copy = g_memdup2(record, sizeof *record);
    g_ptr_array_add(run->records, copy);
    return copy;
}

const benchmark_record_t *benchmark_run_find_record(const benchmark_run_t *run, const char *name) {
    for (guint i = 0; i < run->records->len; i++)
        if (((const benchmark_record_t *)run->records->pdata[i])->name == name)
            return run->records->pdata[i];
    return nullptr;
}

const entry_timing_t *benchmark_record_find_timing(const benchmark_record_t *record,
                                                   const char *name) {
    for (size_t i = 0; i < record->timing_count; i++)
        if (record->timings[i].name == name)
            return &record->timings[i];
    return nullptr;
}

bool benchmark_run_is_same_series(const benchmark_run_t *a, const benchmark_run_t *b) {
    return a->cpu == b->cpu && a->isa == b->isa;
}

benchmark_status_t benchmark_run_get_status(const benchmark_run_t *run) {
    benchmark_status_t worst_status = BENCHMARK_NEW;
    for (guint i = 0; i < run->records->len; i++)
        worst_status =
            MAX(worst_status, ((const benchmark_record_t *)run->records->pdata[i])->status);
    return worst_status;
}

bool benchmark_record_has_output_mismatch(const benchmark_record_t *record) {
    bool has_mismatch = false;
    for (size_t i = 0; i < record->timing_count; i++)
        has_mismatch |= record->timings[i].mismatch_fraction > 0;
    return has_mismatch;
}

const char *benchmark_intern_string(const char *text) {
    g_autofree char *sanitized_text = text ? escape_sanitize_text(text, false) : nullptr;
    // The reference is never released. g_intern_string would leak its table every 2,048 strings,
    // which LeakSanitizer reports.
    return sanitized_text ? g_ref_string_new_intern(sanitized_text) : nullptr;
}
