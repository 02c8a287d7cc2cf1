// A cause is a set of failed calls of one entry point whose inputs meet the same degenerate
// conditions, such as a view on the horizon. `finite` and `runs` report each cause separately.
#ifndef SC_PROBES_CAUSE_H
#define SC_PROBES_CAUSE_H

#include "suite/declarations/contract.h"
#include "suite/subjects/batch.h"

typedef enum {
    CAUSE_NON_FINITE,
    CAUSE_CRASH, // also an exit or an exception
    CAUSE_TIMEOUT,
    CAUSE_NONDETERMINISM,
    CAUSE_STALE_STATE,
    CAUSE_KIND_COUNT
} cause_kind_t;

// A closed interval of each call variable. The bounds are infinite if it is unknown or
// unrestricted.
typedef struct {
    float lower[CALL_VARIABLE_COUNT], upper[CALL_VARIABLE_COUNT];
} call_bounds_t;

typedef struct {
    int check_index;
    cause_kind_t kind;
    entry_t entry;           // ENTRY_COUNT if the failure is not in a call
    unsigned condition_mask; // the degenerate conditions that all of the calls meet
    int allow_index;         // the `allow` line that matches the calls, or -1
    size_t count;            // of failed calls
    size_t direct_count;     // of those that meet no condition outside `condition_mask`
    call_bounds_t bounds;    // of the failed calls
    bool has_call;
    call_record_t call; // an example, valid if `has_call`
    char description[200];
} cause_t;

// Returns the degenerate conditions that the inputs of `call` meet, as a bit mask.
unsigned cause_classify_call(const call_record_t *call);

// Returns the cause of one failure of `entry`, without a description. `call` is NULL if the inputs
// are unknown or irrelevant. `contract` and `params` determine its `allow` line.
cause_t cause_create(int check_index, cause_kind_t kind, entry_t entry, const call_record_t *call,
                     const contract_t *contract, const float *params);

// Returns the variables of `cause`, with the numeric ones set to `values`.
call_variables_t cause_get_variables(const cause_t *cause, const float values[CALL_VARIABLE_COUNT]);

// Returns whether two causes have the same check, kind and entry point.
bool cause_has_same_symptom(const cause_t *cause, const cause_t *other);

// Adds the calls of `other` to `cause`, which keeps its example.
void cause_merge(const cause_t *other, cause_t *cause);

// Returns the region of inputs that `cause` stands for: its conditions, and the range of its
// cosines, widened to fixed bounds so that it holds for other seeds.
call_bounds_t cause_get_region(const cause_t *cause);

// Returns whether the calls of `other` are special cases of `cause`, whose region is `region`.
bool cause_explains(const cause_t *cause, const call_bounds_t *region, const cause_t *other);

// Returns a rank that is lower for a cause whose inputs a renderer reaches more often.
int cause_get_rarity(const cause_t *cause);

// Orders two cause_t by their number of conditions, the fewest first.
int cause_compare_generality(const void *cause, const void *other);

// Adds `cause` to the array `causes`, or merges it with an element that has the same symptom,
// conditions and `allow` line. Returns the element that holds it.
cause_t *cause_list_add(const cause_t *cause, GArray *causes);

// Merges each element of `causes` into a more general one that explains it. If more than
// `max_count` remain, merges unrelated ones too, which widens their regions.
void cause_list_reduce(guint max_count, GArray *causes);

#endif
