#include "suite/subjects/defines.h"

#include <string.h>

static int compare_strings(const void *first, const void *second) {
    return strcmp(*(char *const *)first, *(char *const *)second);
}

char **defines_list_macros(const subject_options_t *options) {
    g_autoptr(subject_t) subject = subject_create("", options);
    for (char **line = options->extra_declarations; line && *line; line++)
        declaration_parser_add_line(&subject->parser, *line, nullptr, 0, nullptr);
    const GPtrArray *flags = subject->build_options.cflags;
    GPtrArray *macros = g_ptr_array_new();
    for (guint i = 0; i < flags->len; i++) {
        if (!g_str_has_prefix(flags->pdata[i], "-D"))
            continue;
        const char *text = (const char *)flags->pdata[i] + strlen("-D");
        if (!*text && i + 1 < flags->len)
            text = flags->pdata[++i];
        g_autofree char *macro = g_strconcat(text, strchr(text, '=') ? "" : "=1", nullptr);
        if (!g_ptr_array_find_with_equal_func(macros, macro, g_str_equal, nullptr))
            g_ptr_array_add(macros, g_steal_pointer(&macro));
    }
    g_ptr_array_sort(macros, compare_strings);
    g_ptr_array_add(macros, nullptr);
    return (char **)g_ptr_array_free(macros, FALSE);
}
