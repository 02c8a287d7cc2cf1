// Reads the tab-separated tables that the program prints.
#ifndef SC_TESTS_TSV_H
#define SC_TESTS_TSV_H

#include "suite/tests/harness.h"

#include <string.h>

// Returns the column `column_name` of `text` as an array of doubles. Fails the test if it is
// absent.
static inline GArray *tsv_read_column(const char *text, const char *column_name) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_auto(GStrv) column_names = g_strsplit(lines[0] ? lines[0] : "", "\t", -1);
    size_t column_index = 0;
    while (column_names[column_index] && strcmp(column_names[column_index], column_name) != 0)
        column_index++;
    cr_assert(column_names[column_index], "no column '%s' in:\n%.300s", column_name, text);
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
    for (char **line = lines + 1; *line && **line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, "\t", -1);
        g_array_append_vals(values, &(double){g_ascii_strtod(fields[column_index], nullptr)}, 1);
    }
    return values;
}

// The value at `row_index` of a column from tsv_read_column.
#define TSV_CELL(column, row_index) g_array_index(column, double, row_index)

#endif
