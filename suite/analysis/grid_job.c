// Packs the function, the point and the options into one job, so that one runner serves all plots.
#include "suite/analysis/grid_job.h"

#include "suite/numerics/direction.h"
#include "suite/probes/albedo_probe.h"

#include <math.h>
#include <string.h>

const float GRID_JOB_VIEW_DEGREES[] = {0, 10, 20, 30, 40, 50, 60, 70, 75, 80, 84, 87, 89};

typedef struct {
    grid_job_function_t *function; // valid in the workers too, because they are forked
    grid_job_point_t point;
    alignas(double) char job_options[GRID_JOB_MAX_OPTIONS_SIZE];
} grid_job_t;

typedef float grid_job_values_t[GRID_JOB_MAX_VALUES];

static void run_job(worker_context_t *worker, void *, const void *job, void *result) {
    const grid_job_t *grid_job = job;
    worker_context_set_params(worker, grid_job->point.params);
    grid_job->function(worker, &grid_job->point, grid_job->job_options, result);
}

subject_runner_t *grid_job_create_runner(const subject_t *subject, unsigned worker_count) {
    return subject_runner_create(&(subject_runner_config_t){
        subject, worker_count, run_job, nullptr, sizeof(grid_job_t), sizeof(grid_job_values_t)});
}

bool grid_job_evaluate_points(subject_runner_t *runner, const grid_job_config_t *config,
                              const grid_job_point_t *points, size_t point_count, float *values,
                              GError **error) {
    g_assert(config->job_options_size <= GRID_JOB_MAX_OPTIONS_SIZE &&
             config->values_per_point <= GRID_JOB_MAX_VALUES);
    // Jobs and results have their maximum size, so chunks bound the memory for a large image.
    g_autofree grid_job_t *jobs = g_new0(grid_job_t, MIN(point_count, POOL_CAPACITY));
    g_autofree grid_job_values_t *results =
        g_new(grid_job_values_t, MIN(point_count, POOL_CAPACITY));
    for (size_t first_index = 0; first_index < point_count; first_index += POOL_CAPACITY) {
        size_t chunk_size = MIN(POOL_CAPACITY, point_count - first_index);
        for (size_t i = 0; i < chunk_size; i++) {
            jobs[i].function = config->function;
            jobs[i].point = points[first_index + i];
            jobs[i].point.job_index = first_index + i;
            if (config->job_options)
                memcpy(jobs[i].job_options, config->job_options, config->job_options_size);
        }
        if (!subject_runner_run_jobs(runner, jobs, chunk_size, results, error))
            return false;
        for (size_t i = 0; i < chunk_size; i++)
            memcpy(values + (first_index + i) * config->values_per_point, results[i],
                   config->values_per_point * sizeof(float));
    }
    return true;
}

vec3_t grid_job_get_view_direction(const grid_job_point_t *point) {
    vec3_t wo = direction_from_spherical(point->theta, point->phi);
    return point->is_below_surface ? direction_flip_z(wo) : wo;
}

vec3_t grid_job_get_light_direction(const grid_job_point_t *point, double theta_degrees,
                                    double azimuth_offset_degrees) {
    double theta = theta_degrees * M_PI / 180,
           phi = point->phi + azimuth_offset_degrees * M_PI / 180;
    return direction_normalize(sin(theta) * cos(phi), sin(theta) * sin(phi),
                               point->is_below_surface ? -cos(theta) : cos(theta));
}

void grid_job_compute_albedo(worker_context_t *worker, const grid_job_point_t *point, const void *,
                             float *values) {
    albedo_estimate_t albedo = probe_integrate_albedo(
        worker->probe, worker->view,
        &(albedo_config_t){grid_job_get_view_direction(point), GRID_JOB_SEED});
    for (int c = 0; c < CHANNEL_COUNT; c++)
        values[c] = albedo.is_resolved ? (float)albedo.channels[c].value : NAN;
}
