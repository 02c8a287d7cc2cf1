// Runs the user's compiler and linker, and caches the object files.
#ifndef SC_SUBJECTS_NATIVE_TOOLCHAIN_H
#define SC_SUBJECTS_NATIVE_TOOLCHAIN_H

#include "suite/declarations/declaration_parser.h"

// The state of one build, whose files are in a scratch directory inside the cache.
typedef struct {
    char *cache_directory;
    const char *scratch_directory;
    char *working_directory; // the adapter's directory, where every tool runs
    const build_options_t *options;
    declaration_parser_t *parser; // receives the warnings about included files
    GPtrArray *objects;           // the paths to link
    bool has_cxx;
} toolchain_t;

// Creates the scratch directory for building `adapter_path`, and writes shadecheck.h into it.
bool toolchain_init(toolchain_t *toolchain, const char *adapter_path,
                    const build_options_t *options, declaration_parser_t *parser, GError **error);

// Removes the scratch directory, and frees the contents of `toolchain`.
void toolchain_clear(toolchain_t *toolchain);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(toolchain_t, toolchain_clear)

// Writes `text` to the file `name` in the scratch directory. Returns its path, or NULL on failure.
char *toolchain_write_file(const toolchain_t *toolchain, const char *name, const char *text,
                           GError **error);

// Runs `command` in the working directory, and returns its standard output. If the command fails,
// returns NULL and sets `error` to its unmodified diagnostics.
char *toolchain_run_command(const toolchain_t *toolchain, const char *const *command,
                            GError **error);

// Adds `file` to the build. A C or C++ source is compiled; a .o, .a or .so file is linked as is.
bool toolchain_add_file(toolchain_t *toolchain, const char *file, GError **error);

// Links the objects into a shared library, and returns its path. toolchain_clear removes the file.
char *toolchain_link_library(const toolchain_t *toolchain, GError **error);

#endif
