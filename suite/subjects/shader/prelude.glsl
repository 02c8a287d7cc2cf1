// GLSL that is inserted before every shader.

// A driver's acos and asin can have an error of 4e-4, which a sharp lobe amplifies into a false
// failure. This polynomial is within 2e-8 before rounding (Abramowitz and Stegun 4.4.46).
highp float sc_acos(highp float x) {
    highp float a = abs(x), sum = -0.0012624911;
    sum = sum * a + 0.0066700901;
    sum = sum * a - 0.0170881256;
    sum = sum * a + 0.0308918810;
    sum = sum * a - 0.0501743046;
    sum = sum * a + 0.0889789874;
    sum = sum * a - 0.2145988016;
    sum = (sum * a + 1.5707963050) * sqrt(1.0 - a);
    return x < 0.0 ? 3.14159265359 - sum : sum;
}

// For |x| < 0.2, pi / 2 - acos(x) loses digits to cancellation, so the Taylor series is used. Its
// first omitted term, 35 x^9 / 1152, is below 8e-8 |x| there.
highp float sc_asin(highp float x) {
    highp float s = x * x;
    return s < 0.04 ? x + x * s * (1.0 / 6.0 + s * (3.0 / 40.0 + s * (15.0 / 336.0)))
                    : 1.57079632679 - sc_acos(x);
}

#define SC_BY_COMPONENT(f) \
    vec2 f(vec2 x) { return vec2(f(x.x), f(x.y)); } \
    vec3 f(vec3 x) { return vec3(f(x.xy), f(x.z)); } \
    vec4 f(vec4 x) { return vec4(f(x.xyz), f(x.w)); }
SC_BY_COMPONENT(sc_acos)
SC_BY_COMPONENT(sc_asin)

// Adjacent pixels hold unrelated items, so screen-space derivatives are defined as zero.
#define sc_zero_derivative(x) ((x) * 0.0)
