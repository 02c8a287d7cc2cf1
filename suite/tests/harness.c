#include "suite/tests/harness.h"

#include <stdlib.h>
#include <sys/wait.h>

// Criterion runs each test in its own process, so each test gets its own directory.
static char *temp_directory;

static void remove_temp_directory(void) {
    g_spawn_sync(nullptr, (char *[]){"rm", "-rf", temp_directory, nullptr}, nullptr,
                 G_SPAWN_SEARCH_PATH, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
    g_free(temp_directory);
}

static void init_test_environment(void) {
    if (temp_directory)
        return;
    cr_assert(g_getenv("SHADECHECK"), "run the tests with `make test`");
    temp_directory = g_dir_make_tmp("shadecheck-test-XXXXXX", nullptr);
    cr_assert(temp_directory);
    atexit(remove_temp_directory);
    g_autofree char *directory = g_path_get_dirname(g_getenv("SHADECHECK"));
    g_autofree char *path = g_strconcat(directory, ":", g_getenv("PATH"), nullptr);
    g_setenv("PATH", path, TRUE);
    g_setenv("TMP", temp_directory, TRUE);
}

command_result_t run_shell(const char *format, ...) {
    init_test_environment();
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    command_result_t result = {};
    cr_assert(g_spawn_sync(nullptr, (char *[]){"/bin/sh", "-c", command, nullptr}, nullptr, 0,
                           nullptr, nullptr, &result.stdout_text, &result.stderr_text,
                           &result.exit_status, nullptr));
    result.exit_status = WIFEXITED(result.exit_status) ? WEXITSTATUS(result.exit_status) : -1;
    result.json = json_loads(result.stdout_text, 0, nullptr);
    return result;
}

void command_result_clear(command_result_t *result) {
    g_free(result->stdout_text);
    g_free(result->stderr_text);
    json_decref(result->json);
}

void write_file(const char *name, const char *text) {
    init_test_environment();
    g_autofree char *path = g_build_filename(temp_directory, name, nullptr);
    g_autofree char *directory = g_path_get_dirname(path);
    g_mkdir_with_parents(directory, 0700);
    cr_assert(g_file_set_contents(path, text, -1, nullptr));
}

void expect_subject_rejected(const char *name, const char *text, const char *message) {
    write_file(name, text);
    g_auto(command_result_t) run = run_shell("cd $TMP; shadecheck check %s", name);
    expect_exit_status(run, 2);
    expect_contains(run.stderr_text, message);
}

const char *get_json_string(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

json_t *get_check(const command_result_t *run, const char *check_id) {
    json_t *checks =
        json_object_get(json_array_get(json_object_get(run->json, "subjects"), 0), "checks");
    for (size_t i = 0; i < json_array_size(checks); i++)
        if (strcmp(get_json_string(json_array_get(checks, i), "id"), check_id) == 0)
            return json_array_get(checks, i);
    cr_assert_fail("no check '%s':\n%s", check_id, run->stderr_text);
    return nullptr;
}

const char *get_check_status(const command_result_t *run, const char *check_id) {
    return get_json_string(get_check(run, check_id), "status");
}

double get_worst_value(const command_result_t *run, const char *check_id) {
    return json_number_value(json_object_get(get_check(run, check_id), "worst"));
}

double get_worst_parameter(const command_result_t *run, const char *check_id, const char *name) {
    json_t *params = json_object_get(json_object_get(get_check(run, check_id), "at"), "params");
    cr_assert(json_object_get(params, name), "%s has no location with the parameter '%s'", check_id,
              name);
    return json_number_value(json_object_get(params, name));
}
