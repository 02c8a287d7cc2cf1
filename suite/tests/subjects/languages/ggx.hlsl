// The GLSL source is also valid HLSL, once the vector types are renamed.
// shadecheck: param alpha 0.001 1 log
// shadecheck: claim isotropic
// shadecheck: replace vec2 float2
// shadecheck: replace vec3 float3
#include "ggx.glsl"
