// Planar polygons as seen from the origin. They are two-sided: their winding does not matter.
#ifndef SC_REFERENCE_POLYGON_H
#define SC_REFERENCE_POLYGON_H

#include "reference/directions.h"

// Each clip can increase the vertex count by half. REF_POLYGON_ROOM allows two clips: 6, 9, 14.
enum { REF_MAX_VERTICES = 6, REF_POLYGON_ROOM = 14 };

typedef struct {
    int count;
    ref_vec3 vertices[REF_POLYGON_ROOM];
} ref_polygon;

// Reads up to REF_MAX_VERTICES vertices from `xyz`, and stops at the first whose x is NaN.
ref_polygon ref_polygon_from(const double *xyz);

// Returns NULL if `xyz` describes a planar, simple polygon, and otherwise an error message.
const char *ref_polygon_objection(const double *xyz);

// Returns the part of `polygon` with z >= 0.
ref_polygon ref_polygon_clip(const ref_polygon *polygon);

// Returns the irradiance at the origin, on a surface with the normal +Z, from `polygon` at radiance
// 1.
double ref_irradiance_polygon(const ref_polygon *polygon);

// Returns the solid angle of a cone with the given `half_angle`.
double ref_solid_angle_cone(double half_angle);

// Returns the solid angle that the triangle (a, b, c) subtends at the origin.
double ref_solid_angle_triangle(ref_vec3 a, ref_vec3 b, ref_vec3 c);

#endif
