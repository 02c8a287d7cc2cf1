// Example of the kernel library: estimates the albedo of GGX at normal incidence from sample
// weights.
//
//     make kernels
//     cc -Imodels/include -Isuite/include models/examples/albedo.c build/kernels/*.a
//
// After installation: cc albedo.c $(pkg-config --cflags --libs shadecheck-kernels)
#include <shadecheck_kernels.h>

#include <stdio.h>

enum { SAMPLE_COUNT = 4096 };

int main(void) {
    static float zeros[SAMPLE_COUNT], ones[SAMPLE_COUNT], u[SAMPLE_COUNT];
    static float wi[3][SAMPLE_COUNT], weight[SAMPLE_COUNT], pdf[SAMPLE_COUNT];
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        ones[i] = 1;
        u[i] = ((float)i + 0.5f) / SAMPLE_COUNT;
    }

    // At normal incidence the lobe is rotationally symmetric, so only u.y has to vary.
    sc_batch batch = {.count = SAMPLE_COUNT,
                      .wo = {zeros, zeros, ones},
                      .u = {zeros, u, zeros},
                      .value = {weight},
                      .pdf = pdf,
                      .direction = {wi[0], wi[1], wi[2]}};
    sc_ggx_sample(&(sc_microfacet){.alpha_x = 1, .alpha_y = 1, .r0 = 1}, &batch);

    double sum = 0;
    for (int i = 0; i < SAMPLE_COUNT; i++)
        sum += weight[i];
    printf("albedo %.5f\n", sum / SAMPLE_COUNT);
}
