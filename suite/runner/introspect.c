#include "suite/runner/introspect.h"

#include "suite/declarations/comment_scanner.h"
#include "suite/platform/error.h"
#include "suite/runner/subject_runner.h"
#include "suite/subjects/kind.h"

#include <unistd.h>

enum { MAX_MANIFEST_SIZE = 1 << 16 };

typedef struct {
    entry_set_t entries;
    char note[256];
    size_t manifest_length; // before truncation
    char manifest[MAX_MANIFEST_SIZE];
} introspection_t;

static void introspect_in_worker(worker_context_t *worker, void *context, const void *job,
                                 void *result) {
    (void)context, (void)job;
    introspection_t *introspection = result;
    const instance_t *instance = &worker->instance;
    introspection->entries = instance->entries;
    g_autofree char *note =
        instance->subject->kind->get_note ? instance->subject->kind->get_note() : nullptr;
    g_strlcpy(introspection->note, note ? note : "", sizeof introspection->note);
    const char *manifest = instance->plugin->manifest ? instance->plugin->manifest : "";
    introspection->manifest_length =
        g_strlcpy(introspection->manifest, manifest, MAX_MANIFEST_SIZE);
}

// Sets the subject's entry points. Returns its manifest, or NULL on error.
static char *load_manifest(subject_t *subject, GError **error) {
    int output_fd = output_capture_create();
    g_autoptr(subject_runner_t) runner =
        subject_runner_create(&(subject_runner_config_t){.subject = subject,
                                                         .worker_count = 1,
                                                         .run_job = introspect_in_worker,
                                                         .job_size = 1,
                                                         .result_size = sizeof(introspection_t),
                                                         .output_fd = output_fd,
                                                         .defer_setup = true});
    g_autofree introspection_t *introspection = g_new(introspection_t, 1);
    bool is_loaded = subject_runner_run_jobs(runner, "", 1, introspection, error);
    close(output_fd);
    if (!is_loaded)
        return nullptr;
    if (introspection->manifest_length >= MAX_MANIFEST_SIZE) {
        error_set(error, ERROR_LIMIT,
                  "cannot load %s: the manifest is longer than the limit of %d bytes",
                  subject->spec, MAX_MANIFEST_SIZE - 1);
        return nullptr;
    }
    subject->entries = introspection->entries;
    if (*introspection->note)
        g_ptr_array_add(subject->notes, g_strdup(introspection->note));
    return g_strdup(introspection->manifest);
}

bool subject_introspect(subject_t *subject, GError **error) {
    g_autofree char *manifest = load_manifest(subject, error);
    if (!manifest || subject->kind->prepare)
        return manifest != nullptr;
    if (!comment_scanner_read(&subject->parser, manifest, COMMENT_STYLE_MANIFEST, subject->spec,
                              error) ||
        !subject_apply_options(subject, error))
        return false;
    // A second load verifies that the subject accepts every parameter that is now declared.
    g_autofree char *reloaded_manifest = load_manifest(subject, error);
    return reloaded_manifest != nullptr;
}
