// A correction undoes a hypothetical bug in the inputs or outputs of a subject. If a failed check
// passes with the correction applied, that bug explains the failure.
#ifndef SC_PROBES_CORRECTION_H
#define SC_PROBES_CORRECTION_H

#include "suite/subjects/instance.h"

typedef enum {
    CORRECTION_NONE,
    CORRECTION_SCALE,             // the values are `amount` times too large
    CORRECTION_SCALE_TRANSMITTED, // only the transmitted values are
    CORRECTION_SCALE_DENSITY,     // the pdf is `amount` times too large
    CORRECTION_COSINE,            // the values have an extra factor |wi.z|^amount
    CORRECTION_VIEW_COSINE,       // the values have the factor |wo.z| in place of |wi.z|
    CORRECTION_TRANSPORT_MODE,    // radiance and importance are exchanged
    CORRECTION_INVERTED_ETA,      // the factor (n_o / n_i)^2 is inverted
    CORRECTION_JACOBIAN,          // the pdf is that of the half vector
    CORRECTION_SAMPLER_PARAM,     // the sampler matches with parameter `param_index` at `amount`
    CORRECTION_FRESNEL_TWICE,     // the Fresnel term is applied twice
    CORRECTION_Y_UP,              // the normal is +Y
} correction_kind_t;

typedef struct {
    correction_kind_t kind;
    double amount;
    int param_index;
} correction_t;

typedef struct probe probe_t;

// Calls `entry` as instance_call does, with the probe's correction applied.
void correction_call_entry(probe_t *probe, entry_t entry, const input_batch_t *inputs,
                           output_batch_t *outputs);

#endif
