// shadecheck: param roughness 0.05 1
uniform float roughness;

vec3 sc_eval(vec3 wo, vec3 wi) {
    return vec3(0.1 * roughness);
}
