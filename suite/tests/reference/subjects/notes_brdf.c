// Normalized Blinn-Phong plus Lambert, with cosine-weighted sampling. `mistake` selects an error
// that is common in course notes; 0 selects the correct model.
#include <math.h>
#include <shadecheck.h>

// shadecheck: param mistake = 0
// shadecheck: param kd = 0
float mistake, kd;

enum { LIGHT_AS_HALF_VECTOR = 1, UNCLAMPED, KD_HIDES_PI, ANGLES_SWAPPED, N_PLUS_8 };

static const float PI = 3.14159265f, N = 10;

static float eval_highlight(sc_vec3 wo, sc_vec3 wi) {
    sc_vec3 h = {wo.x + wi.x, wo.y + wi.y, wo.z + wi.z};
    float cosine = h.z / sqrtf(h.x * h.x + h.y * h.y + h.z * h.z);
    float factor = (N + 2) * (N + 4) / (8 * PI * (exp2f(-N / 2) + N));
    switch ((int)mistake) {
    case LIGHT_AS_HALF_VECTOR:
        return factor * powf(wi.z, N);
    case UNCLAMPED: // Phong's r.wo, raised to an odd power
        return powf(wo.z * wi.z - wo.x * wi.x - wo.y * wi.y, 3) / PI;
    case N_PLUS_8:
        return (N + 8) / (8 * PI) * powf(cosine, N);
    default:
        return factor * powf(cosine, N);
    }
}

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    float f = 0;
    if (wo.z > 1e-9f && wi.z > 1e-9f)
        f = (mistake == KD_HIDES_PI ? kd : kd / PI) + (1 - kd) * eval_highlight(wo, wi);
    return (sc_rgb){f, f, f};
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    (void)wo;
    return fmaxf(wi.z, 0) / PI;
}

static sc_vec3 make_direction(float theta, float phi) {
    return (sc_vec3){sinf(theta) * cosf(phi), sinf(theta) * sinf(phi), cosf(theta)};
}

sc_vec3 sc_direction(sc_vec3 wo, sc_vec3 u) {
    (void)wo;
    float polar = asinf(sqrtf(u.x)), azimuth = 2 * PI * u.y;
    return mistake == ANGLES_SWAPPED ? make_direction(azimuth, polar)
                                     : make_direction(polar, azimuth);
}
