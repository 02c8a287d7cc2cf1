// Creates and frees shader options.
#include "suite/declarations/shader_options.h"

static void clear_texture(void *item) {
    texture_declaration_t *texture = item;
    g_free(texture->name);
    g_free(texture->path);
    g_free(texture->format);
    g_free(texture->origin);
}

void shader_options_init(shader_options_t *options) {
    *options = (shader_options_t){
        .replacements = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .textures = g_array_new(FALSE, FALSE, sizeof(texture_declaration_t))};
    g_array_set_clear_func(options->textures, clear_texture);
}

void shader_options_clear(shader_options_t *options) {
    g_hash_table_unref(options->replacements);
    g_array_unref(options->textures);
}
