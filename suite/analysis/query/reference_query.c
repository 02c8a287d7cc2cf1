// Parses and evaluates text queries of the reference library.
#include "suite/analysis/query/reference_query.h"

#include "reference/quantity.h"
#include "suite/platform/error.h"
#include "suite/platform/parse.h"

#include <errno.h>
#include <string.h>

enum { MAX_LINE_BYTES = 1 << 16 };

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

static const ref_quantity *find_quantity(const char *name, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; ref_quantity_number(i); i++)
        g_ptr_array_add(names, (char *)ref_quantity_number(i)->name);
    g_ptr_array_add(names, nullptr);
    int index = parse_find_keyword(name, (const char *const *)names->pdata, "quantity", error);
    return index < 0 ? nullptr : ref_quantity_number((size_t)index);
}

bool reference_query_evaluate(char **tokens, FILE *output, GError **error) {
    const ref_quantity *quantity = find_quantity(tokens[0], error);
    if (!quantity)
        return false;
    char **names = tokens + 1;
    size_t argument_count = g_strv_length(names);
    g_autofree double *values = g_new(double, argument_count);
    for (size_t i = 0; i < argument_count; i++) {
        char *equals_sign = strchr(names[i], '=');
        if (!equals_sign)
            return error_set(error, ERROR_SYNTAX, "'%.40s' is not of the form ARG=X", names[i]);
        *equals_sign = '\0';
        if (!parse_double(equals_sign + 1, &values[i], error)) {
            g_prefix_error(error, "%.40s: ", names[i]);
            return false;
        }
    }
    double value;
    ref_error query_error;
    if (!ref_query(quantity, argument_count, (const char *const *)names, values, &value,
                   &query_error))
        return error_set(error, ERROR_USAGE, "%s", query_error.text);
    fprintf(output, "%.17g\n", value + 0); // adding 0 turns -0 into 0
    return true;
}

static bool evaluate_line(char *line, FILE *output, GError **error) {
    g_autoptr(GPtrArray) tokens = g_ptr_array_new();
    line[strcspn(line, "#")] = '\0';
    for (char *token; (token = strtok_r(line, " \t", &line));)
        g_ptr_array_add(tokens, token);
    g_ptr_array_add(tokens, nullptr);
    return tokens->len == 1 || reference_query_evaluate((char **)tokens->pdata, output, error);
}

// Reads a line of at most MAX_LINE_BYTES + 1 bytes, and returns its length.
static size_t read_line(FILE *input, char line[MAX_LINE_BYTES + 2]) {
    size_t length = 0;
    for (int c = 0; c != '\n' && length <= MAX_LINE_BYTES && (c = getc_unlocked(input)) != EOF;)
        line[length++] = (char)c;
    line[length] = '\0';
    return length;
}

bool reference_query_evaluate_stream(FILE *input, FILE *output, GError **error) {
    char line[MAX_LINE_BYTES + 2];
    for (size_t line_number = 1, length; (length = read_line(input, line)) > 0; line_number++) {
        if (strlen(line) < length)
            return error_set(error, ERROR_FORMAT,
                             "line %zu holds a zero byte; save the queries as UTF-8", line_number);
        if (length > MAX_LINE_BYTES)
            return error_set(error, ERROR_LIMIT, "line %zu is longer than the limit of %d bytes",
                             line_number, MAX_LINE_BYTES);
        char *remaining_text =
            line + (g_str_has_prefix(line, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
        // A lone carriage return also ends a query.
        for (char *query; (query = parse_next_line(&remaining_text));
             line_number += *remaining_text != '\0') {
            if (!evaluate_line(query, output, error)) {
                g_prefix_error(error, "line %zu: ", line_number);
                return false;
            }
        }
        fflush(output);
    }
    return !ferror(input) ||
           error_set(error, ERROR_IO, "cannot read the queries: %s", g_strerror(errno));
}
