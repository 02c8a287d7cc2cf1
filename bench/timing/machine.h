// The properties of the machine that timings depend on.
#ifndef SC_BENCH_TIMING_MACHINE_H
#define SC_BENCH_TIMING_MACHINE_H

#include <stddef.h>

// Returns the CPU model as an interned string, such as "AMD EPYC (family 26, model 2)".
const char *machine_get_cpu_name(void);

// Returns the name of the instruction set in use.
const char *machine_get_isa_name(void);

// Returns the size in bytes of the last-level cache that one core can access.
size_t machine_get_cache_size(void);

#endif
