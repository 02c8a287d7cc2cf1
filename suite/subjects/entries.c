#include "suite/subjects/entries.h"

#include "suite/platform/parse.h"

#include <stdint.h>
#include <string.h>

#define INPUT(id, name, domain, slot, count, help) {#name, help, domain, slot, count},
const input_info_t INPUTS[INPUT_KIND_COUNT] = {EVERY_INPUT};

enum {
    OUTPUTS_sc_rgb = OUTPUT_VALUE,
    OUTPUTS_float = OUTPUT_SCALAR,
    OUTPUTS_sc_vec3 = OUTPUT_DIRECTION,
    OUTPUTS_sc_scatter = OUTPUT_VALUE | OUTPUT_SCALAR | OUTPUT_DIRECTION | OUTPUT_DELTA,
};

// NOLINTBEGIN(bugprone-macro-parentheses): these macros form the terms of a list, a sum or a
// string. Each argument expands to a tuple: (C declaration, count, input bit, slot bit,
// initializer...).
#define ARGUMENT(declaration, input, index, is_scalar)                                             \
    (declaration, 1, INPUT_##input, 1 << (SLOT_##input + (index)), INPUT_INDEX_##input,            \
     SLOT_##input + (index), is_scalar)
#define VEC3(name, input, index) ARGUMENT(sc_vec3 name, input, index, false)
#define RGB(name, input) ARGUMENT(sc_rgb name, input, 0, false)
#define FLOAT(name, input) ARGUMENT(float name, input, 0, true)
#define VOID (void, 0, 0, 0, 0)

#define FIRST_DECLARATION(declaration, ...) #declaration
#define NEXT_DECLARATION(declaration, ...) ", " #declaration
#define ADD_COUNT(declaration, count, ...) +count
#define ADD_INPUT_BIT(declaration, count, input_bit, ...) | input_bit
#define ADD_SLOT_BIT(declaration, count, input_bit, slot_bit, ...) | slot_bit
#define ADD_INITIALIZER(declaration, count, input_bit, slot_bit, ...) {__VA_ARGS__},

// Applies `macro` to each of up to INPUT_SLOT_COUNT tuples.
#define FOR_EACH(macro, ...) __VA_OPT__(FOR_EACH_1(macro, __VA_ARGS__))
#define FOR_EACH_1(macro, tuple, ...) macro tuple __VA_OPT__(FOR_EACH_2(macro, __VA_ARGS__))
#define FOR_EACH_2(macro, tuple, ...) macro tuple __VA_OPT__(FOR_EACH_3(macro, __VA_ARGS__))
#define FOR_EACH_3(macro, tuple, ...) macro tuple __VA_OPT__(FOR_EACH_4(macro, __VA_ARGS__))
#define FOR_EACH_4(macro, tuple, ...) macro tuple __VA_OPT__(FOR_EACH_5(macro, __VA_ARGS__))
#define FOR_EACH_5(macro, tuple, ...) macro tuple __VA_OPT__(macro __VA_ARGS__)
#define DECLARATIONS(first, ...) FIRST_DECLARATION first FOR_EACH(NEXT_DECLARATION, __VA_ARGS__)

#define ENTRY(id, name, type, fold, ...)                                                           \
    {.symbol = "sc_" #name,                                                                        \
     .signature = #type " sc_" #name "(" DECLARATIONS(__VA_ARGS__) ")",                            \
     .fold_rule = fold,                                                                            \
     .input_mask = 0 FOR_EACH(ADD_INPUT_BIT, __VA_ARGS__),                                         \
     .output_mask = OUTPUTS_##type,                                                                \
     .slot_mask = 0 FOR_EACH(ADD_SLOT_BIT, __VA_ARGS__),                                           \
     .argument_count = 0 FOR_EACH(ADD_COUNT, __VA_ARGS__),                                         \
     .arguments = {FOR_EACH(ADD_INITIALIZER, __VA_ARGS__)}},
// NOLINTEND(bugprone-macro-parentheses)
// NOLINTNEXTLINE(misc-redundant-expression): several arguments may read one input.
const entry_info_t ENTRIES[ENTRY_COUNT] = {EVERY_ENTRY{"sc_setup", "void sc_setup(void)"}};

const char *entry_get_name(entry_t entry) {
    return ENTRIES[entry].symbol + strlen("sc_");
}

// Returns `name` in lower case, without underscores.
static char *normalize_name(const char *name) {
    GString *normalized = g_string_new(name);
    g_string_replace(normalized, "_", "", 0);
    return g_string_free(g_string_ascii_down(normalized), FALSE);
}

entry_t entry_find_similar(const char *name, entry_set_t entries) {
    if (entries & ENTRIES_VALUE)
        entries |= ENTRIES_VALUE;
    if (entries & ENTRIES_SAMPLER)
        entries |= ENTRIES_SAMPLER;
    // Without the prefix sc_, a name such as `sample` or `scale` is an ordinary function.
    bool has_prefix = g_ascii_strncasecmp(name, "sc_", 3) == 0;
    g_autofree char *normalized = normalize_name(name);
    entry_t nearest_entry = ENTRY_COUNT;
    size_t min_distance = SIZE_MAX;
    for (entry_t e = 0; e < ENTRY_COUNT; e++) {
        g_autofree char *candidate = normalize_name(ENTRIES[e].symbol);
        size_t distance = parse_edit_distance(normalized, candidate);
        // A name that extends a term's entry point, like sc_fresnel_schlick, is usually a helper
        // function. One that extends eval, pdf or a sampler, like sc_sampler, is usually a mistake.
        bool contains_entry_name =
            e <= ENTRY_DIRECTION && strstr(normalized, candidate + strlen("sc"));
        bool is_similar = has_prefix
                              ? distance <= (strlen(candidate) > 6 ? 2 : 1) || contains_entry_name
                              : distance == 0 || parse_edit_distance(name, ENTRIES[e].symbol) == 1;
        if (is_similar && distance < min_distance) {
            min_distance = distance;
            nearest_entry = e;
        }
    }
    return nearest_entry < ENTRY_COUNT && (entries & ENTRY_BIT(nearest_entry)) ? ENTRY_COUNT
                                                                               : nearest_entry;
}

bool entry_set_validate(entry_set_t entries, const char *spec, GError **error) {
    return (entries & ~ENTRIES_AUXILIARY) ||
           error_set(error, ERROR_BUILD, "%s has no entry point; the usual one is\n    %s", spec,
                     ENTRIES[ENTRY_EVAL].signature);
}

bool entry_set_from_names(GPtrArray *names, entry_set_t *entries, GError **error) {
    *entries = 0;
    for (entry_t e = 0; e < ENTRY_COUNT; e++)
        if (g_ptr_array_find_with_equal_func(names, ENTRIES[e].symbol, g_str_equal, nullptr))
            *entries |= ENTRY_BIT(e);
    for (guint i = 0; i < names->len; i++) {
        entry_t similar_entry = entry_find_similar(names->pdata[i], *entries);
        if (similar_entry < ENTRY_COUNT)
            return error_set(error, ERROR_BUILD,
                             "'%s' is close to the entry point %s, but is not one; rename it",
                             (char *)names->pdata[i], ENTRIES[similar_entry].symbol);
    }
    return true;
}
