// `shadecheck list`: prints the built-in models, reference quantities, checks, entry points and
// instruction sets.
#include "reference/quantity.h"
#include "suite/checks/check.h"
#include "suite/cli/cli.h"
#include "suite/subjects/builtin/builtin_registry.h"

static void print_models(void) {
    puts("Built-in models, for 'shadecheck check NAME':");
    g_auto(GStrv) names = builtin_list_names();
    for (char **name = names; *name; name++) {
        if (ref_find(*name))
            continue;
        g_auto(GStrv) lines = g_strsplit(builtin_find_plugin(*name)->manifest, "\n", -1);
        for (char **line = lines; *line && **line; line++)
            printf("  %-16s %s\n", line == lines ? *name : "", *line);
    }
}

static void print_arguments(const ref_parameter *const *parameters) {
    for (; *parameters; parameters++) {
        const char *replaced_name = (*parameters)->replaces;
        if (replaced_name)
            printf(" [%s for %s]", (*parameters)->name, replaced_name);
        else
            printf((*parameters)->optional ? " [%s]" : " %s", (*parameters)->name);
    }
}

static void print_quantities(void) {
    puts("\nReference quantities, for 'shadecheck reference NAME ARG=X...'. The argument alpha "
         "sets both\n"
         "alpha_x and alpha_y. Each brdf_, btdf_ and bsdf_ quantity is also a subject for "
         "'shadecheck check':");
    const ref_quantity *quantity;
    for (size_t i = 0; (quantity = ref_quantity_number(i)); i++) {
        printf("  %s", quantity->name);
        print_arguments(ref_direction_arguments(quantity));
        print_arguments(quantity->parameters);
        printf("\n      %s\n      unit: %s; source: %s; %s", quantity->summary, quantity->unit,
               quantity->source, ref_role_name(quantity->role));
        for (int bit = 0; bit < REF_PROPERTY_COUNT; bit++)
            if (quantity->properties & 1u << bit)
                printf(", %s", ref_property_name(bit));
        putchar('\n');
    }
}

static int run_list_command(char **operands, GError **error) {
    if (*operands) {
        error_set(error, ERROR_USAGE, "list takes no arguments; got '%s'", *operands);
        return EXIT_USAGE;
    }
    print_models();
    print_quantities();
    puts("\nChecks, with their tolerances:");
    for (check_index_t i = 0; i < CHECK_COUNT; i++)
        printf("  %-16s %-7g %s\n", CHECKS[i]->id, CHECKS[i]->tolerance, CHECKS[i]->summary);
    puts("\nEntry points of an adapter:");
    for (entry_t e = 0; e < ENTRY_COUNT; e++)
        printf("  %s\n", ENTRIES[e].signature);
    printf("\nInstruction sets of this CPU:");
    for (sc_isa isa = 0; isa < SC_ISA_COUNT; isa++)
        if (sc_isa_supported(isa))
            printf(" %s%s", sc_isa_name(isa), isa == sc_isa_current() ? " (in use)" : "");
    putchar('\n');
    return EXIT_OK;
}

const command_t command_list = {
    "list",  "",        "Show the built-in models, reference quantities, checks and entry points",
    nullptr, {nullptr}, run_list_command,
};
