#include "suite/probes/cause.h"

#include <math.h>
#include <string.h>

// The cosine of 0.08°. It includes the edge cases that are 1e-3 from an axis, and is 17 ulps below
// 1, so rounding does not move an exact case out of the condition.
#define NEAR_ONE 0.999999f
// The edge cases have the cosines 0.0175, 1e-4, 1e-7, 1e-12 and 0. These limits lie between them.
#define GRAZING 1e-3f
#define NEAR_ZERO 1e-6f

// How often a renderer reaches an input, in descending order.
enum {
    RARITY_ORDINARY,
    RARITY_COMMON,     // in ordinary scenes: a surface that faces the camera, a light at the camera
    RARITY_OCCASIONAL, // one sample in millions, or the first points of a stratified sequence
    RARITY_RARE,       // only through rounding at a silhouette
    RARITY_CULLED,     // renderers usually return before the call
};

typedef struct {
    call_variable_t variable;
    float lower, upper;
    int rarity;
} degenerate_condition_t;

#define COSINE_CONDITIONS(variable)                                                                \
    {variable, -GRAZING, GRAZING, RARITY_COMMON}, {variable, -NEAR_ZERO, NEAR_ZERO, RARITY_RARE},  \
        {variable, 0, 0, RARITY_CULLED}, {variable, NEAR_ONE, INFINITY, RARITY_COMMON},            \
        {variable, 1, 1, RARITY_COMMON}, {variable, -INFINITY, -NEAR_ONE, RARITY_COMMON}, {        \
        variable, -1, -1, RARITY_COMMON                                                            \
    }
#define RANDOM_NUMBER_CONDITIONS(variable)                                                         \
    {variable, -INFINITY, NEAR_ZERO, RARITY_OCCASIONAL}, {variable, 0, 0, RARITY_OCCASIONAL}, {    \
        variable, NEAR_ONE, INFINITY, RARITY_OCCASIONAL                                            \
    }

// A stricter condition implies the wider ones on its variable, so a cause that holds near the
// horizon also explains the calls on it.
static const degenerate_condition_t CONDITIONS[] = {
    COSINE_CONDITIONS(CALL_COS_O),
    COSINE_CONDITIONS(CALL_COS_I),
    {CALL_COS_H, NEAR_ONE, INFINITY, RARITY_COMMON},
    {CALL_COS_OI, NEAR_ONE, INFINITY, RARITY_COMMON},
    {CALL_COS_OI, -NEAR_ZERO, NEAR_ZERO, RARITY_OCCASIONAL},
    {CALL_COS_OI, -INFINITY, -NEAR_ONE, RARITY_RARE},
    RANDOM_NUMBER_CONDITIONS(CALL_U_X),
    RANDOM_NUMBER_CONDITIONS(CALL_U_Y),
    RANDOM_NUMBER_CONDITIONS(CALL_U_Z),
    // The axes of the concentric map of a disk.
    {CALL_U_X, 0.5f, 0.5f, RARITY_OCCASIONAL},
    {CALL_U_Y, 0.5f, 0.5f, RARITY_OCCASIONAL},
};
static_assert(G_N_ELEMENTS(CONDITIONS) <= 32, "a condition mask has 32 bits");

// With fewer calls, all could lie in a part of a cosine's range by coincidence. 32 uniform calls
// leave the last COSINE_MARGIN of [0, 1] empty with a probability of 0.85^32 = 0.006.
enum { MIN_RANGE_CALL_COUNT = 32 };
constexpr float COSINE_MARGIN = 0.15f;

// If a cause held throughout its region, its own conditions would have about as many failed calls
// as any special case. One with more than this multiple is a separate cause. Empirical.
enum { MAX_SPECIAL_CASE_RATIO = 8 };

static void compute_variables(const call_record_t *call, float values[CALL_VARIABLE_COUNT]) {
    unsigned input_mask = call ? ENTRIES[call->entry].input_mask : 0;
    for (int k = 0; k < CALL_VARIABLE_COUNT; k++)
        values[k] = NAN;
    if (call && isfinite(call->cos_i))
        values[CALL_COS_I] = call->cos_i;
    if (input_mask & INPUT_WO)
        values[CALL_COS_O] = call->wo.v[2];
    for (int c = 0; c < VEC3_SIZE && (input_mask & INPUT_U); c++)
        values[CALL_U_X + c] = call->arg.v[c];
    if (!(input_mask & INPUT_WO) || !(input_mask & INPUT_WI))
        return;
    double dot_product = 0, sum_length2 = 0;
    for (int c = 0; c < VEC3_SIZE; c++) {
        double sum = (double)call->wo.v[c] + call->arg.v[c];
        dot_product += (double)call->wo.v[c] * call->arg.v[c];
        sum_length2 += sum * sum;
    }
    values[CALL_COS_OI] = (float)dot_product;
    if (sum_length2 > 0)
        values[CALL_COS_H] =
            (float)(fabs((double)call->wo.v[2] + call->arg.v[2]) / sqrt(sum_length2));
}

static unsigned classify_variables(const float values[CALL_VARIABLE_COUNT]) {
    // With one direction at a pole, the other's cosine determines the variables of the pair.
    bool has_pole = fabsf(values[CALL_COS_O]) >= NEAR_ONE || fabsf(values[CALL_COS_I]) >= NEAR_ONE;
    unsigned condition_mask = 0;
    for (unsigned k = 0; k < G_N_ELEMENTS(CONDITIONS); k++) {
        call_variable_t variable = CONDITIONS[k].variable;
        if (values[variable] >= CONDITIONS[k].lower && values[variable] <= CONDITIONS[k].upper &&
            !(has_pole && (variable == CALL_COS_H || variable == CALL_COS_OI)))
            condition_mask |= 1u << k;
    }
    return condition_mask;
}

unsigned cause_classify_call(const call_record_t *call) {
    float values[CALL_VARIABLE_COUNT];
    compute_variables(call, values);
    return classify_variables(values);
}

call_variables_t cause_get_variables(const cause_t *cause,
                                     const float values[CALL_VARIABLE_COUNT]) {
    static const char *const FAILURE_NAMES[CAUSE_KIND_COUNT] = {
        [CAUSE_CRASH] = "crash",
        [CAUSE_TIMEOUT] = "timeout",
        [CAUSE_NONDETERMINISM] = "nondeterminism",
        [CAUSE_STALE_STATE] = "stale-state"};
    call_variables_t variables = {.labels = {[CALL_LABEL_ENTRY] = cause->entry < ENTRY_COUNT
                                                                      ? ENTRIES[cause->entry].symbol
                                                                      : nullptr,
                                             [CALL_LABEL_FAILURE] = FAILURE_NAMES[cause->kind]}};
    memcpy(variables.values, values, sizeof variables.values);
    return variables;
}

cause_t cause_create(int check_index, cause_kind_t kind, entry_t entry, const call_record_t *call,
                     const contract_t *contract, const float *params) {
    float values[CALL_VARIABLE_COUNT];
    compute_variables(call, values);
    cause_t cause = {
        check_index,     kind, entry, classify_variables(values), .count = 1, .direct_count = 1,
        .has_call = call};
    if (call)
        cause.call = *call;
    for (int k = 0; k < CALL_VARIABLE_COUNT; k++) {
        cause.bounds.lower[k] = isnan(values[k]) ? -INFINITY : values[k];
        cause.bounds.upper[k] = isnan(values[k]) ? INFINITY : values[k];
    }
    call_variables_t variables = cause_get_variables(&cause, values);
    cause.allow_index = contract_find_call_allowance(contract, check_index, params, &variables);
    return cause;
}

bool cause_has_same_symptom(const cause_t *cause, const cause_t *other) {
    return cause->check_index == other->check_index && cause->kind == other->kind &&
           cause->entry == other->entry;
}

void cause_merge(const cause_t *other, cause_t *cause) {
    cause->count += other->count;
    cause->direct_count += other->condition_mask == cause->condition_mask ? other->direct_count : 0;
    for (int k = 0; k < CALL_VARIABLE_COUNT; k++) {
        cause->bounds.lower[k] = MIN(cause->bounds.lower[k], other->bounds.lower[k]);
        cause->bounds.upper[k] = MAX(cause->bounds.upper[k], other->bounds.upper[k]);
    }
}

// Returns an upper bound of at least `max_cosine` + COSINE_MARGIN, which does not cross the
// horizon.
static float widen_cosine(float max_cosine) {
    static const float BOUNDS[] = {-0.75f, -0.5f, -0.25f, 0, 0.25f, 0.5f, 0.75f};
    for (size_t k = 0; k < G_N_ELEMENTS(BOUNDS); k++)
        if (max_cosine + (BOUNDS[k] == 0 ? 0 : COSINE_MARGIN) <= BOUNDS[k])
            return BOUNDS[k];
    return INFINITY;
}

// A sampler's wi is an output.
static bool is_output_variable(const cause_t *cause, call_variable_t variable) {
    return variable == CALL_COS_I && cause->entry < ENTRY_COUNT &&
           !(ENTRIES[cause->entry].input_mask & INPUT_WI);
}

call_bounds_t cause_get_region(const cause_t *cause) {
    call_bounds_t region;
    for (call_variable_t k = 0; k < CALL_VARIABLE_COUNT; k++) {
        // A crash ends its test case at the first failed call, so its bounds are not
        // representative.
        bool has_range = (k == CALL_COS_O || k == CALL_COS_I) && !is_output_variable(cause, k) &&
                         cause->kind == CAUSE_NON_FINITE && cause->count >= MIN_RANGE_CALL_COUNT;
        region.lower[k] = has_range ? 0 - widen_cosine(-cause->bounds.lower[k]) : -INFINITY;
        region.upper[k] = has_range ? widen_cosine(cause->bounds.upper[k]) : INFINITY;
    }
    for (unsigned k = 0; k < G_N_ELEMENTS(CONDITIONS); k++) {
        call_variable_t variable = CONDITIONS[k].variable;
        if (cause->condition_mask >> k & 1) {
            region.lower[variable] = MAX(region.lower[variable], CONDITIONS[k].lower);
            region.upper[variable] = MIN(region.upper[variable], CONDITIONS[k].upper);
        }
    }
    return region;
}

bool cause_explains(const cause_t *cause, const call_bounds_t *region, const cause_t *other) {
    bool is_explained = cause_has_same_symptom(cause, other) &&
                        other->direct_count <= MAX_SPECIAL_CASE_RATIO * cause->direct_count;
    for (int k = 0; k < CALL_VARIABLE_COUNT; k++)
        is_explained &= other->bounds.lower[k] >= region->lower[k] &&
                        other->bounds.upper[k] <= region->upper[k];
    return is_explained;
}

int cause_get_rarity(const cause_t *cause) {
    int rarity = RARITY_ORDINARY;
    for (unsigned k = 0; k < G_N_ELEMENTS(CONDITIONS); k++)
        if ((cause->condition_mask >> k & 1) && !is_output_variable(cause, CONDITIONS[k].variable))
            rarity = MAX(rarity, CONDITIONS[k].rarity);
    return rarity;
}

cause_t *cause_list_add(const cause_t *cause, GArray *causes) {
    for (guint i = causes->len; i-- > 0;) {
        cause_t *element = &g_array_index(causes, cause_t, i);
        if (element->condition_mask == cause->condition_mask &&
            element->allow_index == cause->allow_index && element->has_call == cause->has_call &&
            cause_has_same_symptom(element, cause)) {
            cause_merge(cause, element);
            return element;
        }
    }
    g_array_append_vals(causes, cause, 1);
    return &g_array_index(causes, cause_t, causes->len - 1);
}

int cause_compare_generality(const void *cause, const void *other) {
    return __builtin_popcount(((const cause_t *)cause)->condition_mask) -
           __builtin_popcount(((const cause_t *)other)->condition_mask);
}

// Merges the last element into one with the same symptom and `allow` line. If there is none, it is
// merged into its predecessor, which then matches no line.
static void merge_last_cause(GArray *causes) {
    cause_t *last = &g_array_index(causes, cause_t, causes->len - 1), *target = last - 1;
    for (cause_t *element = (cause_t *)(void *)causes->data; element < last; element++)
        if (cause_has_same_symptom(element, last) && element->allow_index == last->allow_index)
            target = element;
    cause_merge(last, target);
    target->condition_mask &= last->condition_mask;
    target->allow_index = target->allow_index == last->allow_index ? last->allow_index : -1;
    g_array_set_size(causes, causes->len - 1);
}

void cause_list_reduce(guint max_count, GArray *causes) {
    g_array_sort(causes, cause_compare_generality);
    for (guint i = 0; i < causes->len; i++) {
        cause_t *cause = &g_array_index(causes, cause_t, i);
        call_bounds_t region = cause_get_region(cause);
        for (guint k = causes->len - 1; k > i; k--) {
            const cause_t *other = &g_array_index(causes, cause_t, k);
            if (other->allow_index == cause->allow_index && cause_explains(cause, &region, other)) {
                cause_merge(other, cause);
                g_array_remove_index(causes, k);
            }
        }
    }
    while (causes->len > max_count)
        merge_last_cause(causes);
}
