// Parses numbers, lines and keywords in text that users write.
#include "suite/platform/parse.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

enum { MAX_COMPARED_LENGTH = 64 };

bool parse_double(const char *text, double *value, GError **error) {
    char *end;
    *value = g_ascii_strtod(text, &end);
    if (end != text && (*end == '\0' || g_ascii_strcasecmp(end, "f") == 0) && isfinite(*value))
        return true;
    return error_set(error, ERROR_SYNTAX, "'%s' is not a finite number%s", text,
                     strchr(text, ',') ? " (the decimal mark is a point, and spaces separate)"
                                       : "");
}

bool parse_float(const char *text, float *value, GError **error) {
    double double_value;
    if (!parse_double(text, &double_value, error))
        return false;
    if (fabs(double_value) > FLT_MAX)
        return error_set(error, ERROR_SYNTAX, "'%s' is too large for a float", text);
    *value = (float)double_value;
    return true;
}

char *parse_normalize_line(const char *line) {
    enum { NO_BREAK_SPACE = 0xa0, FULL_WIDTH_COLON = 0xff1a };
    GString *normalized = g_string_new(nullptr);
    for (char quote = 0; *line;) {
        gunichar code_point = g_utf8_get_char_validated(line, -1);
        bool is_valid = g_unichar_validate(code_point);
        gssize length = is_valid ? g_unichar_to_utf8(code_point, nullptr) : 1;
        if (*line == '"' || *line == '\'')
            quote = !quote ? *line : quote == *line ? 0 : quote;
        bool is_verbatim = quote || !is_valid;
        // A no-break space is also recognized as a single Latin-1 byte.
        if ((is_valid ? code_point : (guchar)*line) == NO_BREAK_SPACE ||
            (!is_verbatim && g_unichar_type(code_point) == G_UNICODE_SPACE_SEPARATOR))
            g_string_append_c(normalized, ' ');
        else if (!is_verbatim && code_point == FULL_WIDTH_COLON)
            g_string_append_c(normalized, ':');
        else if (is_verbatim || g_unichar_type(code_point) != G_UNICODE_FORMAT)
            g_string_append_len(normalized, line, length);
        line += length;
    }
    return g_string_free(normalized, FALSE);
}

char *parse_next_line(char **remaining) {
    char *line = *remaining, *end = line + strcspn(line, "\r\n");
    if (!*line)
        return nullptr;
    *remaining = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
    *end = '\0';
    return line;
}

static bool is_same_letter(char a, char b) {
    return g_ascii_tolower(a) == g_ascii_tolower(b);
}

size_t parse_edit_distance(const char *a, const char *b) {
    size_t row_count = strnlen(a, MAX_COMPARED_LENGTH),
           column_count = strnlen(b, MAX_COMPARED_LENGTH);
    size_t distances[MAX_COMPARED_LENGTH + 1][MAX_COMPARED_LENGTH + 1];
    for (size_t i = 0; i <= row_count; i++) {
        for (size_t j = 0; j <= column_count; j++) {
            size_t min_edit_count = i + j;
            if (i > 0 && j > 0)
                min_edit_count = MIN(distances[i - 1][j - 1] + !is_same_letter(a[i - 1], b[j - 1]),
                                     MIN(distances[i - 1][j], distances[i][j - 1]) + 1);
            if (i > 1 && j > 1 && is_same_letter(a[i - 1], b[j - 2]) &&
                is_same_letter(a[i - 2], b[j - 1]))
                min_edit_count = MIN(min_edit_count, distances[i - 2][j - 2] + 1);
            distances[i][j] = min_edit_count;
        }
    }
    return distances[row_count][column_count];
}

int parse_find_keyword(const char *word, const char *const *keywords, const char *category,
                       GError **error) {
    for (int i = 0; keywords[i]; i++)
        if (strcmp(word, keywords[i]) == 0)
            return i;
    int nearest_index = -1;
    size_t min_distance = SIZE_MAX;
    for (int i = 0; keywords[i]; i++) {
        size_t distance = parse_edit_distance(word, keywords[i]);
        if (distance < min_distance) {
            min_distance = distance;
            nearest_index = i;
        }
    }
    if (nearest_index < 0)
        error_set(error, ERROR_SYNTAX, "unknown %s '%s'; there are none", category, word);
    else if (g_ascii_strcasecmp(word, keywords[nearest_index]) == 0)
        return nearest_index;
    else
        error_set(error, ERROR_SYNTAX, "unknown %s '%s'; the nearest is '%s'", category, word,
                  keywords[nearest_index]);
    return -1;
}
