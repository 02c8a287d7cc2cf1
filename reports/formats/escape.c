// Sanitizes and escapes untrusted text.
#include "reports/formats/escape.h"

#include <string.h>

char *escape_sanitize_text(const char *text, bool should_keep_newlines) {
    g_autofree char *valid_utf8 = g_utf8_make_valid(text ? text : "", -1);
    GString *sanitized = g_string_sized_new(strlen(valid_utf8));
    for (const char *cursor = valid_utf8; *cursor; cursor = g_utf8_next_char(cursor)) {
        gunichar c = g_utf8_get_char(cursor);
        bool is_forbidden = g_unichar_iscntrl(c) || c == 0xfffe || c == 0xffff;
        g_string_append_unichar(sanitized,
                                is_forbidden && !(should_keep_newlines && c == '\n') ? ' ' : c);
    }
    return g_string_free(sanitized, FALSE);
}

void escape_append_markup(GString *output, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *escaped = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_autofree char *sanitized = escape_sanitize_text(escaped, true);
    // GLib escapes control characters as character references, which XML 1.0 also forbids.
    for (const char *cursor = sanitized; *cursor; cursor++) {
        bool is_control = g_str_has_prefix(cursor, "&#x");
        g_string_append_c(output, is_control ? ' ' : *cursor);
        cursor = is_control ? strchr(cursor, ';') : cursor;
    }
}
