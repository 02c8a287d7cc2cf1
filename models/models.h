// The registry of the built-in SIMD models. Each model is an ordinary plugin.
#ifndef SC_MODELS_H
#define SC_MODELS_H

#include "models/vector/isa.h"

#include <shadecheck.h>

// A built-in model, as compiled for one instruction set.
typedef struct {
    sc_plugin plugin;
    // The name of the reference quantity that the model implements. Each parameter of the model has
    // the name of a parameter of that quantity.
    const char *reference_model;
} sc_model;

// Returns the name of the model at `index`, or NULL if `index` is past the last model.
const char *sc_model_name(size_t index);

// Returns the model at `index` as compiled for `isa`, or NULL if `index` is past the last model.
const sc_model *sc_model_get(size_t index, sc_isa isa);

// Returns the plugin of the model `name` as compiled for `isa`, or NULL if no model has that name.
// The CPU must support `isa`. Set every parameter before the first call of a kernel.
// `bench nightly` loads this symbol from stored builds, so its signature must not change.
const sc_plugin *sc_model_find(const char *name, sc_isa isa);

// Returns the index of the parameter `name` among the `param` lines of a built-in `manifest`, or -1
// if it is not declared.
int sc_model_parameter(const char *manifest, const char *name);

// Returns the text that follows `param NAME` in a built-in `manifest`, which starts with the
// parameter's minimum and maximum. Returns NULL if the parameter `name` is not declared.
const char *sc_model_find_range(const char *manifest, const char *name);

#endif
