#include "suite/pipeline/baseline_match.h"

#include "reports/result_spill.h"
#include "suite/pipeline/relocation.h"
#include "suite/platform/parse.h"
#include "suite/subjects/defines.h"

#include <math.h>
#include <string.h>

static const result_subject_t *get_entry(const baseline_match_t *match, guint index) {
    return match->baseline->subjects->pdata[index];
}

// Returns the entry's defines. An entry that did not store them has them in its rerun commands.
// Returns NULL if it has none of those either, and so holds no fault.
static char **list_entry_defines(const baseline_match_t *match, const result_subject_t *entry) {
    for (guint i = 0; !entry->defines && i < entry->checks->len; i++) {
        const char *command =
            g_array_index(entry->checks, result_check_t, i).location.rerun_command;
        g_auto(GStrv) arguments = nullptr;
        if (!command || !g_shell_parse_argv(command, nullptr, &arguments, nullptr))
            continue;
        g_autoptr(GPtrArray) declarations = g_ptr_array_new();
        for (char **argument = arguments; argument[0] && argument[1]; argument++)
            if (strcmp(*argument, "--declare") == 0)
                g_ptr_array_add(declarations, argument[1]);
        g_ptr_array_add(declarations, nullptr);
        return defines_list_macros(
            &(subject_options_t){.extra_declarations = (char **)declarations->pdata,
                                 .check_ids = match->options->check_ids});
    }
    return g_strdupv(entry->defines);
}

// Returns the number of macros that only one of the two lists has. Unknown `entry_defines` rank
// between equal and different ones.
static double count_different_macros(char **defines, char **entry_defines) {
    if (!entry_defines)
        return 0.5;
    double difference = g_strv_length(defines) + g_strv_length(entry_defines);
    for (; *defines; defines++)
        difference -= 2 * g_strv_contains((const char *const *)entry_defines, *defines);
    return difference;
}

// Returns whether --set fixes `parameter`, and stores the value.
static bool find_override(const subject_options_t *options, const result_param_t *parameter,
                          float *value) {
    bool is_fixed = false;
    for (char **override = options->overrides; override && *override; override++) {
        g_auto(GStrv) parts = g_strsplit(*override, "=", 2);
        is_fixed |= g_strv_length(parts) == 2 &&
                    g_ascii_strcasecmp(g_strstrip(parts[0]), parameter->name) == 0 &&
                    parse_float(g_strstrip(parts[1]), value, nullptr);
    }
    return is_fixed;
}

// Returns the number of parameters that the entry and the run fix differently. One whose fixed
// value is outside the entry's range counts twice.
static guint count_different_overrides(const baseline_match_t *match,
                                       const result_subject_t *entry) {
    guint count = 0;
    for (guint i = 0; i < entry->params->len; i++) {
        const result_param_t *parameter = &g_array_index(entry->params, result_param_t, i);
        float value;
        bool is_fixed = parameter->minimum == parameter->maximum;
        if (!find_override(match->options, parameter, &value))
            count += is_fixed;
        else if (value < parameter->minimum || value > parameter->maximum)
            count += 2;
        else
            count += !is_fixed;
    }
    return count;
}

// Returns the one of `indices`, which may be NULL, whose options are nearest to those of the run.
static int select_entry(const baseline_match_t *match, char **defines, const GArray *indices) {
    int best_index = -1;
    double best_macro_count = INFINITY;
    guint best_override_count = 0;
    for (guint k = 0; indices && k < indices->len; k++) {
        guint index = g_array_index(indices, guint, k);
        g_auto(GStrv) entry_defines = list_entry_defines(match, get_entry(match, index));
        double macro_count = count_different_macros(defines, entry_defines);
        guint override_count = count_different_overrides(match, get_entry(match, index));
        if (macro_count < best_macro_count ||
            (macro_count == best_macro_count && override_count < best_override_count)) {
            best_index = (int)index;
            best_macro_count = macro_count;
            best_override_count = override_count;
        }
    }
    return best_index;
}

// Returns the entries whose relative path names no file from the current directory, and is the end
// of exactly one of `paths`, at `path_index`: they were written in another directory.
static const GArray *find_entries_by_suffix(const baseline_match_t *match, GHashTable *entries,
                                            char **paths, guint path_index) {
    for (guint i = 0; i < match->baseline->subjects->len; i++) {
        const char *spec = get_entry(match, i)->spec;
        g_autofree char *suffix = g_strconcat("/", spec, nullptr);
        if (!g_str_has_suffix(paths[path_index], suffix) || g_file_test(spec, G_FILE_TEST_EXISTS))
            continue;
        guint count = 0;
        for (char **path = paths; *path; path++)
            count += g_str_has_suffix(*path, suffix) ? 1 : 0;
        g_autofree char *stored_path = relocation_normalize_path(spec);
        if (count == 1)
            return g_hash_table_lookup(entries, stored_path);
    }
    return nullptr;
}

baseline_match_t *baseline_match_create(const result_t *baseline, char **specs,
                                        const subject_options_t *options) {
    guint spec_count = g_strv_length(specs);
    baseline_match_t *match = g_new(baseline_match_t, 1);
    *match = (baseline_match_t){baseline, specs, options, g_new(int, spec_count),
                                g_new0(bool, spec_count)};
    // Maps each stored path to the indices of its entries.
    g_autoptr(GHashTable) entries =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    for (guint i = 0; i < baseline->subjects->len; i++) {
        g_autofree char *path = relocation_normalize_path(get_entry(match, i)->spec);
        if (!g_hash_table_contains(entries, path))
            g_hash_table_insert(entries, g_strdup(path), g_array_new(FALSE, FALSE, sizeof(guint)));
        if (!get_entry(match, i)->error_message)
            g_array_append_val(g_hash_table_lookup(entries, path), i);
    }
    guint path_count;
    g_autofree char **stored_paths = (char **)g_hash_table_get_keys_as_array(entries, &path_count);
    g_auto(GStrv) former_paths = relocation_find_former_paths(specs, stored_paths);
    g_auto(GStrv) defines = defines_list_macros(options);
    for (guint i = 0; i < spec_count; i++) {
        const GArray *indices = g_hash_table_lookup(entries, former_paths[i]);
        indices = indices ? indices : find_entries_by_suffix(match, entries, former_paths, i);
        match->is_relocated[i] = !indices && spec_count == 1 && path_count == 1;
        if (match->is_relocated[i])
            indices = g_hash_table_lookup(entries, stored_paths[0]);
        match->entry_indices[i] = select_entry(match, defines, indices);
    }
    return match;
}

void baseline_match_free(baseline_match_t *match) {
    g_free(match->entry_indices);
    g_free(match->is_relocated);
    g_free(match);
}

// Returns the entry's path, followed by its defines if it has any.
static char *format_entry(const baseline_match_t *match, const result_subject_t *entry) {
    g_auto(GStrv) defines = list_entry_defines(match, entry);
    g_autofree char *joined_defines = defines && *defines ? g_strjoinv(" ", defines) : nullptr;
    return joined_defines ? g_strdup_printf("%s [%s]", entry->spec, joined_defines)
                          : g_strdup(entry->spec);
}

static bool has_other_defines(const baseline_match_t *match, const result_subject_t *entry) {
    g_auto(GStrv) defines = defines_list_macros(match->options);
    g_auto(GStrv) entry_defines = list_entry_defines(match, entry);
    return count_different_macros(defines, entry_defines) >= 1;
}

result_subject_t *baseline_match_load_entry(const baseline_match_t *match, guint spec_index,
                                            result_subject_t *subject_result) {
    int index = match->entry_indices[spec_index];
    if (index < 0) {
        g_ptr_array_add(subject_result->notes,
                        g_strdup("the baseline has no such subject, so every failure is new"));
        return nullptr;
    }
    result_subject_t *entry = result_load_subject(match->baseline, (guint)index);
    g_autofree char *label = format_entry(match, entry);
    if (match->is_relocated[spec_index])
        g_ptr_array_add(subject_result->notes,
                        g_strdup_printf("compared with the baseline's only subject, %s", label));
    if (has_other_defines(match, entry))
        g_ptr_array_add(subject_result->notes,
                        g_strdup_printf("the baseline has no entry with these defines; that of %s "
                                        "accepts only failures of the same size",
                                        label));
    // Derive the fields that an earlier version did not store.
    if (!entry->defines)
        entry->defines = list_entry_defines(match, entry);
    int effort = parse_find_keyword(match->baseline->effort, EFFORT_NAMES, "effort", nullptr);
    const run_settings_t settings = {.effort = effort < 0 ? EFFORT_NORMAL : (effort_t)effort};
    if (entry->min_cosine == 0)
        entry->min_cosine = (float)cos(settings_get_max_view_angle(&settings));
    return entry;
}

char *baseline_match_list_absent(const baseline_match_t *match) {
    g_autofree bool *is_matched = g_new0(bool, match->baseline->subjects->len);
    for (guint i = 0; match->specs[i]; i++)
        if (match->entry_indices[i] >= 0)
            is_matched[match->entry_indices[i]] = true;
    g_autoptr(GString) list = g_string_new(nullptr);
    for (guint i = 0; i < match->baseline->subjects->len; i++) {
        if (is_matched[i] || get_entry(match, i)->error_message)
            continue;
        g_autofree char *label = format_entry(match, get_entry(match, i));
        g_string_append_printf(list, "%s%s", list->len ? ", " : "", label);
    }
    return list->len ? g_strdup(list->str) : nullptr;
}

static char *describe_entry_omission(const baseline_match_t *match, const result_subject_t *entry,
                                     check_set_t selected_checks) {
    if (has_other_defines(match, entry))
        return format_entry(match, entry);
    for (check_index_t i = 0; i < CHECK_COUNT; i++) {
        const result_check_t *check_result = result_find_check(entry, CHECKS[i]->id);
        if (check_result && check_result->case_count > 0 && !check_set_contains(selected_checks, i))
            return g_strdup_printf("the check %s", CHECKS[i]->id);
    }
    for (guint i = 0; i < entry->params->len; i++) {
        const result_param_t *parameter = &g_array_index(entry->params, result_param_t, i);
        float value;
        if (find_override(match->options, parameter, &value) &&
            (value != parameter->minimum || value != parameter->maximum))
            return g_strdup_printf("other values of %s", parameter->name);
    }
    return nullptr;
}

char *baseline_match_describe_omission(const baseline_match_t *match, check_set_t selected_checks) {
    g_autofree char *absent_entries = baseline_match_list_absent(match);
    char *omission = absent_entries ? g_strdup(absent_entries) : nullptr;
    for (guint i = 0; !omission && match->specs[i]; i++)
        if (match->entry_indices[i] >= 0)
            omission = describe_entry_omission(
                match, get_entry(match, (guint)match->entry_indices[i]), selected_checks);
    return omission;
}
