// A variable that needs a new value is renamed, and a new declaration with the original name
// follows it. In GLSL, the renamed variable is an unset uniform, which supplies the zero value of
// an array or struct.
#include "suite/subjects/shader/globals.h"

// The number of tokens that the parser may read past the end of the source.
enum { LOOKAHEAD_COUNT = 4 };

typedef struct {
    token_t *token;
    int depth; // the number of brackets of any kind that enclose the token
} code_token_t;

typedef struct {
    token_list_t *source;
    bool is_hlsl, is_es;
    int initializer_count;
    const code_token_t *end;
    GArray *functions;
    GPtrArray *opaque_structs; // the names of the structs that contain a sampler
    GRegex *opaque_type_pattern, *basic_type_pattern;
} rewriter_t;

// The start of a statement: its qualifiers, its type and the first name that it declares.
typedef struct {
    code_token_t *first, *type, *name;
    bool is_interface, is_immutable, is_static;
} declaration_head_t;

static const char *const STORAGE_QUALIFIERS[] = {"uniform",   "in",     "out",  "varying",
                                                 "attribute", "extern", nullptr};
static const char *const DROPPED_QUALIFIERS[] = {"flat",  "smooth",    "noperspective", "centroid",
                                                 "patch", "invariant", "sample",        nullptr};
static const char *const PRECISION_QUALIFIERS[] = {"highp", "mediump", "lowp", nullptr};
static const char *const NON_VARIABLE_KEYWORDS[] = {"precision",   "struct",    "class",  "typedef",
                                                    "using",       "namespace", "buffer", "shared",
                                                    "groupshared", nullptr};

// Returns the tokens outside directives, followed by LOOKAHEAD_COUNT references to `sentinel`. Each
// branch of a conditional starts at the same depth, since two branches may open the same bracket.
static GArray *collect_code_tokens(const token_list_t *source, token_t *sentinel) {
    GArray *code_tokens = g_array_new(FALSE, FALSE, sizeof(code_token_t));
    g_autoptr(GArray) conditional_depths = g_array_new(FALSE, FALSE, sizeof(int));
    int depth = 0;
    for (guint i = 0; i < source->items->len; i++) {
        token_t *token = &g_array_index(source->items, token_t, i);
        bool starts_directive =
            token->in_directive && token->starts_line && i + 1 < source->items->len;
        const char *directive = !starts_directive ? ""
                                : token->text[1]  ? token->text + 1
                                                  : token[1].text;
        if (g_str_has_prefix(directive, "if"))
            g_array_append_val(conditional_depths, depth);
        else if (conditional_depths->len > 0 && g_str_has_prefix(directive, "el"))
            depth = g_array_index(conditional_depths, int, conditional_depths->len - 1);
        else if (conditional_depths->len > 0 && strcmp(directive, "endif") == 0)
            g_array_set_size(conditional_depths, conditional_depths->len - 1);
        if (token->in_directive)
            continue;
        depth -= depth > 0 && strchr(")]}", *token->text);
        g_array_append_val(code_tokens, ((code_token_t){token, depth}));
        depth += strchr("([{", *token->text) != nullptr;
    }
    for (int i = 0; i < LOOKAHEAD_COUNT; i++)
        g_array_append_val(code_tokens, ((code_token_t){sentinel, 0}));
    return code_tokens;
}

static bool has_text(const code_token_t *cursor, const char *text) {
    return token_equals(cursor->token, text);
}

// Returns the next token that is one of the characters in `delimiters` and is not nested deeper
// than `cursor`, or the end of the source.
static code_token_t *find_delimiter(const rewriter_t *rewriter, code_token_t *cursor,
                                    const char *delimiters) {
    int depth = cursor->depth;
    while (cursor < rewriter->end && (cursor->depth > depth || !*cursor->token->text ||
                                      !strchr(delimiters, *cursor->token->text)))
        cursor++;
    return cursor;
}

static void erase_tokens(code_token_t *first, const code_token_t *last) {
    for (; first <= last; first++)
        first->token->text = "";
}

static const char *join_tokens(rewriter_t *rewriter, const code_token_t *first,
                               const code_token_t *end) {
    g_autoptr(GString) text = g_string_new(nullptr);
    for (; first < end; first++)
        g_string_append(text, first->token->text);
    return token_list_format_string(rewriter->source, "%s", text->str);
}

// Fills `head`, and erases the interface qualifiers. Returns the first token after the head.
static code_token_t *parse_declaration_head(rewriter_t *rewriter, code_token_t *cursor,
                                            declaration_head_t *head) {
    for (; cursor < rewriter->end; cursor++) {
        code_token_t *last = has_text(cursor, "[")   ? find_delimiter(rewriter, cursor, "]")
                             : has_text(cursor, "<") ? find_delimiter(rewriter, cursor, ">;")
                                                     : cursor;
        if (has_text(cursor, "layout") && has_text(cursor + 1, "(")) {
            erase_tokens(cursor, last = find_delimiter(rewriter, cursor, ")"));
        } else if (g_strv_contains(STORAGE_QUALIFIERS, cursor->token->text)) {
            head->is_interface = true;
            erase_tokens(cursor, cursor);
        } else if (!head->name && g_strv_contains(DROPPED_QUALIFIERS, cursor->token->text)) {
            erase_tokens(cursor, cursor);
        } else if (token_is_identifier(cursor->token)) {
            head->is_immutable |= has_text(cursor, "const") ||
                                  g_strv_contains(NON_VARIABLE_KEYWORDS, cursor->token->text);
            head->is_static |= has_text(cursor, "static");
            head->type = head->name;
            head->name = cursor;
        } else if (last == cursor || !(token_is_identifier(last[1].token) || !head->name)) {
            // Brackets before an identifier are a type suffix or an attribute. Any other token ends
            // the head.
            break;
        }
        cursor = last;
    }
    return cursor;
}

static bool is_opaque_type(const rewriter_t *rewriter, const char *type) {
    return g_regex_match(rewriter->opaque_type_pattern, type, 0, nullptr) ||
           g_ptr_array_find_with_equal_func(rewriter->opaque_structs, type, g_str_equal, nullptr);
}

// Renames the variable `name` if it needs a new value. Returns the declaration to append to the
// statement, or an empty string.
static const char *rewrite_variable(rewriter_t *rewriter, const declaration_head_t *head,
                                    const char *type, code_token_t *name) {
    const char *original_name = name->token->text,
               *shadow_name =
                   token_list_format_string(rewriter->source, "sc_original_%s", original_name);
    code_token_t *delimiter = find_delimiter(rewriter, name, "=,;:"),
                 *end = find_delimiter(rewriter, delimiter, ",;");
    const char *array_suffix = join_tokens(rewriter, name + 1, delimiter), *value = shadow_name,
               *marker_macro = "";
    if (has_text(delimiter, ":")) // HLSL's register, packoffset or semantic
        erase_tokens(delimiter, find_delimiter(rewriter, delimiter, "=,;") - 1);
    const contract_t *contract = &rewriter->source->subject->contract;
    int param_index = contract_find_param(contract, original_name, nullptr);
    if (param_index >= 0 && strcmp(contract->params[param_index].name, original_name) == 0 &&
        !*array_suffix) {
        value =
            token_list_format_string(rewriter->source, "%s(sc_get_param(%d))", type, param_index);
        marker_macro =
            token_list_format_string(rewriter->source, "\n#define SC_HAS_%s\n", original_name);
    } else if (rewriter->is_hlsl || !head->is_interface) {
        return "";
    } else if (delimiter == end && !*array_suffix &&
               g_regex_match(rewriter->basic_type_pattern, type, 0, nullptr)) {
        // Unlike a uniform, a literal zero allows constant folding.
        value = token_list_format_string(rewriter->source, "%s(0)", type);
    }
    name->token->text = shadow_name;
    const char *previous_text = head->type > head->first ? head->type[-1].token->text : "";
    const char *qualifier = rewriter->is_hlsl                                      ? "static"
                            : g_strv_contains(PRECISION_QUALIFIERS, previous_text) ? previous_text
                                                                                   : "";
    if (!rewriter->is_es)
        return token_list_format_string(rewriter->source, " %s %s %s%s = %s;%s", qualifier, type,
                                        original_name, array_suffix, value, marker_macro);
    int initializer_index = rewriter->initializer_count++;
    return token_list_format_string(
        rewriter->source,
        " %s %s %s%s; void sc_initialize_%d() { %s = %s; }\n#define SC_HAS_sc_initialize_%d\n%s",
        qualifier, type, original_name, array_suffix, initializer_index, original_name, value,
        initializer_index, marker_macro);
}

static code_token_t *rewrite_variables(rewriter_t *rewriter, const declaration_head_t *head,
                                       const char *type, code_token_t *name) {
    code_token_t *end = find_delimiter(rewriter, name, ";");
    if (end == rewriter->end || head->is_immutable || is_opaque_type(rewriter, type))
        return end;
    g_autoptr(GString) appended_text = g_string_new(end->token->text);
    for (; name < end; name = find_delimiter(rewriter, name, ",;") + 1)
        g_string_append(appended_text, rewrite_variable(rewriter, head, type, name));
    end->token->text = token_list_format_string(rewriter->source, "%s", appended_text->str);
    return end;
}

static void prepend_text(rewriter_t *rewriter, code_token_t *cursor, const char *text) {
    cursor->token->text =
        token_list_format_string(rewriter->source, "%s%s", text, cursor->token->text);
}

static code_token_t *rewrite_statement(rewriter_t *rewriter, code_token_t *first, bool in_block);

// Rewrites a uniform block, an interface block or a cbuffer. Returns its last token.
static code_token_t *rewrite_block(rewriter_t *rewriter, declaration_head_t *head,
                                   code_token_t *open_bracket) {
    code_token_t *close_bracket = find_delimiter(rewriter, open_bracket, "}");
    if (close_bracket == rewriter->end)
        return close_bracket;
    if (rewriter->is_hlsl || has_text(close_bracket + 1, ";")) {
        for (code_token_t *member = open_bracket + 1; member < close_bracket;)
            member = rewrite_statement(rewriter, member, true) + 1;
        code_token_t *last = has_text(close_bracket + 1, ";") ? close_bracket + 1 : close_bracket;
        erase_tokens(head->first, open_bracket);
        erase_tokens(close_bracket, last);
        return last;
    }
    for (code_token_t *member = open_bracket + 1; member < close_bracket;
         member = find_delimiter(rewriter, member, ";") + 1)
        parse_declaration_head(rewriter, member, &(declaration_head_t){});
    head->type = head->first;
    code_token_t *end =
        rewrite_variables(rewriter, head, head->name->token->text, close_bracket + 1);
    prepend_text(rewriter, head->name, "uniform struct ");
    return end;
}

static code_token_t *record_function(rewriter_t *rewriter, const declaration_head_t *head,
                                     code_token_t *open_bracket) {
    code_token_t *end = find_delimiter(rewriter, open_bracket, "};");
    if (!has_text(end, "}"))
        return end;
    g_array_append_val(rewriter->functions, *head->name->token);
    if (g_str_has_prefix(head->name->token->text, "sc_"))
        prepend_text(rewriter, head->first,
                     token_list_format_string(rewriter->source, "\n#define SC_HAS_%s\n",
                                              head->name->token->text));
    return end;
}

static code_token_t *record_struct(rewriter_t *rewriter, const declaration_head_t *head,
                                   code_token_t *open_bracket) {
    code_token_t *close_bracket = find_delimiter(rewriter, open_bracket, "};");
    for (const code_token_t *cursor = open_bracket; cursor < close_bracket; cursor++)
        if (token_is_identifier(cursor[1].token) && is_opaque_type(rewriter, cursor->token->text))
            g_ptr_array_add(rewriter->opaque_structs, (char *)head->name->token->text);
    return close_bracket;
}

// Rewrites the statement that starts at `first`. Returns its last token.
static code_token_t *rewrite_statement(rewriter_t *rewriter, code_token_t *first, bool in_block) {
    declaration_head_t head = {first, .is_interface = in_block};
    code_token_t *delimiter = parse_declaration_head(rewriter, first, &head);
    if (!head.name) {
        if (head.is_interface && has_text(delimiter, ";")) // layout(...) in;
            erase_tokens(delimiter, delimiter);
        return delimiter;
    }
    if (has_text(delimiter, "(")) // a function, or a macro call if there is no type
        return head.type ? record_function(rewriter, &head, delimiter)
                         : find_delimiter(rewriter, delimiter, ")");
    if (!in_block && head.type && rewriter->is_hlsl &&
        (has_text(head.type, "cbuffer") || has_text(head.type, "tbuffer")))
        return rewrite_block(rewriter, &head, find_delimiter(rewriter, delimiter, "{"));
    if (!in_block && has_text(delimiter, "{") && head.is_interface && !head.is_immutable)
        return rewrite_block(rewriter, &head, delimiter);
    if (has_text(delimiter, "{") || !head.type)
        return record_struct(rewriter, &head, delimiter);
    if (rewriter->is_hlsl && has_text(head.type, "ConstantBuffer") && head.type + 3 < head.name) {
        erase_tokens(head.name - 1, head.name - 1);
        erase_tokens(head.type, head.type + 1);
    }
    const char *type = join_tokens(rewriter, head.type, head.name);
    code_token_t *end = rewrite_variables(rewriter, &head, type, head.name);
    if (!rewriter->is_hlsl && head.is_interface)
        prepend_text(rewriter, first, "uniform ");
    else if (rewriter->is_hlsl && !head.is_static && !head.is_immutable &&
             !is_opaque_type(rewriter, type))
        prepend_text(rewriter, head.type, "static ");
    return end;
}

GArray *globals_rewrite_declarations(token_list_t *source, shader_language_t language,
                                     int *initializer_count) {
    token_t sentinel = {""};
    g_autoptr(GArray) code_tokens = collect_code_tokens(source, &sentinel);
    g_autoptr(GPtrArray) opaque_structs = g_ptr_array_new();
    g_autoptr(GRegex) opaque_type_pattern = g_regex_new(
        "^(?:[iu]?(?:sampler|image|texture)(?:[123]D|Cube|CUBE|Buffer|External)|sampler$|SAMPLER|"
        "(?:RW)?Texture(?:[123]D|Cube)|Sampler\\w*State|(?:RW)?(?:Structured|ByteAddress)?"
        "Buffer\\b)",
        G_REGEX_RAW, 0, nullptr);
    g_autoptr(GRegex) basic_type_pattern =
        g_regex_new("^(?:float|u?int|bool|[biu]?vec\\d|mat\\d(?:x\\d)?)$", G_REGEX_RAW, 0, nullptr);
    rewriter_t rewriter = {
        source,
        language == LANGUAGE_HLSL,
        language == LANGUAGE_GLSL_ES,
        0,
        &g_array_index(code_tokens, code_token_t, code_tokens->len - LOOKAHEAD_COUNT),
        g_array_new(FALSE, FALSE, sizeof(token_t)),
        opaque_structs,
        opaque_type_pattern,
        basic_type_pattern};
    for (code_token_t *cursor = &g_array_index(code_tokens, code_token_t, 0);
         cursor < rewriter.end;)
        cursor = rewrite_statement(&rewriter, cursor, false) + 1;
    *initializer_count = rewriter.initializer_count;
    return rewriter.functions;
}
