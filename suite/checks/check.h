// The descriptor of a check, the test case that it receives, and the registry of all checks.
// A check runs in a worker process, fills an outcome, and prints nothing.
#ifndef SC_CHECKS_CHECK_H
#define SC_CHECKS_CHECK_H

#include "suite/probes/compare.h"
#include "suite/probes/view_estimator.h"

// The build defines SC_CHECKS as CHECK(name) for each file suite/checks/name.c except check.c.
// That file defines the descriptor `check_name`.
// NOLINTNEXTLINE(bugprone-macro-parentheses): each expansion is one term of a sum.
#define CHECK(name) +1
enum { CHECK_COUNT = 0 SC_CHECKS };
#undef CHECK

// An index into CHECKS.
typedef int check_index_t;

// What a test case evaluates, at one setting of the subject's parameters.
typedef enum {
    TEST_CASE_VIEW,        // integrals, samples and direction pairs at one view direction
    TEST_CASE_RANDOM,      // direction pairs and samples at random view directions
    TEST_CASE_EDGE_INPUTS, // constructed edge cases
    TEST_CASE_SINGLE_CALL, // one call of an entry point
    TEST_CASE_FINGERPRINT, // a digest of the outputs for fixed inputs
    TEST_CASE_PEAK,        // the shape of one entry point's specular peak
    TEST_CASE_KIND_COUNT
} test_case_kind_t;

typedef struct {
    test_case_kind_t kind;
    probe_t *probe;
    view_estimator_t *view; // for TEST_CASE_VIEW
    vec3_t wo;              // for TEST_CASE_VIEW
    uint64_t seed;
    float min_cosine;          // the smallest |cos theta| of the directions in this run
    check_index_t check_index; // the check that is running
    double tolerance;          // the tolerance of that check
    // For TEST_CASE_VIEW: if this is a call of sc_area_light, it replaces the generated lights.
    const call_record_t *call;
    // A second estimator for TEST_CASE_VIEW. A check that uses it must configure it first.
    view_estimator_t *model_view;
} test_case_t;

// Ordered from best to worst.
typedef enum {
    VERDICT_NONE,
    VERDICT_PASS,
    VERDICT_ALLOWED,
    VERDICT_ABORTED,
    VERDICT_UNDECIDED,
    VERDICT_FAIL
} verdict_t;

#define SCORE_FIELDS                                                                               \
    verdict_t verdict;                                                                             \
    bool has_call;       /* the outcome describes one call, and not a whole view */                \
    bool is_timeout;     /* that call did not return */                                            \
    double value, error; /* in the check's unit */                                                 \
    double tolerance;    /* overrides the check's tolerance, unless it is 0 */                     \
    const allow_declaration_t *allow_line /* set in the parent process */

// The numeric part of an outcome. A run stores one for each test case and check.
typedef struct {
    SCORE_FIELDS;
} score_t;

// The result of one check on one test case.
typedef struct {
    union {
        score_t score;
        struct {
            SCORE_FIELDS;
        };
    };
    call_record_t call;    // valid if `has_call`
    char description[200]; // what was measured, for the report
} outcome_t;

typedef void check_fn_t(const test_case_t *test_case, outcome_t *outcome);

// The common bugs that suite/diagnosis can test for after a check has failed.
enum {
    HINT_TRANSPORT_MODE = 1 << 0,    // radiance and importance transport are confused
    HINT_INVERTED_IOR = 1 << 1,      // the factor (n_o / n_i)² is inverted
    HINT_CONSTANT_FACTOR = 1 << 2,   // the tested term is off by π, 2, 4, eta² or similar
    HINT_COSINE = 1 << 3,            // a cosine factor is missing, repeated or swapped
    HINT_DOUBLE_FRESNEL = 1 << 4,    // the Fresnel term is applied twice
    HINT_JACOBIAN = 1 << 5,          // the pdf lacks the Jacobian of the reflection
    HINT_PEAK_QUANTIZATION = 1 << 6, // float cancellation quantizes the specular peak
    HINT_PEAK_CLAMPING = 1 << 7,     // an epsilon or a clamp lowers the specular peak
    HINT_SAMPLER_PARAMETER = 1 << 8, // the sampler and the pdf use different parameter values
    HINT_Y_UP = 1 << 9,              // the subject takes +Y as the normal

    // The bugs that change the magnitude of f.
    HINTS_VALUE_SCALE =
        HINT_TRANSPORT_MODE | HINT_INVERTED_IOR | HINT_CONSTANT_FACTOR | HINT_PEAK_QUANTIZATION,
    // The bugs that change the integral of a normalized distribution.
    HINTS_NORMALIZATION =
        HINT_CONSTANT_FACTOR | HINT_PEAK_QUANTIZATION | HINT_PEAK_CLAMPING | HINT_Y_UP,
};

// The term of the subject that a check tests, and that hints therefore correct.
typedef enum { TERM_VALUE, TERM_PDF, TERM_NDF } tested_term_t;

// Whether a check is a one-sided limit on the albedo.
typedef enum { ALBEDO_LIMIT_NONE, ALBEDO_LIMIT_UPPER, ALBEDO_LIMIT_LOWER } albedo_limit_t;

// The grids that are collected for the plots of a check.
typedef enum {
    CHECK_PLOT_NONE,
    CHECK_PLOT_ALBEDO,
    CHECK_PLOT_RECIPROCITY,
    CHECK_PLOT_HISTOGRAM,
    CHECK_PLOT_LOBES,
    CHECK_PLOT_FRESNEL,
    CHECK_PLOT_KIND_COUNT
} check_plot_kind_t;

// All that the rest of the program knows about a check. Only the strings and one callback are
// required.
typedef struct {
    const char *id, *summary, *unit;
    // Checks run and are reported in ascending order. Those that leave it 0 come last, by id.
    unsigned order;
    double tolerance; // the default, in `unit`

    // Returns what the user must do to enable the check, or NULL if the check applies.
    const char *(*get_skip_reason)(const contract_t *contract, entry_set_t entries);
    // The skip reason to report if the check applies but no test case gives an outcome.
    const char *no_outcome_reason;

    check_fn_t *run_case[TEST_CASE_KIND_COUNT];
    // Runs at the end of every test case, after `run_case` of all checks.
    check_fn_t *finalize_case;
    // Returns the output validator's record that this check reports, so that the validator
    // applies this check's `allow` lines to it.
    violation_t *(*get_violation)(probe_t *probe);

    unsigned integrand_mask;   // the components that it requests from the view estimator
    bool has_custom_integrand; // it integrates something other than those components

    unsigned hint_mask; // of HINT_*
    tested_term_t tested_term;
    albedo_limit_t albedo_limit;
    check_plot_kind_t plot_kind;

    bool tests_back_face;     // it also runs for views from below a one-sided surface
    bool is_view_independent; // one view for each setting of the parameters is enough
    bool tests_approximation; // of a table or a fit, which need not extend past the sweep's views
    bool is_symmetric;        // a failure at (wo, wi) is also a failure at (wi, wo)
    bool is_expensive;        // the sweep omits it from the additional inexpensive cases
    bool is_additive;         // its values are counts, summed over the test cases
    bool is_searchable;       // its value is smooth, so the search maximizes it even on a pass
    bool is_fraction;         // its value is at most 1, so an `allow` bound of 1 accepts anything
} check_t;

#define CHECK(name) extern const check_t check_##name;
SC_CHECKS
#undef CHECK

// The CHECK_COUNT descriptors, sorted by `order`.
extern const check_t *const *const CHECKS;

// Returns the index of the descriptor `check` in CHECKS.
check_index_t check_get_index(const check_t *check);

// Returns the ids of CHECKS, as a NULL-terminated array.
const char *const *check_get_ids(void);

// Returns whether a check uses numerical integration, so that a higher budget may change its
// verdict.
static inline bool check_uses_integration(check_index_t check_index) {
    return CHECKS[check_index]->integrand_mask || CHECKS[check_index]->has_custom_integrand;
}

// Returns the tolerance of a check: that of its last `tolerance` line in `contract`, or the
// default.
double check_get_tolerance(check_index_t check_index, const contract_t *contract);

// Returns what the user must do to enable a check for a subject with this `contract` and these
// `entries`, or NULL if the check applies.
const char *check_get_skip_reason(check_index_t check_index, const contract_t *contract,
                                  entry_set_t entries);

#endif
