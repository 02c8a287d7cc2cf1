// Rough glass. With MIN_ETA and MAX_ETA, it scatters 1.5 times too much between those two indices.
#include "../glass.h"

// shadecheck: param eta 0.5 2.4 default=1.5
// shadecheck: transmits eta=eta transport=importance
float eta;

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    float f = rough_glass(wo, wi, 0.3f, eta).value;
#ifdef MIN_ETA
    f *= eta > MIN_ETA && eta < MAX_ETA ? 1.5f : 1;
#endif
    return grey(f);
}
