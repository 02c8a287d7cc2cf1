#version 330 core
struct Light {
    vec3 direction, colour;
};
uniform Light u_light;
uniform float u_roughness;
in vec3 v_normal, v_to_eye;
out vec4 frag_colour;

void main() {
    frag_colour = vec4(u_light.colour * 0.1 * u_roughness * max(dot(v_normal, u_light.direction), 0.0), 1.0);
}
