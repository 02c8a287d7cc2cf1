// SIMD conversion between chart coordinates and directions.
#include "suite/numerics/chart.h"
#include "suite/numerics/lanes.h"

// A subject may return any value exactly on the horizon, so the chart's edge is about one ulp of 1
// above it.
constexpr float MIN_COSINE = 1e-7f;

// Returns the tilt of h that reflects the view onto the horizon.
VF_INLINE vf compute_theta_max(const chart_t *chart, vf cos_phi) {
    return 0.5f * vf_atan2(vf_set(chart->view.v[2]), -chart->sin_theta * cos_phi);
}

// d omega_i = 4 (wo.h) sin(theta) d theta d phi, and d theta = theta dx.
VF_INLINE vf compute_jacobian(const chart_t *chart, vf cos_phi, vf theta, vf sin_theta,
                              vf cos_theta) {
    vf view_dot_h = chart->sin_theta * cos_phi * sin_theta + chart->view.v[2] * cos_theta;
    return 4 * view_dot_h * sin_theta * theta;
}

void SC_ISA_SYMBOL(chart_compute_directions)(const chart_t *chart, size_t count,
                                             chart_points_t *points, vec3_batch_t *wi) {
    const chart_t local_chart = *chart;
    for (size_t i = 0; i < count; i += VF_LANES) {
        vf sin_phi, cos_phi, sin_theta, cos_theta;
        vf_sincos(vf_load(points->coordinates[AXIS_PHI] + i), &sin_phi, &cos_phi);
        vf theta = compute_theta_max(&local_chart, cos_phi) *
                   vf_exp(vf_load(points->coordinates[AXIS_X] + i));
        vf_sincos(theta, &sin_theta, &cos_theta);
        vf3 h = {sin_theta * (cos_phi * local_chart.cos_phi - sin_phi * local_chart.sin_phi),
                 sin_theta * (cos_phi * local_chart.sin_phi + sin_phi * local_chart.cos_phi),
                 cos_theta};
        vf3 w = lanes_reflect(lanes_broadcast_vec3(local_chart.view), h);
        w.z = local_chart.side * vf_max(w.z, vf_set(MIN_COSINE));
        lanes_store_vec3(w, i, wi);
        vf_store(compute_jacobian(&local_chart, cos_phi, theta, sin_theta, cos_theta),
                 points->jacobian + i);
    }
}

void SC_ISA_SYMBOL(chart_compute_coordinates)(const chart_t *chart, size_t count,
                                              const vec3_batch_t *wi, chart_points_t *points) {
    const chart_t local_chart = *chart;
    for (size_t i = 0; i < count; i += VF_LANES) {
        vf3 w = lanes_load_vec3(wi, i);
        vf3 h = vf3_add(lanes_broadcast_vec3(local_chart.view),
                        (vf3){w.x, w.y, local_chart.side * w.z});
        vf h_parallel = h.x * local_chart.cos_phi + h.y * local_chart.sin_phi,
           h_perpendicular = h.y * local_chart.cos_phi - h.x * local_chart.sin_phi;
        vf radius = vf_sqrt(h_parallel * h_parallel + h_perpendicular * h_perpendicular);
        vi is_off_axis = (radius > 0) & vf_is_finite(radius) & (h.z > 0);
        vf cos_phi = h_parallel / radius;
        vf theta = vf_atan2(radius, h.z);
        vf x = vf_clamp(vf_log(theta / compute_theta_max(&local_chart, cos_phi)), CHART_X_MIN, 0);
        vf inverse_length = 1 / vf_sqrt(radius * radius + h.z * h.z);
        vf jacobian = compute_jacobian(&local_chart, cos_phi, theta, radius * inverse_length,
                                       h.z * inverse_length);
        vf_store(vf_keep(is_off_axis, vf_atan2(h_perpendicular, h_parallel)),
                 points->coordinates[AXIS_PHI] + i);
        vf_store(vf_select(is_off_axis, x, vf_set(CHART_X_MIN)), points->coordinates[AXIS_X] + i);
        vf_store(vf_keep(is_off_axis, jacobian), points->jacobian + i);
    }
}
