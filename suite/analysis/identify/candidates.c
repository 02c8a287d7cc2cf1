// Enumerates the candidate models from the registry of reference quantities.
#include "suite/analysis/identify/candidates.h"

#include "reference/quantities.h"

static bool is_applicable(const ref_quantity *quantity, const sample_set_t *samples) {
    // An argument whose sweep range is one value, such as a table size, marks an approximation
    // method.
    for (size_t i = 0; quantity->parameters[i]; i++)
        if (quantity->parameters[i]->low == quantity->parameters[i]->high)
            return false;
    if (quantity->properties & REF_STOCHASTIC)
        return false;
    return quantity->role == samples->role ||
           (quantity->role == REF_BTDF && samples->role == REF_BRDF &&
            samples->properties.transmits && !samples->properties.is_thin);
}

static bool is_replaced(const ref_quantity *quantity, fit_slot_set_t optional_slots,
                        const char *name) {
    for (size_t i = 0; quantity->parameters[i]; i++)
        if ((optional_slots & FIT_SLOT_BIT(i)) &&
            g_strcmp0(quantity->parameters[i]->replaces, name) == 0)
            return true;
    return false;
}

// Counts the arguments. All lobe widths count as one, and so do r0 and the eta that replaces it.
static int compute_complexity(const ref_quantity *quantity, fit_slot_set_t optional_slots) {
    int has_width = 0, other_count = 0;
    for (size_t i = 0; quantity->parameters[i]; i++) {
        const ref_parameter *argument = quantity->parameters[i];
        has_width |= argument->log;
        other_count += !argument->log && !argument->replaces &&
                       (!argument->needs || (optional_slots & FIT_SLOT_BIT(i)));
    }
    return has_width + other_count;
}

static bool is_delta_only(const candidate_model_t *model) {
    return (model->quantity->properties & REF_DELTA) &&
           model->quantity->at(model->default_values, REF_NORMAL, REF_NORMAL) == 0;
}

// Appends the variant with `optional_slots`, unless ref_bind rejects that set of arguments.
static void add_variant(const ref_quantity *quantity, fit_slot_set_t optional_slots,
                        GArray *candidates) {
    candidate_model_t model = {quantity,
                               FIT_SLOT_BIT(FIT_SLOT_SCALE),
                               {[FIT_SLOT_SCALE] = 1},
                               compute_complexity(quantity, optional_slots)};
    const char *names[REF_MAX_PARAMETERS];
    double values[REF_MAX_PARAMETERS];
    size_t argument_count = 0;
    for (size_t i = 0; quantity->parameters[i]; i++) {
        const ref_parameter *argument = quantity->parameters[i];
        if (argument->optional ? !(optional_slots & FIT_SLOT_BIT(i))
                               : is_replaced(quantity, optional_slots, argument->name))
            continue;
        model.slot_mask |= FIT_SLOT_BIT(i);
        names[argument_count] = argument->name;
        values[argument_count++] = argument->preset;
    }
    if (quantity->role == REF_BRDF || quantity->role == REF_BTDF)
        model.slot_mask |= FIT_SLOT_BIT(FIT_SLOT_LAMBERT);
    if (quantity == REF(brdf_lambert)) {
        model.slot_mask = FIT_SLOT_BIT(FIT_SLOT_LAMBERT);
        model.default_values[FIT_SLOT_SCALE] = 0;
        model.complexity = 0;
    }
    ref_error bind_error;
    if (ref_bind(quantity, argument_count, names, values, model.default_values, &bind_error) &&
        !is_delta_only(&model))
        g_array_append_val(candidates, model);
}

static int compare_complexity(const void *a, const void *b) {
    return ((const candidate_model_t *)a)->complexity - ((const candidate_model_t *)b)->complexity;
}

GArray *candidate_list_models(const sample_set_t *samples) {
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(candidate_model_t));
    const ref_quantity *quantity;
    for (size_t index = 0; (quantity = ref_quantity_number(index)); index++) {
        if (!is_applicable(quantity, samples))
            continue;
        fit_slot_set_t optional_slots = 0, subset = 0;
        for (size_t i = 0; quantity->parameters[i]; i++)
            optional_slots |= quantity->parameters[i]->optional ? FIT_SLOT_BIT(i) : 0;
        // Enumerate all subsets of optional_slots, starting with the empty set.
        do
            add_variant(quantity, subset, candidates);
        while ((subset = (subset - optional_slots) & optional_slots));
    }
    g_array_sort(candidates, compare_complexity);
    return candidates;
}

const char *candidate_get_slot_name(const candidate_model_t *model, int slot) {
    return slot == FIT_SLOT_SCALE     ? "scale"
           : slot == FIT_SLOT_LAMBERT ? "Lambert's rho"
                                      : model->quantity->parameters[slot]->name;
}

bool candidate_accepts_value(const candidate_model_t *model, int slot, double value) {
    if (slot >= FIT_SLOT_SCALE)
        return value >= 0;
    const ref_parameter *argument = model->quantity->parameters[slot];
    return value >= argument->min && value <= argument->max;
}
