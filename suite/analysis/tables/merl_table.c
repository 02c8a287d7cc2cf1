// Evaluates the subject at the cells of a MERL table, with one job per half angle.
#include "suite/analysis/tables/merl_table.h"

#include "suite/runner/subject_runner.h"
#include "suite/subjects/measured/merl.h"

#include <math.h>
#include <string.h>

enum { CELLS_PER_PLANE = MERL_CELL_COUNT / MERL_THETA_H_COUNT };

// The cells of one half angle.
typedef struct {
    color_t f[CELLS_PER_PLANE];
    bool is_above_horizon[CELLS_PER_PLANE];
} half_angle_plane_t;

static void evaluate_plane(worker_context_t *worker, void *, const void *job, void *result) {
    probe_t *probe = worker->probe;
    SCRATCH(worker->scratch, input_batch_t, inputs);
    SCRATCH(worker->scratch, color_batch_t, values);
    half_angle_plane_t *plane = result;
    size_t first_cell = *(const size_t *)job * CELLS_PER_PLANE, cell_indices[BATCH_MAX];
    for (size_t cell = 0; cell < CELLS_PER_PLANE;) {
        input_batch_init(0, inputs);
        inputs->stream = first_cell + cell;
        for (; cell < CELLS_PER_PLANE && inputs->count < BATCH_MAX; cell++) {
            vec3_t wo, wi;
            merl_get_cell_directions(first_cell + cell, &wo, &wi);
            vec3_batch_set(wo, inputs->count, &inputs->wo);
            vec3_batch_set(wi, inputs->count, &inputs->arg);
            cell_indices[inputs->count] = cell;
            plane->is_above_horizon[cell] = wo.v[2] > 0 && wi.v[2] > 0;
            inputs->count += plane->is_above_horizon[cell];
        }
        if (inputs->count > 0)
            probe_evaluate_value_cos(probe, inputs, values);
        for (size_t i = 0; i < inputs->count; i++)
            for (int c = 0; c < CHANNEL_COUNT; c++)
                plane->f[cell_indices[i]].v[c] = values->row[c][i] / inputs->arg.row[2][i];
    }
}

char *merl_table_bake(const subject_t *subject, unsigned worker_count,
                      progress_fn_t *report_progress, size_t *invalid_count, GError **error) {
    size_t jobs[MERL_THETA_H_COUNT];
    for (size_t i = 0; i < MERL_THETA_H_COUNT; i++)
        jobs[i] = i;
    g_autofree half_angle_plane_t *planes = g_new(half_angle_plane_t, MERL_THETA_H_COUNT);
    g_autoptr(subject_runner_t) runner = subject_runner_create(
        &(subject_runner_config_t){subject, worker_count, evaluate_plane, nullptr, sizeof *jobs,
                                   sizeof(half_angle_plane_t), report_progress});
    subject_runner_begin_stage(runner, "tabulating", MERL_THETA_H_COUNT);
    if (!subject_runner_run_jobs(runner, jobs, MERL_THETA_H_COUNT, planes, error))
        return nullptr;
    char *contents = g_malloc(MERL_FILE_SIZE),
         *cursor = mempcpy(contents, MERL_HEADER, sizeof MERL_HEADER);
    *invalid_count = 0;
    for (int c = 0; c < CHANNEL_COUNT; c++) {
        for (size_t cell = 0; cell < MERL_CELL_COUNT; cell++) {
            const half_angle_plane_t *plane = &planes[cell / CELLS_PER_PLANE];
            float f = plane->f[cell % CELLS_PER_PLANE].v[c];
            bool is_above_horizon = plane->is_above_horizon[cell % CELLS_PER_PLANE],
                 is_valid = isfinite(f) && f >= 0;
            double stored_value = is_above_horizon && is_valid ? f / MERL_SCALES[c] : -1;
            cursor = mempcpy(cursor, &stored_value, sizeof stored_value);
            *invalid_count += is_above_horizon && !is_valid;
        }
    }
    return contents;
}
