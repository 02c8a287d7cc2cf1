#include "suite/numerics/domain.h"

#include "suite/numerics/direction.h"

#include <math.h>
#include <string.h>

// The radial chart is logarithmic, since a profile has no natural unit. This range covers
// scattering distances from 1e-3 to 1e3 with three decades to spare at each end.
constexpr double MIN_RADIUS = 1e-6;
constexpr double MAX_RADIUS = 1e6;
// The side of the cube of positions: large enough to hold lights at a few units of distance.
constexpr double SPACE_SIZE = 8;
constexpr float BELOW_ONE = 1 - 0x1p-24f;

static const struct {
    const char *description;
    size_t edge_count;
    vec3_t edges[DOMAIN_MAX_EDGE_POINTS];
} DOMAINS[DOMAIN_COUNT] = {
    [DOMAIN_HEMISPHERE] = {"a nonzero vector with z >= 0",
                           4,
                           {{{0, 0, 1}}, {{1, 0, 0}}, {{0, 1, 0}}, {{-1, 0, 0}}}},
    [DOMAIN_SPHERE] = {"a nonzero vector",
                       5,
                       {{{0, 0, 1}}, {{1, 0, 0}}, {{0, 1, 0}}, {{-1, 0, 0}}, {{0, 0, -1}}}},
    [DOMAIN_RADIUS] = {"a number of at least 0",
                       4,
                       {{{0, 0, 1}}, {{0, 0, 0}}, {{0, 0, 1e-12f}}, {{0, 0, 1e12f}}}},
    [DOMAIN_UNIT_CUBE] = {"three numbers in [0, 1)",
                          3,
                          {{{0.5f, 0.5f, 0.5f}}, {{0, 0, 0}}, {{BELOW_ONE, BELOW_ONE, BELOW_ONE}}}},
    [DOMAIN_SPACE] = {"a position", 4, {{{0, 0, 1}}, {{0, 0, 0}}, {{1, 0, 0}}, {{0, 0, -1}}}},
};

// Archimedes' projection: uniform in z and in the azimuth is uniform in solid angle.
static domain_point_t map_direction(double z_extent, const double u[VEC3_SIZE]) {
    double z = 1 - z_extent * u[0], sin_theta = sqrt(1 - z * z), phi = 2 * M_PI * u[1];
    return (domain_point_t){direction_normalize(sin_theta * cos(phi), sin_theta * sin(phi), z),
                            2 * M_PI * z_extent};
}

// dA = 2 pi r dr, and dr = r ln(MAX_RADIUS / MIN_RADIUS) du.
static domain_point_t map_radius(double u) {
    double log_extent = log(MAX_RADIUS / MIN_RADIUS), radius = MIN_RADIUS * exp(log_extent * u);
    return (domain_point_t){{{0, 0, (float)radius}}, 2 * M_PI * radius * radius * log_extent};
}

domain_point_t domain_map_point(domain_t domain, const double u[VEC3_SIZE]) {
    if (domain_has_directions(domain))
        return map_direction(domain == DOMAIN_SPHERE ? 2 : 1, u);
    if (domain == DOMAIN_RADIUS)
        return map_radius(u[0]);
    domain_point_t result = {.jacobian = domain == DOMAIN_SPACE ? pow(SPACE_SIZE, VEC3_SIZE) : 1};
    // Truncation to 24 bits keeps a coordinate of the unit cube from rounding up to 1.
    for (int c = 0; c < VEC3_SIZE; c++)
        result.point.v[c] = (float)(domain == DOMAIN_SPACE ? SPACE_SIZE * (u[c] - 0.5)
                                                           : floor(u[c] * 0x1p24) * 0x1p-24);
    return result;
}

size_t domain_get_edge_points(domain_t domain, vec3_t points[DOMAIN_MAX_EDGE_POINTS]) {
    memcpy(points, DOMAINS[domain].edges, sizeof DOMAINS[domain].edges);
    return DOMAINS[domain].edge_count;
}

bool domain_contains_point(domain_t domain, vec3_t point) {
    if (domain_has_directions(domain) && direction_get_length(point) == 0)
        return false;
    for (int c = 0; c < VEC3_SIZE && domain == DOMAIN_UNIT_CUBE; c++)
        if (point.v[c] < 0 || point.v[c] >= 1)
            return false;
    return point.v[2] >= 0 || (domain != DOMAIN_HEMISPHERE && domain != DOMAIN_RADIUS);
}

const char *domain_get_description(domain_t domain) {
    return DOMAINS[domain].description;
}
