// Loads a plugin: a shared library that implements the batch ABI of shadecheck.h.
#include "suite/platform/error.h"
#include "suite/platform/text_file.h"
#include "suite/subjects/kind.h"
#include "suite/subjects/native/shared_library.h"

#include <dlfcn.h>

static const sc_plugin *load_plugin(const subject_t *subject, call_trace_t *trace, GError **error) {
    (void)trace;
    // The path is made absolute, since dlopen searches the library path for a name without a slash.
    g_autofree char *path = g_canonicalize_filename(subject->spec, nullptr);
    if (!text_file_check_regular(subject->spec, nullptr, error))
        return nullptr;
    void *library = shared_library_open(path);
    const sc_plugin *plugin = library ? dlsym(library, "sc_plugin_entry") : nullptr;
    if (!plugin)
        error_set(
            error, ERROR_BUILD, "%s",
            library ? "the library does not export sc_plugin_entry; to check an adapter, pass its "
                      "source file"
                    : dlerror());
    return plugin;
}

const subject_kind_t KIND_PLUGIN = {".so ", nullptr, load_plugin};
