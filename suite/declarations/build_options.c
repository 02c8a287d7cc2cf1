// Creates and frees build options.
#include "suite/declarations/build_options.h"

void build_options_init(build_options_t *options) {
    *options = (build_options_t){.cflags = g_ptr_array_new_with_free_func(g_free),
                                 .ldflags = g_ptr_array_new_with_free_func(g_free),
                                 .sources = g_ptr_array_new_with_free_func(g_free)};
}

void build_options_clear(build_options_t *options) {
    g_ptr_array_unref(options->cflags);
    g_ptr_array_unref(options->ldflags);
    g_ptr_array_unref(options->sources);
}
