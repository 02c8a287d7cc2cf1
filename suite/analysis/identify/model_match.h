// The result of `identify` for one entry point.
#ifndef SC_ANALYSIS_IDENTIFY_MODEL_MATCH_H
#define SC_ANALYSIS_IDENTIFY_MODEL_MATCH_H

#include <glib.h>

// Ordered from best to worst.
typedef enum {
    MATCH_EXACT,       // exact for all parameter values
    MATCH_PARTIAL,     // exact under a `where` condition
    MATCH_PER_CHANNEL, // exact, with different arguments in each channel
    MATCH_NEAR,        // needs a `within` tolerance
    MATCH_NONE,
} match_quality_t;

typedef struct {
    const char *symbol; // of the entry point
    match_quality_t quality;
    GPtrArray *expect_lines; // verified by the `reference` check; empty for MATCH_NONE
    GPtrArray *notes;        // complete sentences, for the user
    // The quantity's name or, for MATCH_NONE, the terms of the nearest fit. NULL if the entry point
    // returned no positive finite value.
    char *nearest_model;
    double residual;                          // the root mean square of the relative error
    const char *runner_up_name;               // NULL if no other quantity applies
    double runner_up_residual, base_residual; // of both models, at the base parameter setting
    bool is_runner_up_tied;
} model_match_t;

#endif
