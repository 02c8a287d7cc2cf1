// The atlas's plots of the reference library.
#ifndef SC_ATLAS_REFERENCE_PLOTS_H
#define SC_ATLAS_REFERENCE_PLOTS_H

#include "reference/material.h"
#include "reports/plots/plot.h"

// Adds Monte Carlo and quadrature convergence plots to `plots`.
void atlas_add_convergence_plots(GPtrArray *plots);

// Adds plots of Schlick's approximation against exact Fresnel reflectance.
void atlas_add_fresnel_plots(GPtrArray *plots);

// Adds plots of spherical densities and of an LTC fit.
void atlas_add_distribution_plots(GPtrArray *plots);

// Returns height-correlated GGX with the given `alpha` and a Fresnel term of 1.
ref_material atlas_make_ggx(double alpha);

#endif
