// `shadecheck init`: writes a starter adapter.
#include "suite/cli/cli.h"
#include "suite/platform/text_file.h"

#include <errno.h>

static const char STARTER_C[] = {
#embed "suite/examples/starter.c" suffix(, 0)
};
static const char STARTER_GLSL[] = {
#embed "suite/examples/starter.glsl" suffix(, 0)
};
static const char STARTER_HLSL[] = {
#embed "suite/examples/starter.hlsl" suffix(, 0)
};
static const char STARTER_EXPLORER[] = {
#embed "suite/examples/starter.brdf" suffix(, 0)
};
static const char STARTER_PYTHON[] = {
#embed "suite/examples/starter.py" suffix(, 0)
};
static const char STARTER_RUST[] = {
#embed "suite/examples/starter.rs" suffix(, 0)
};

#define SUPPORTED_EXTENSIONS ".c, .cc, .cpp, .glsl, .frag, .hlsl, .brdf, .py or .rs"

static const struct {
    const char *extensions, *text;
} STARTERS[] = {{".c .cc .cpp .cxx ", STARTER_C}, {".glsl .frag ", STARTER_GLSL},
                {".hlsl ", STARTER_HLSL},         {".brdf ", STARTER_EXPLORER},
                {".py ", STARTER_PYTHON},         {".rs ", STARTER_RUST}};

static const char *find_starter_template(const char *path) {
    for (size_t i = 0; i < G_N_ELEMENTS(STARTERS); i++)
        if (text_file_has_extension(path, STARTERS[i].extensions))
            return STARTERS[i].text;
    return nullptr;
}

static int run_init_command(char **paths, GError **error) {
    const char *text = g_strv_length(paths) == 1 ? find_starter_template(paths[0]) : nullptr;
    if (!text) {
        error_set(error, ERROR_USAGE,
                  "init needs the name of one new file, ending in " SUPPORTED_EXTENSIONS);
        return EXIT_USAGE;
    }
    FILE *file = fopen(paths[0], "wxe"); // "x" fails if the file exists
    bool is_written = file && fputs(text, file) >= 0;
    if (!file || fclose(file) != 0 || !is_written) {
        error_set(error, ERROR_IO, "cannot create %s: %s", paths[0], g_strerror(errno));
        if (file)
            remove(paths[0]);
        return EXIT_USAGE;
    }
    g_autofree char *quoted_path = rerun_quote_argument(paths[0]);
    bool is_plugin = !subject_has_known_extension(paths[0]);
    printf("Wrote %s. Edit it to call your code, then run\n", paths[0]);
    if (is_plugin)
        printf("  rustc -O --crate-type cdylib %s -o brdf.so\n", quoted_path);
    printf("  %s check %s\n", cli_program_name, is_plugin ? "brdf.so" : quoted_path);
    return EXIT_OK;
}

const command_t command_init = {
    "init",
    "FILE",
    "Write a starter adapter",
    "The extension selects the language: " SUPPORTED_EXTENSIONS
    ".\nAn existing file is never overwritten.",
    {nullptr},
    run_init_command,
};
