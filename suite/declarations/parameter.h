// A subject's parameter, and the mapping between its values and the unit interval.
#ifndef SC_DECLARATIONS_PARAMETER_H
#define SC_DECLARATIONS_PARAMETER_H

enum { MAX_PARAMS = 64, MAX_PARAM_VALUES = 64 };

// A closed range, or a list of values.
typedef struct {
    char *name;
    float min, max, default_value;
    bool is_logarithmic;
    float declared_range[2];        // `min` and `max` before any --set override
    int value_count;                // 0 for a range
    float values[MAX_PARAM_VALUES]; // in ascending order
    int line_number;                // in the subject's source; 0 for --declare
} parameter_t;

// Returns the value at `fraction`, in [0, 1], of the range or list of `param`. Values inside a
// range are rounded to about five significant digits.
float parameter_from_fraction(const parameter_t *param, double fraction);

// Returns the fraction that parameter_from_fraction maps to `value`.
double parameter_to_fraction(const parameter_t *param, float value);

// Returns whether `param` has more than one value.
static inline bool parameter_is_variable(const parameter_t *param) {
    return param->min < param->max;
}

#endif
