#include "suite/probes/fingerprint.h"

#include "suite/numerics/direction.h"
#include "suite/numerics/random.h"
#include "suite/probes/input_generation.h"

#include <math.h>

enum { FINGERPRINT_INPUT_COUNT = 256 };
// About cos 89°, the lowest view of a normal run.
constexpr float FINGERPRINT_MIN_COSINE = 0.02f;
// A rotation counts as changing a value if the two differ by this fraction of their sum, which is
// far above rounding. A subject is Z-up if under a tenth of its nonzero values change; the margin
// is for noise and for discontinuities.
constexpr double CHANGE_THRESHOLD = 0.05;
enum { VALUES_PER_TOLERATED_CHANGE = 10 };

static double get_color_norm(color_t color) {
    return direction_get_length((vec3_t){{color.v[0], color.v[1], color.v[2]}});
}

static void record_scattering_side(entry_t entry, const input_batch_t *inputs, size_t index,
                                   call_output_t output, fingerprint_t *fingerprint) {
    if (!(ENTRY_BIT(entry) & (ENTRIES_VALUE | ENTRY_BIT(ENTRY_SAMPLE))) ||
        get_color_norm(output.value) == 0)
        return;
    float cos_i = entry == ENTRY_SAMPLE ? output.direction.v[2] : inputs->arg.row[2][index];
    *(cos_i * inputs->wo.row[2][index] < 0 ? &fingerprint->transmits : &fingerprint->reflects) =
        true;
}

// Even an anisotropic lobe is unchanged by a rotation of 180° about its normal.
static bool is_z_up(probe_t *probe, input_batch_t *inputs) {
    SCRATCH(probe->scratch, color_batch_t, original_values);
    SCRATCH(probe->scratch, color_batch_t, rotated_values);
    batch_function_t *function = probe->entries & ENTRIES_VALUE          ? probe_evaluate_value_cos
                                 : probe->entries & ENTRIES_PDF          ? probe_evaluate_pdf
                                 : probe->entries & ENTRY_BIT(ENTRY_NDF) ? probe_evaluate_ndf
                                                                         : nullptr;
    if (!function)
        return false;
    inputs_generate_views(probe, nullptr, FINGERPRINT_MIN_COSINE, 0, FINGERPRINT_INPUT_COUNT,
                          inputs);
    inputs_generate_for_entry(probe, function == probe_evaluate_ndf ? ENTRY_NDF : ENTRY_EVAL,
                              FINGERPRINT_MIN_COSINE, 0, inputs);
    function(probe, inputs, original_values);
    direction_rotate_batch_z(FINGERPRINT_INPUT_COUNT, &inputs->wo, M_PI, &inputs->wo);
    direction_rotate_batch_z(FINGERPRINT_INPUT_COUNT, &inputs->arg, M_PI, &inputs->arg);
    function(probe, inputs, rotated_values);
    size_t nonzero_count = 0, changed_count = 0;
    for (size_t i = 0; i < FINGERPRINT_INPUT_COUNT; i++) {
        double a = get_color_norm(color_batch_get(original_values, i)),
               b = get_color_norm(color_batch_get(rotated_values, i));
        nonzero_count += a + b > 0;
        changed_count += fabs(a - b) > CHANGE_THRESHOLD * (a + b);
    }
    return VALUES_PER_TOLERATED_CHANGE * changed_count < nonzero_count;
}

fingerprint_t probe_compute_fingerprint(probe_t *probe) {
    SCRATCH(probe->scratch, input_batch_t, inputs);
    SCRATCH(probe->scratch, output_batch_t, outputs);
    fingerprint_t fingerprint = {};
    for (entry_t e = 0; e < ENTRY_SETUP; e++) {
        if (!(probe->entries & ENTRY_BIT(e)))
            continue;
        inputs_generate_views(probe, nullptr, FINGERPRINT_MIN_COSINE, 0, FINGERPRINT_INPUT_COUNT,
                              inputs);
        inputs_generate_for_entry(probe, e, FINGERPRINT_MIN_COSINE, 0, inputs);
        probe_call_entry(probe, e, inputs, outputs);
        for (size_t i = 0; i < FINGERPRINT_INPUT_COUNT; i++) {
            call_output_t output = output_batch_get_item(outputs, e, i);
            fingerprint.digest = random_mix(fingerprint.digest, call_output_hash(output));
            if (output.scalar != 0 || get_color_norm(output.value) != 0 ||
                direction_get_length(output.direction) != 0)
                fingerprint.nonzero_entries |= ENTRY_BIT(e);
            record_scattering_side(e, inputs, i, output, &fingerprint);
        }
    }
    fingerprint.is_z_up = is_z_up(probe, inputs);
    return fingerprint;
}
