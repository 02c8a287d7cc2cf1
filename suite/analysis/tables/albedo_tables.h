// Bakes tables of the directional albedo with its mean, and of the split-sum (DFG) terms.
#ifndef SC_ANALYSIS_ALBEDO_TABLES_H
#define SC_ANALYSIS_ALBEDO_TABLES_H

#include "suite/analysis/tables/table.h"

// FIELD_ERROR_BOUND bounds the error of the cell's other fields. It is infinite if no bound is
// known.
enum { FIELD_ERROR_BOUND = FIELD_FIRST_CUSTOM, FIELD_FIRST_VALUE };
enum { ALBEDO_GRAY = FIELD_FIRST_VALUE, ALBEDO_RED, ALBEDO_MEAN = ALBEDO_RED + CHANNEL_COUNT };
enum { DFG_SCALE = FIELD_FIRST_VALUE, DFG_BIAS };

// Returns a table of `size` by `size` cells, or NULL with `error` set.
typedef table_t *table_bake_function_t(const table_source_t *source, size_t size, GError **error);

// Bakes the directional albedo of each channel, and its cosine-weighted mean over all views.
table_bake_function_t albedo_table_bake;

// Bakes the scale and the bias with which albedo = r0 * scale + bias under Schlick's Fresnel term.
table_bake_function_t dfg_table_bake;

// Computes the DFG terms at the axis coordinate `roughness` and the view cosine `cos_o`.
bool dfg_table_compute_cell(const table_source_t *source, double roughness, double cos_o,
                            table_cell_t *cell, GError **error);

#endif
