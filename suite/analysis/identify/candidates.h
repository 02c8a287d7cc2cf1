// The candidate models of `identify`. Each is scale * quantity(arguments) plus a Lambert term.
#ifndef SC_ANALYSIS_IDENTIFY_CANDIDATES_H
#define SC_ANALYSIS_IDENTIFY_CANDIDATES_H

#include "suite/analysis/identify/sample_set.h"

#include <limits.h>

// A slot is one unknown of a fit. The quantity's arguments come first, in their own order, then the
// scale of the quantity and the albedo of the Lambert term.
enum { FIT_SLOT_SCALE = REF_MAX_PARAMETERS, FIT_SLOT_LAMBERT, FIT_SLOT_COUNT };

typedef uint64_t fit_slot_set_t;
#define FIT_SLOT_BIT(slot) ((fit_slot_set_t)1 << (slot))
static_assert(FIT_SLOT_COUNT <= sizeof(fit_slot_set_t) * CHAR_BIT,
              "fit_slot_set_t needs one bit per slot");

// A reference quantity with one choice of its optional arguments.
typedef struct {
    const ref_quantity *quantity;
    fit_slot_set_t slot_mask; // the slots to fit; only FIT_SLOT_LAMBERT for brdf_lambert
    double default_values[FIT_SLOT_COUNT];
    int complexity; // the number of independent arguments
} candidate_model_t;

// Returns the candidate_model_t items that apply to `samples`, by increasing complexity.
GArray *candidate_list_models(const sample_set_t *samples);

// Returns the name of `slot`, for `expect` lines and messages.
const char *candidate_get_slot_name(const candidate_model_t *model, int slot);

// Returns whether `value` is in the domain of `slot`.
bool candidate_accepts_value(const candidate_model_t *model, int slot, double value);

#endif
