// The reflectance of glass. `mistake` selects an error that is common in course notes; 0 selects
// the correct model.
#include <math.h>
#include <shadecheck.h>

// shadecheck: param mistake = 0
// shadecheck: transmits eta=1.5
// shadecheck: expect fresnel_dielectric eta=1.5
float mistake;

enum { INDEX_AS_V_OVER_C = 1, OVER_REFRACTED, SCHLICK_FROM_INSIDE };

static double eval_reflectance(double cos_i, double eta) {
    double sin2_t = (1 - cos_i * cos_i) / (eta * eta);
    if (sin2_t >= 1)
        return 1;
    double cos_t = sqrt(1 - sin2_t);
    double s = (cos_i - eta * cos_t) / (cos_i + eta * cos_t);
    double p = (eta * cos_i - cos_t) / (eta * cos_i + cos_t);
    return (s * s + p * p) / 2;
}

sc_rgb sc_fresnel(float cos_i) {
    double eta = mistake == INDEX_AS_V_OVER_C ? 1 / 1.5 : 1.5, c = fabsf(cos_i);
    float f = (float)eval_reflectance(c, cos_i < 0 ? 1 / eta : eta);
    if (mistake == OVER_REFRACTED && f < 1)
        f /= 1 - f;
    if (mistake == SCHLICK_FROM_INSIDE && cos_i < 0)
        f = (float)(0.04 + 0.96 * pow(1 - c, 5));
    return (sc_rgb){f, f, f};
}
