// The fuzz targets. Each passes arbitrary bytes through the code that reads one kind of input file.
#ifndef SC_TESTS_FUZZ_H
#define SC_TESTS_FUZZ_H

#include <glib.h>
#include <stdint.h>

typedef struct {
    const uint8_t *data;
    size_t size;
} fuzz_input_t;

typedef void fuzz_target_t(fuzz_input_t input);

fuzz_target_t fuzz_declarations, fuzz_shader, fuzz_brdf, fuzz_merl, fuzz_rgl, fuzz_texture;
fuzz_target_t fuzz_table, fuzz_result, fuzz_history, fuzz_queries;

// Writes `input` to the file `name` in the working directory, and returns `name`.
const char *fuzz_write_file(const char *name, fuzz_input_t input);

// Removes and returns the part of `input` before its first form feed, so that one input can hold
// several files.
fuzz_input_t fuzz_split_input(fuzz_input_t *input);

// Aborts unless `error` has a message exactly when `succeeded` is false. Clears `error` and returns
// `succeeded`.
bool fuzz_assert_error_state(bool succeeded, GError **error);

// Mutates one value of the JSON text in `data`. Returns the new size, or 0 on failure.
size_t fuzz_mutate_json(uint8_t *data, size_t size, size_t max_size, unsigned seed);

// libFuzzer's interface.
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

#endif
