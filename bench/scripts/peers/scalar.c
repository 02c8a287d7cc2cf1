// GGX as an optimized scalar adapter would compute it: the algebra of the SIMD kernel, one item at
// a time.
#include <math.h>
#include <stddef.h>

static float length3(float x, float y, float z) {
    return sqrtf(x * x + y * y + z * z);
}

void ggx_eval(const float *p, const float *inputs, float *outputs, int count, int stride) {
    float alpha_x = p[0], alpha_y = p[1], r0 = p[2];
    float inv_alpha_x = 1 / alpha_x, inv_alpha_y = 1 / alpha_y,
          half_peak = inv_alpha_x * inv_alpha_y / 6.2831853f;
    ptrdiff_t row_stride = stride;
    for (int i = 0; i < count; i++) {
        const float *wo = inputs + i, *wi = wo + 3 * row_stride;
        float z_o = wo[2 * row_stride], z_i = wi[2 * row_stride];
        float x = wo[0] + wi[0], y = wo[row_stride] + wi[row_stride], z = z_o + z_i;
        float length2 = x * x + y * y + z * z, sx = x * inv_alpha_x, sy = y * inv_alpha_y;
        float falloff = length2 / (sx * sx + sy * sy + z * z), c = 1 - 0.5f * sqrtf(length2);
        float masking = z_i * length3(alpha_x * wo[0], alpha_y * wo[row_stride], z_o) +
                        z_o * length3(alpha_x * wi[0], alpha_y * wi[row_stride], z_i);
        float fresnel = r0 + (1 - r0) * c * (c * c) * (c * c);
        outputs[i] = z_o > 0 && z_i > 0 ? half_peak * falloff * falloff * fresnel / masking : 0;
    }
}
