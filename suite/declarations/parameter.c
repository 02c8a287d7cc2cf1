// Maps between the values of a parameter and the unit interval.
#include "suite/declarations/parameter.h"

#include <glib.h>
#include <math.h>

// Swept values are rounded, so that findings are easy to read and to type.
enum { SIGNIFICANT_DIGITS = 5 };

float parameter_from_fraction(const parameter_t *param, double fraction) {
    if (fraction <= 0 || fraction >= 1)
        return fraction <= 0 ? param->min : param->max;
    if (param->value_count > 0)
        return param->values[(int)(fraction * param->value_count)];
    double min = param->min, max = param->max;
    double value =
        param->is_logarithmic ? min * pow(max / min, fraction) : min + (max - min) * fraction;
    double scale = param->is_logarithmic ? fmin(value, max - min) : max - min;
    double step = scale > 0 ? pow(10, floor(log10(scale)) - (SIGNIFICANT_DIGITS - 1)) : 1;
    return (float)CLAMP(round(value / step) * step, min, max);
}

double parameter_to_fraction(const parameter_t *param, float value) {
    for (int i = 0; i < param->value_count; i++)
        if (param->values[i] == value)
            return (i + 0.5) / param->value_count;
    double min = param->min, max = param->max;
    return param->is_logarithmic ? log(value / min) / log(max / min) : (value - min) / (max - min);
}
