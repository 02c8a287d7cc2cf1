// Flat, Gouraud and Phong shading of a triangle.
#ifndef SC_REFERENCE_INTERPOLATION_H
#define SC_REFERENCE_INTERPOLATION_H

#include "reference/directions.h"

typedef struct {
    ref_vec3 positions[3], normals[3]; // counterclockwise as seen from outside
    double (*shader)(ref_vec3 position, ref_vec3 normal, const void *context);
    const void *context;
} ref_triangle;

// Returns the shader's value at the centroid, with the face normal.
double ref_shade_flat(const ref_triangle *triangle);

// Interpolates the shader's values at the vertices, with the barycentric weights (1 - b1 - b2, b1,
// b2).
double ref_shade_gouraud(const ref_triangle *triangle, double b1, double b2);

// Returns the shader's value at the barycentric coordinates (1 - b1 - b2, b1, b2), with the
// interpolated normal.
double ref_shade_phong(const ref_triangle *triangle, double b1, double b2);

#endif
