// Measures the errors of the vector layer and the kernels against libm and the reference library.
// It uses no test framework, so that it can be cross-compiled and run under an emulator.
#ifndef SC_TESTS_ACCURACY_H
#define SC_TESTS_ACCURACY_H

#include "models/vector/isa.h"

// Returns the maximum error of the elementary functions, as a fraction of their declared bounds.
// Like the functions below, it prints the errors that exceed a bound.
typedef double elementary_error_fn_t(void);
SC_ISA_DECLARE(elementary_error_fn_t, elementary_error);

// Returns the maximum normalized error of the built-in plugins on the current instruction set.
double measure_plugin_error(void);

// Returns the maximum normalized error of the kernels that have no plugin.
double measure_library_error(void);

#endif
