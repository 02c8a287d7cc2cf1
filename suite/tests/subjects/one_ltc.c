// An isotropic lobe that is, at each view, a linearly transformed cosine of magnitude 0.8. With s
// the sine of the view angle, M^-1 has the rows (1 - s^2 / 2, 0, 0.6 s), (0, 1, 0) and (-lean s
// width, 0, width). Unless `lean` is 0, part of the lobe lies below the horizon.
#include <math.h>
#include <shadecheck.h>

// shadecheck: param width 0.02 1.5
// shadecheck: param lean 0 1 default=0
float width, lean;

sc_rgb sc_eval_cos(sc_vec3 wo, sc_vec3 wi) {
    double s = hypot((double)wo.x, (double)wo.y);
    double tx = s > 0 ? wo.x / s : 1, ty = s > 0 ? wo.y / s : 0;
    double x = tx * wi.x + ty * wi.y, y = tx * wi.y - ty * wi.x;
    double a = 1 - s * s / 2, b = 0.6 * s, c = -lean * s * width, d = width;
    double vx = a * x + b * wi.z, vz = c * x + d * wi.z, length2 = vx * vx + y * y + vz * vz;
    float value = (float)(0.8 * fmax(vz, 0) * (a * d - b * c) / (M_PI * length2 * length2));
    return (sc_rgb){value, value, value};
}
