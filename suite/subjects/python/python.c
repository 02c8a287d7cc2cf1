// Python adapters. Each worker starts an interpreter that runs host.py, and shares memory with it.
#include "suite/declarations/comment_scanner.h"
#include "suite/platform/error.h"
#include "suite/platform/text_file.h"
#include "suite/subjects/external_plugin.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static const char PYTHON_HOST[] = {
#embed "suite/subjects/python/host.py" suffix(, 0)
};

enum {
    MAX_REPLY_LENGTH = 8000,    // enough for a traceback; host.py has the same limit
    IMPORT_TIMEOUT_FACTOR = 3,  // importing a large library takes longer than a call should
    HEARTBEAT_INTERVAL_MS = 10, // less than the interval at which the pool polls its workers
};

static_assert(MAX_PARAMS == 64 && BATCH_MAX == 1024 && EXTERNAL_MAX_ARGUMENTS == 6,
              "host.py repeats these sizes");

// The shared memory, which host.py reads with the same layout.
typedef struct {
    float params[MAX_PARAMS];
    float inputs[EXTERNAL_MAX_ARGUMENTS][VEC3_SIZE][BATCH_MAX];
    float outputs[EXTERNAL_MAX_OUTPUTS][BATCH_MAX];
} shared_buffers_t;

// A worker loads one subject, and the plugin ABI passes no context.
static struct {
    GPid pid;
    int socket_fd;
    shared_buffers_t *buffers;
    char reply[MAX_REPLY_LENGTH + 1];
} python;

// Returns whether the reply reports success. If the interpreter has terminated, the worker
// terminates with the same signal or exit status, which the parent then reports.
static bool receive_reply(void) {
    ssize_t length = TEMP_FAILURE_RETRY(recv(python.socket_fd, python.reply, MAX_REPLY_LENGTH, 0));
    if (length > 0) {
        python.reply[length] = '\0';
        return *python.reply == '+';
    }
    int status = 0;
    waitpid(python.pid, &status, 0);
    if (WIFSIGNALED(status))
        raise(WTERMSIG(status));
    _exit(WEXITSTATUS(status));
}

static bool run_call(const external_call_t *call, worker_failure_t *failure) {
    size_t size = call->item_count * sizeof(float);
    memcpy(python.buffers->params, call->params, sizeof python.buffers->params);
    for (size_t k = 0; k < call->argument_count; k++)
        for (int c = 0; c < VEC3_SIZE; c++)
            memcpy(python.buffers->inputs[k][c], call->input_rows[k][c], size);
    const uint32_t request[] = {call->entry, (uint32_t)call->item_count,
                                (uint32_t)call->output_count};
    send(python.socket_fd, request, sizeof request, MSG_NOSIGNAL);
    if (!receive_reply()) {
        g_strlcpy(failure->message, python.reply + 1, sizeof failure->message);
        return false;
    }
    for (size_t k = 0; k < call->output_count; k++)
        memcpy(call->output_rows[k], python.buffers->outputs[k], size);
    return true;
}

static char **find_interpreter(GError **error) {
    const char *configured_python = g_getenv("PYTHON");
    g_auto(GStrv) arguments = nullptr;
    if (configured_python &&
        g_file_test(configured_python, G_FILE_TEST_IS_REGULAR)) // a path may hold spaces
        arguments = g_strdupv((char *[]){(char *)configured_python, nullptr});
    else if (!g_shell_parse_argv(configured_python && *configured_python ? configured_python
                                                                         : "python3",
                                 nullptr, &arguments, error))
        return nullptr;
    g_autofree char *interpreter_path = g_find_program_in_path(arguments[0]);
    if (!interpreter_path)
        error_set(error, ERROR_ENVIRONMENT,
                  "cannot find '%s'; install the package python3-numpy, or set PYTHON",
                  arguments[0]);
    return interpreter_path ? g_steal_pointer(&arguments) : nullptr;
}

static char **build_command_line(const subject_t *subject, GError **error) {
    g_auto(GStrv) interpreter_arguments = find_interpreter(error);
    if (!interpreter_arguments)
        return nullptr;
    g_autoptr(GString) param_names = g_string_new(nullptr),
                       entry_descriptions = g_string_new(nullptr);
    for (int i = 0; i < subject->contract.param_count; i++)
        g_string_append_printf(param_names, "%s ", subject->contract.params[i].name);
    for (entry_t e = 0; e < ENTRY_COUNT; e++) {
        g_string_append_printf(entry_descriptions, " %s:", ENTRIES[e].symbol);
        for (int k = 0; k < ENTRIES[e].argument_count; k++)
            g_string_append_c(entry_descriptions, ENTRIES[e].arguments[k].is_scalar ? 's' : 'v');
    }
    g_autofree char *path = g_canonicalize_filename(subject->spec, nullptr);
    g_autofree char *directory = g_path_get_dirname(path);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_addv(command, (const char **)interpreter_arguments);
    // -B leaves no __pycache__ among the user's sources.
    g_strv_builder_add_many(command, "-B", "-u", "-c", PYTHON_HOST, path, param_names->str,
                            entry_descriptions->str, nullptr);
    for (guint i = 0; i < subject->build_options.cflags->len; i++) {
        const char *flag = subject->build_options.cflags->pdata[i];
        if (!g_str_has_prefix(flag, "-I"))
            continue;
        g_autofree char *search_path = g_canonicalize_filename(flag + strlen("-I"), directory);
        g_strv_builder_add(command, search_path);
    }
    return g_strv_builder_end(command);
}

static void set_parent_death_signal(void *unused) {
    (void)unused;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static bool start_interpreter(const subject_t *subject, GError **error) {
    g_auto(GStrv) command = build_command_line(subject, error);
    if (!command)
        return false;
    int socket_fds[2], memory_fd = memfd_create("batches", MFD_CLOEXEC);
    if (memory_fd < 0 || ftruncate(memory_fd, sizeof(shared_buffers_t)) != 0 ||
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, socket_fds) != 0)
        return error_set(error, ERROR_ENVIRONMENT, "cannot start Python: %s", g_strerror(errno));
    python.socket_fd = socket_fds[0];
    python.buffers =
        mmap(nullptr, sizeof(shared_buffers_t), PROT_READ | PROT_WRITE, MAP_SHARED, memory_fd, 0);
    if (python.buffers == MAP_FAILED)
        g_error("out of memory"); // as for any other allocation
    subject_get_default_params(subject, python.buffers->params);
    // Each core already runs a worker.
    g_setenv("OMP_NUM_THREADS", "1", FALSE);
    g_setenv("PYTHONSAFEPATH", "1", TRUE); // do not import from the working directory
    bool is_started = g_spawn_async_with_pipes_and_fds(
        nullptr, (const char *const *)command, nullptr,
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, set_parent_death_signal, nullptr, -1, -1,
        -1, (int[]){socket_fds[1], memory_fd}, (int[]){3, 4}, 2, &python.pid, nullptr, nullptr,
        nullptr, error);
    close(socket_fds[1]);
    close(memory_fd);
    return is_started;
}

// Waits for the first reply, and keeps the heartbeat running until the import timeout.
static bool wait_for_import(const subject_t *subject, call_trace_t *trace, GError **error) {
    double timeout_seconds = IMPORT_TIMEOUT_FACTOR * MAX(subject->options.timeout_seconds, 1);
    for (double elapsed_seconds = 0;
         poll(&(struct pollfd){python.socket_fd, POLLIN, 0}, 1, HEARTBEAT_INTERVAL_MS) <= 0;
         elapsed_seconds += HEARTBEAT_INTERVAL_MS * 1e-3) {
        trace->heartbeat.counter++;
        if (elapsed_seconds > timeout_seconds)
            return error_set(error, ERROR_BUILD,
                             "the module was not imported within %g s; increase --timeout",
                             timeout_seconds);
    }
    return receive_reply() || error_set(error, ERROR_BUILD, "%s", python.reply + 1);
}

static const sc_plugin *load_python(const subject_t *subject, call_trace_t *trace, GError **error) {
    if (!start_interpreter(subject, error) || !wait_for_import(subject, trace, error))
        return nullptr;
    g_auto(GStrv) tokens = g_strsplit(python.reply + 1, " ", -1);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (char **token = tokens; *token; token++)
        g_ptr_array_add(names, *token);
    entry_set_t entries;
    return entry_set_from_names(names, &entries, error)
               ? external_plugin_create(subject, trace, entries, run_call)
               : nullptr;
}

static bool prepare_python(subject_t *subject, GError **error) {
    g_autofree char *text = text_file_read(subject->spec, error);
    return text &&
           comment_scanner_read(&subject->parser, text, COMMENT_STYLE_PYTHON, subject->spec,
                                error) &&
           subject_apply_options(subject, error);
}

const subject_kind_t KIND_PYTHON = {".py ", prepare_python, load_python,
                                    .build_keywords = "cflags path"};
