// Allocates and queries results.
#include "reports/result.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

static GArray *create_array(size_t element_size, GDestroyNotify clear_element) {
    GArray *array = g_array_new(FALSE, TRUE, (guint)element_size);
    g_array_set_clear_func(array, clear_element);
    return array;
}

void result_clear_location(result_location_t *location) {
    g_free(location->params);
    g_free(location->description);
    g_free(location->rerun_command);
}

result_location_t result_copy_location(guint param_count, const result_location_t *location) {
    result_location_t copy = *location;
    copy.params = g_memdup2(location->params, MAX(param_count, 1) * sizeof(float));
    copy.description = g_strdup(location->description);
    copy.rerun_command = g_strdup(location->rerun_command);
    return copy;
}

static void clear_finding(void *element) {
    result_finding_t *finding = element;
    result_clear_location(&finding->location);
    g_free(finding->hint);
    g_free(finding->allow_declaration);
    g_free(finding->region);
}

static void clear_check(void *element) {
    result_check_t *check = element;
    g_free(check->id);
    g_free(check->unit);
    g_free(check->hint);
    g_free(check->allow_declaration);
    g_free(check->allow_reason);
    result_clear_location(&check->location);
    result_clear_location(&check->worst_location);
    g_array_unref(check->findings);
    g_array_unref(check->series);
    g_array_unref(check->inapplicable_cases);
}

static void clear_case(void *element) {
    g_free(((result_case_t *)element)->params);
}

static void clear_param(void *element) {
    g_free(((result_param_t *)element)->name);
}

static void clear_subject(void *element) {
    result_subject_t *subject = element;
    g_free(subject->name);
    g_free(subject->spec);
    g_strfreev(subject->defines);
    g_strfreev(subject->properties);
    g_free(subject->error_message);
    g_array_unref(subject->params);
    g_array_unref(subject->cases);
    g_array_unref(subject->checks);
    g_ptr_array_unref(subject->notes);
    g_ptr_array_unref(subject->grids);
    g_bytes_unref(subject->lit_png);
    g_bytes_unref(subject->furnace_png);
    g_free(subject->furnace_params);
}

void result_subject_unref(result_subject_t *subject) {
    g_rc_box_release_full(subject, clear_subject);
}

result_t *result_create(uint32_t seed, const char *effort) {
    result_t *result = g_new(result_t, 1);
    *result = (result_t){seed, g_strdup(effort),
                         g_ptr_array_new_with_free_func((GDestroyNotify)result_subject_unref)};
    return result;
}

void result_free(result_t *result) {
    g_ptr_array_unref(result->subjects);
    g_free(result->effort);
    g_free(result);
}

result_subject_t *result_add_subject(result_t *result, const char *name, const char *spec) {
    result_subject_t *subject = g_rc_box_new(result_subject_t);
    *subject = (result_subject_t){
        .name = g_strdup(name),
        .spec = g_strdup(spec),
        .params = create_array(sizeof(result_param_t), clear_param),
        .cases = create_array(sizeof(result_case_t), clear_case),
        .checks = create_array(sizeof(result_check_t), clear_check),
        .notes = g_ptr_array_new_with_free_func(g_free),
        .grids = g_ptr_array_new_with_free_func((GDestroyNotify)result_grid_free)};
    g_ptr_array_add(result->subjects, subject);
    return subject;
}

result_check_t *result_add_check(result_subject_t *subject, const char *id, const char *unit) {
    result_check_t check = {.id = g_strdup(id),
                            .unit = g_strdup(unit),
                            .inapplicable_cases = create_array(sizeof(guint), nullptr),
                            .findings = create_array(sizeof(result_finding_t), clear_finding),
                            .series = create_array(sizeof(result_point_t), nullptr)};
    g_array_append_val(subject->checks, check);
    return &g_array_index(subject->checks, result_check_t, subject->checks->len - 1);
}

const result_check_t *result_find_check(const result_subject_t *subject, const char *id) {
    for (guint i = 0; i < subject->checks->len; i++)
        if (strcmp(g_array_index(subject->checks, result_check_t, i).id, id) == 0)
            return &g_array_index(subject->checks, result_check_t, i);
    return nullptr;
}

const result_grid_t *result_find_grid(const result_subject_t *subject, const char *check_id,
                                      const char *quantity) {
    for (guint i = 0; i < subject->grids->len; i++) {
        const result_grid_t *grid = subject->grids->pdata[i];
        if (strcmp(grid->check_id, check_id) == 0 && strcmp(grid->quantity, quantity) == 0)
            return grid;
    }
    return nullptr;
}

int result_find_param(const result_subject_t *subject, const char *name) {
    for (guint i = 0; i < subject->params->len; i++)
        if (g_strcmp0(g_array_index(subject->params, result_param_t, i).name, name) == 0)
            return (int)i;
    return -1;
}

static guint increment_count(GHashTable *counts, const char *key) {
    guint *count = g_hash_table_lookup(counts, key);
    if (!count)
        g_hash_table_insert(counts, (char *)key, count = g_new0(guint, 1));
    return ++*count;
}

char **result_build_labels(const result_t *result) {
    g_autoptr(GHashTable) name_counts =
        g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, g_free);
    g_autoptr(GHashTable) label_counts =
        g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, g_free);
    result_subject_t *const *subjects = (void *)result->subjects->pdata;
    for (guint i = 0; i < result->subjects->len; i++)
        increment_count(name_counts, subjects[i]->name);
    char **labels = g_new0(char *, result->subjects->len + 1);
    for (guint i = 0; i < result->subjects->len; i++) {
        bool is_duplicate = *(guint *)g_hash_table_lookup(name_counts, subjects[i]->name) > 1;
        const char *label = is_duplicate ? subjects[i]->spec : subjects[i]->name;
        guint occurrence = increment_count(label_counts, label);
        labels[i] =
            occurrence > 1 ? g_strdup_printf("%s (%u)", label, occurrence) : g_strdup(label);
    }
    return labels;
}

const char *status_get_name(status_t status) {
    static const char *const NAMES[STATUS_COUNT] = {"skipped",      "pass", "allowed",
                                                    "inconclusive", "fail", "error"};
    return NAMES[status];
}

const char *case_kind_get_name(case_kind_t kind) {
    return (const char *const[CASE_KIND_COUNT]){"view", "roam", "edges", "other"}[kind];
}

guint result_count_inconclusive_cases(const result_check_t *check) {
    guint inconclusive_count = check->spilled_inconclusive_count;
    for (guint i = 0; i < check->series->len; i++)
        inconclusive_count +=
            g_array_index(check->series, result_point_t, i).status == STATUS_INCONCLUSIVE;
    return inconclusive_count;
}

status_t result_subject_get_verdict(const result_subject_t *subject) {
    status_t worst_status = subject->error_message ? STATUS_ERROR : STATUS_SKIPPED;
    for (guint i = 0; i < subject->checks->len; i++)
        worst_status = MAX(worst_status, g_array_index(subject->checks, result_check_t, i).status);
    return worst_status == STATUS_ALLOWED ? STATUS_PASS : worst_status;
}

status_t result_get_verdict(const result_t *result) {
    status_t worst_status = result->missing_subject_count ? STATUS_INCONCLUSIVE : STATUS_SKIPPED;
    for (guint i = 0; i < result->subjects->len; i++)
        worst_status = MAX(worst_status, result_subject_get_verdict(result->subjects->pdata[i]));
    return worst_status;
}

float_string_t result_format_float(float x) {
    float_string_t formatted;
    for (int digit_count = FLT_DIG; digit_count <= FLT_DECIMAL_DIG; digit_count++) {
        const char format[] = {'%', '.', (char)('0' + digit_count), 'g', '\0'};
        g_ascii_formatd(formatted.text, sizeof formatted.text, format, x);
        if ((float)g_ascii_strtod(formatted.text, nullptr) == x)
            break;
    }
    return formatted;
}
