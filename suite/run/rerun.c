#include "suite/run/rerun.h"

#include <string.h>

// With at most this many parameters, a command also sets those that have their default value.
enum { MAX_LISTED_DEFAULTS = 4 };

char *rerun_quote_argument(const char *text) {
    static const char SAFE_CHARACTERS[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+./,:@";
    return *text && text[strspn(text, SAFE_CHARACTERS)] == '\0' ? g_strdup(text)
                                                                : g_shell_quote(text);
}

static void append_argument(const char *option, const char *text, GString *command_line) {
    g_autofree char *argument = rerun_quote_argument(text);
    g_string_append_printf(command_line, "%s%s", option, argument);
}

// Appends " --NAME X", " --NAME X,Y,Z", or several vectors with colons between them.
static void append_input(const result_input_t *input, GString *command_line) {
    g_string_append_printf(command_line, " --%s", input->name);
    for (guint k = 0; k < MAX(input->vector_count, 1); k++)
        for (int c = 0; c < (input->vector_count ? VEC3_SIZE : 1); c++)
            g_string_append_printf(command_line, "%c%s",
                                   c   ? ','
                                   : k ? ':'
                                       : ' ',
                                   result_format_float(input->vectors[k][c]).text);
}

static void append_direction(const char *name, result_vector_t direction, GString *command_line) {
    result_input_t input = {name, 1};
    memcpy(input.vectors[0], direction.components, sizeof direction.components);
    if (direction.is_set)
        append_input(&input, command_line);
}

static result_vector_t make_optional_vector(bool is_present, vec3_t components) {
    return (result_vector_t){is_present, {components.v[0], components.v[1], components.v[2]}};
}

result_location_t rerun_get_location(const call_record_t *call) {
    static_assert((int)RESULT_MAX_INPUTS >= INPUT_SLOT_COUNT);
    unsigned input_mask = ENTRIES[call->entry].input_mask;
    result_location_t location = {.wo = make_optional_vector(input_mask & INPUT_WO, call->wo),
                                  .wi = make_optional_vector(input_mask & INPUT_WI, call->arg)};
    input_mask &= ~(unsigned)(INPUT_WO | INPUT_WI);
    for (input_index_t i = 0; i < INPUT_KIND_COUNT; i++) {
        if (!(input_mask >> i & 1))
            continue;
        const vec3_t *slots = &call->slots[INPUTS[i].first_slot];
        result_input_t *input = &location.inputs[location.input_count++];
        *input = (result_input_t){INPUTS[i].name, 0, {{slots->v[2]}}};
        if (!domain_is_scalar(INPUTS[i].domain))
            input->vector_count = (guint)INPUTS[i].slot_count;
        memcpy(input->vectors, slots, input->vector_count * sizeof *slots);
    }
    return location;
}

GString *rerun_build_command(const char *command, const subject_t *subject,
                             const result_location_t *location) {
    GString *command_line = g_string_append(g_string_new("shadecheck "), command);
    append_argument(*subject->spec == '-' ? " ./" : " ", subject->spec, command_line);
    for (char **declaration = subject->options.extra_declarations; declaration && *declaration;
         declaration++)
        append_argument(" --declare ", *declaration, command_line);
    for (int i = 0; i < subject->contract.param_count && location->params; i++) {
        const parameter_t *parameter = &subject->contract.params[i];
        if (subject->contract.param_count <= MAX_LISTED_DEFAULTS ||
            location->params[i] != parameter->default_value || !parameter_is_variable(parameter))
            g_string_append_printf(command_line, " --set %s=%s", parameter->name,
                                   result_format_float(location->params[i]).text);
    }
    // eval needs a view even for a call that takes none, unless the call has other inputs.
    bool needs_default_view =
        !location->wo.is_set && location->input_count == 0 && strcmp(command, "eval") == 0;
    append_direction("wo", needs_default_view ? (result_vector_t){true, {0, 0, 1}} : location->wo,
                     command_line);
    append_direction("wi", location->wi, command_line);
    for (guint i = 0; i < location->input_count; i++)
        append_input(&location->inputs[i], command_line);
    return command_line;
}
