// Inputs for the pointwise checks. Pairs of directions are concentrated where a BSDF has its lobes.
#ifndef SC_PROBES_INPUT_GENERATION_H
#define SC_PROBES_INPUT_GENERATION_H

#include "suite/probes/probe.h"

// Starts a batch of `count` items, a multiple of 128. Each wo is `fixed_view`, or if that is NULL
// a random direction. Here and below, every generated direction has |z| >= `min_cosine`.
void inputs_generate_views(const probe_t *probe, const vec3_t *fixed_view, float min_cosine,
                           uint64_t seed, size_t count, input_batch_t *inputs);

// Generates wi for each wo of `inputs`, and sets the random stream.
void inputs_generate_light_directions(probe_t *probe, float min_cosine, uint64_t seed,
                                      input_batch_t *inputs);

// Generates a sampler's u for each wo of `inputs`, and sets the random stream.
void inputs_generate_random_numbers(uint64_t seed, input_batch_t *inputs);

// Fills `inputs` with a full batch of random views and points u, and `samples` with the sampler's
// outputs for them.
void inputs_sample_random_views(probe_t *probe, float min_cosine, uint64_t seed,
                                input_batch_t *inputs, sample_batch_t *samples);

// Generates each input of `input_mask` from its domain's chart, for all items of `inputs`.
void inputs_generate_from_domains(unsigned input_mask, uint64_t seed, input_batch_t *inputs);

// Fills `inputs` with pairs within `radius` of (wo, wi), which is item 0. wo varies only if
// `jitter_view` is set.
void inputs_generate_neighborhood(vec3_t wo, vec3_t wi, bool jitter_view, float min_cosine,
                                  double radius, uint64_t seed, input_batch_t *inputs);

// Generates the other inputs that `entry` takes, for each wo of `inputs`.
void inputs_generate_for_entry(probe_t *probe, entry_t entry, float min_cosine, uint64_t seed,
                               input_batch_t *inputs);

#endif
