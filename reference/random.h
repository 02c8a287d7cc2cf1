// Seeded random numbers for the random walks.
#ifndef SC_REFERENCE_RANDOM_H
#define SC_REFERENCE_RANDOM_H

#include "reference/directions.h"

typedef struct {
    unsigned short state[3];
} ref_random;

// Returns a generator whose seed is a hash of `a` and `b`.
ref_random ref_random_seeded(ref_vec3 a, ref_vec3 b);

// Returns a uniform random number in [0, 1).
double ref_uniform(ref_random *random);

// Returns a uniform random point in [0, 1)^3.
ref_vec3 ref_uniform3(ref_random *random);

// Applies Russian roulette. Returns false to terminate a walk of low `weight`, and increases the
// `weight` of a surviving walk so that the estimate stays unbiased.
bool ref_survives(double *weight, ref_random *random);

#endif
