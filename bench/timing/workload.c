// Allocates and fills the arrays of a timing workload, and times a kernel on them.
#include "bench/timing/workload.h"

#include "suite/numerics/direction.h"
#include "suite/numerics/random.h"
#include "suite/probes/compare.h"
#include "suite/probes/input_generation.h"
#include "suite/subjects/kind.h"

#include <math.h>
#include <sys/mman.h>
#include <time.h>

enum {
    // The first row of each output. The slots before SLOT_QUAD precede them.
    ROW_VALUE = VEC3_SIZE * SLOT_QUAD,
    ROW_DIRECTION = ROW_VALUE + CHANNEL_COUNT,
    ROW_PDF = ROW_DIRECTION + VEC3_SIZE,
    ROW_DELTA,
    ROW_CORNERS, // the slots from SLOT_QUAD on
    ROW_COUNT = ROW_CORNERS + VEC3_SIZE * (INPUT_SLOT_COUNT - SLOT_QUAD),
    // Each row starts five cache lines further into its page than the previous row, which avoids 4K
    // aliasing between loads and stores.
    ROW_PADDING_FLOATS = 80,
    FLOATS_PER_PAGE = 1024,
    // Inputs repeat after this many items, an empirical choice: too many for a branch predictor to
    // learn, and few enough to generate quickly.
    DISTINCT_INPUT_COUNT = 16 * BATCH_MAX,
};

static void *map_anonymous_memory(size_t byte_count, int sharing_flag) {
    void *memory =
        mmap(nullptr, byte_count, PROT_READ | PROT_WRITE, sharing_flag | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        g_error("out of memory: cannot map %zu bytes", byte_count); // aborts, as g_malloc does
    return memory;
}

void *workload_map_shared_memory(size_t byte_count) {
    return map_anonymous_memory(byte_count, MAP_SHARED);
}

static size_t get_byte_count(const workload_t *workload) {
    return ROW_COUNT * workload->row_stride * sizeof(float);
}

static float *get_row(const workload_t *workload, int row_index) {
    return workload->rows + (size_t)row_index * workload->row_stride;
}

workload_t workload_create(size_t item_count, bool is_shared) {
    workload_t workload = {item_count,
                           (item_count + FLOATS_PER_PAGE - 1) / FLOATS_PER_PAGE * FLOATS_PER_PAGE +
                               ROW_PADDING_FLOATS};
    workload.rows =
        map_anonymous_memory(get_byte_count(&workload), is_shared ? MAP_SHARED : MAP_PRIVATE);
    madvise(workload.rows, get_byte_count(&workload), MADV_HUGEPAGE);
    return workload;
}

void workload_clear(workload_t *workload) {
    munmap(workload->rows, get_byte_count(workload));
}

entry_set_t workload_get_timed_entries(const subject_t *subject) {
    return subject->entries & ~ENTRIES_AUXILIARY;
}

static vec3_t sample_direction(bool is_full_sphere, uint64_t *random_state) {
    double u[VEC3_SIZE] = {random_next(random_state)};
    u[1] = random_next(random_state);
    return domain_map_point(is_full_sphere ? DOMAIN_SPHERE : DOMAIN_HEMISPHERE, u).point;
}

static float sample_uniform_float(uint64_t *random_state) {
    return (float)floor(random_next(random_state) * 0x1p24) * 0x1p-24f;
}

// Samples a parallelogram with unit sides, at distance 2. Some of them cross the horizon.
static void sample_quad(uint64_t *random_state, size_t item_index, quad_batch_t *quads) {
    vec3_t center = sample_direction(false, random_state);
    vec3_t edge_u = sample_direction(true, random_state),
           edge_v = sample_direction(true, random_state);
    for (int k = 0; k < 4; k++)
        for (int c = 0; c < VEC3_SIZE; c++)
            quads->corner[k].row[c][item_index] = 2 * center.v[c] +
                                                  (k == 1 || k == 2 ? 0.5f : -0.5f) * edge_u.v[c] +
                                                  (k >= 2 ? 0.5f : -0.5f) * edge_v.v[c];
}

void workload_generate_inputs(const subject_t *subject, entry_t entry, uint64_t *random_state,
                              input_batch_t *inputs) {
    unsigned input_mask = ENTRIES[entry].input_mask;
    bool is_full_sphere =
        subject->contract.transmissions->len > 0 && ENTRIES[entry].fold_rule != FOLD_ALWAYS;
    input_batch_init(BATCH_MAX, inputs);
    for (size_t i = 0; i < BATCH_MAX; i++) {
        vec3_batch_set(sample_direction(false, random_state), i, &inputs->wo);
        vec3_t arg =
            input_mask & INPUT_WI ? sample_direction(is_full_sphere, random_state) : (vec3_t){};
        for (int c = 0; c < VEC3_SIZE && (input_mask & INPUT_U); c++)
            arg.v[c] = sample_uniform_float(random_state);
        vec3_batch_set(arg, i, &inputs->arg);
        if (input_mask & INPUT_QUAD)
            sample_quad(random_state, i, &inputs->light);
    }
    inputs_generate_from_domains(input_mask & ~(unsigned)SURFACE_INPUTS, *random_state, inputs);
}

// Returns the first row of an input slot. The rarely used slots come after the outputs.
static int get_slot_row(int slot) {
    return slot < SLOT_QUAD ? VEC3_SIZE * slot : ROW_CORNERS + VEC3_SIZE * (slot - SLOT_QUAD);
}

static void tile_rows(const workload_t *workload, const vec3_batch_t *source, int first_row,
                      size_t first_item) {
    for (int c = 0; c < VEC3_SIZE; c++)
        for (size_t offset = first_item; offset < workload->item_count;
             offset += DISTINCT_INPUT_COUNT)
            memcpy(get_row(workload, first_row + c) + offset, source->row[c],
                   MIN(BATCH_MAX, workload->item_count - offset) * sizeof(float));
}

void workload_fill_inputs(const workload_t *workload, const subject_t *subject, entry_t entry,
                          uint64_t seed, scratch_t *scratch) {
    SCRATCH(scratch, input_batch_t, inputs);
    for (size_t first_item = 0; first_item < MIN(workload->item_count, DISTINCT_INPUT_COUNT);
         first_item += BATCH_MAX) {
        workload_generate_inputs(subject, entry, &seed, inputs);
        for (int slot = 0; slot < INPUT_SLOT_COUNT; slot++)
            if (slot < SLOT_QUAD || (ENTRIES[entry].slot_mask >> slot & 1))
                tile_rows(workload, &inputs->slots[slot], get_slot_row(slot), first_item);
    }
}

static float generate_extra_random(const sc_batch *batch, size_t item_index, uint32_t draw_index) {
    (void)batch;
    return (float)(random_mix(item_index, draw_index) >> 40) * 0x1p-24f;
}

static sc_batch make_batch(const workload_t *workload, size_t first_item, size_t item_count) {
    sc_batch batch = {.count = item_count,
                      .pdf = get_row(workload, ROW_PDF) + first_item,
                      .delta = (int32_t *)get_row(workload, ROW_DELTA) + first_item,
                      .random = generate_extra_random};
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        batch.value[channel] = get_row(workload, ROW_VALUE + channel) + first_item;
    for (int c = 0; c < VEC3_SIZE; c++) {
        batch.direction[c] = get_row(workload, ROW_DIRECTION + c) + first_item;
        for (int slot = 0; slot < INPUT_SLOT_COUNT; slot++)
            plugin_batch_set_row(get_row(workload, get_slot_row(slot) + c) + first_item, slot, c,
                                 &batch);
    }
    return batch;
}

double workload_time_kernel(const workload_t *workload, instance_t *instance, entry_t entry,
                            size_t pass_count) {
    // A subject kind with a `prepare` step runs through a wrapper plugin, limited to BATCH_MAX
    // items.
    size_t batch_size = instance->subject->kind->prepare ? BATCH_MAX : workload->item_count;
    size_t batch_count = (workload->item_count + batch_size - 1) / batch_size;
    g_autofree sc_batch *batches = g_new(sc_batch, batch_count);
    for (size_t i = 0; i < batch_count; i++)
        batches[i] = make_batch(workload, i * batch_size,
                                MIN(batch_size, workload->item_count - i * batch_size));

    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    instance_repeat_batches(instance, entry, batches, batch_count, pass_count);
    clock_gettime(CLOCK_MONOTONIC, &end);
    long elapsed_ns = (end.tv_sec - start.tv_sec) * 1000000000 + (end.tv_nsec - start.tv_nsec);
    return (double)MAX(elapsed_ns, 1) / (double)(pass_count * workload->item_count);
}

size_t workload_get_pass_count(const workload_t *workload, double ns_per_item, double duration_ns) {
    return (size_t)ceil(duration_ns / (ns_per_item * (double)workload->item_count));
}

static void take_row(const workload_t *workload, int row_index, void *destination) {
    memcpy(destination, get_row(workload, row_index), BATCH_MAX * sizeof(float));
    memset(get_row(workload, row_index), 0xff, BATCH_MAX * sizeof(float));
}

void workload_take_outputs(const workload_t *workload, output_batch_t *outputs) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        take_row(workload, ROW_VALUE + channel, outputs->value.row[channel]);
    for (int c = 0; c < VEC3_SIZE; c++)
        take_row(workload, ROW_DIRECTION + c, outputs->direction.row[c]);
    take_row(workload, ROW_PDF, outputs->pdf);
    take_row(workload, ROW_DELTA, outputs->delta);
}

double workload_get_relative_difference(double a, double b) {
    if (!isfinite(a) || !isfinite(b))
        return isfinite(a) || isfinite(b);
    return fabs(a - b) / fmax(fmax(fabs(a), fabs(b)), COMPARE_FLOOR);
}
