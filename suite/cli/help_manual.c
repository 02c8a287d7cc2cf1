// Generates the man page from the command, check and entry point descriptors.
#include "suite/checks/check.h"
#include "suite/cli/help.h"

// Prints a line, escaped so that roff renders it literally. An unescaped hyphen, quote or caret may
// be typeset as a non-ASCII character, which breaks a command that is copied into a shell.
static void G_GNUC_PRINTF(1, 2) print_roff_line(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GString) line = g_string_new(text);
    g_string_replace(line, "\\", "\\e", 0);
    g_string_replace(line, "-", "\\-", 0);
    g_string_replace(line, "'", "\\(aq", 0);
    g_string_replace(line, "^", "\\(ha", 0);
    printf("%s%s\n", *text == '.' ? "\\&" : "", line->str);
}

// An empty line of `details` ends a paragraph. roff does not refill indented lines.
static void print_details(const char *details) {
    g_auto(GStrv) lines = g_strsplit(details ? details : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        if (**line && (line == lines || !*line[-1]))
            puts(".PP");
        if (**line)
            print_roff_line("%s", *line);
    }
}

static void print_command_section(const command_t *command) {
    puts(".SS");
    print_roff_line("%s%s%s", command->name, *command->operands ? " " : "", command->operands);
    print_roff_line("%s.", command->summary);
    print_details(command->details);
    const GOptionEntry *option;
    for (size_t i = 0; (option = help_get_option(command, i)); i++) {
        puts(".TP\n.B");
        g_autofree char *short_option = g_strdup_printf("-%c, ", option->short_name);
        print_roff_line("%s--%s%s%s", option->short_name ? short_option : "", option->long_name,
                        option->arg_description ? " " : "",
                        option->arg_description ? option->arg_description : "");
        print_roff_line("%s.", option->description);
    }
}

void help_print_manual(void) {
    g_autofree char *version = help_format_version();
    printf(".TH SHADECHECK 1 \"\" \"%s\"\n.nh\n.ad l\n.SH NAME\n", version);
    print_roff_line("shadecheck - " PROGRAM_SUMMARY);
    puts(".SH SYNOPSIS\n.B shadecheck\n.I COMMAND\n.RI [ OPTION ...]\n.br\n"
         ".B shadecheck \\-\\-version\n.SH DESCRIPTION");
    print_roff_line("shadecheck tests a subject, which is the BRDF implementation under test.");
    print_roff_line("An adapter is a short source file that exposes a subject's entry points.");
    print_roff_line(
        "To start, run 'shadecheck init my_brdf.c', and then 'shadecheck check my_brdf.c'.");
    puts(".SH COMMANDS");
    for (const command_t *const *command = COMMANDS; *command; command++)
        print_command_section(*command);
    puts(".SH CHECKS");
    for (check_index_t i = 0; i < CHECK_COUNT; i++) {
        puts(".TP\n.B");
        print_roff_line("%s", CHECKS[i]->id);
        print_roff_line("%s (tolerance %g)", CHECKS[i]->summary, CHECKS[i]->tolerance);
    }
    puts(".SH ENTRY POINTS\nAn adapter defines one or more of these functions:\n.PP");
    for (entry_t e = 0; e < ENTRY_COUNT; e++) {
        fputs(e > 0 ? ".br\n" : "", stdout);
        print_roff_line("%s", ENTRIES[e].signature);
    }
    puts(".SH SEE ALSO");
    print_roff_line(
        "Under the installation prefix, such as /usr, share/doc/shadecheck has the complete");
    print_roff_line("documentation, and share/shadecheck/examples has example adapters.");
    print_roff_line("The page commands.md lists the environment variables.");
}
