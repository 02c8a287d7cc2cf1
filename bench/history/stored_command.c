// Finds the script of a command, and runs the command with the files of a stored build.
#include "bench/history/stored_command.h"

#include "bench/timing/command_timing.h"
#include "suite/platform/cleanup_process.h"

#include <stdio.h>
#include <unistd.h>

static bool is_interpreter(const char *argument) {
    return g_regex_match_simple("(^|/"
                                ")((ba|da|z|k|fi|pw)?sh|python|pypy|perl|ruby|node|lua|luajit|php|"
                                "tclsh|julia|Rscript)[0-9.]*$",
                                argument, G_REGEX_RAW, 0);
}

bool stored_command_has_interpreter(char *const *argv) {
    return *argv && (is_interpreter(*argv) || stored_command_has_interpreter(argv + 1));
}

// The permission alone is not enough, since some file systems give it to every file.
static bool is_executable(const char *path) {
    char magic[4] = {};
    FILE *file = access(path, X_OK) == 0 ? fopen(path, "rbe") : nullptr;
    if (!file)
        return false;
    bool has_magic = fread(magic, sizeof magic, 1, file) == 1;
    fclose(file);
    return has_magic && (memcmp(magic, "#!", 2) == 0 || memcmp(magic, "\177ELF", 4) == 0);
}

size_t stored_command_find_script(char *const *argv) {
    bool follows_interpreter = is_interpreter(argv[0]);
    for (size_t i = 1; argv[i]; i++) {
        // After these options, files are the arguments of inline code or of a module.
        bool is_inline = g_strv_contains((const char *const[]){"-c", "-m", nullptr}, argv[i]);
        if (!is_interpreter(argv[i]) && g_file_test(argv[i], G_FILE_TEST_IS_REGULAR) &&
            (follows_interpreter || is_executable(argv[i])))
            return i;
        follows_interpreter = !is_inline && (follows_interpreter || is_interpreter(argv[i]));
    }
    return 0;
}

// Copies the file `stored_path` to a temporary file beside `script_path`, since a script may find
// other files relative to itself. Returns NULL if that fails, as in a read-only directory.
static const char *copy_beside_script(const char *stored_path, const char *script_path) {
    g_autofree char *directory = g_path_get_dirname(script_path), *contents = nullptr;
    g_autofree char *prefix = g_build_filename(directory, ".shadecheck-", nullptr);
    size_t size;
    int fd;
    const char *copy_path = g_file_get_contents(stored_path, &contents, &size, nullptr)
                                ? cleanup_create_temp_file(prefix, 0700, &fd)
                                : nullptr;
    if (!copy_path)
        return nullptr;
    bool is_written = write(fd, contents, size) == (ssize_t)size;
    if (close(fd) == 0 && is_written)
        return copy_path;
    cleanup_release_temp_path(copy_path);
    return nullptr;
}

bool stored_command_measure(const history_store_t *history, char *const *argv,
                            const build_info_t *baseline_build, const build_info_t *current_build,
                            double threshold, timing_ratio_t *ratio, GError **error) {
    size_t argv_bytes = (g_strv_length((char **)argv) + 1) * sizeof *argv;
    g_autofree char **baseline_argv = g_memdup2(argv, argv_bytes),
                    **current_argv = g_memdup2(argv, argv_bytes);
    g_autofree char *baseline_program =
                        history_store_prepare_executable(history, baseline_build->digest),
                    *current_program =
                        history_store_prepare_executable(history, current_build->digest),
                    *stored_script = nullptr;
    baseline_argv[0] = baseline_program;
    current_argv[0] = current_program;
    size_t script_index = stored_command_find_script(argv);
    const char *copy_path = nullptr;
    if (script_index > 0 && baseline_build->script_digest &&
        baseline_build->script_digest != current_build->script_digest) {
        stored_script = history_store_prepare_executable(history, baseline_build->script_digest);
        copy_path = copy_beside_script(stored_script, argv[script_index]);
        baseline_argv[script_index] = copy_path ? (char *)copy_path : stored_script;
    }
    bool is_ok = command_timing_measure(baseline_argv, current_argv, threshold, ratio, error);
    if (copy_path)
        cleanup_release_temp_path(copy_path);
    return is_ok;
}
