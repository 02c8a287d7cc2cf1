// A reference kernel is the SIMD implementation of a reference BRDF. It accelerates the integrals
// of a model that an `expect` line names: it is about 50 times faster, with an error of at most
// 1e-5.
#ifndef SC_SUBJECTS_BUILTIN_REFERENCE_KERNEL_H
#define SC_SUBJECTS_BUILTIN_REFERENCE_KERNEL_H

#include "reference/quantity.h"

#include <limits.h>
#include <shadecheck.h>
#include <stdint.h>

typedef uint64_t reference_parameter_mask_t;
static_assert(REF_MAX_PARAMETERS <= CHAR_BIT * sizeof(reference_parameter_mask_t),
              "reference_parameter_mask_t needs one bit for each of REF_MAX_PARAMETERS");

typedef struct {
    const sc_plugin *plugin; // NULL if there is no kernel
    const ref_quantity *quantity;
    reference_parameter_mask_t parameter_mask; // bit i: the kernel has parameter i of `quantity`
} reference_kernel_t;

// Returns the kernel of `quantity`. Its `plugin` is NULL unless a kernel exists, supports every
// given parameter, and has each value of `arguments` within its range.
reference_kernel_t reference_kernel_find(const ref_quantity *quantity, const double *arguments);

// Evaluates `batch` with the parameter values `arguments`. This overwrites the parameters of the
// built-in model, so the same process must not use that model as its subject.
void reference_kernel_evaluate(const reference_kernel_t *kernel, const double *arguments,
                               const sc_batch *batch);

#endif
