// Runs the program as a user would, and reads its JSON.
#ifndef SC_TESTS_HARNESS_H
#define SC_TESTS_HARNESS_H

#include <criterion/criterion.h>
#include <glib.h>
#include <jansson.h>

// Generous, since its only purpose is to end a hang.
#define SUITE_TIMEOUT_SECONDS 240

// The stride through long tables of test cases. The sanitized program is several times slower, and
// a subset of the rows covers the same code.
#ifdef __SANITIZE_ADDRESS__
#define ROW_STRIDE 11
#else
#define ROW_STRIDE 1
#endif

#define SUBJECTS_DIRECTORY "suite/tests/subjects/"
#define STORED_DIRECTORY "suite/tests/stored/"

typedef struct {
    int exit_status; // -1 if the shell was killed by a signal
    char *stdout_text, *stderr_text;
    json_t *json; // the parsed standard output, or NULL if it is not JSON
} command_result_t;

// Frees the contents of `result`.
void command_result_clear(command_result_t *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(command_result_t, command_result_clear)

// Runs a shell command in the project's root directory. `shadecheck` is the program under test, and
// $TMP is a temporary directory that belongs to the current test.
command_result_t run_shell(const char *format, ...) G_GNUC_PRINTF(1, 2);

// Writes `text` to $TMP/`name`, and creates its parent directories.
void write_file(const char *name, const char *text);

// Writes the subject $TMP/`name`, and expects `check` to exit with status 2 and to print `message`.
void expect_subject_rejected(const char *name, const char *text, const char *message);

// Returns the check `check_id` of the first subject in the JSON. Fails the test if it is absent.
json_t *get_check(const command_result_t *run, const char *check_id);

// Returns the "status" field of that check.
const char *get_check_status(const command_result_t *run, const char *check_id);

// Returns the "worst" field of that check.
double get_worst_value(const command_result_t *run, const char *check_id);

// Returns the parameter `name` at the reported location of that check.
double get_worst_parameter(const command_result_t *run, const char *check_id, const char *name);

// Returns the string `key` of `object`, or "" if there is none.
const char *get_json_string(const json_t *object, const char *key);

// Expects the command_result_t `run` to have the exit status `expected`.
#define expect_exit_status(run, expected)                                                          \
    cr_expect_eq((run).exit_status, expected, "exit status %d\n%.2000s\n%.4000s",                  \
                 (run).exit_status, (run).json ? "" : (run).stdout_text, (run).stderr_text)

// Expects `text` to contain `substring`.
#define expect_contains(text, substring)                                                           \
    cr_expect(strstr(text, substring), "no '%s' in:\n%s", substring, text)

#endif
