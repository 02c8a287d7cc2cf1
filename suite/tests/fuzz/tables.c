// Fuzz targets for textures, LTC tables and the queries of `reference -`.
#include "suite/tests/fuzz/fuzz.h"

#include "suite/analysis/tables/ltc_table.h"
#include "suite/cli/cli.h"
#include "suite/subjects/shader/texture.h"
#include "suite/subjects/subject.h"

static void read_texture(const texture_declaration_t *line) {
    GError *error = nullptr;
    texture_t *texture = texture_load(line, ".", &error);
    if (fuzz_assert_error_state(texture, &error))
        texture_free(texture);
}

static void read_table(const char *path) {
    GError *error = nullptr;
    g_autoptr(table_t) table = ltc_table_read(path, &error);
    fuzz_assert_error_state(table, &error);
}

// Reads the input as a DDS texture, as the two textures of an LTC table, and as a raw texture whose
// size and format follow a form feed.
void fuzz_texture(fuzz_input_t input) {
    read_texture(&(texture_declaration_t){.path = (char *)fuzz_write_file("a.dds", input)});
    fuzz_write_file("a_2.dds",
                    (fuzz_input_t){input.data + input.size / 2, input.size - input.size / 2});
    read_table("a.dds");

    fuzz_write_file("raw", fuzz_split_input(&input));
    g_autofree char *line = g_strdup_printf("texture t raw %.*s", (int)input.size, input.data);
    g_autoptr(subject_t) subject = subject_create("a", &(subject_options_t){});
    if (declaration_parser_add_line(&subject->parser, line, "a", 1, nullptr))
        read_texture(&g_array_index(subject->shader_options.textures, texture_declaration_t, 0));
}

void fuzz_table(fuzz_input_t input) {
    read_table(fuzz_write_file("a.tsv", input));
}

void fuzz_queries(fuzz_input_t input) {
    g_assert(freopen(fuzz_write_file("queries", input), "r", stdin));
    GError *error = nullptr;
    fuzz_assert_error_state(command_reference.run((char *[]){"-", nullptr}, &error) == EXIT_OK,
                            &error);
}
