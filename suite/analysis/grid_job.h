// Evaluates a function of the subject at many points, for plots and previews. Each point gives a
// fixed number of floats.
#ifndef SC_ANALYSIS_GRID_JOB_H
#define SC_ANALYSIS_GRID_JOB_H

#include "suite/runner/subject_runner.h"

enum { GRID_JOB_MAX_VALUES = 2048, GRID_JOB_MAX_OPTIONS_SIZE = 2048 };

// Plots do not depend on --seed.
enum { GRID_JOB_SEED = 1 };

// The input of one job. The subject's parameters are set to `params` before the job starts.
typedef struct {
    float params[MAX_PARAMS];
    double theta, phi; // of the view, in radians; theta is from the normal on the view's side
    bool is_below_surface;
    size_t job_index; // set by grid_job_evaluate_points
} grid_job_point_t;

// Computes the `values` of one point, in a worker. `job_options` is a bytewise copy of the
// configuration's options, so those must contain no pointers.
typedef void grid_job_function_t(worker_context_t *worker, const grid_job_point_t *point,
                                 const void *job_options, float *values);

typedef struct {
    grid_job_function_t *function;
    const void *job_options;
    size_t job_options_size;
    size_t values_per_point;
} grid_job_config_t;

// Returns a runner for any number of calls of grid_job_evaluate_points.
subject_runner_t *grid_job_create_runner(const subject_t *subject, unsigned worker_count);

// Stores `config->values_per_point` consecutive `values` for each of `points`. Fails if the subject
// crashes, hangs or exits.
bool grid_job_evaluate_points(subject_runner_t *runner, const grid_job_config_t *config,
                              const grid_job_point_t *points, size_t point_count, float *values,
                              GError **error);

// Returns wo at `point`.
vec3_t grid_job_get_view_direction(const grid_job_point_t *point);

// Returns the direction at `theta_degrees` from the normal on the view's side, and at
// `azimuth_offset_degrees` from the view's azimuth.
vec3_t grid_job_get_light_direction(const grid_job_point_t *point, double theta_degrees,
                                    double azimuth_offset_degrees);

// The view angles of plots, which are denser toward the horizon, where albedos change fastest.
enum { GRID_JOB_VIEW_COUNT = 13 };
extern const float GRID_JOB_VIEW_DEGREES[GRID_JOB_VIEW_COUNT];

// Computes the albedo of each channel, or NaN if the integral is unresolved.
grid_job_function_t grid_job_compute_albedo;

#endif
