// Loads and evaluates MERL measurements. The BRDF is constant over each cell, as in the database's
// reader.
#include "suite/subjects/measured/merl.h"

#include "suite/numerics/direction.h"
#include "suite/platform/error.h"
#include "suite/platform/mapped_file.h"
#include "suite/subjects/measured/measured.h"

#include <math.h>

const int32_t MERL_HEADER[3] = {MERL_THETA_H_COUNT, MERL_THETA_D_COUNT, MERL_PHI_D_COUNT};
const double MERL_SCALES[CHANNEL_COUNT] = {1 / 1500.0, 1.15 / 1500, 1.66 / 1500};

enum { THETA_H, THETA_D, PHI_D, ANGLE_COUNT };

// File-scope, because the plugin ABI passes no context to a kernel.
static const color_t *loaded_cells;
static struct {
    vec3_batch_t numerators, denominators, angles; // one row for each angle
} buffers;

void merl_get_cell_directions(size_t cell_index, vec3_t *wo, vec3_t *wi) {
    size_t row_index = cell_index / MERL_PHI_D_COUNT,
           theta_h_index = row_index / MERL_THETA_D_COUNT;
    double theta_h = pow(((double)theta_h_index + 0.5) / MERL_THETA_H_COUNT, 2) * G_PI_2;
    double theta_d = ((double)(row_index % MERL_THETA_D_COUNT) + 0.5) / MERL_THETA_D_COUNT * G_PI_2;
    double phi_d = ((double)(cell_index % MERL_PHI_D_COUNT) + 0.5) / MERL_PHI_D_COUNT * G_PI;
    double x = sin(theta_d) * cos(phi_d), y = sin(theta_d) * sin(phi_d), z = cos(theta_d);
    *wi = direction_normalize(z * sin(theta_h) + x * cos(theta_h), y,
                              z * cos(theta_h) - x * sin(theta_h));
    *wo = direction_normalize(z * sin(theta_h) - x * cos(theta_h), -y,
                              z * cos(theta_h) + x * sin(theta_h));
}

// Returns the bin that contains `fraction`, which is in [0, 1]. NaN maps to bin 0.
static size_t get_bin_index(float fraction, int bin_count) {
    return fraction > 0 ? (size_t)MIN((int)(fraction * (float)bin_count), bin_count - 1) : 0;
}

// Stores the tangents of theta_h, theta_d and phi_d as numerators and denominators for atan2. h =
// wi + wo is parallel to the half vector, and d = wi - wo is perpendicular to it.
static void store_tangents(const sc_batch *batch, size_t item_index, vec3_batch_t *numerators,
                           vec3_batch_t *denominators) {
    float h[VEC3_SIZE], d[VEC3_SIZE];
    for (int axis = 0; axis < VEC3_SIZE; axis++) {
        h[axis] = batch->wi[axis][item_index] + batch->wo[axis][item_index];
        d[axis] = batch->wi[axis][item_index] - batch->wo[axis][item_index];
    }
    float h_xy_squared = h[0] * h[0] + h[1] * h[1], h_length = sqrtf(h_xy_squared + h[2] * h[2]);
    float x = h_xy_squared > 0 ? h[2] * (h[0] * d[0] + h[1] * d[1]) - h_xy_squared * d[2] : d[0];
    float y = h_xy_squared > 0 ? h_length * (h[0] * d[1] - h[1] * d[0]) : d[1];
    // By reciprocity, phi_d and phi_d + pi share a cell, so phi_d is folded into [0, pi).
    vec3_batch_set(
        (vec3_t){{sqrtf(h_xy_squared), sqrtf(d[0] * d[0] + d[1] * d[1] + d[2] * d[2]), fabsf(y)}},
        item_index, numerators);
    vec3_batch_set((vec3_t){{h[2], h_length,
                             y == 0  ? 1
                             : y < 0 ? -x
                                     : x}},
                   item_index, denominators);
}

static void evaluate_batch(const sc_batch *batch) {
    for (size_t i = 0; i < batch->count; i++)
        store_tangents(batch, i, &buffers.numerators, &buffers.denominators);
    for (int k = 0; k < ANGLE_COUNT; k++)
        measured_compute_angles(batch->count, buffers.numerators.row[k],
                                buffers.denominators.row[k], buffers.angles.row[k]);
    for (size_t i = 0; i < batch->count; i++) {
        size_t theta_h_index = get_bin_index(sqrtf(buffers.angles.row[THETA_H][i] / (float)G_PI_2),
                                             MERL_THETA_H_COUNT);
        size_t theta_d_index =
            get_bin_index(buffers.angles.row[THETA_D][i] / (float)G_PI_2, MERL_THETA_D_COUNT);
        size_t cell_index =
            get_bin_index(buffers.angles.row[PHI_D][i] / (float)G_PI, MERL_PHI_D_COUNT) +
            MERL_PHI_D_COUNT * (theta_d_index + MERL_THETA_D_COUNT * theta_h_index);
        bool is_above_surface = batch->wo[2][i] > 0 && batch->wi[2][i] > 0;
        for (int channel = 0; channel < CHANNEL_COUNT; channel++)
            batch->value[channel][i] = is_above_surface ? loaded_cells[cell_index].v[channel] : 0;
    }
}

static bool prepare_merl(subject_t *subject, GError **error) {
    g_auto(mapped_file_t) file = {};
    if (!mapped_file_open(&file, subject->spec, error))
        return false;
    if (file.size >= sizeof MERL_HEADER && memcmp(file.data, MERL_HEADER, sizeof MERL_HEADER) != 0)
        return error_set(error, ERROR_FORMAT,
                         "%s: invalid MERL dimensions: expected 90 x 90 x 180, got %d x %d x %d",
                         subject->spec, (int32_t)mapped_file_read_uint(&file, 0, 4),
                         (int32_t)mapped_file_read_uint(&file, 4, 4),
                         (int32_t)mapped_file_read_uint(&file, 8, 4));
    if (file.size != MERL_FILE_SIZE)
        return error_set(error, ERROR_FORMAT, "%s: %s MERL file: expected %zu bytes, got %zu",
                         subject->spec, file.size < MERL_FILE_SIZE ? "truncated" : "oversized",
                         MERL_FILE_SIZE, file.size);
    color_t *table = subject->loader_data = g_new(color_t, MERL_CELL_COUNT);
    const uint8_t *cursor = file.data + sizeof MERL_HEADER;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        for (size_t cell_index = 0; cell_index < MERL_CELL_COUNT;
             cell_index++, cursor += sizeof(double)) {
            double raw_value;
            memcpy(&raw_value, cursor, sizeof raw_value);
            table[cell_index].v[channel] =
                raw_value < 0 ? 0 : (float)(raw_value * MERL_SCALES[channel]);
        }
    }
    return measured_add_declarations(subject, true, error);
}

static const sc_plugin *load_merl(const subject_t *subject, call_trace_t *trace, GError **error) {
    (void)trace, (void)error;
    static const sc_plugin_kernel KERNELS[] = {{"eval", evaluate_batch}, {0}};
    static const sc_plugin PLUGIN = {SC_ABI_VERSION, .kernels = KERNELS};
    loaded_cells = subject->loader_data;
    return &PLUGIN;
}

const subject_kind_t KIND_MERL = {".binary ", prepare_merl, load_merl, g_free};
