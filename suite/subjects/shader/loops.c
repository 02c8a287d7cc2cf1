// Adds an iteration counter to every loop. Without it, the compiler could remove an infinite loop
// that has no side effects, and any other infinite loop would hang a GPU.
#include "suite/subjects/shader/shader.h"

// Returns the first token after `start` that equals `text` and is not inside nested parentheses.
// Returns NULL if the enclosing parenthesis closes first, or at the boundary of a directive.
static token_t *find_unnested_token(token_t *start, const token_t *end, const char *text) {
    int depth = 0;
    for (token_t *token = start + 1; token < end && depth >= 0; token++) {
        if (token->in_directive != start->in_directive ||
            (token->in_directive && token->starts_line))
            return nullptr;
        if (depth == 0 && token_equals(token, text))
            return token;
        depth += token_equals(token, "(") - token_equals(token, ")");
    }
    return nullptr;
}

void shader_instrument_loops(token_list_t *source) {
    token_t *tokens = (token_t *)(void *)source->items->data;
    for (guint i = 1; i < source->items->len; i++) {
        bool is_for = token_equals(&tokens[i - 1], "for");
        if (!token_equals(&tokens[i], "(") || !(is_for || token_equals(&tokens[i - 1], "while")))
            continue;
        const token_t *end = tokens + source->items->len;
        token_t *condition_start = is_for ? find_unnested_token(&tokens[i], end, ";") : &tokens[i];
        token_t *condition_end = condition_start
                                     ? find_unnested_token(condition_start, end, is_for ? ";" : ")")
                                     : nullptr;
        if (!condition_end)
            continue;
        condition_start->text = token_list_format_string(source, "%s sc_check_loop_limit() && (",
                                                         condition_start->text);
        condition_end->text = token_list_format_string(
            source, "%s)%s", condition_end == condition_start + 1 ? "true" : "",
            condition_end->text);
    }
}
