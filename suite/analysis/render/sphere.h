// A tessellated unit sphere with its poles on the Y axis, in orthographic projection along -Z.
#ifndef SC_ANALYSIS_RENDER_SPHERE_H
#define SC_ANALYSIS_RENDER_SPHERE_H

#include "reference/interpolation.h"

// Sets `triangle`, except its shader, and `barycentrics` for the image point (x, y). Returns false
// if the point misses the sphere. `segment_count`, around the equator, must be a multiple of 4.
bool sphere_find_triangle(unsigned segment_count, double x, double y, ref_triangle *triangle,
                          double barycentrics[2]);

#endif
