// Macros that generate the library functions and the plugin of a model. The model's file defines:
//
//   REFERENCE_MODEL                 the name of the reference quantity that the model implements
//   MANIFEST                        the manifest; `param` lines follow the parameter struct's order
//   kernel_constants                the type of the values that are constant over a batch
//   prepare_constants(parameters)   returns those values
//
// A BSDF also defines eval_bsdf(constants, wo, wi), eval_pdf(constants, wo, wi) and
// sample_bsdf(constants, wo, u), and ends with BSDF_MODEL or TUNED_BSDF_MODEL.
#ifndef SC_KERNELS_KERNEL_H
#define SC_KERNELS_KERNEL_H

#include "models/batch.h"
#include "models/models.h"

// A direction with a smaller cosine lies on the horizon. A product of five such cosines is 1e-35,
// which does not underflow.
constexpr float MIN_COSINE = 1e-7f;

// Returns the mask of the lanes in which both `wo` and `wi` lie above the horizon.
VF_INLINE vi are_above_horizon(vf3 wo, vf3 wi) {
    return vf_min(wo.z, wi.z) > MIN_COSINE;
}

typedef struct {
    vi is_valid; // the other lanes are stored as "no sample"
    vf3 wi;
    vf weight, pdf;
    vi is_delta;
} bsdf_sample;

// Returns `result` with every field set to zero in the invalid lanes.
VF_INLINE bsdf_sample zero_invalid_lanes(bsdf_sample result) {
    vi is_valid = result.is_valid;
    return (bsdf_sample){is_valid, vf3_keep(is_valid, result.wi), vf_keep(is_valid, result.weight),
                         vf_keep(is_valid, result.pdf), is_valid & result.is_delta};
}

// Stores the direction, pdf, weight and delta flag of `result` as `items` of `batch`.
VF_INLINE void span_store_sample(span items, bsdf_sample result, const sc_batch *batch) {
    span_store_direction(items, result.wi, batch);
    span_store_pdf(items, result.pdf, batch);
    span_store_gray(items, result.weight, batch);
    if (batch->delta)
        span_store(items, (vf)(result.is_delta & 1), (float *)(void *)batch->delta);
}

// Defines the plugin's parameters and set_param. The state has file scope, because the plugin ABI
// passes no context. The library functions never read it.
#define PLUGIN_STATE(parameters)                                                                   \
    static union {                                                                                 \
        parameters fields;                                                                         \
        float values[sizeof(parameters) / sizeof(float)];                                          \
    } state;                                                                                       \
    static int set_param(const char *name, float parameter_value) {                                \
        int index = sc_model_parameter(MANIFEST, name);                                            \
        if (index >= 0)                                                                            \
            state.values[index] = parameter_value;                                                 \
        return index >= 0;                                                                         \
    }

// Defines the library function sc_NAME_ENTRY and the plugin kernel `entry`. The variable arguments
// are those of BATCH_FUNCTION, from `loop` on.
#define ENTRY_POINT(name, parameters, entry, ...)                                                  \
    BATCH_FUNCTION(sc_##name##_##entry, parameters, prepare_constants, __VA_ARGS__)                \
    static void entry(const sc_batch *batch) {                                                     \
        SC_ISA_SYMBOL(sc_##name##_##entry)(&state.fields, batch);                                  \
    }

// Defines the sc_model `name` from a list of sc_plugin_kernel initializers.
#define PLUGIN(name, ...)                                                                          \
    static const sc_plugin_kernel KERNELS[] = {__VA_ARGS__, {nullptr, nullptr}};                   \
    const sc_model SC_ISA_SYMBOL(sc_model_##name) = {                                              \
        {SC_ABI_VERSION, MANIFEST, set_param, nullptr, KERNELS}, REFERENCE_MODEL}

// SINGLE_STAGE and TWO_STAGE define an entry point from function(constants, wo, second_operand),
// where `second_operand` is wi or u.
#define OPERANDS(second_operand)                                                                   \
    constants, span_load3(items, batch->wo), span_load3(items, batch->second_operand)
#define SINGLE_STAGE(...) SINGLE_STAGE_WITH_LOOP(FOR_EACH_SPAN, __VA_ARGS__)
#define SINGLE_STAGE_PREFETCHED(...) SINGLE_STAGE_WITH_LOOP(FOR_EACH_SPAN_PREFETCHED, __VA_ARGS__)
#define SINGLE_STAGE_WITH_LOOP(loop, name, parameters, entry, unroll_factor, result, begin,        \
                               function, second_operand, postprocess, store)                       \
    VF_INLINE result entry##_span(const kernel_constants *constants, const sc_batch *batch,        \
                                  span items) {                                                    \
        return postprocess(function(OPERANDS(second_operand)));                                    \
    }                                                                                              \
    ENTRY_POINT(name, parameters, entry, loop, unroll_factor, store, entry##_span)

#define TWO_STAGE(...) TWO_STAGE_WITH_LOOP(FOR_EACH_SPAN_PIPELINED, __VA_ARGS__)
#define TWO_STAGE_WITH_LOOP(loop, name, parameters, entry, unroll_factor, result, begin, function, \
                            second_operand, postprocess, store)                                    \
    typedef typeof(begin(nullptr, (vf3){}, (vf3){})) entry##_intermediate;                         \
    VF_INLINE entry##_intermediate entry##_begin(const kernel_constants *constants,                \
                                                 const sc_batch *batch, span items) {              \
        return begin(OPERANDS(second_operand));                                                    \
    }                                                                                              \
    VF_INLINE result entry##_finish(const kernel_constants *constants, const sc_batch *batch,      \
                                    const entry##_intermediate *intermediate, span items) {        \
        return postprocess(function(OPERANDS(second_operand), *intermediate));                     \
    }                                                                                              \
    ENTRY_POINT(name, parameters, entry, loop, unroll_factor, store, entry##_begin, entry##_finish)

// Defines a BSDF with explicit loop shapes and unroll factors. PAIR_STAGES, for eval and pdf, and
// SAMPLE_STAGES are each SINGLE_STAGE, SINGLE_STAGE_PREFETCHED or TWO_STAGE. With TWO_STAGE,
// eval_bsdf and eval_pdf take the result of prepare_pair(constants, wo, wi) as their last argument,
// and sample_bsdf takes the result of prepare_sample(constants, wo, u).
#define TUNED_BSDF_MODEL(name, parameters, PAIR_STAGES, eval_unroll_factor, pdf_unroll_factor,     \
                         SAMPLE_STAGES, sample_unroll_factor)                                      \
    PLUGIN_STATE(parameters)                                                                       \
    PAIR_STAGES(name, parameters, eval, eval_unroll_factor, vf, prepare_pair, eval_bsdf, wi, ,     \
                span_store_gray)                                                                   \
    PAIR_STAGES(name, parameters, pdf, pdf_unroll_factor, vf, prepare_pair, eval_pdf, wi, ,        \
                span_store_pdf)                                                                    \
    SAMPLE_STAGES(name, parameters, sample, sample_unroll_factor, bsdf_sample, prepare_sample,     \
                  sample_bsdf, u, zero_invalid_lanes, span_store_sample)                           \
    PLUGIN(name, {"eval", eval}, {"pdf", pdf}, {"sample", sample})

// Defines the BSDF `name`, whose parameter struct is `parameters`, with the default loops.
#define BSDF_MODEL(name, parameters)                                                               \
    TUNED_BSDF_MODEL(name, parameters, SINGLE_STAGE, UNROLL_FACTOR, UNROLL_FACTOR, SINGLE_STAGE,   \
                     UNROLL_FACTOR)

#endif
