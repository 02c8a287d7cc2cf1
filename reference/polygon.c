// Validation, clipping and irradiance of planar polygons.
#include "reference/polygon.h"

#include <stddef.h>

// The maximum distance of a vertex from the plane, relative to the size of the polygon. It admits
// coordinates that are rounded to about five significant digits.
constexpr double PLANARITY_TOLERANCE = 1e-4;

ref_polygon ref_polygon_from(const double *xyz) {
    ref_polygon polygon = {};
    for (; polygon.count < REF_MAX_VERTICES && !isnan(xyz[0]); xyz += 3)
        polygon.vertices[polygon.count++] = (ref_vec3){xyz[0], xyz[1], xyz[2]};
    return polygon;
}

static ref_vec3 get_vertex(const ref_polygon *polygon, int index) {
    return polygon->vertices[index % polygon->count];
}

// Returns the normal of the triangle, with a length of twice its area.
static ref_vec3 compute_area_vector(ref_vec3 a, ref_vec3 b, ref_vec3 c) {
    return ref_cross(ref_subtract(b, a), ref_subtract(c, a));
}

static bool is_separating_edge(const ref_polygon *polygon, int edge_index, int other_edge_index) {
    ref_vec3 a = get_vertex(polygon, edge_index), b = get_vertex(polygon, edge_index + 1);
    return ref_dot(compute_area_vector(a, b, get_vertex(polygon, other_edge_index)),
                   compute_area_vector(a, b, get_vertex(polygon, other_edge_index + 1))) < 0;
}

static bool is_self_intersecting(const ref_polygon *polygon) {
    for (int i = 0; i < polygon->count; i++)
        for (int j = i + 2; j < polygon->count - (i == 0); j++)
            if (is_separating_edge(polygon, i, j) && is_separating_edge(polygon, j, i))
                return true;
    return false;
}

static bool is_planar(const ref_polygon *polygon) {
    const ref_vec3 *v = polygon->vertices;
    ref_vec3 normal = {};
    double size = 0;
    for (int i = 1; i < polygon->count; i++) {
        normal =
            ref_combine(1, normal, 1, compute_area_vector(v[0], v[i], get_vertex(polygon, i + 1)));
        size = fmax(size, ref_length(ref_subtract(v[i], v[0])));
    }
    for (int i = 1; i < polygon->count; i++)
        if (fabs(ref_dot(ref_subtract(v[i], v[0]), ref_normalize(normal))) >
            PLANARITY_TOLERANCE * size)
            return false;
    return true;
}

const char *ref_polygon_objection(const double *xyz) {
    ref_polygon polygon = ref_polygon_from(xyz);
    for (int i = 3 * polygon.count; i < 3 * REF_MAX_VERTICES; i++)
        if (!isnan(xyz[i]))
            return "the vertices must be numbered without a gap";
    if (is_self_intersecting(&polygon))
        return "two edges cross; give the vertices in order around the polygon";
    return is_planar(&polygon) ? nullptr : "the vertices do not lie in one plane";
}

// Sutherland and Hodgman 1974. A concave polygon may gain overlapping edges along the horizon,
// which cancel in any sum over edges.
ref_polygon ref_polygon_clip(const ref_polygon *polygon) {
    ref_polygon clipped_polygon = {};
    for (int i = 0; i < polygon->count; i++) {
        ref_vec3 a = get_vertex(polygon, i), b = get_vertex(polygon, i + 1);
        if (a.z >= 0)
            clipped_polygon.vertices[clipped_polygon.count++] = a;
        if ((a.z > 0 && b.z < 0) || (a.z < 0 && b.z > 0)) {
            ref_vec3 intersection = ref_combine(b.z / (b.z - a.z), a, a.z / (a.z - b.z), b);
            clipped_polygon.vertices[clipped_polygon.count++] =
                (ref_vec3){intersection.x, intersection.y, 0};
        }
    }
    return clipped_polygon;
}

// Returns whether the plane of `polygon` contains the origin, to within a few DBL_EPSILON.
static bool is_edge_on(const ref_polygon *polygon) {
    const ref_vec3 *v = polygon->vertices;
    double volume = 0, scale = 0;
    for (int i = 1; i + 1 < polygon->count; i++) {
        ref_vec3 normal = compute_area_vector(v[0], v[i], v[i + 1]);
        volume += ref_dot(v[0], normal);
        scale += ref_length(v[0]) * ref_length(normal);
    }
    return fabs(volume) <= 1e-15 * scale;
}

// Lambert 1760: each edge contributes the angle that it subtends, times the z component of the
// normal of the plane through that edge and the origin.
double ref_irradiance_polygon(const ref_polygon *polygon) {
    if (is_edge_on(polygon))
        return 0;
    ref_polygon visible_polygon = ref_polygon_clip(polygon);
    double sum = 0;
    for (int i = 0; i < visible_polygon.count; i++) {
        ref_vec3 a = get_vertex(&visible_polygon, i), b = get_vertex(&visible_polygon, i + 1);
        // Equals a x b, but avoids the cancellation of that product on a short edge.
        ref_vec3 normal = ref_cross(a, ref_subtract(b, a));
        sum += atan2(ref_length(normal), ref_dot(a, b)) * ref_normalize(normal).z;
    }
    return fabs(sum) / 2;
}
