// The entry point of the program: initializes the process, and dispatches to a command.
#include "models/vector/isa.h"
#include "suite/cli/help.h"

#include <fcntl.h>
#include <gsl/gsl_errno.h>
#include <locale.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static int run_command(const command_t *command, int argc, char **argv, GError **error) {
    g_autofree char *title = g_strconcat("shadecheck ", command->name, nullptr);
    g_set_prgname(title);
    g_autoptr(GOptionContext) parser = g_option_context_new(command->operands);
    g_option_context_set_summary(parser, command->summary);
    g_option_context_set_description(parser, command->details);
    for (size_t i = 0; i < G_N_ELEMENTS(command->options) && command->options[i]; i++)
        g_option_context_add_main_entries(parser, command->options[i], nullptr);
    if (!g_option_context_parse(parser, &argc, &argv, error)) {
        g_prefix_error(error, "see '%s --help': ", title);
        return EXIT_USAGE;
    }
    argv[argc] = nullptr;
    return command->run(argv + 1 + (g_strcmp0(argv[1], "--") == 0), error);
}

static bool select_instruction_set(GError **error) {
    const char *name = g_getenv("SHADECHECK_ISA");
    return !name || !*name || sc_isa_use(name) ||
           error_set(
               error, ERROR_ENVIRONMENT,
               "SHADECHECK_ISA: this CPU has no '%s'; 'shadecheck list' shows its instruction sets",
               name);
}

// `make install` installs the output of --manual. The scripts in tools/completion call --complete.
static int dispatch_arguments(int argc, char **argv, GError **error) {
    if (argc < 2) {
        help_print_usage(stderr);
        return EXIT_USAGE;
    }
    if (g_strv_contains((const char *const[]){"--help", "-h", "help", nullptr}, argv[1])) {
        help_print_usage(stdout);
    } else if (strcmp(argv[1], "--version") == 0) {
        g_autofree char *version = help_format_version();
        puts(version);
    } else if (strcmp(argv[1], "--manual") == 0) {
        help_print_manual();
    } else if (strcmp(argv[1], "--complete") == 0) {
        return help_print_completions(argv + 2) ? EXIT_OK : EXIT_FAILED;
    } else {
        int consumed_count;
        const command_t *command = select_instruction_set(error)
                                       ? help_find_command(argv + 1, &consumed_count, error)
                                       : nullptr;
        return command ? run_command(command, argc - consumed_count, argv + consumed_count, error)
                       : EXIT_USAGE;
    }
    return EXIT_OK;
}

// Opens /dev/null on each closed standard descriptor. Otherwise a file opened later would get that
// number, and receive printed output. The access mode is reversed, so that I/O still fails.
static void reserve_standard_descriptors(void) {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int main(int argc, char **argv) {
    reserve_standard_descriptors();
    setlocale(LC_CTYPE, "C.UTF-8"); // numbers stay in the C locale
    signal(SIGCHLD, SIG_DFL);       // an inherited SIG_IGN would discard the workers' exit statuses
    gsl_set_error_handler_off();
    g_autofree char *quoted_program = rerun_quote_argument(argv[0]);
    cli_program_name = quoted_program;
    g_autoptr(GError) error = nullptr;
    int exit_status = dispatch_arguments(argc, argv, &error);
    if (!error && (fflush(stdout) != 0 || ferror(stdout)))
        error_set(&error, ERROR_IO, "cannot write to standard output");
    if (error)
        cli_print_error(error);
    return error ? EXIT_USAGE : exit_status;
}
