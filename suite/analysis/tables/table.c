// Splits a table into jobs, and assembles their results.
#include "suite/analysis/tables/table.h"

#include "suite/numerics/direction.h"

#include <math.h>
#include <string.h>

// The views of one job share a call of the subject's setup function.
enum { VIEWS_PER_JOB = 16 };

typedef struct {
    size_t roughness_index, first_view_index;
} table_job_t;

typedef struct {
    const table_source_t *source;
    const table_t *table;
    table_cell_function_t *cell_function;
    const void *cell_context;
} fill_context_t;

table_t *table_create(const table_layout_t *layout, size_t roughness_count, size_t view_count) {
    table_t *table = g_malloc0(sizeof *table + roughness_count * view_count * sizeof *table->cells);
    table->layout = layout;
    table->roughness_count = roughness_count;
    table->view_count = view_count;
    return table;
}

static size_t get_job_view_count(const table_t *table, const table_job_t *job) {
    return MIN((size_t)VIEWS_PER_JOB, table->view_count - job->first_view_index);
}

static void run_job(worker_context_t *worker, void *context, const void *job, void *result) {
    probe_t *probe = worker->probe;
    const fill_context_t *fill_context = context;
    const table_job_t *table_job = job;
    axis_point_t point = roughness_axis_get_point(
        &fill_context->source->axis, fill_context->table->roughness[table_job->roughness_index]);
    memcpy(worker->params, point.params, sizeof worker->params);
    for (size_t k = 0; k < get_job_view_count(fill_context->table, table_job); k++) {
        size_t view_index = table_job->first_view_index + k;
        table_location_t location = {
            table_job->roughness_index, view_index,
            direction_from_spherical(acos(fill_context->table->cos_o[view_index]), 0),
            fill_context->source->seed};
        float *fields = ((table_cell_t *)result)[k].fields;
        fields[FIELD_ALPHA] = (float)point.alpha;
        fields[FIELD_COS_O] = (float)fill_context->table->cos_o[view_index];
        probe_configure(probe, probe->instance->subject->entries, worker->params, location.wo.v[2]);
        fill_context->cell_function(worker, fill_context->cell_context, &location, fields);
    }
}

static bool has_same_params(const table_source_t *source, const table_t *table, size_t row,
                            size_t other_row) {
    axis_point_t a = roughness_axis_get_point(&source->axis, table->roughness[row]),
                 b = roughness_axis_get_point(&source->axis, table->roughness[other_row]);
    bool is_equal = true;
    for (int i = 0; i < source->axis.subject->contract.param_count; i++)
        is_equal &= a.params[i] == b.params[i];
    return is_equal;
}

static void copy_previous_row(const table_source_t *source, size_t row, table_t *table) {
    double alpha = roughness_axis_get_point(&source->axis, table->roughness[row]).alpha;
    for (size_t view_index = 0; view_index < table->view_count; view_index++) {
        memcpy(table_get_cell(table, row, view_index), table_get_cell(table, row - 1, view_index),
               sizeof(table_cell_t));
        table_get_cell(table, row, view_index)[FIELD_ALPHA] = (float)alpha;
    }
}

bool table_fill_cells(const table_source_t *source, table_cell_function_t *cell_function,
                      const void *context, table_t *table, GError **error) {
    bool is_duplicate_row[TABLE_MAX_SIZE] = {};
    g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(table_job_t));
    for (size_t i = 0; i < table->roughness_count; i++) {
        table->is_clamped[i] =
            roughness_axis_get_point(&source->axis, table->roughness[i]).is_clamped;
        is_duplicate_row[i] = i > 0 && !context && has_same_params(source, table, i - 1, i);
        for (size_t first_view_index = 0;
             first_view_index < table->view_count && !is_duplicate_row[i];
             first_view_index += VIEWS_PER_JOB)
            g_array_append_vals(jobs, &(table_job_t){i, first_view_index}, 1);
    }
    fill_context_t fill_context = {source, table, cell_function, context};
    g_autoptr(subject_runner_t) runner = subject_runner_create(&(subject_runner_config_t){
        source->axis.subject, source->worker_count, run_job, &fill_context, sizeof(table_job_t),
        VIEWS_PER_JOB * sizeof(table_cell_t), source->report_progress});
    subject_runner_begin_stage(runner, "tabulating", jobs->len);
    g_autofree table_cell_t *results = g_new(table_cell_t, (size_t)jobs->len * VIEWS_PER_JOB);
    if (!subject_runner_run_jobs(runner, jobs->data, jobs->len, results, error))
        return false;
    for (size_t k = 0; k < jobs->len; k++) {
        const table_job_t *job = &g_array_index(jobs, table_job_t, k);
        memcpy(table_get_cell(table, job->roughness_index, job->first_view_index),
               results + k * VIEWS_PER_JOB, get_job_view_count(table, job) * sizeof *results);
    }
    for (size_t i = 0; i < table->roughness_count; i++)
        if (is_duplicate_row[i])
            copy_previous_row(source, i, table);
    return true;
}
