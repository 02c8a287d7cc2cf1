// Example of the reference library: looks up rough gold by name, evaluates it and samples it.
//
// After installation: cc gold.c $(pkg-config --cflags --libs shadecheck-reference)
#include "reference/reference.h"

#include <stdio.h>

int main(void) {
    const char *names[] = {"alpha", "eta", "k"};
    const double values[] = {0.3, 0.18, 3.42};
    const ref_quantity *brdf = ref_find("brdf_ggx_correlated");
    const ref_quantity *albedo = ref_find("albedo_ggx_correlated");
    double brdf_parameters[REF_MAX_PARAMETERS], albedo_parameters[REF_MAX_PARAMETERS];
    ref_error error;
    if (!ref_bind(brdf, 3, names, values, brdf_parameters, &error) ||
        !ref_bind(albedo, 3, names, values, albedo_parameters, &error)) {
        fprintf(stderr, "%s\n", error.text);
        return 1;
    }

    ref_vec3 wo = ref_spherical(1, 0), wi = ref_reflect(wo, REF_NORMAL);
    printf("f in the mirror direction: %.6f\n", brdf->at(brdf_parameters, wo, wi));
    printf("albedo by quadrature: %.2f\n", albedo->at(albedo_parameters, wo, wi));

    enum { SAMPLE_COUNT = 100000 };
    ref_random random = ref_random_seeded(wo, wi);
    double sum = 0;
    for (int i = 0; i < SAMPLE_COUNT; i++)
        sum += ref_sample(brdf, brdf_parameters, wo, ref_uniform3(&random)).weight;
    printf("albedo by Monte Carlo: %.2f\n", sum / SAMPLE_COUNT);
    return 0;
}
