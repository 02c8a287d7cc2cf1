// The table of commands, and the top-level usage and version text.
#include "suite/cli/help.h"

#include <string.h>

static const char VERSION[] = {
#embed "VERSION" suffix(, 0)
};

#define COMMAND(name) &command_##name,
const command_t *const COMMANDS[] = {FOR_EACH_COMMAND nullptr};
#undef COMMAND

const command_t *help_find_command(char **arguments, int *consumed_count, GError **error) {
    const char *names[G_N_ELEMENTS(COMMANDS)] = {};
    for (size_t i = 0; COMMANDS[i]; i++)
        names[i] = COMMANDS[i]->name;
    g_autofree char *two_word_name = g_strjoin(" ", arguments[0], arguments[1], nullptr);
    *consumed_count = arguments[1] && g_strv_contains(names, two_word_name) ? 2 : 1;
    int index = parse_find_keyword(*consumed_count == 2 ? two_word_name : arguments[0], names,
                                   "command", error);
    return index < 0 ? nullptr : COMMANDS[index];
}

const GOptionEntry *help_get_option(const command_t *command, size_t option_index) {
    for (size_t i = 0; i < G_N_ELEMENTS(command->options) && command->options[i]; i++)
        for (const GOptionEntry *option = command->options[i]; option->long_name; option++)
            if (option_index-- == 0)
                return option;
    return nullptr;
}

char *help_format_version(void) {
    return g_strchomp(g_strconcat("shadecheck ", VERSION, nullptr));
}

void help_print_usage(FILE *stream) {
    fputs("Usage: shadecheck COMMAND [OPTION...]\n"
          "       shadecheck --version\n\n" PROGRAM_SUMMARY ".\n\n",
          stream);
    for (const command_t *const *command = COMMANDS; *command; command++)
        fprintf(stream, "  %-14s %s\n", (*command)->name, (*command)->summary);
    fputs("\n'shadecheck COMMAND --help' lists a command's options.\nTo start: shadecheck init "
          "my_brdf.c\n",
          stream);
}
