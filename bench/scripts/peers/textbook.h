// Six kernels with the formulas as published, in the common subset of C and ISPC. Each does the
// same work as the SIMD kernel: one channel, parameters `p` that are constant over the batch, and
// zero below the horizon. The including file defines UNIFORM, FUNCTION, KERNEL, FOR_EACH_ITEM and
// the mathematical functions.

typedef struct {
    float x, y, z;
} vec_t;

#define PI_F 3.14159265f

// Consecutive input rows, and consecutive output rows, are `stride` floats apart.
#define IN(row) inputs[(row) * stride + i]
#define OUT(row) outputs[(row) * stride + i]
#define VEC(row) make_vec(IN(row), IN((row) + 1), IN((row) + 2))

FUNCTION vec_t make_vec(float x, float y, float z) {
    vec_t v = {x, y, z};
    return v;
}

FUNCTION vec_t combine_vecs(float s, vec_t a, float t, vec_t b) {
    return make_vec(s * a.x + t * b.x, s * a.y + t * b.y, s * a.z + t * b.z);
}

FUNCTION vec_t select_vec(bool condition, vec_t a, vec_t b) {
    return make_vec(SELECT(condition, a.x, b.x), SELECT(condition, a.y, b.y),
                    SELECT(condition, a.z, b.z));
}

FUNCTION float dot3(vec_t a, vec_t b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

FUNCTION vec_t normalize_vec(vec_t v) {
    float scale = RSQRT(dot3(v, v));
    return make_vec(v.x * scale, v.y * scale, v.z * scale);
}

FUNCTION float mask_below_horizon(vec_t wo, vec_t wi, float value) {
    return SELECT(MIN(wo.z, wi.z) > 0, value, 0.0f);
}

FUNCTION float ggx_d(UNIFORM float alpha_x, UNIFORM float alpha_y, vec_t h) {
    vec_t stretched = make_vec(h.x * (1 / alpha_x), h.y * (1 / alpha_y), h.z);
    float s = dot3(stretched, stretched);
    return 1 / (PI_F * alpha_x * alpha_y) / (s * s);
}

FUNCTION float ggx_lambda(UNIFORM float alpha_x, UNIFORM float alpha_y, vec_t w) {
    float x = alpha_x * w.x, y = alpha_y * w.y;
    return 0.5f * (SQRT(1 + (x * x + y * y) / (w.z * w.z)) - 1);
}

FUNCTION float schlick(UNIFORM float r0, float cosine) {
    float x = 1 - cosine;
    float x2 = x * x;
    return r0 + (1 - r0) * x2 * x2 * x;
}

KERNEL(ggx_eval) {
    UNIFORM float alpha_x = p[0], alpha_y = p[1], r0 = p[2];
    FOR_EACH_ITEM {
        vec_t wo = VEC(0), wi = VEC(3);
        vec_t h = normalize_vec(combine_vecs(1, wo, 1, wi));
        float masking = 1 + ggx_lambda(alpha_x, alpha_y, wo) + ggx_lambda(alpha_x, alpha_y, wi);
        OUT(0) = mask_below_horizon(wo, wi,
                                    schlick(r0, dot3(wi, h)) * ggx_d(alpha_x, alpha_y, h) /
                                        (4 * wo.z * wi.z * masking));
    }
}

// Samples visible normals with spherical caps (Dupuy and Benyoub 2023).
KERNEL(ggx_sample) {
    UNIFORM float alpha_x = p[0], alpha_y = p[1], r0 = p[2];
    FOR_EACH_ITEM {
        vec_t wo = VEC(0);
        vec_t view = normalize_vec(make_vec(alpha_x * wo.x, alpha_y * wo.y, wo.z));
        float z = 1 - IN(4) * (1 + view.z);
        float radius = SQRT(MAX(1 - z * z, 0.0f)), sine, cosine;
        SINCOS(2 * PI_F * IN(3), sine, cosine);
        vec_t h = normalize_vec(make_vec(alpha_x * (view.x + radius * cosine),
                                         alpha_y * (view.y + radius * sine), view.z + z));
        vec_t wi = combine_vecs(2 * dot3(wo, h), h, -1, wo);
        float inv_g1 = 1 + ggx_lambda(alpha_x, alpha_y, wo);
        OUT(0) = mask_below_horizon(wo, wi,
                                    schlick(r0, dot3(wo, h)) * inv_g1 /
                                        (inv_g1 + ggx_lambda(alpha_x, alpha_y, wi)));
        OUT(1) = mask_below_horizon(wo, wi, ggx_d(alpha_x, alpha_y, h) / (4 * wo.z * inv_g1));
        OUT(2) = mask_below_horizon(wo, wi, wi.x);
        OUT(3) = mask_below_horizon(wo, wi, wi.y);
        OUT(4) = mask_below_horizon(wo, wi, wi.z);
    }
}

KERNEL(dielectric_fresnel) {
    UNIFORM float eta_entering = p[0], eta_exiting = 1 / p[0];
    FOR_EACH_ITEM {
        float cos_i = ABS(IN(2)), eta = SELECT(IN(2) < 0, eta_exiting, eta_entering);
        float inv_eta = SELECT(IN(2) < 0, eta_entering, eta_exiting);
        float sin2_t = (1 - cos_i * cos_i) * inv_eta * inv_eta;
        float cos_t = SQRT(MAX(1 - sin2_t, 0.0f));
        float r_s = (cos_i - eta * cos_t) / (cos_i + eta * cos_t);
        float r_p = (eta * cos_i - cos_t) / (eta * cos_i + cos_t);
        OUT(0) = 0.5f * (r_s * r_s + r_p * r_p);
    }
}

// The clamps here and in ward_eval avoid the slow underflow path of vector math libraries.
KERNEL(blinn_phong_eval) {
    UNIFORM float n = p[0];
    UNIFORM float peak = (n + 2) * (n + 4) / (8 * PI_F * (EXP(-0.34657359f * n) + n));
    FOR_EACH_ITEM {
        vec_t wo = VEC(0), wi = VEC(3);
        vec_t h = normalize_vec(combine_vecs(1, wo, 1, wi));
        OUT(0) = mask_below_horizon(wo, wi, peak * EXP(MAX(n * LOG(h.z), -80.0f)));
    }
}

KERNEL(ward_eval) {
    UNIFORM float inv_alpha_x = 1 / p[0], inv_alpha_y = 1 / p[1];
    UNIFORM float peak = inv_alpha_x * inv_alpha_y / (4 * PI_F);
    FOR_EACH_ITEM {
        vec_t wo = VEC(0), wi = VEC(3);
        vec_t h = combine_vecs(1, wo, 1, wi);
        float x = h.x * inv_alpha_x, y = h.y * inv_alpha_y;
        float slope2 = (x * x + y * y) / (h.z * h.z);
        OUT(0) = mask_below_horizon(wo, wi, peak * EXP(MAX(-slope2, -80.0f)) * RSQRT(wo.z * wi.z));
    }
}

// Lambert's term for the arc between two unit vectors.
FUNCTION float integrate_edge(vec_t a, vec_t b) {
    float cosine = MIN(MAX(dot3(a, b), -0.9999999f), 0.9999999f);
    return ACOS(cosine) * RSQRT(1 - cosine * cosine) * (a.x * b.y - a.y * b.x);
}

// Returns the point where the edge from `a` to `b` descends through the horizon, or else
// `fallback`.
FUNCTION vec_t find_horizon_crossing(vec_t a, vec_t b, vec_t fallback) {
    return select_vec((a.z > 0) & (b.z <= 0), combine_vecs(-b.z, a, a.z, b), fallback);
}

FUNCTION float integrate_clipped_edge(vec_t a, vec_t b, vec_t exit_point, vec_t entry_point) {
    return SELECT(
        MAX(a.z, b.z) > 0,
        integrate_edge(select_vec(a.z > 0, a, entry_point), select_vec(b.z > 0, b, exit_point)),
        0.0f);
}

#define CORNER(row)                                                                                \
    normalize_vec(make_vec(IN(6) * IN(row) + IN(7) * IN((row) + 2), IN((row) + 1),                 \
                           IN(8) * IN(row) + IN(9) * IN((row) + 2)))

// Clips without branches, as the SIMD kernel does: the published 16-case clipping would not
// vectorize.
KERNEL(ltc_polygon) {
    (void)p;
    FOR_EACH_ITEM {
        vec_t a = CORNER(10), b = CORNER(13), c = CORNER(16), d = CORNER(19),
              default_crossing = make_vec(1, 0, 0);
        vec_t exit_point = normalize_vec(find_horizon_crossing(
            a, b,
            find_horizon_crossing(
                b, c, find_horizon_crossing(c, d, find_horizon_crossing(d, a, default_crossing)))));
        vec_t entry_point = normalize_vec(find_horizon_crossing(
            b, a,
            find_horizon_crossing(
                c, b, find_horizon_crossing(d, c, find_horizon_crossing(a, d, default_crossing)))));
        float sum = integrate_clipped_edge(a, b, exit_point, entry_point) +
                    integrate_clipped_edge(b, c, exit_point, entry_point) +
                    integrate_clipped_edge(c, d, exit_point, entry_point) +
                    integrate_clipped_edge(d, a, exit_point, entry_point) +
                    integrate_edge(exit_point, entry_point);
        OUT(0) = ABS(sum) * (0.5f / PI_F);
    }
}
