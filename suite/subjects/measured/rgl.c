// Loads RGL measurements, and exposes them as a plugin.
#include "suite/subjects/measured/rgl.h"

#include "suite/platform/error.h"
#include "suite/subjects/measured/tensor.h"

#include <math.h>

// A spectrum is reduced to its means over three bands. Unlike RGB primaries, the bands have no
// negative weights, so a mean albedo above 1 implies an energy gain at some wavelength.
static const float BAND_CENTERS_NM[CHANNEL_COUNT] = {650, 550, 450}, BAND_WIDTH_NM = 100;

static void free_material(void *data) {
    rgl_material_t *material = data;
    slice_table_t *const tables[] = {&material->ndf, &material->sigma, &material->vndf,
                                     &material->luminance, &material->color};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        slice_table_clear(tables[i]);
    g_free(material->theta.nodes);
    g_free(material->phi.nodes);
    g_free(material);
}

static bool read_axis(const tensor_file_t *tensors, const char *name, rgl_axis_t *axis,
                      GError **error) {
    const tensor_t *field = tensor_file_find_field(tensors, name, TENSOR_F32, 1, error);
    if (!field)
        return false;
    *axis = (rgl_axis_t){field->element_count, tensor_file_copy_floats(tensors, field)};
    for (size_t i = 0; i < axis->count; i++)
        if (!isfinite(axis->nodes[i]) || (i > 0 && axis->nodes[i] <= axis->nodes[i - 1]))
            return error_set(
                error, ERROR_FORMAT,
                "invalid element %zu of field '%s': expected finite, strictly increasing "
                "values, got %g",
                i, name, axis->nodes[i]);
    return true;
}

// Returns the field `name`, and sets the dimensions of `table` from its last two axes. The other
// `rank` - 2 axes must match `leading_shape`.
static const tensor_t *find_table(const tensor_file_t *tensors, const char *name,
                                  const size_t *leading_shape, size_t rank, slice_table_t *table,
                                  GError **error) {
    const tensor_t *field = tensor_file_find_field(tensors, name, TENSOR_F32, rank, error);
    if (!field)
        return nullptr;
    *table = (slice_table_t){(int)field->shape[rank - 1], (int)field->shape[rank - 2]};
    if (memcmp(field->shape, leading_shape, (rank - 2) * sizeof *leading_shape) == 0 &&
        table->width >= 2 && table->height >= 2)
        return field;
    error_set(error, ERROR_FORMAT,
              "invalid shape of field '%s': expected one table of at least 2 x 2 values for each "
              "view and channel",
              name);
    return nullptr;
}

static bool read_table(const tensor_file_t *tensors, const char *name,
                       const rgl_material_t *material, size_t rank, slice_table_t *table,
                       GError **error) {
    const size_t leading_shape[] = {material->phi.count, material->theta.count, CHANNEL_COUNT};
    const tensor_t *field = find_table(tensors, name, leading_shape, rank, table, error);
    if (field)
        table->values = tensor_file_copy_floats(tensors, field);
    return field != nullptr;
}

// Returns the number of wavelengths in the band around `center_nm`, and sets `first_index` to the
// first. If the band contains none, selects the nearest wavelength.
static size_t find_band(const rgl_axis_t *wavelengths, float center_nm, size_t *first_index) {
    size_t wavelength_count = 0, nearest_index = 0;
    for (size_t i = wavelengths->count; i-- > 0;) {
        float offset = wavelengths->nodes[i] - center_nm;
        if (fabsf(offset) <= fabsf(wavelengths->nodes[nearest_index] - center_nm))
            nearest_index = i;
        if (offset >= -BAND_WIDTH_NM / 2 && offset < BAND_WIDTH_NM / 2) {
            *first_index = i;
            wavelength_count++;
        }
    }
    *first_index = wavelength_count ? *first_index : nearest_index;
    return MAX(wavelength_count, 1);
}

static bool read_spectra(const tensor_file_t *tensors, rgl_material_t *material, GError **error) {
    rgl_axis_t wavelengths = {};
    bool ok = read_axis(tensors, "wavelengths", &wavelengths, error);
    const size_t leading_shape[] = {material->phi.count, material->theta.count, wavelengths.count};
    const tensor_t *field =
        ok ? find_table(tensors, "spectra", leading_shape, 5, &material->color, error) : nullptr;
    size_t view_count = leading_shape[0] * leading_shape[1],
           slice_size = (size_t)material->color.width * (size_t)material->color.height;
    material->color.values =
        field ? g_new0(float, view_count * CHANNEL_COUNT * slice_size) : nullptr;
    for (size_t channel = 0; field && channel < CHANNEL_COUNT; channel++) {
        size_t first_index = 0,
               wavelength_count = find_band(&wavelengths, BAND_CENTERS_NM[channel], &first_index);
        for (size_t view_index = 0; view_index < view_count; view_index++)
            for (size_t k = first_index; k < first_index + wavelength_count; k++)
                for (size_t i = 0; i < slice_size; i++)
                    material->color
                        .values[(view_index * CHANNEL_COUNT + channel) * slice_size + i] +=
                        tensor_file_get_float(
                            tensors, field, (view_index * wavelengths.count + k) * slice_size + i) /
                        (float)wavelength_count;
    }
    g_free(wavelengths.nodes);
    return field != nullptr;
}

static bool read_material(const tensor_file_t *tensors, subject_t *subject, GError **error) {
    rgl_material_t *material = subject->loader_data = g_new0(rgl_material_t, 1);
    bool is_spectral = tensor_file_find_field(tensors, "wavelengths", TENSOR_F32, 1, nullptr);
    const tensor_t *jacobian = tensor_file_find_field(tensors, "jacobian", TENSOR_U8, 1, error);
    if (!jacobian || !read_axis(tensors, "theta_i", &material->theta, error) ||
        !read_axis(tensors, "phi_i", &material->phi, error) ||
        !read_table(tensors, "ndf", material, 2, &material->ndf, error) ||
        !read_table(tensors, "sigma", material, 2, &material->sigma, error) ||
        !read_table(tensors, "vndf", material, 4, &material->vndf, error) ||
        !read_table(tensors, "luminance", material, 4, &material->luminance, error) ||
        !(is_spectral ? read_spectra(tensors, material, error)
                      : read_table(tensors, "rgb", material, 5, &material->color, error)))
        return false;
    material->has_jacobian = tensors->file->data[jacobian->offset];
    material->is_isotropic = material->phi.count <= 2;
    double sector_count =
        material->is_isotropic
            ? 1
            : round(2 * G_PI /
                    (material->phi.nodes[material->phi.count - 1] - material->phi.nodes[0]));
    if (sector_count != 1 && sector_count != 2 && sector_count != 4)
        return error_set(error, ERROR_FORMAT,
                         "field 'phi_i' spans %g radians: expected 2 pi, pi or pi / 2",
                         material->phi.nodes[material->phi.count - 1] - material->phi.nodes[0]);
    material->symmetry_order = (int)sector_count;
    float center_phi = (material->phi.nodes[0] + material->phi.nodes[material->phi.count - 1]) / 2;
    material->sector_center_x = cosf(center_phi);
    material->sector_center_y = sinf(center_phi);
    slice_table_build_cdfs(&material->vndf, material->phi.count * material->theta.count);
    slice_table_build_cdfs(&material->luminance, material->phi.count * material->theta.count);
    if (is_spectral)
        g_ptr_array_add(subject->notes,
                        g_strdup("red, green and blue are the spectrum's means over "
                                 "600-700, 500-600 and 400-500 nm"));
    return true;
}

static bool prepare_rgl(subject_t *subject, GError **error) {
    g_auto(mapped_file_t) file = {};
    if (!mapped_file_open(&file, subject->spec, error))
        return false;
    tensor_file_t tensors;
    if (!tensor_file_read(&tensors, &file, error) || !read_material(&tensors, subject, error)) {
        g_prefix_error(error, "cannot read %s: ", subject->spec);
        return false;
    }
    return measured_add_declarations(subject,
                                     ((rgl_material_t *)subject->loader_data)->is_isotropic, error);
}

// File-scope, because the plugin ABI passes no context to a kernel.
static const rgl_material_t *loaded_material;
static const call_trace_t *current_trace;

static void run_kernel(const sc_batch *batch) {
    rgl_run_batch(loaded_material, current_trace->entry, batch);
}

static const sc_plugin *load_rgl(const subject_t *subject, call_trace_t *trace, GError **error) {
    (void)error;
    static const sc_plugin_kernel KERNELS[] = {
        {"eval_cos", run_kernel}, {"pdf", run_kernel}, {"sample", run_kernel}, {0}};
    static const sc_plugin PLUGIN = {SC_ABI_VERSION, .kernels = KERNELS};
    loaded_material = subject->loader_data;
    current_trace = trace;
    return &PLUGIN;
}

const subject_kind_t KIND_RGL = {".bsdf ", prepare_rgl, load_rgl, free_material};
