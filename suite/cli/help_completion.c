// Shell completion. The valid values of an operand or option are derived from its placeholder.
#include "reference/quantity.h"
#include "suite/checks/check.h"
#include "suite/cli/help.h"
#include "suite/subjects/builtin/builtin_registry.h"

#include <string.h>

// Prints `prefix` + `suffix` if that completes `partial_argument`. `prefix` is the part of the
// argument that is already complete, such as "--only=finite,".
static void print_candidate(const char *partial_argument, const char *prefix, const char *suffix,
                            const char *description) {
    g_autofree char *candidate = g_strconcat(prefix, suffix, nullptr);
    if (g_str_has_prefix(candidate, partial_argument))
        printf("%s\t%s\n", candidate, description);
}

// Completes the value that begins at `value_start`, within `partial_argument`. Returns whether
// `placeholder` allows a file name.
static bool complete_value(const char *partial_argument, const char *value_start,
                           const char *placeholder) {
    const char *comma = g_str_has_suffix(placeholder, ",...") ? strrchr(value_start, ',') : nullptr;
    g_autofree char *prefix =
        g_strndup(partial_argument, (size_t)((comma ? comma + 1 : value_start) - partial_argument));
    g_auto(GStrv) values = strstr(placeholder, "SUBJECT") ? builtin_list_names()
                           : strchr(placeholder, '|')     ? g_strsplit(placeholder, "|", -1)
                                                          : nullptr;
    for (char **value = values; value && *value; value++)
        print_candidate(partial_argument, prefix, *value, "");
    for (check_index_t i = 0; g_str_has_prefix(placeholder, "ID") && i < CHECK_COUNT; i++)
        print_candidate(partial_argument, prefix, CHECKS[i]->id, CHECKS[i]->summary);
    for (size_t i = 0; strcmp(placeholder, "QUANTITY") == 0 && ref_quantity_number(i); i++)
        print_candidate(partial_argument, prefix, ref_quantity_number(i)->name,
                        ref_quantity_number(i)->summary);
    return g_regex_match_simple("SUBJECT|FILE|DIR|RESULT", placeholder, 0, 0);
}

// Completes the second word of a command that begins with `first_word`, or the first word if
// `first_word` is NULL.
static void complete_command(const char *partial_argument, const char *first_word) {
    for (const command_t *const *command = COMMANDS; *command; command++) {
        g_auto(GStrv) name_parts = g_strsplit((*command)->name, " ", 2);
        if (first_word ? name_parts[1] && strcmp(name_parts[0], first_word) == 0 : !name_parts[1])
            print_candidate(partial_argument, "", name_parts[first_word ? 1 : 0],
                            (*command)->summary);
    }
}

// Returns the placeholder of the option that `argument` names, with or without "=VALUE", or NULL.
static const char *get_value_placeholder(const command_t *command, const char *argument) {
    g_autofree char *name = g_strndup(argument, strcspn(argument, "="));
    const GOptionEntry *option;
    for (size_t i = 0; *name == '-' && name[1] && (option = help_get_option(command, i)); i++)
        if (name[1] == '-' ? strcmp(name + 2, option->long_name) == 0
                           : name[1] == option->short_name)
            return option->arg_description;
    return nullptr;
}

static bool complete_operand(const command_t *command, const char *partial_argument,
                             guint operand_index) {
    g_auto(GStrv) placeholders = g_strsplit(command->operands, " ", -1);
    for (guint i = 0; placeholders[i] && *placeholders[i] != '-'; i++)
        if (i == operand_index || strstr(placeholders[i], "..."))
            return complete_value(partial_argument, partial_argument, placeholders[i]);
    return false;
}

static bool complete_arguments(const command_t *command, char **arguments) {
    guint operand_count = 0;
    const char *pending_placeholder = nullptr;
    for (; arguments[1]; arguments++) {
        operand_count += !pending_placeholder && **arguments != '-';
        pending_placeholder = pending_placeholder || strchr(*arguments, '=')
                                  ? nullptr
                                  : get_value_placeholder(command, *arguments);
    }
    const char *partial_argument = *arguments, *equals_sign = strchr(partial_argument, '=');
    if (pending_placeholder)
        return complete_value(partial_argument, partial_argument, pending_placeholder);
    if (*partial_argument != '-')
        return complete_operand(command, partial_argument, operand_count);
    if (equals_sign && get_value_placeholder(command, partial_argument))
        return complete_value(partial_argument, equals_sign + 1,
                              get_value_placeholder(command, partial_argument));
    const GOptionEntry *option;
    for (size_t i = 0; (option = help_get_option(command, i)); i++)
        print_candidate(partial_argument, "--", option->long_name, option->description);
    print_candidate(partial_argument, "--", "help", "Show the options");
    return false;
}

bool help_print_completions(char **arguments) {
    if (!*arguments)
        return false;
    if (!arguments[1]) {
        complete_command(*arguments, nullptr);
        print_candidate(*arguments, "--", "help", "Show the commands");
        print_candidate(*arguments, "--", "version", "Show the version");
        return false;
    }
    if (!arguments[2])
        complete_command(arguments[1], arguments[0]);
    // The argument being completed is not yet part of the command's name.
    int consumed_count;
    const command_t *command =
        help_find_command((char *[]){arguments[0], arguments[2] ? arguments[1] : nullptr, nullptr},
                          &consumed_count, nullptr);
    return command && complete_arguments(command, arguments + consumed_count);
}
