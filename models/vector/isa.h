// Run-time selection of the instruction set.
//
// A file that uses the vector layer is compiled once per instruction set, and names its exports
// with SC_ISA_SYMBOL. A caller declares the variants with SC_ISA_DECLARE and selects one with
// SC_ISA_SELECT.
#ifndef SC_VECTOR_ISA_H
#define SC_VECTOR_ISA_H

#if defined(__x86_64__)
typedef enum { SC_ISA_SSE2, SC_ISA_AVX2, SC_ISA_AVX512, SC_ISA_COUNT } sc_isa;
#define SC_ISA_DECLARE(type, name) extern type name##_sse2, name##_avx2, name##_avx512
#define SC_ISA_SELECT(isa, name)                                                                   \
    ((isa) == SC_ISA_AVX512 ? &name##_avx512 : (isa) == SC_ISA_AVX2 ? &name##_avx2 : &name##_sse2)
#elif defined(__aarch64__)
typedef enum { SC_ISA_NEON, SC_ISA_COUNT } sc_isa;
#define SC_ISA_DECLARE(type, name) extern type name##_neon
#define SC_ISA_SELECT(isa, name) ((void)(isa), &name##_neon)
#else
#error "shadecheck runs on x86-64 and AArch64"
#endif

#define SC_ISA_SELECT_CURRENT(name) SC_ISA_SELECT(sc_isa_current(), name)

// Returns the lowercase name of `isa`.
const char *sc_isa_name(sc_isa isa);

// Returns whether this CPU supports `isa`.
bool sc_isa_supported(sc_isa isa);

// Returns the instruction set that sc_isa_use selected, or by default the widest supported one.
sc_isa sc_isa_current(void);

// Selects the instruction set `name`. Returns false, and changes nothing, if this CPU supports no
// set of that name. Not thread-safe.
bool sc_isa_use(const char *name);

#endif
