// Builds shader source with a line map, and translates the locations in a compiler's log.
#include "suite/subjects/shader/mapped_source.h"

#include <stdlib.h>

// Later errors are usually consequences of the first ones.
enum { MAX_REPORTED_ERRORS = 12 };

void mapped_source_init(mapped_source_t *source) {
    *source = (mapped_source_t){g_string_new(nullptr),
                                g_array_new(FALSE, FALSE, sizeof(source_position_t))};
}

void mapped_source_clear(mapped_source_t *source) {
    g_string_free(source->text, TRUE);
    g_array_unref(source->line_positions);
}

static void append_text(mapped_source_t *output, const char *text, source_position_t position) {
    g_string_append(output->text, text);
    for (const char *end = strchr(text, '\n'); end; end = strchr(end + 1, '\n'))
        g_array_append_val(output->line_positions, position);
}

void mapped_source_printf(mapped_source_t *output, source_position_t position, const char *format,
                          ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    append_text(output, text, position);
    append_text(output, "\n", position);
}

void mapped_source_append_tokens(mapped_source_t *output, const token_list_t *tokens) {
    for (guint i = 0; i < tokens->items->len; i++) {
        const token_t *token = &g_array_index(tokens->items, token_t, i);
        append_text(output, token->text, token->position);
        bool ends_line = i + 1 == tokens->items->len || token[1].starts_line;
        append_text(output,
                    ends_line                    ? "\n"
                    : token[1].has_leading_space ? " "
                                                 : "",
                    token->position);
    }
}

char *mapped_source_remap_errors(const mapped_source_t *source, const char *log) {
    // Mesa writes "0:LINE(COLUMN): ", NVIDIA "0(LINE) : ", and glslang "ERROR: FILE:LINE: ".
    g_autoptr(GRegex) location_pattern =
        g_regex_new("^(?|\\d+:(\\d+)\\(\\d+\\)|\\d+\\((\\d+)\\) ?|ERROR: .*?:(\\d+)): *(.*)",
                    G_REGEX_RAW | G_REGEX_MULTILINE, 0, nullptr);
    g_autoptr(GMatchInfo) match = nullptr;
    g_autoptr(GString) errors = g_string_new(nullptr);
    g_regex_match(location_pattern, log, 0, &match);
    for (int error_count = 0; error_count < MAX_REPORTED_ERRORS && g_match_info_matches(match);
         g_match_info_next(match, nullptr)) {
        g_autofree char *line_text = g_match_info_fetch(match, 1),
                        *message = g_match_info_fetch(match, 2);
        size_t line_number = strtoul(line_text, nullptr, 10);
        if (g_str_has_prefix(message, "warning") || strstr(message, "preprocessor warning") ||
            strstr(message, "compilation terminated"))
            continue;
        source_position_t position =
            g_array_index(source->line_positions, source_position_t,
                          CLAMP(line_number, 1, source->line_positions->len) - 1);
        if (position.file)
            g_string_append_printf(errors, "\n%s:%d: %s", position.file, position.line_number,
                                   message);
        else
            g_string_append_printf(errors, "\n<shadecheck>: %s", message);
        error_count++;
    }
    return g_strchomp(errors->len ? g_strdup(errors->str) : g_strconcat("\n", log, nullptr));
}
