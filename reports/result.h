// The result of a run, which is the only input of the report writers.
#ifndef SC_REPORTS_RESULT_H
#define SC_REPORTS_RESULT_H

#include "reports/grid.h"

#include <stdint.h>

// Ordered from best to worst. Only a subject can have STATUS_ERROR: it could not be built or read.
typedef enum {
    STATUS_SKIPPED,
    STATUS_PASS,
    STATUS_ALLOWED,
    STATUS_INCONCLUSIVE,
    STATUS_FAIL,
    STATUS_ERROR,
    STATUS_COUNT
} status_t;

typedef struct {
    bool is_set;
    float components[GRID_DIRECTION_SIZE];
} result_vector_t;

enum { RESULT_MAX_INPUTS = 6, RESULT_MAX_INPUT_VECTORS = 4 };

// An input of a call other than wo and wi: a scalar, a vector, or a list of vectors.
typedef struct {
    const char *name;   // static or interned
    guint vector_count; // 0 for a scalar, which is vectors[0][0]
    float vectors[RESULT_MAX_INPUT_VECTORS][GRID_DIRECTION_SIZE];
} result_input_t;

// The parameters and inputs at which a check measured a value.
typedef struct {
    float *params; // one for each parameter of the subject; NULL if the location is absent
    result_vector_t wo, wi;
    guint input_count;
    result_input_t inputs[RESULT_MAX_INPUTS];
    double value;        // in the check's unit
    char *description;   // what was measured
    char *rerun_command; // a shell command that starts with "shadecheck "
} result_location_t;

typedef enum { CASE_VIEW, CASE_RANDOM, CASE_EDGES, CASE_OTHER, CASE_KIND_COUNT } case_kind_t;

// A test case: one set of parameter values, with a fixed view, random views or edge-case inputs.
typedef struct {
    case_kind_t kind;
    uint64_t seed;
    float *params;
    result_vector_t wo;
    float min_cosine; // 0 unless it differs from the subject's, as in a replayed test case
    bool is_filtered; // only some of its failures were recorded, and none of its passes
} result_case_t;

// The metric of a check in one test case.
typedef struct {
    guint case_index;
    status_t status;
    double value, error;
} result_point_t;

// One distinct cause of a check's status.
typedef struct {
    status_t status;
    result_location_t location;
    size_t count; // of the test cases or calls with this cause
    char *hint, *allow_declaration;
    char *region; // the `where` conditions that its calls meet; NULL if the check has one cause
} result_finding_t;

typedef struct {
    char *id, *unit;
    status_t status;
    size_t case_count;
    double worst_value, tolerance;
    char *hint;                 // the diagnosed cause; for a skipped check, what would enable it
    char *allow_declaration;    // the declaration that would accept its status
    char *allow_reason;         // why it is allowed
    result_location_t location; // for a failure, shrunk toward the default parameters
    result_location_t worst_location; // set only if shrinking moved away from the worst case
    GArray *findings;                 // of result_finding_t, the most harmful first
    GArray *series;                   // of result_point_t
    GArray *inapplicable_cases; // of guint: the test cases in which it ran and gave no outcome
    guint spilled_inconclusive_count; // the inconclusive points of a spilled series
    bool predates_findings; // it was read from JSON without `findings`, and is written the same way
} result_check_t;

typedef struct {
    char *name;
    float minimum, maximum, default_value;
    bool is_logarithmic;
} result_param_t;

// The position of a subject in a sharded run.
typedef struct {
    guint32 run_hash;                     // a hash of the run's subject paths and options
    guint32 subject_index, subject_count; // `subject_count` is 0 if the run was not sharded
} result_shard_origin_t;

typedef struct {
    char *name, *spec;
    char **defines;      // the macros of --declare, as NAME=BODY; NULL if they were not stored
    float min_cosine;    // the smallest |cos theta| of generated directions; 0 if it was not stored
    char **properties;   // such as "expect ndf"; NULL if they were not stored
    char *error_message; // why it could not be checked, or NULL
    GArray *params;      // of result_param_t
    GArray *cases;       // of result_case_t
    GArray *checks;      // of result_check_t
    GPtrArray *notes;    // of char *
    GPtrArray *grids;    // of result_grid_t
    GBytes *lit_png, *furnace_png; // preview images of a sphere, or NULL
    float *furnace_params;         // the parameter values in `furnace_png`; NULL for the defaults
    result_shard_origin_t shard_origin;
    size_t spill_offset, spill_size; // see result_spill.h; the size is 0 if not spilled
} result_subject_t;

typedef struct {
    uint32_t seed;
    char *effort;
    GPtrArray *subjects;          // of result_subject_t
    size_t missing_subject_count; // the subjects of a sharded run that no shard provided
} result_t;

// Creates an empty result. A result and its subjects own all of the memory that they point to.
result_t *result_create(uint32_t seed, const char *effort);

// Frees `result` and releases its subjects.
void result_free(result_t *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(result_t, result_free)

// Appends an empty subject to `result` and returns it. The strings are copied.
result_subject_t *result_add_subject(result_t *result, const char *name, const char *spec);

// Releases a reference to `subject`, which is a GLib reference-counted box.
void result_subject_unref(result_subject_t *subject);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(result_subject_t, result_subject_unref)

// Appends a skipped check to `subject`. The returned pointer is valid until the next check is
// added.
result_check_t *result_add_check(result_subject_t *subject, const char *id, const char *unit);

// Returns a deep copy of `location`, which has `param_count` parameters.
result_location_t result_copy_location(guint param_count, const result_location_t *location);

// Frees the contents of `location`.
void result_clear_location(result_location_t *location);

// Returns the location of the worst value of `check`.
static inline const result_location_t *result_get_worst_location(const result_check_t *check) {
    return check->worst_location.params ? &check->worst_location : &check->location;
}

// Returns the name of `status` in JSON and reports.
const char *status_get_name(status_t status);

// Returns the name of `kind` in JSON.
const char *case_kind_get_name(case_kind_t kind);

// Returns the check `id` of `subject`, or NULL.
const result_check_t *result_find_check(const result_subject_t *subject, const char *id);

// Returns the grid of `quantity` for the check `check_id`, or NULL.
const result_grid_t *result_find_grid(const result_subject_t *subject, const char *check_id,
                                      const char *quantity);

// Returns the index of the parameter `name`, or -1.
int result_find_param(const result_subject_t *subject, const char *name);

// Returns a unique label for each subject: its name, or its path if names collide, with a number if
// paths collide too. Free the array with g_strfreev.
char **result_build_labels(const result_t *result);

// Returns the number of inconclusive test cases of `check`.
guint result_count_inconclusive_cases(const result_check_t *check);

// Returns the worst status of the subject's checks. An allowed failure counts as a pass.
status_t result_subject_get_verdict(const result_subject_t *subject);

// Returns the worst verdict of any subject; at best inconclusive if a shard is missing.
status_t result_get_verdict(const result_t *result);

typedef struct {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
} float_string_t;

// Returns the shortest decimal that parses back to `x`.
float_string_t result_format_float(float x);

#endif
