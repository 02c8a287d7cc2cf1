// The registry of the built-in models, generated from the list of files in kernels/.
#include "models/models.h"

#include <string.h>

// tools/rules.mk defines SC_MODELS as MODEL(name) for each file in kernels/.
#define MODEL(name) SC_ISA_DECLARE(const sc_model, sc_model_##name);
SC_MODELS
#undef MODEL

const char *sc_model_name(size_t index) {
#define MODEL(name) #name,
    static const char *const NAMES[] = {SC_MODELS};
#undef MODEL
    return index < sizeof NAMES / sizeof *NAMES ? NAMES[index] : nullptr;
}

const sc_model *sc_model_get(size_t index, sc_isa isa) {
#define MODEL(name) SC_ISA_SELECT(isa, sc_model_##name),
    const sc_model *const models[] = {SC_MODELS};
#undef MODEL
    return sc_model_name(index) ? models[index] : nullptr;
}

const sc_plugin *sc_model_find(const char *name, sc_isa isa) {
    for (size_t index = 0; sc_model_name(index); index++)
        if (strcmp(name, sc_model_name(index)) == 0)
            return &sc_model_get(index, isa)->plugin;
    return nullptr;
}
