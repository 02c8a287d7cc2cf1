// Tokenizes shader source, and handles #include, #version, #extension and `replace` declarations.
#include "suite/subjects/shader/token_list.h"

#include "suite/platform/error.h"
#include "suite/platform/text_file.h"

#include <stdlib.h>

// These limits bound the expansion of includes. Each inclusion counts INCLUDE_OVERHEAD_BYTES toward
// the size, so that the number of inclusions of empty files is bounded too.
enum { MAX_SHADER_MIB = 16, MAX_INCLUDE_DEPTH = 64, INCLUDE_OVERHEAD_BYTES = 256 };

#define IDENTIFIER_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_$"

typedef struct {
    const char *text;
    source_position_t position;
} text_cursor_t;

void token_list_init(token_list_t *list, const char *adapter_path, subject_t *subject) {
    *list = (token_list_t){.items = g_array_new(FALSE, FALSE, sizeof(token_t)),
                           .strings = g_string_chunk_new(1 << 16),
                           .subject = subject,
                           .base_directory = g_path_get_dirname(adapter_path),
                           .extensions = g_ptr_array_new(),
                           .include_stack = g_ptr_array_new_with_free_func(free)};
}

void token_list_clear(token_list_t *list) {
    g_array_unref(list->items);
    g_string_chunk_free(list->strings);
    g_free(list->base_directory);
    g_ptr_array_unref(list->extensions);
    g_ptr_array_unref(list->include_stack);
}

const char *token_list_format_string(token_list_t *list, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(list->strings, text);
}

void token_list_rename(token_list_t *list, const char *const *pairs) {
    for (guint i = 0; i < list->items->len; i++) {
        token_t *token = &g_array_index(list->items, token_t, i);
        for (const char *const *pair = pairs; *pair; pair += 2)
            if (token_equals(token, pair[0]))
                token->text = pair[1];
    }
}

bool token_list_contains(const token_list_t *list, const char *text) {
    for (guint i = 0; i < list->items->len; i++)
        if (token_equals(&g_array_index(list->items, token_t, i), text))
            return true;
    return false;
}

static bool skip_newline(text_cursor_t *cursor) {
    if (*cursor->text != '\n' && *cursor->text != '\r')
        return false;
    cursor->text += cursor->text[0] == '\r' && cursor->text[1] == '\n' ? 2 : 1;
    cursor->position.line_number++;
    return true;
}

// Skips spaces, comments and line continuations. Returns whether the cursor moved.
static bool skip_whitespace(text_cursor_t *cursor) {
    for (const char *start = cursor->text;;) {
        if (cursor->text[0] == '\\' && (cursor->text[1] == '\n' || cursor->text[1] == '\r')) {
            cursor->text++;
            skip_newline(cursor);
        } else if (cursor->text[0] == '/' && cursor->text[1] == '/') {
            cursor->text += strcspn(cursor->text, "\r\n");
        } else if (cursor->text[0] == '/' && cursor->text[1] == '*') {
            for (cursor->text += 2;
                 *cursor->text && !(cursor->text[0] == '*' && cursor->text[1] == '/');)
                cursor->text += !skip_newline(cursor);
            cursor->text += *cursor->text ? 2 : 0;
        } else if (*cursor->text && strchr(" \t\f\v", *cursor->text)) {
            cursor->text++;
        } else {
            return cursor->text != start;
        }
    }
}

static bool exceeds_size_limit(const token_list_t *list) {
    return list->bytes_read > (size_t)MAX_SHADER_MIB << 20;
}

static bool set_size_error(const char *file, GError **error) {
    return error_set(error, ERROR_LIMIT,
                     "%s: with its includes, a shader is at most %d MiB, and %d files deep", file,
                     MAX_SHADER_MIB, MAX_INCLUDE_DEPTH);
}

static void tokenize_line(token_list_t *list, text_cursor_t *cursor, bool may_replace) {
    for (bool has_leading_space = skip_whitespace(cursor); *cursor->text && !skip_newline(cursor);
         has_leading_space = skip_whitespace(cursor)) {
        size_t length =
            strspn(cursor->text, g_ascii_isdigit(*cursor->text) ? IDENTIFIER_CHARACTERS "."
                                                                : IDENTIFIER_CHARACTERS);
        token_t token = {
            g_string_chunk_insert_len(list->strings, cursor->text, (gssize)MAX(length, 1)),
            cursor->position, has_leading_space};
        cursor->text += MAX(length, 1);
        const char *replacement =
            may_replace
                ? g_hash_table_lookup(list->subject->shader_options.replacements, token.text)
                : nullptr;
        guint first_index = list->items->len;
        list->bytes_read += replacement ? strlen(replacement) : 0;
        if (replacement && !exceeds_size_limit(list))
            tokenize_line(list, &(text_cursor_t){replacement, cursor->position}, false);
        else
            g_array_append_val(list->items, token);
        if (first_index < list->items->len)
            g_array_index(list->items, token_t, first_index).has_leading_space = has_leading_space;
    }
}

static const char *join_tokens(token_list_t *list, guint first_index) {
    g_autoptr(GString) text = g_string_new(nullptr);
    for (guint i = first_index; i < list->items->len; i++) {
        const token_t *token = &g_array_index(list->items, token_t, i);
        g_string_append_printf(text, "%s%s", token->has_leading_space && i > first_index ? " " : "",
                               token->text);
    }
    return g_string_chunk_insert(list->strings, text->str);
}

static void add_directive(token_list_t *list, const char *text, source_position_t position) {
    g_array_append_val(list->items, ((token_t){text, position, false, true, true}));
}

// Returns the existing path that differs from `path` at most in letter case. Returns NULL if one of
// its components has no match, or has several and no exact one.
static char *resolve_letter_case(const char *path) {
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return g_strdup(path);
    g_autofree char *parent = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autofree char *directory =
        strlen(parent) < strlen(path) ? resolve_letter_case(parent) : nullptr;
    g_autoptr(GDir) directory_stream = directory ? g_dir_open(directory, 0, nullptr) : nullptr;
    if (!directory_stream)
        return nullptr;
    g_autofree char *match = g_build_filename(directory, name, nullptr);
    if (g_file_test(match, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&match);
    int match_count = 0;
    for (const char *entry_name; (entry_name = g_dir_read_name(directory_stream));) {
        if (g_ascii_strcasecmp(entry_name, name) != 0)
            continue;
        g_free(match);
        match = g_build_filename(directory, entry_name, nullptr);
        match_count++;
    }
    return match_count == 1 ? g_steal_pointer(&match) : nullptr;
}

// Returns the path of the included file `name`, or NULL. Searches the directory of
// `including_file`, then that of the adapter, then each -I directory.
static char *find_include(const token_list_t *list, const char *name, const char *including_file,
                          bool should_ignore_case) {
    g_autofree char *including_directory = g_path_get_dirname(including_file);
    const GPtrArray *flags = list->subject->build_options.cflags;
    for (guint i = 0; i < flags->len + 2; i++) {
        const char *flag = i < 2 ? "-I" : flags->pdata[i - 2];
        if (!g_str_has_prefix(flag, "-I"))
            continue;
        bool is_separate_argument = i >= 2 && !flag[2] && i - 1 < flags->len;
        const char *base_directory = i == 0 ? including_directory : list->base_directory,
                   *include_directory = is_separate_argument ? flags->pdata[i - 1] : flag + 2;
        g_autofree char *path =
            g_path_is_absolute(name) ? g_strdup(name)
            : g_path_is_absolute(include_directory)
                ? g_build_filename(include_directory, name, nullptr)
                : g_build_filename(base_directory, include_directory, name, nullptr);
        g_autofree char *actual_path =
            should_ignore_case ? resolve_letter_case(path) : g_strdup(path);
        if (actual_path && g_file_test(actual_path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&actual_path);
    }
    return nullptr;
}

static bool process_include(token_list_t *list, const char *quoted_name, source_position_t position,
                            GError **error) {
    g_autofree char *name = g_strstrip(g_strdelimit(g_strdup(quoted_name), "\"<>", ' '));
    if (strcmp(name, "shadecheck.h") == 0)
        return true;
    g_autofree char *path = find_include(list, g_strdelimit(name, "\\", '/'), position.file, false);
    // Shaders are often written on file systems that ignore letter case.
    path = path ? path : find_include(list, name, position.file, true);
    if (!path) {
        // A conditional may exclude this #include, so the error is deferred to the compiler.
        add_directive(
            list,
            token_list_format_string(
                list, "#error cannot find %s; add its directory with a path declaration", name),
            position);
        return true;
    }
    declaration_parser_warn_included(&list->subject->parser, path);
    g_autofree char *text = text_file_read(path, error);
    return text && token_list_append_file(list, text, path, error);
}

// Starts a generated include guard for the current file. The file cannot simply be skipped, since
// only the compiler knows whether a conditional excluded an earlier inclusion.
static void open_include_guard(token_list_t *list, int generation, source_position_t position) {
    unsigned file_id =
        g_quark_from_string(list->include_stack->pdata[list->include_stack->len - 1]);
    add_directive(list,
                  token_list_format_string(list, "#ifndef SC_ONCE_%u_%d\n#define SC_ONCE_%u_%d",
                                           file_id, generation, file_id, generation),
                  position);
}

// Handles and removes the directive at `first_index`, if it is #include, #version, #extension,
// #line or #pragma once. Sets `is_guarded` if it replaces #pragma once with an include guard.
static bool handle_directive(token_list_t *list, guint first_index, bool *is_guarded,
                             GError **error) {
    const token_t *line_tokens = &g_array_index(list->items, token_t, first_index);
    source_position_t position = line_tokens->position;
    const char *name = list->items->len > first_index + 1 ? line_tokens[1].text : "";
    const char *arguments = join_tokens(list, first_index + 2);
    bool is_pragma_once = strcmp(name, "pragma") == 0 && strcmp(arguments, "once") == 0;
    list->undef_count += strcmp(name, "undef") == 0;
    static const char *const HANDLED_DIRECTIVES[] = {"include", "version", "extension", "line",
                                                     nullptr};
    if (!is_pragma_once && !g_strv_contains(HANDLED_DIRECTIVES, name))
        return true;
    g_array_set_size(list->items, first_index);
    if (is_pragma_once && !*is_guarded) {
        open_include_guard(list, 0, position);
        *is_guarded = true;
    } else if (strcmp(name, "version") == 0 && !list->version) {
        list->version = arguments;
    } else if (strcmp(name, "extension") == 0 && !g_str_has_prefix(arguments, "all")) {
        g_ptr_array_add(
            list->extensions,
            g_string_chunk_insert_len(list->strings, arguments, (gssize)strcspn(arguments, " :")));
    }
    return strcmp(name, "include") != 0 || process_include(list, arguments, position, error);
}

static bool has_include_guard(text_cursor_t cursor) {
    while (skip_whitespace(&cursor) || skip_newline(&cursor))
        continue;
    return g_str_has_prefix(cursor.text, "#if") || g_str_has_prefix(cursor.text, "#pragma once");
}

static bool tokenize_lines(token_list_t *list, text_cursor_t cursor, GError **error) {
    // Libraries such as MaterialX have no include guards, because their generator includes each
    // file once, so a guard is added. A second inclusion is assumed to be intentional only inside
    // brackets, or after an #undef, as for a template.
    bool is_guarded =
        list->include_stack->len > 1 && list->bracket_depth == 0 && !has_include_guard(cursor);
    if (is_guarded)
        open_include_guard(list, list->undef_count, cursor.position);
    while (*cursor.text) {
        guint first_index = list->items->len;
        tokenize_line(list, &cursor, list->subject != nullptr);
        if (exceeds_size_limit(list))
            return set_size_error(cursor.position.file, error);
        if (first_index == list->items->len)
            continue;
        token_t *line_tokens = &g_array_index(list->items, token_t, first_index);
        line_tokens->starts_line = true;
        for (token_t *token = line_tokens; token < line_tokens + (list->items->len - first_index);
             token++) {
            token->in_directive = token_equals(line_tokens, "#");
            if (!token->in_directive)
                list->bracket_depth += (strchr("({", *token->text) != nullptr) -
                                       (strchr(")}", *token->text) != nullptr);
        }
        if (line_tokens->in_directive && !handle_directive(list, first_index, &is_guarded, error))
            return false;
    }
    if (is_guarded)
        add_directive(list, "#endif", cursor.position);
    return true;
}

bool token_list_append_file(token_list_t *list, const char *text, const char *file,
                            GError **error) {
    list->bytes_read += strlen(text) + INCLUDE_OVERHEAD_BYTES;
    if (exceeds_size_limit(list) || list->include_stack->len == MAX_INCLUDE_DEPTH)
        return set_size_error(file, error);
    char *real_path = realpath(file, nullptr);
    real_path = real_path ? real_path : strdup(file);
    // A file that includes itself, directly or indirectly, is not expanded again: its include guard
    // is assumed to exclude the inner copy.
    bool is_recursive =
        g_ptr_array_find_with_equal_func(list->include_stack, real_path, g_str_equal, nullptr);
    g_ptr_array_add(list->include_stack, real_path);
    bool ok = is_recursive ||
              tokenize_lines(list, (text_cursor_t){text, {g_intern_string(file), 1}}, error);
    g_ptr_array_remove_index(list->include_stack, list->include_stack->len - 1);
    return ok;
}
