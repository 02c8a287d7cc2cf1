// A plugin on the batch ABI, for SIMD code or another language. Build and check it with
//   cc -O2 -shared -fPIC -I suite/include suite/examples/plugin.c -o build/plugin.so
//   build/shadecheck check build/plugin.so
// Once shadecheck is installed, `pkg-config --cflags shadecheck` finds the header.
#include <shadecheck.h>
#include <string.h>

static float albedo;

static int set_param(const char *name, float value) {
    if (strcmp(name, "albedo") != 0)
        return 0;
    albedo = value;
    return 1;
}

static void eval(const sc_batch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        int lit = batch->wo[2][i] > 0 && batch->wi[2][i] > 0;
        for (int channel = 0; channel < 3; channel++)
            batch->value[channel][i] = lit ? albedo / 3.14159265f : 0;
    }
}

static const sc_plugin_kernel KERNELS[] = {{"eval", eval}, {NULL, NULL}};

const sc_plugin sc_plugin_entry = {
    .abi_version = SC_ABI_VERSION,
    .manifest = "param albedo 0 1\nclaim isotropic\n",
    .set_param = set_param,
    .kernels = KERNELS,
};
