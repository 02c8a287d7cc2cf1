// Finds the boundaries of the array's items. Jansson parses each item, and the rest of the
// document.
#include "reports/formats/json_scan.h"

#include "suite/platform/error.h"
#include "suite/platform/text_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_PART_MIB = 128, ITEM_DEPTH = 2 };

typedef struct {
    const char *path, *quoted_key;
    json_visitor_t *visit;
    void *context;
    GError **error;
    GString *outer_text, *item_text;
    size_t key_offset;      // in `outer_text`, of the last top-level string
    long depth, line_count; // `line_count` counts the lines before the current item
    bool in_string, is_escaped, in_array;
} scanner_t;

static bool set_read_error(const char *path, GError **error) {
    return error_set(error, ERROR_IO, "cannot read %s: %s", path, g_strerror(errno));
}

static json_t *parse_json(const scanner_t *scanner, const GString *text, long line_offset) {
    json_error_t parse_error;
    errno = 0;
    json_t *value = json_loadb(text->str, text->len, 0, &parse_error);
    if (!value && errno == ENOMEM)
        set_read_error(scanner->path, scanner->error);
    else if (!value)
        error_set(scanner->error, ERROR_FORMAT, "%s:%ld: not JSON in UTF-8: %s", scanner->path,
                  line_offset + parse_error.line, parse_error.text);
    return value;
}

static bool finish_item(scanner_t *scanner) {
    json_auto_t *item = parse_json(scanner, scanner->item_text, scanner->line_count);
    if (!item)
        return false;
    scanner->visit(scanner->context, item, scanner->item_text);
    g_string_append(scanner->outer_text, "true");
    // Keep the item's newlines, so that later errors have the correct line number.
    for (const char *newline = scanner->item_text->str; (newline = strchr(newline, '\n'));
         newline++, scanner->line_count++)
        g_string_append_c(scanner->outer_text, '\n');
    g_string_truncate(scanner->item_text, 0);
    return true;
}

static bool consume_byte(scanner_t *scanner, char c) {
    bool is_outside_string = !scanner->in_string;
    if (is_outside_string && c == '"' && scanner->depth == 1)
        scanner->key_offset = scanner->outer_text->len;
    if (is_outside_string && (c == '[' || c == '{') && scanner->depth == 1)
        scanner->in_array =
            c == '[' &&
            g_str_has_prefix(scanner->outer_text->str + scanner->key_offset, scanner->quoted_key);
    bool in_item =
        scanner->item_text->len > 0 ||
        (is_outside_string && c == '{' && scanner->in_array && scanner->depth == ITEM_DEPTH);
    g_string_append_c(in_item ? scanner->item_text : scanner->outer_text, c);
    scanner->line_count += c == '\n' && !in_item;
    scanner->in_string ^= c == '"' && !scanner->is_escaped;
    scanner->is_escaped = !is_outside_string && !scanner->is_escaped && c == '\\';
    scanner->depth += is_outside_string ? (c == '[' || c == '{') - (c == ']' || c == '}') : 0;
    return !in_item || scanner->depth > ITEM_DEPTH || finish_item(scanner);
}

static bool scan_stream(scanner_t *scanner, FILE *file) {
    char buffer[1 << 16];
    while (!feof(file) && !ferror(file)) {
        size_t read_size = fread(buffer, 1, sizeof buffer, file);
        size_t mark_size = strlen(UTF8_BYTE_ORDER_MARK);
        if (scanner->outer_text->len == 0 && read_size >= mark_size &&
            memcmp(buffer, UTF8_BYTE_ORDER_MARK, mark_size) == 0)
            memset(buffer, ' ', mark_size);
        for (size_t i = 0; i < read_size; i++)
            if (!consume_byte(scanner, buffer[i]))
                return false;
        // A NUL byte is invalid in JSON. Stop reading, and let Jansson report its position.
        if (memchr(buffer, 0, read_size))
            break;
        if (MAX(scanner->outer_text->len, scanner->item_text->len) > (size_t)MAX_PART_MIB << 20)
            return error_set(scanner->error, ERROR_LIMIT,
                             "%s has a part larger than the limit of %d MiB", scanner->path,
                             MAX_PART_MIB);
    }
    if (ferror(file))
        return set_read_error(scanner->path, scanner->error);
    if (scanner->outer_text->len == 0)
        return error_set(scanner->error, ERROR_FORMAT, "%s is empty", scanner->path);
    return scanner->item_text->len == 0 || finish_item(scanner);
}

json_t *json_scan_file(const char *path, const char *key, json_visitor_t *visit, void *context,
                       GError **error) {
    struct stat file_stat;
    if (stat(path, &file_stat) == 0 && !S_ISREG(file_stat.st_mode) &&
        !S_ISFIFO(file_stat.st_mode)) {
        error_set(error, ERROR_IO, "%s is not a regular file", path);
        return nullptr;
    }
    FILE *file = fopen(path, "re");
    if (!file) {
        set_read_error(path, error);
        return nullptr;
    }
    g_autoptr(GString) outer_text = g_string_new(nullptr), item_text = g_string_new(nullptr);
    g_autofree char *quoted_key = g_strdup_printf("\"%s\"", key);
    scanner_t scanner = {path, quoted_key, visit, context, error, outer_text, item_text};
    json_t *root = scan_stream(&scanner, file) ? parse_json(&scanner, outer_text, 0) : nullptr;
    fclose(file);
    return root;
}
