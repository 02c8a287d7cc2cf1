// The registry of checks.
#include "suite/checks/check.h"

#include <stdlib.h>
#include <string.h>

// Both arrays are filled before main runs, and are constant afterwards.
#define CHECK(name) &check_##name,
static const check_t *sorted_checks[CHECK_COUNT] = {SC_CHECKS};
#undef CHECK
static const char *sorted_ids[CHECK_COUNT + 1];

const check_t *const *const CHECKS = sorted_checks;

static unsigned get_sort_key(const check_t *check) {
    return check->order ? check->order : UINT_MAX;
}

static int compare_checks(const void *a, const void *b) {
    const check_t *first = *(const check_t *const *)a, *second = *(const check_t *const *)b;
    if (get_sort_key(first) != get_sort_key(second))
        return get_sort_key(first) < get_sort_key(second) ? -1 : 1;
    return strcmp(first->id, second->id);
}

[[gnu::constructor]] static void sort_checks(void) {
    qsort((void *)sorted_checks, CHECK_COUNT, sizeof(const check_t *), compare_checks);
    for (check_index_t i = 0; i < CHECK_COUNT; i++)
        sorted_ids[i] = sorted_checks[i]->id;
}

check_index_t check_get_index(const check_t *check) {
    for (check_index_t i = 0; i < CHECK_COUNT; i++)
        if (CHECKS[i] == check)
            return i;
    g_error("check '%s' is not registered: define it in suite/checks/NAME.c", check->id);
}

const char *const *check_get_ids(void) {
    return sorted_ids;
}

double check_get_tolerance(check_index_t check_index, const contract_t *contract) {
    double tolerance = CHECKS[check_index]->tolerance;
    for (guint i = 0; i < contract->tolerances->len; i++) {
        const tolerance_declaration_t *line =
            &g_array_index(contract->tolerances, tolerance_declaration_t, i);
        tolerance = line->check_index == check_index ? line->value : tolerance;
    }
    return tolerance;
}

const char *check_get_skip_reason(check_index_t check_index, const contract_t *contract,
                                  entry_set_t entries) {
    return CHECKS[check_index]->get_skip_reason
               ? CHECKS[check_index]->get_skip_reason(contract, entries)
               : nullptr;
}
