// Accepts the latest builds of a history, without measuring anything.
#include "bench/history/accept.h"

#include "bench/history/regression_policy.h"
#include "suite/platform/error.h"

static bool matches_name(const benchmark_record_t *record, const char *requested_name) {
    g_autofree char *base_name = g_path_get_basename(requested_name);
    return strcmp(record->name, requested_name) == 0 || strcmp(record->name, base_name) == 0;
}

static bool is_selected(const benchmark_record_t *record, char **names) {
    bool has_match = !*names;
    for (; *names; names++)
        has_match |= matches_name(record, *names);
    return has_match;
}

static bool is_in_history(const history_store_t *history, const char *requested_name) {
    for (guint i = 0; i < history->runs->len; i++) {
        const benchmark_run_t *run = history->runs->pdata[i];
        for (guint k = 0; k < run->records->len; k++)
            if (matches_name(run->records->pdata[k], requested_name))
                return true;
    }
    return false;
}

// Returns whether a run after `run_index`, in the same series, has a record of `name`.
static bool is_superseded(const history_store_t *history, guint run_index, const char *name) {
    for (guint later_index = run_index + 1; later_index < history->runs->len; later_index++)
        if (benchmark_run_is_same_series(history->runs->pdata[later_index],
                                         history->runs->pdata[run_index]) &&
            benchmark_run_find_record(history->runs->pdata[later_index], name))
            return true;
    return false;
}

int accept_latest_builds(history_store_t *history, char **names,
                         void (*on_accepted)(const benchmark_record_t *), GError **error) {
    for (char **name = names; *name; name++) {
        if (!is_in_history(history, *name)) {
            error_set(error, ERROR_USAGE, "%s has no subject or command '%s'", history->directory,
                      *name);
            return -1;
        }
    }
    int accepted_count = 0;
    for (guint i = 0, run_count = history->runs->len; i < run_count; i++) {
        const benchmark_run_t *run = history->runs->pdata[i];
        g_autoptr(benchmark_run_t) acceptance_run =
            benchmark_run_create(run->revision, run->cpu, run->isa);
        for (guint k = 0; k < run->records->len; k++) {
            const benchmark_record_t *candidate_record = run->records->pdata[k];
            if (!regression_policy_needs_acceptance(candidate_record) ||
                !is_selected(candidate_record, names) ||
                is_superseded(history, i, candidate_record->name))
                continue;
            regression_policy_accept_build(
                benchmark_run_add_record(acceptance_run, candidate_record));
            on_accepted(candidate_record);
            accepted_count++;
        }
        if (acceptance_run->records->len > 0 &&
            !history_store_add_run(history, g_steal_pointer(&acceptance_run), error))
            return -1;
    }
    return accepted_count;
}
