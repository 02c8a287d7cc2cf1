// Merges the per-channel fits of a colored subject into `expect` terms with RGB arguments.
#ifndef SC_ANALYSIS_IDENTIFY_COLOR_TERMS_H
#define SC_ANALYSIS_IDENTIFY_COLOR_TERMS_H

#include "suite/analysis/identify/parameter_mapping.h"

// Returns terms as expression_format_terms does. An argument that differs between the
// `channel_mappings` is written as "red,green,blue".
GPtrArray *color_terms_merge_channels(const parameter_mapping_t channel_mappings[CHANNEL_COUNT],
                                      const contract_t *contract);

#endif
