// Presents an adapter's scalar functions as a plugin.
#include "suite/subjects/native/adapter.h"

#include "suite/platform/error.h"
#include "suite/subjects/native/shared_library.h"

#include <dlfcn.h>
#include <string.h>

typedef void generic_fn_t(void);

// A worker loads one subject, and the plugin ABI passes no context.
static struct {
    const contract_t *contract;
    float *const *params;
    generic_fn_t *functions[ENTRY_COUNT];
    call_trace_t *trace;
    const sc_batch *batch;
    size_t item_index;
    uint32_t draw_count;
    GRand *setup_generator;
    sc_plugin_kernel kernels[ENTRY_COUNT];
    sc_plugin plugin;
    // The batch in progress, as arrays of structures.
    union {
        sc_vec3 vector;
        sc_rgb color;
    } arguments[INPUT_SLOT_COUNT][BATCH_MAX];
    union {
        sc_rgb as_sc_rgb[BATCH_MAX];
        float as_float[BATCH_MAX];
        sc_vec3 as_sc_vec3[BATCH_MAX];
        sc_scatter as_sc_scatter[BATCH_MAX];
    } results;
} adapter_state;

static float draw_random(void) {
    if (adapter_state.batch)
        return adapter_state.batch->random(adapter_state.batch, adapter_state.item_index,
                                           adapter_state.draw_count++);
    // Every call of sc_setup, which may bake a table, receives the same sequence.
    if (adapter_state.draw_count++ == 0)
        g_rand_set_seed(adapter_state.setup_generator, 1);
    return (float)(g_rand_int(adapter_state.setup_generator) >> 8) * 0x1p-24f;
}

static inline void begin_item(size_t item_index, size_t item_count) {
    adapter_state.item_index = item_index;
    adapter_state.draw_count = 0;
    adapter_state.trace->heartbeat.counter++;
    if (item_count > 1)
        adapter_state.trace->item_index = (long)item_index;
}

static void interleave_arguments(entry_t entry, const sc_batch *batch) {
    for (int k = 0; k < ENTRIES[entry].argument_count; k++) {
        int slot = ENTRIES[entry].arguments[k].slot;
        const float *const *rows = plugin_batch_get_slot(batch, slot);
        const float *x = rows[0], *y = rows[1], *z = rows[2];
        for (size_t i = 0; i < batch->count; i++)
            adapter_state.arguments[slot][i].vector = (sc_vec3){x[i], y[i], z[i]};
    }
}

static inline void store_sc_rgb(sc_rgb value, const sc_batch *batch, size_t item_index) {
    batch->value[0][item_index] = value.r;
    batch->value[1][item_index] = value.g;
    batch->value[2][item_index] = value.b;
}

static inline void store_sc_vec3(sc_vec3 w, const sc_batch *batch, size_t item_index) {
    batch->direction[0][item_index] = w.x;
    batch->direction[1][item_index] = w.y;
    batch->direction[2][item_index] = w.z;
}

static inline void store_float(float value, const sc_batch *batch, size_t item_index) {
    batch->pdf[item_index] = value;
}

static inline void store_sc_scatter(sc_scatter scatter, const sc_batch *batch, size_t item_index) {
    store_sc_vec3(scatter.wi, batch, item_index);
    store_sc_rgb(scatter.weight, batch, item_index);
    store_float(scatter.pdf, batch, item_index);
    batch->delta[item_index] = scatter.delta;
}

#define VEC3(name, input, index) adapter_state.arguments[SLOT_##input + (index)][i].vector
#define RGB(name, input) adapter_state.arguments[SLOT_##input][i].color
#define FLOAT(name, input) adapter_state.arguments[SLOT_##input][i].vector.z
#define VOID

// Defines the kernel run_##name, which calls sc_##name on each item i. Arguments and results are
// whole structs in memory: a struct that is built field by field just before the call stalls store
// forwarding, which keeps calls from overlapping and doubles their time.
#define ENTRY(id, name, type, fold, ...)                                                           \
    static void run_##name(const sc_batch *batch) {                                                \
        typeof(&sc_##name) function = (typeof(&sc_##name))adapter_state.functions[ENTRY_##id];     \
        size_t count = batch->count;                                                               \
        interleave_arguments(ENTRY_##id, batch);                                                   \
        adapter_state.batch = batch;                                                               \
        for (size_t i = 0; i < count; i++) {                                                       \
            begin_item(i, count);                                                                  \
            adapter_state.results.as_##type[i] = function(__VA_ARGS__);                            \
        }                                                                                          \
        adapter_state.batch = nullptr;                                                             \
        for (size_t i = 0; i < count; i++)                                                         \
            store_##type(adapter_state.results.as_##type[i], batch, i);                            \
    }
EVERY_ENTRY
#undef ENTRY

#define ENTRY(id, name, ...) run_##name,
static const sc_kernel KERNELS[ENTRY_SETUP] = {EVERY_ENTRY};

static int set_param(const char *name, float value) {
    int index = contract_find_param(adapter_state.contract, name, nullptr);
    *adapter_state.params[index] = value;
    return 1;
}

static void run_setup(void) {
    adapter_state.draw_count = 0;
    adapter_state.functions[ENTRY_SETUP]();
}

static const sc_plugin *load_adapter(const subject_t *subject, call_trace_t *trace,
                                     GError **error) {
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", subject->library_fd);
    void *library = shared_library_open(path);
    float (**random_hook)(void) = library ? dlsym(library, "sc_glue_random") : nullptr;
    adapter_state.params = random_hook ? dlsym(library, "sc_glue_params") : nullptr;
    if (!adapter_state.params) {
        error_set(error, ERROR_BUILD, "%s", dlerror());
        return nullptr;
    }
    *random_hook = draw_random;
    adapter_state.contract = &subject->contract;
    adapter_state.trace = trace;
    adapter_state.setup_generator = g_rand_new();
    adapter_state.plugin =
        (sc_plugin){SC_ABI_VERSION, .set_param = set_param, .kernels = adapter_state.kernels};

    size_t kernel_count = 0;
    for (entry_t e = 0; e < ENTRY_COUNT; e++) {
        void *address = dlsym(library, ENTRIES[e].symbol);
        memcpy(&adapter_state.functions[e], &address, sizeof address);
        if (address && e == ENTRY_SETUP)
            adapter_state.plugin.setup = run_setup;
        else if (address)
            adapter_state.kernels[kernel_count++] =
                (sc_plugin_kernel){entry_get_name(e), KERNELS[e]};
    }
    return &adapter_state.plugin;
}

const subject_kind_t KIND_ADAPTER = {".c .cc .cpp .cxx ", adapter_build, load_adapter,
                                     .build_keywords = "cflags ldflags source path define replace"};
