// Merges the terms of the channels as text, argument by argument.
#include "suite/analysis/identify/color_terms.h"

#include "suite/analysis/identify/expression_format.h"

#include <string.h>

// Removes the first term of the quantity `name`, and returns its tokens. Returns NULL if none
// exists.
static char **pop_term(GPtrArray *terms, const char *name) {
    for (guint i = 0; i < terms->len; i++) {
        g_auto(GStrv) tokens = g_strsplit_set(terms->pdata[i], " =", -1);
        if (strcmp(tokens[0], name) == 0) {
            g_ptr_array_remove_index(terms, i);
            return g_steal_pointer(&tokens);
        }
    }
    return nullptr;
}

static const char *get_argument(char **tokens, const char *name, const char *default_value) {
    for (tokens++; *tokens; tokens += 2)
        if (strcmp(tokens[0], name) == 0)
            return tokens[1];
    return default_value;
}

static void append_argument(const char *name, const char *const values[CHANNEL_COUNT],
                            GString *line) {
    if (strcmp(values[0], values[1]) != 0 || strcmp(values[0], values[2]) != 0)
        g_string_append_printf(line, " %s=%s,%s,%s", name, values[0], values[1], values[2]);
    else if (strcmp(name, "scale") != 0 || strcmp(values[0], "1") != 0)
        g_string_append_printf(line, " %s=%s", name, values[0]);
}

// A channel that lacks the term takes the arguments of `template_tokens`, with a scale of 0.
static char *join_term(char **template_tokens, char **const tokens[CHANNEL_COUNT]) {
    GString *line = g_string_new(template_tokens[0]);
    const char *values[CHANNEL_COUNT];
    for (char **name = template_tokens + 1; *name; name += 2) {
        for (int c = 0; c < CHANNEL_COUNT; c++)
            values[c] = get_argument(tokens[c] ? tokens[c] : template_tokens, name[0], name[1]);
        if (strcmp(*name, "scale") != 0)
            append_argument(*name, values, line);
    }
    for (int c = 0; c < CHANNEL_COUNT; c++)
        values[c] = tokens[c] ? get_argument(tokens[c], "scale", "1") : "0";
    append_argument("scale", values, line);
    return g_string_free(line, FALSE);
}

GPtrArray *color_terms_merge_channels(const parameter_mapping_t channel_mappings[CHANNEL_COUNT],
                                      const contract_t *contract) {
    GPtrArray *merged_terms = g_ptr_array_new_with_free_func(g_free), *terms[CHANNEL_COUNT];
    for (int c = 0; c < CHANNEL_COUNT; c++)
        terms[c] = expression_format_terms(&channel_mappings[c].model,
                                           channel_mappings[c].expressions, contract);
    for (int first_channel = 0; first_channel < CHANNEL_COUNT; first_channel++) {
        while (terms[first_channel]->len > 0) {
            const char *text = terms[first_channel]->pdata[0];
            g_autofree char *name = g_strndup(text, strcspn(text, " "));
            char **tokens[CHANNEL_COUNT];
            for (int c = 0; c < CHANNEL_COUNT; c++)
                tokens[c] = pop_term(terms[c], name);
            g_ptr_array_add(merged_terms, join_term(tokens[first_channel], tokens));
            for (int c = 0; c < CHANNEL_COUNT; c++)
                g_strfreev(tokens[c]);
        }
    }
    for (int c = 0; c < CHANNEL_COUNT; c++)
        g_ptr_array_unref(terms[c]);
    return merged_terms;
}
