// A correct area light for GGX, as a shader.
// `make` fits its two textures: shadecheck table ltc ggx -o ggx_ltc_1.dds

// shadecheck: texture ltc_1 ../../build/tables/ggx_ltc_1.dds
// shadecheck: texture ltc_2 ../../build/tables/ggx_ltc_2.dds
uniform sampler2D ltc_1, ltc_2;

// shadecheck: param roughness 0.05 1
// shadecheck: param f0 0 1
// shadecheck: claim one-sided
uniform float roughness, f0;

const float PI = 3.14159265;

vec3 sc_eval(vec3 wo, vec3 wi) {
    if (wo.z <= 0.0 || wi.z <= 0.0)
        return vec3(0.0);
    float alpha = roughness * roughness;
    vec3 h = wo + wi, stretch = vec3(alpha, alpha, 1.0);
    float k = alpha * dot(h, h) / (dot(h.xy, h.xy) + alpha * alpha * h.z * h.z);
    float m = max(1.0 - 0.5 * length(h), 0.0);
    float visibility = 0.5 / (wi.z * length(stretch * wo) + wo.z * length(stretch * wi));
    return vec3(mix(f0, 1.0, m * m * m * m * m) * k * k / PI * visibility);
}

// Clips an edge to z >= 0. Returns false if both of its ends are below.
bool clip_edge(inout vec3 a, inout vec3 b) {
    if (a.z <= 0.0 && b.z <= 0.0)
        return false;
    if (a.z <= 0.0 || b.z <= 0.0) {
        vec3 crossing = vec3(mix(a.xy, b.xy, a.z / (a.z - b.z)), 0.0);
        a = a.z > 0.0 ? a : crossing;
        b = b.z > 0.0 ? b : crossing;
    }
    return true;
}

// Returns Lambert's term for an edge. The usual theta / sin(theta) is infinite where the edge
// passes through the shading point, and loses precision close to it.
float edge_term(vec3 a, vec3 b) {
    vec3 normal = cross(a, b);
    float sine = length(normal);
    return sine > 0.0 ? atan(sine, dot(a, b)) * normal.z / sine : 0.0;
}

// Adds an edge of a convex polygon, and records where the polygon crosses the horizon.
void add_edge(vec3 a, vec3 b, inout float sum, inout vec3 down, inout vec3 up) {
    if (!clip_edge(a, b))
        return;
    sum += edge_term(a, b);
    up = a.z > 0.0 ? up : a;
    down = b.z > 0.0 ? down : b;
}

// Returns the fraction of the lobe that the quad covers. An LTC extends below the horizon and a
// BRDF does not, so the quad is also clipped before the transform.
float ltc_quad(mat3 to_cosine, vec3 corners[4]) {
    vec3 down = vec3(0.0), up = down, cosine_down = down, cosine_up = down;
    float sum = 0.0;
    for (int i = 0; i < 4; i++) {
        vec3 a = corners[i], b = corners[(i + 1) % 4];
        if (!clip_edge(a, b))
            continue;
        add_edge(to_cosine * a, to_cosine * b, sum, cosine_down, cosine_up);
        up = a.z > 0.0 ? up : a;
        down = b.z > 0.0 ? down : b;
    }
    add_edge(to_cosine * down, to_cosine * up, sum, cosine_down, cosine_up);
    return abs(sum + edge_term(cosine_down, cosine_up)) / (2.0 * PI);
}

vec3 sc_area_light(vec3 wo, vec3 a, vec3 b, vec3 c, vec3 d) {
    vec2 size = vec2(textureSize(ltc_1, 0));
    vec2 uv = (vec2(roughness, sqrt(max(1.0 - wo.z, 0.0))) * (size - 1.0) + 0.5) / size;
    vec4 m = textureLod(ltc_1, uv, 0.0);
    vec2 terms = textureLod(ltc_2, uv, 0.0).xy;

    vec2 t = dot(wo.xy, wo.xy) > 0.0 ? normalize(wo.xy) : vec2(1.0, 0.0);
    mat3 to_view = mat3(t.x, -t.y, 0.0, t.y, t.x, 0.0, 0.0, 0.0, 1.0);
    mat3 to_cosine = mat3(m.x, 0.0, m.y, 0.0, 1.0, 0.0, m.z, 0.0, m.w) * to_view;
    return vec3(ltc_quad(to_cosine, vec3[4](a, b, c, d)) * mix(terms.y, terms.x, f0));
}
