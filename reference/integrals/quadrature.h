// Adaptive Gauss-Kronrod quadrature in one dimension.
#ifndef SC_REFERENCE_QUADRATURE_H
#define SC_REFERENCE_QUADRATURE_H

#include <stddef.h>

typedef struct {
    double value, error;
} ref_estimate;

typedef double ref_integrand(double x, void *context);

// Integrates `f` from the first knot to the last. `tolerance` is relative, and applies to each
// interval between two knots. Place a knot at every kink and narrow peak, because the error
// estimate cannot detect a feature that lies between the nodes. If the tolerance cannot be met, the
// returned `error` exceeds it. Thread-safe: GSL's error handler is neither called nor changed.
ref_estimate ref_integrate(ref_integrand *f, void *context, const double *knots, size_t knot_count,
                           double tolerance);

#endif
