// Code that the MERL and RGL loaders share.
#ifndef SC_SUBJECTS_MEASURED_MEASURED_H
#define SC_SUBJECTS_MEASURED_MEASURED_H

#include "models/vector/isa.h"
#include "suite/subjects/kind.h"

// Sets angle[i] = atan2(y[i], x[i]) for i < `count`. Each array holds BATCH_CAPACITY floats, since
// the last vector extends past `count`. Scalar atan2 calls would dominate the time of a check.
typedef void measured_compute_angles_fn_t(size_t count, const float *y, const float *x,
                                          float *angle);
SC_ISA_DECLARE(measured_compute_angles_fn_t, measured_compute_angles);
#define measured_compute_angles SC_ISA_SELECT_CURRENT(measured_compute_angles)

// Marks `subject` as measured, adds the declarations that a binary file cannot contain, and applies
// the command-line options.
static inline bool measured_add_declarations(subject_t *subject, bool is_isotropic,
                                             GError **error) {
    subject->is_measured = true;
    g_ptr_array_add(subject->notes,
                    g_strdup("a measurement is noisy, so the checks that compare pairs "
                             "of directions report and judge the median"));
    return (!is_isotropic || declaration_parser_add_line(&subject->parser, "claim isotropic",
                                                         subject->spec, 1, error)) &&
           subject_apply_options(subject, error);
}

#endif
