#include "suite/pipeline/relocation.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

// A move of a directory. Both roots end in a slash.
typedef struct {
    char *former_root, *current_root;
} relocation_t;

char *relocation_normalize_path(const char *spec) {
    if (!strpbrk(spec, "./"))
        return g_strdup(spec);
    g_autofree char *real_path = realpath(spec, nullptr);
    return real_path ? g_steal_pointer(&real_path) : g_canonicalize_filename(spec, nullptr);
}

// Returns the length of the longest suffix that starts with a slash and that both paths have.
static size_t measure_common_suffix(const char *first, const char *second) {
    size_t first_length = strlen(first), second_length = strlen(second), suffix_length = 0;
    for (size_t k = 1; k <= MIN(first_length, second_length) &&
                       first[first_length - k] == second[second_length - k];
         k++)
        suffix_length = first[first_length - k] == '/' ? k : suffix_length;
    return suffix_length;
}

// Returns the length of the longest prefix that the files among `paths` have in common.
static size_t measure_common_prefix(char **paths) {
    const char *first_path = nullptr;
    size_t length = G_MAXSIZE;
    for (; *paths; paths++) {
        if (!g_path_is_absolute(*paths))
            continue;
        first_path = first_path ? first_path : *paths;
        size_t k = 0;
        while (k < length && first_path[k] && first_path[k] == (*paths)[k])
            k++;
        length = k;
    }
    return length;
}

static char *replace_prefix(const char *path, const char *prefix, const char *replacement) {
    return g_str_has_prefix(path, prefix) ? g_strconcat(replacement, path + strlen(prefix), nullptr)
                                          : g_strdup(path);
}

// Tells a copy of the checkout from a new file that only has the name of a stored one: most of the
// stored files that still exist must also exist under the current root.
static bool is_plausible(relocation_t relocation, char **stored_paths) {
    guint existing_count = 0, copied_count = 0;
    for (; *stored_paths; stored_paths++) {
        if (!g_path_is_absolute(*stored_paths) || !g_file_test(*stored_paths, G_FILE_TEST_EXISTS))
            continue;
        g_autofree char *path =
            replace_prefix(*stored_paths, relocation.former_root, relocation.current_root);
        existing_count++;
        copied_count += g_file_test(path, G_FILE_TEST_EXISTS) ? 1 : 0;
    }
    return existing_count == 0 || 2 * copied_count > existing_count;
}

// Counts, for each move that takes a stored path to one of `paths`, how many it explains. A key is
// the two roots, separated by a newline.
static GHashTable *count_moves(char **paths, char **stored_paths) {
    GHashTable *counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    size_t max_root_length = measure_common_prefix(stored_paths);
    for (; *paths; paths++) {
        for (char **stored_path = stored_paths; *stored_path; stored_path++) {
            size_t suffix_length = measure_common_suffix(*paths, *stored_path),
                   root_length = strlen(*stored_path) - suffix_length + 1;
            if (suffix_length == 0 || root_length > max_root_length)
                continue;
            char *key = g_strdup_printf("%.*s\n%.*s", (int)root_length, *stored_path,
                                        (int)(strlen(*paths) - suffix_length + 1), *paths);
            guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, key));
            g_hash_table_insert(counts, key, GUINT_TO_POINTER(count + 1));
        }
    }
    return counts;
}

// Returns the two roots of the move that explains more of `paths` than any other, or NULL.
static char **find_best_move(char **paths, char **stored_paths) {
    for (char **path = paths; *path; path++)
        if (g_path_is_absolute(*path) && g_strv_contains((const char *const *)stored_paths, *path))
            return nullptr;
    g_autoptr(GHashTable) counts = count_moves(paths, stored_paths);
    GHashTableIter iterator;
    void *key, *value;
    const char *best_key = nullptr;
    guint best_count = 0;
    g_hash_table_iter_init(&iterator, counts);
    while (g_hash_table_iter_next(&iterator, &key, &value)) {
        guint count = GPOINTER_TO_UINT(value);
        best_key = count > best_count ? key : count == best_count ? nullptr : best_key;
        best_count = MAX(best_count, count);
    }
    return best_key ? g_strsplit(best_key, "\n", 2) : nullptr;
}

char **relocation_find_former_paths(char **specs, char **stored_paths) {
    char **paths = g_new0(char *, g_strv_length(specs) + 1);
    for (guint i = 0; specs[i]; i++)
        paths[i] = relocation_normalize_path(specs[i]);
    g_auto(GStrv) roots = find_best_move(paths, stored_paths);
    if (!roots || !is_plausible((relocation_t){roots[0], roots[1]}, stored_paths))
        return paths;
    for (guint i = 0; paths[i]; i++) {
        g_autofree char *current_path = paths[i];
        paths[i] = replace_prefix(current_path, roots[1], roots[0]);
    }
    return paths;
}
