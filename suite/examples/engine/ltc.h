// A placeholder for your engine's code: a quad light by linearly transformed cosines.
#ifndef ENGINE_LTC_H
#define ENGINE_LTC_H

#include <math.h>

// Each of two clips adds at most one corner to a convex quad, and rounding may add more.
enum { ENGINE_MOST_CORNERS = 12 };

typedef struct {
    int count;
    float corner[ENGINE_MOST_CORNERS][3];
} engine_polygon;

// Interpolates a table [y][x][4] bilinearly, on the published axes.
static inline void engine_ltc_fetch(const float *table, int size, float roughness, float cos_view,
                                    float *texel) {
    float x = roughness * (float)(size - 1);
    float y = sqrtf(fmaxf(1 - cos_view, 0)) * (float)(size - 1);
    int column = (int)fminf(x, (float)(size - 2)), row = (int)fminf(y, (float)(size - 2));
    float s = x - (float)column, t = y - (float)row;
    for (int c = 0; c < 4; c++) {
        int low = 4 * (row * size + column) + c, high = low + 4 * size;
        texel[c] = (1 - t) * ((1 - s) * table[low] + s * table[low + 4]) +
                   t * ((1 - s) * table[high] + s * table[high + 4]);
    }
}

// Clips the polygon to z >= 0.
static inline void engine_clip(engine_polygon *light) {
    engine_polygon kept = {0};
    for (int i = 0; i < light->count; i++) {
        const float *a = light->corner[i], *b = light->corner[(i + 1) % light->count];
        for (int c = 0; c < 3 && a[2] > 0; c++)
            kept.corner[kept.count][c] = a[c];
        kept.count += a[2] > 0;
        if ((a[2] > 0) == (b[2] > 0))
            continue;
        float t = a[2] / (a[2] - b[2]);
        kept.corner[kept.count][0] = a[0] + t * (b[0] - a[0]);
        kept.corner[kept.count++][1] = a[1] + t * (b[1] - a[1]);
    }
    *light = kept;
}

// Rotates the view into the plane y = 0, and applies M^-1.
static inline void engine_ltc_transform(const float *v, const float *texel, engine_polygon *light) {
    float sine = hypotf(v[0], v[1]);
    float tx = sine > 0 ? v[0] / sine : 1, ty = sine > 0 ? v[1] / sine : 0;
    for (int i = 0; i < light->count; i++) {
        float *p = light->corner[i], x = tx * p[0] + ty * p[1], y = tx * p[1] - ty * p[0];
        p[0] = texel[0] * x + texel[2] * p[2];
        p[1] = y;
        p[2] = texel[1] * x + texel[3] * p[2];
    }
}

// Returns Lambert's term for an edge. The usual theta / sin(theta) is infinite where the edge
// passes through the shading point, and loses precision close to it.
static inline float engine_edge(const float *a, const float *b) {
    float x = a[1] * b[2] - a[2] * b[1], y = a[2] * b[0] - a[0] * b[2],
          z = a[0] * b[1] - a[1] * b[0];
    float sine = sqrtf(x * x + y * y + z * z), cosine = a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    return sine > 0 ? atan2f(sine, cosine) * z / sine : 0;
}

// Returns the fraction of the lobe that the light covers. `texel` is from the first table.
static inline float engine_ltc(const float *v, const float *texel, engine_polygon light) {
    engine_clip(&light); // an LTC extends below the horizon, and a BRDF does not
    engine_ltc_transform(v, texel, &light);
    engine_clip(&light);
    float sum = 0;
    for (int i = 0; i < light.count; i++)
        sum += engine_edge(light.corner[i], light.corner[(i + 1) % light.count]);
    return fabsf(sum) / 6.2831853f;
}

#endif
