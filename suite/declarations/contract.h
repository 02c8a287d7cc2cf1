// The contract of a subject: its parameters, and the physical properties that it declares.
// docs/adapters.md describes the declarations.
#ifndef SC_DECLARATIONS_CONTRACT_H
#define SC_DECLARATIONS_CONTRACT_H

#include "reference/quantity.h"
#include "suite/declarations/parameter.h"

#include <glib.h>

enum { MAX_EXPECTATIONS = 16, MAX_CONDITIONS = 8 };

// The limit for a line with conditions on a call, which may bound each of its variables.
enum { MAX_CALL_CONDITIONS = 24 };

// A value in a declaration: NUMBER, PARAM or PARAM^NUMBER.
typedef struct {
    int param_index; // -1 for a constant
    double number;   // the constant, or the parameter's exponent
} expression_t;

// The numeric variables of a call. Those after the two cosines, and the labels, are accepted only
// in an `allow` line of a check that counts failed calls.
typedef enum {
    CALL_COS_O,
    CALL_COS_I,
    CALL_COS_H,  // |z| of the normalized wo + wi
    CALL_COS_OI, // the dot product of wo and wi
    CALL_U_X,
    CALL_U_Y,
    CALL_U_Z,
    CALL_VARIABLE_COUNT
} call_variable_t;

// The variables of a call whose values are names.
typedef enum { CALL_LABEL_ENTRY, CALL_LABEL_FAILURE, CALL_LABEL_COUNT } call_label_t;

extern const char *const CALL_VARIABLE_NAMES[CALL_VARIABLE_COUNT];
extern const char *const CALL_LABEL_NAMES[CALL_LABEL_COUNT];

typedef struct {
    float values[CALL_VARIABLE_COUNT];    // NaN if unknown
    const char *labels[CALL_LABEL_COUNT]; // NULL if unknown
} call_variables_t;

// A `where` clause: a conjunction of comparisons. An empty list is true.
typedef struct {
    int count;
    struct {
        int variable_index; // a parameter index, or -1 minus a call_variable_t
        bool accepts_less, accepts_equal, accepts_greater;
        float number;
    } items[MAX_CALL_CONDITIONS];
    const char *labels[CALL_LABEL_COUNT]; // interned; NULL accepts any
} condition_list_t;

typedef enum {
    CLAIM_ISOTROPIC,
    CLAIM_LOSSLESS,
    CLAIM_ONE_SIDED,
    CLAIM_TWO_SIDED,
    CLAIM_LINEAR,
    CLAIM_STOCHASTIC,
    CLAIM_APPROXIMATE_PDF,
    CLAIM_COUNT
} claim_kind_t;

// A `claim` line.
typedef struct {
    claim_kind_t kind;
    int param_index; // only for CLAIM_LINEAR
    condition_list_t conditions;
} claim_declaration_t;

// A `transmits` line.
typedef struct {
    bool is_thin, transports_importance, has_eta;
    expression_t eta;
    condition_list_t conditions;
} transmits_declaration_t;

// An `expect` line. A line with a color argument is stored once for each channel.
typedef struct {
    const ref_quantity *quantity;
    size_t argument_count;
    char *argument_names[REF_MAX_PARAMETERS];
    expression_t argument_values[REF_MAX_PARAMETERS], scale;
    double tolerance;    // from `within`; 0 selects the check's tolerance
    bool is_per_channel; // applies only to `channel`
    int channel;
    condition_list_t conditions;
} expect_declaration_t;

// An `allow` line.
typedef struct {
    int check_index;
    bool allows_inconclusive;
    double max_deviation;
    condition_list_t conditions;
    char *reason;
    char *origin; // "FILE:LINE", or the --declare option
} allow_declaration_t;

// A `tolerance` line.
typedef struct {
    int check_index;
    double value;
} tolerance_declaration_t;

typedef struct {
    int param_count;
    parameter_t params[MAX_PARAMS];
    GArray *claims;        // of claim_declaration_t
    GArray *transmissions; // of transmits_declaration_t
    GArray *expectations;  // of expect_declaration_t
    GArray *allowances;    // of allow_declaration_t
    GArray *tolerances;    // of tolerance_declaration_t
} contract_t;

// Initializes an empty contract.
void contract_init(contract_t *contract);

// Frees the contents of `contract`.
void contract_clear(contract_t *contract);

// Returns the index of the parameter `name`, or -1 with `error` set. Letter case is ignored unless
// there is an exact match.
int contract_find_param(const contract_t *contract, const char *name, GError **error);

// Fixes a parameter at one value. `assignment` has the form NAME=X.
bool contract_override_param(contract_t *contract, const char *assignment, GError **error);

// Returns whether `contract` has a claim of this kind, ignoring the claim's conditions.
bool contract_has_claim(const contract_t *contract, claim_kind_t kind);

// Returns the `allow` line that accepts a failure of size `deviation` at these inputs, or NULL.
// If `deviation` is NaN, returns the line that accepts an inconclusive result.
const allow_declaration_t *contract_find_allowance(const contract_t *contract, int check_index,
                                                   double deviation, const float *params,
                                                   float cos_o, float cos_i);

// Returns the index of the `allow ... up-to` line that counts a failed call with these `variables`,
// or -1. Of several that match, it is the one with the largest bound.
int contract_find_call_allowance(const contract_t *contract, int check_index, const float *params,
                                 const call_variables_t *variables);

// Returns the value of `expression` at the parameter values `params`.
double expression_evaluate(const expression_t *expression, const float *params);

// Returns whether all `conditions` hold. A NaN cosine is unknown, and a comparison with an unknown
// cosine evaluates to `result_if_unknown`.
bool condition_list_evaluate(const condition_list_t *conditions, const float *params, float cos_o,
                             float cos_i, bool result_if_unknown);

// Returns whether all `conditions` hold for a call. None holds for an unknown variable.
bool condition_list_matches_call(const condition_list_t *conditions, const float *params,
                                 const call_variables_t *variables);

// Computes the `arguments` of the expected quantity at `params`. Returns false, with `bind_error`
// set, if they are outside the quantity's domain.
bool expect_declaration_bind_arguments(const expect_declaration_t *expectation, const float *params,
                                       double arguments[REF_MAX_PARAMETERS], ref_error *bind_error);

#endif
