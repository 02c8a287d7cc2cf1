// Detects the supported instruction sets, and holds the process-wide selection.
#include "models/vector/isa.h"

#include <strings.h>

#if defined(__x86_64__)
static const char *const NAMES[] = {"sse2", "avx2", "avx512"};

// Each test must cover the ISA_FLAGS that tools/rules.mk uses for that instruction set.
bool sc_isa_supported(sc_isa isa) {
    __builtin_cpu_init();
    bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    bool has_avx512 = has_avx2 && __builtin_cpu_supports("avx512f") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512bw");
    return isa == SC_ISA_AVX512 ? has_avx512 : isa == SC_ISA_AVX2 ? has_avx2 : true;
}
#else
static const char *const NAMES[] = {"neon"};

bool sc_isa_supported(sc_isa isa) {
    return isa == SC_ISA_NEON;
}
#endif

// File-scope state, because neither the plugin ABI nor the library's functions take a context.
static sc_isa current_isa;

__attribute__((constructor)) static void select_widest_isa(void) {
    for (sc_isa isa = 0; isa < SC_ISA_COUNT; isa++)
        if (sc_isa_supported(isa))
            current_isa = isa;
}

const char *sc_isa_name(sc_isa isa) {
    return NAMES[isa];
}

sc_isa sc_isa_current(void) {
    return current_isa;
}

bool sc_isa_use(const char *name) {
    for (sc_isa isa = 0; isa < SC_ISA_COUNT; isa++) {
        if (strcasecmp(name, NAMES[isa]) == 0 && sc_isa_supported(isa)) {
            current_isa = isa;
            return true;
        }
    }
    return false;
}
