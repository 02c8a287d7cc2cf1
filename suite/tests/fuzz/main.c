// The libFuzzer entry points. $TARGET selects the target. Files are written to the working
// directory.
#include "suite/tests/fuzz/fuzz.h"

#include "suite/platform/parse.h"

#include <gsl/gsl_errno.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *name;
    fuzz_target_t *run;
    bool reads_json;
} TARGETS[] = {
    {"declarations", fuzz_declarations},
    {"shader", fuzz_shader},
    {"brdf", fuzz_brdf},
    {"merl", fuzz_merl},
    {"rgl", fuzz_rgl},
    {"texture", fuzz_texture},
    {"table", fuzz_table},
    {"result", fuzz_result, true},
    {"history", fuzz_history, true},
    {"queries", fuzz_queries},
};

static int target_index;

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    const char *names[G_N_ELEMENTS(TARGETS) + 1] = {}, *target_name = g_getenv("TARGET");
    for (size_t i = 0; i < G_N_ELEMENTS(TARGETS); i++)
        names[i] = TARGETS[i].name;
    GError *error = nullptr;
    target_index = parse_find_keyword(target_name ? target_name : "", names, "TARGET", &error);
    g_assert_no_error(error);
    gsl_set_error_handler_off();
    g_log_set_always_fatal(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    TARGETS[target_index].run((fuzz_input_t){data, size});
    return 0;
}

// Byte-level mutations rarely produce valid JSON, so 7 in 8 mutations of JSON are structural.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    size_t mutated_size = TARGETS[target_index].reads_json && seed % 8
                              ? fuzz_mutate_json(data, size, max_size, seed)
                              : 0;
    return mutated_size ? mutated_size : LLVMFuzzerMutate(data, size, max_size);
}

const char *fuzz_write_file(const char *name, fuzz_input_t input) {
    GError *error = nullptr;
    unlink(name); // GLib 2.74 would not truncate it
    g_file_set_contents_full(name, (const char *)input.data, (gssize)input.size,
                             G_FILE_SET_CONTENTS_NONE, 0600, &error);
    g_assert_no_error(error);
    return name;
}

fuzz_input_t fuzz_split_input(fuzz_input_t *input) {
    const uint8_t *separator = memchr(input->data, '\f', input->size);
    fuzz_input_t part = {input->data, separator ? (size_t)(separator - input->data) : input->size};
    input->data += part.size + (separator != nullptr);
    input->size -= part.size + (separator != nullptr);
    return part;
}

bool fuzz_assert_error_state(bool succeeded, GError **error) {
    g_assert(succeeded ? !*error : *error && *(*error)->message);
    g_clear_error(error);
    return succeeded;
}
