// Locates the triangle under an image point analytically, without building a mesh.
#include "suite/analysis/render/sphere.h"

// `row` counts segments from the pole at -Y, and `column` counts them from -X toward +Z.
static ref_vec3 get_vertex(double step_radians, double row, double column) {
    double radius = sin(row * step_radians);
    return (ref_vec3){-radius * cos(column * step_radians), -cos(row * step_radians),
                      radius * sin(column * step_radians)};
}

static void set_triangle(ref_vec3 a, ref_vec3 b, ref_vec3 c, double x, double y,
                         ref_triangle *triangle, double barycentrics[2]) {
    *triangle = (ref_triangle){{a, b, c}, {a, b, c}};
    ref_vec3 edge_ab = ref_subtract(b, a), edge_ac = ref_subtract(c, a),
             point = {x - a.x, y - a.y, 0};
    double area = ref_cross(edge_ab, edge_ac).z;
    barycentrics[0] = ref_cross(point, edge_ac).z / area;
    barycentrics[1] = ref_cross(edge_ab, point).z / area;
}

bool sphere_find_triangle(unsigned segment_count, double x, double y, ref_triangle *triangle,
                          double barycentrics[2]) {
    if (x * x + y * y >= 1)
        return false;
    double step_radians = 2 * M_PI / segment_count, row = floor(acos(-y) / step_radians);
    // Between two rings of vertices, each horizontal cross-section is a regular polygon.
    ref_vec3 lower_vertex = get_vertex(step_radians, row, 0),
             upper_vertex = get_vertex(step_radians, row + 1, 0);
    double radius = -(lower_vertex.x + (upper_vertex.x - lower_vertex.x) * (y - lower_vertex.y) /
                                           (upper_vertex.y - lower_vertex.y));
    if (fabs(x) >= radius)
        return false;
    double column = floor(acos(-x / radius) / step_radians);
    ref_vec3 corners[] = {
        get_vertex(step_radians, row, column), get_vertex(step_radians, row, column + 1),
        get_vertex(step_radians, row + 1, column + 1), get_vertex(step_radians, row + 1, column)};
    // At a pole, one of the quad's two triangles is degenerate.
    bool has_first_triangle = row > 0, has_second_triangle = 2 * (row + 1) < segment_count;
    if (has_first_triangle)
        set_triangle(corners[0], corners[1], corners[2], x, y, triangle, barycentrics);
    if (has_second_triangle && (!has_first_triangle || barycentrics[0] < 0))
        set_triangle(corners[0], corners[2], corners[3], x, y, triangle, barycentrics);
    return true;
}
