// The BRDFs and BTDFs of the reference library as plugins, with manifests generated from their
// descriptors.
#ifndef SC_SUBJECTS_BUILTIN_REFERENCE_PLUGIN_H
#define SC_SUBJECTS_BUILTIN_REFERENCE_PLUGIN_H

#include <shadecheck.h>

// Returns the plugin of the BRDF or BTDF `name`, or NULL if there is none.
const sc_plugin *reference_plugin_find(const char *name);

#endif
