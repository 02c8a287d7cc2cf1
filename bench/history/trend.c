// Chains ratios to pinned builds into trends, and detects the steps in them.
#include "bench/history/trend.h"

#include <math.h>

typedef struct {
    GArray *points;
    build_info_t pinned_build; // the build that the next ratio is relative to
    double pinned_relative_time;
} trend_t;

// A step needs disjoint confidence intervals and a change above `threshold`.
static void detect_step(const trend_point_t *previous_point, double threshold,
                        trend_point_t *point) {
    double change_ratio = point->relative_time / previous_point->relative_time;
    bool is_disjoint = point->low > previous_point->high || point->high < previous_point->low;
    point->step_ratio =
        is_disjoint && fabs(log(change_ratio)) > log1p(threshold) ? change_ratio : 1;
    point->previous_revision = previous_point->revision;
}

static char *make_key(const benchmark_run_t *series_run, const char *record_name,
                      const char *entry_name) {
    return g_strjoin("\n", series_run->cpu, series_run->isa, record_name, entry_name, nullptr);
}

static void free_trend(void *data) {
    g_array_unref(((trend_t *)data)->points);
    g_free(data);
}

GHashTable *trend_create_table(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_trend);
}

static void append_point(trend_t *trend, const benchmark_run_t *run,
                         const benchmark_record_t *record, const entry_timing_t *timing) {
    const timing_ratio_t *ratio = timing->pinned_ratio.pair_count
                                      ? &timing->pinned_ratio
                                      : &(timing_ratio_t){.value = 1, 1, 1};
    double pinned_relative_time = trend->pinned_relative_time;
    trend_point_t point = {run->number,
                           run->revision,
                           pinned_relative_time * ratio->value,
                           pinned_relative_time * ratio->low,
                           pinned_relative_time * ratio->high,
                           1};
    if (trend->points->len > 0)
        detect_step(&g_array_index(trend->points, trend_point_t, trend->points->len - 1),
                    record->threshold, &point);
    // An acceptance record repeats the timings of the run that it accepts.
    if (record->status != BENCHMARK_ACCEPTED)
        g_array_append_val(trend->points, point);
    if (trend->points->len > TREND_MAX_POINTS)
        g_array_remove_index(trend->points, 0);
    if (!build_info_is_same(&record->pinned_build, &trend->pinned_build) &&
        build_info_is_same(&record->pinned_build, &record->current_build))
        trend->pinned_relative_time = point.relative_time;
    trend->pinned_build = record->pinned_build;
}

void trend_add_run(GHashTable *trends, const benchmark_run_t *run) {
    for (guint i = 0; i < run->records->len; i++) {
        const benchmark_record_t *record = run->records->pdata[i];
        for (size_t k = 0; k < record->timing_count && record->status != BENCHMARK_ERROR; k++) {
            g_autofree char *key = make_key(run, record->name, record->timings[k].name);
            trend_t *trend = g_hash_table_lookup(trends, key);
            if (!trend) {
                trend = g_new(trend_t, 1);
                *trend = (trend_t){g_array_new(FALSE, FALSE, sizeof(trend_point_t)), {}, 1};
                g_hash_table_insert(trends, g_steal_pointer(&key), trend);
            }
            append_point(trend, run, record, &record->timings[k]);
        }
    }
}

const GArray *trend_get_points(GHashTable *trends, const benchmark_run_t *series_run,
                               const char *record_name, const char *entry_name) {
    g_autofree char *key = make_key(series_run, record_name, entry_name);
    return ((const trend_t *)g_hash_table_lookup(trends, key))->points;
}
