// Finds the reference quantity that an entry point computes, using only the returned values.
#ifndef SC_ANALYSIS_IDENTIFY_H
#define SC_ANALYSIS_IDENTIFY_H

#include "suite/analysis/identify/model_match.h"
#include "suite/run/settings.h"

// Returns one model_match_t for each of eval, sc_ndf and sc_fresnel that `subject` defines.
// Returns NULL and sets `error` if it defines none of them, crashes or hangs.
GArray *identify_subject(const subject_t *subject, const run_settings_t *settings, GError **error);

#endif
