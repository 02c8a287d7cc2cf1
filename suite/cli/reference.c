// `shadecheck reference`: prints values of the reference library.
#include "suite/analysis/query/reference_query.h"
#include "suite/cli/cli.h"

#include <string.h>

static int run_reference_command(char **operands, GError **error) {
    if (!*operands)
        error_set(error, ERROR_USAGE, "reference needs a quantity; 'shadecheck list' shows them");
    else if (strcmp(operands[0], "-") != 0)
        reference_query_evaluate(operands, stdout, error);
    else if (operands[1])
        error_set(error, ERROR_USAGE,
                  "'reference -' reads standard input and takes no arguments; got '%s'",
                  operands[1]);
    else
        reference_query_evaluate_stream(stdin, stdout, error);
    return *error ? EXIT_USAGE : EXIT_OK;
}

const command_t command_reference = {
    "reference",
    "QUANTITY ARG=X... | -",
    "Print a value of the double-precision reference library",
    "With -, evaluates one query per line of standard input, and stops at the first invalid "
    "query.\n"
    "'shadecheck list' shows the quantities and their arguments. Angles are in radians.\n\n"
    "  shadecheck reference fresnel_dielectric cos_i=0.5 eta=1.5\n",
    {nullptr},
    run_reference_command,
};
