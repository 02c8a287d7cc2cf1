// three.js's complete physical fragment shader, under one directional light of intensity 1.
// shadecheck: path $PEERS/three
// shadecheck: param roughness 0.2 1
// shadecheck: param metalness 0 1 default=0
// shadecheck: param clearcoat 0 1 default=0
// shadecheck: param base 0 1 default=0.8
// shadecheck: claim isotropic

// The definitions that the renderer emits before the shader.
#version 300 es
#define PHYSICAL
#define PHYSICALLY_CORRECT_LIGHTS
#define NUM_DIR_LIGHTS 1
#define NUM_POINT_LIGHTS 0
#define NUM_SPOT_LIGHTS 0
#define NUM_RECT_AREA_LIGHTS 0
#define NUM_HEMI_LIGHTS 0
#define NUM_CLIPPING_PLANES 0
#define linearToOutputTexel(color) (color)
uniform mat4 viewMatrix;
uniform bool isOrthographic;

#include <meshphysical_frag>

float base;

vec3 sc_eval_cos(vec3 wo, vec3 wi) {
    diffuse = vec3(base);
    reflectivity = 0.5;
    clearcoatRoughness = 0.3;
    vNormal = vec3(0, 0, 1);
    vViewPosition = wo;
    directionalLights[0].direction = wi;
    directionalLights[0].color = vec3(1);
    shader_main();
    return gl_FragColor.rgb;
}
