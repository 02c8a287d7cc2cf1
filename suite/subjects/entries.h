// The entry points that a subject may define, as tables that are built from entry_list.h.
#ifndef SC_SUBJECTS_ENTRIES_H
#define SC_SUBJECTS_ENTRIES_H

#include "suite/numerics/domain.h"
#include "suite/subjects/entry_list.h"

#include <glib.h>

// The vectors of a batch. An argument reads one slot, so this also bounds the argument count.
enum { INPUT_SLOT_COUNT = 6 };

#define INPUT(id, ...) INPUT_INDEX_##id,
typedef enum { EVERY_INPUT INPUT_KIND_COUNT } input_index_t;
#undef INPUT

// INPUT_WO is the bit of an input mask, and SLOT_WO the first slot of that input.
#define INPUT(id, name, domain, slot, ...) INPUT_##id = 1 << INPUT_INDEX_##id, SLOT_##id = (slot),
enum { EVERY_INPUT };
#undef INPUT

// The inputs of surface scattering. They have generators that follow a subject's lobes; any other
// input is generated from its domain.
enum { SURFACE_INPUTS = INPUT_WO | INPUT_WI | INPUT_U | INPUT_QUAD };

typedef struct {
    const char *name, *help;
    domain_t domain;
    int first_slot, slot_count;
} input_info_t;

extern const input_info_t INPUTS[INPUT_KIND_COUNT];

#define ENTRY(id, ...) ENTRY_##id,
typedef enum {
    EVERY_ENTRY ENTRY_SETUP, // the entry points before this one take batches
    ENTRY_COUNT
} entry_t;
#undef ENTRY

typedef unsigned entry_set_t;
static_assert(ENTRY_COUNT < 32, "entry_set_t needs a bit for each entry point, and one for none");

#define ENTRY_BIT(entry) (1u << (entry))
#define ENTRIES_VALUE (ENTRY_BIT(ENTRY_EVAL) | ENTRY_BIT(ENTRY_EVAL_COS))
#define ENTRIES_PDF ENTRY_BIT(ENTRY_PDF)
#define ENTRIES_SAMPLER (ENTRY_BIT(ENTRY_SAMPLE) | ENTRY_BIT(ENTRY_DIRECTION))
// These configure a subject, and are not checked or timed themselves.
#define ENTRIES_AUXILIARY (ENTRY_BIT(ENTRY_ETA) | ENTRY_BIT(ENTRY_SETUP))

// The fields of output_batch_t that a return type fills. The scalar of a sample is its pdf.
enum { OUTPUT_VALUE = 1, OUTPUT_SCALAR = 2, OUTPUT_DIRECTION = 4, OUTPUT_DELTA = 8 };

// When directions from below the surface are mirrored to above it before a call.
typedef enum {
    FOLD_NEVER,
    FOLD_ALWAYS,
    FOLD_UNLESS_TRANSMITS,
    FOLD_UNLESS_SCATTERS_BELOW,
} fold_rule_t;

typedef struct {
    input_index_t input;
    int slot;
    bool is_scalar; // the function takes only the z component of the slot
} entry_argument_t;

typedef struct {
    const char *symbol;    // "sc_eval"; a plugin omits the prefix
    const char *signature; // the C prototype
    fold_rule_t fold_rule;
    unsigned input_mask, output_mask, slot_mask;
    int argument_count;
    entry_argument_t arguments[INPUT_SLOT_COUNT];
} entry_info_t;

extern const entry_info_t ENTRIES[ENTRY_COUNT];

// Returns the symbol of `entry` without its prefix, such as "eval".
const char *entry_get_name(entry_t entry);

// Returns whether `entry` returns an sc_scatter.
static inline bool entry_returns_sample(entry_t entry) {
    return ENTRIES[entry].output_mask & OUTPUT_DELTA;
}

// Returns the first member of `entries`, which must not be empty.
static inline entry_t entry_set_get_first(entry_set_t entries) {
    return (entry_t)g_bit_nth_lsf(entries, -1);
}

// Returns the entry point, absent from `entries`, of which the function name `name` is probably a
// misspelling, or ENTRY_COUNT if there is none.
entry_t entry_find_similar(const char *name, entry_set_t entries);

// Sets `entries` to the entry points among the function names `names`. Fails on a misspelling.
bool entry_set_from_names(GPtrArray *names, entry_set_t *entries, GError **error);

// Fails unless `entries`, those of the subject `spec`, include one that can be checked.
bool entry_set_validate(entry_set_t entries, const char *spec, GError **error);

#endif
