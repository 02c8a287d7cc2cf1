// A structure-aware mutator, which keeps its input valid JSON.
#include "suite/tests/fuzz/fuzz.h"

#include <jansson.h>

static const char EDGE_CASE_VALUES_JSON[] =
    "[0, 1, -1, 2, 0.5, -0.0, 1e-45, 1e-320, 3e38, -3e38, 1.7e308, -1.7e308, 4294967294, "
    "2147483648,"
    " \"NaN\", \"Inf\", \"-Inf\", \"\", \"%s%n\", \"<a>'\\\"`\\n\\\\\", \"../x\", null, true, [], "
    "{},"
    " \"fail\", \"skipped\", \"allowed\", \"inconclusive\", \"error\", \"accepted\", \"slower\"]";

static size_t choose_index(GRand *rng, size_t count) {
    return (size_t)g_rand_int_range(rng, 0, (gint32)count);
}

// Returns a random member of the non-empty `container`. Sets `key` to NULL for an array.
static json_t *choose_member(GRand *rng, json_t *container, const char **key, size_t *index) {
    *key = nullptr;
    *index = choose_index(rng, json_array_size(container) + json_object_size(container));
    if (json_is_array(container))
        return json_array_get(container, *index);
    void *iterator = json_object_iter(container);
    for (size_t i = 0; i < *index; i++)
        iterator = json_object_iter_next(container, iterator);
    *key = json_object_iter_key(iterator);
    return json_object_iter_value(iterator);
}

static bool has_members(const json_t *value) {
    return json_array_size(value) + json_object_size(value) > 0;
}

static void mutate_container(GRand *rng, json_t *container) {
    const char *key;
    size_t index;
    json_t *member = choose_member(rng, container, &key, &index);
    // Prefer nested containers, which hold most of the values.
    for (int attempt = 0; attempt < 2 && !has_members(member); attempt++)
        member = choose_member(rng, container, &key, &index);
    if (has_members(member) && choose_index(rng, 8)) {
        mutate_container(rng, member);
        return;
    }
    choose_member(rng, container, &key, &index);
    json_auto_t *edge_case_values = json_loads(EDGE_CASE_VALUES_JSON, 0, nullptr);
    size_t mutation_kind = choose_index(rng, 6);
    json_t *value =
        json_deep_copy(choose_member(rng, mutation_kind < 3 ? container : edge_case_values,
                                     &(const char *){nullptr}, &(size_t){}));
    if (mutation_kind == 0) {
        json_decref(value);
        (void)(key ? json_object_del(container, key) : json_array_remove(container, index));
    } else if (key) {
        json_object_set_new(container, key, value);
    } else {
        (mutation_kind == 1 ? json_array_insert_new : json_array_set_new)(container, index, value);
    }
}

size_t fuzz_mutate_json(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    json_auto_t *root = json_loadb((const char *)data, size, 0, nullptr);
    if (!has_members(root))
        return 0;
    g_autoptr(GRand) rng = g_rand_new_with_seed(seed);
    mutate_container(rng, root);
    const size_t flags = JSON_COMPACT | JSON_REAL_PRECISION(9);
    return json_dumpb(root, nullptr, 0, flags) <= max_size
               ? json_dumpb(root, (char *)data, max_size, flags)
               : 0;
}
