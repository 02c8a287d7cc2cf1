// Runs the batches of a shader, with one pixel for each item. shader.h describes the data layout.
#include "suite/platform/error.h"
#include "suite/subjects/external_plugin.h"
#include "suite/subjects/shader/gl.h"
#include "suite/subjects/shader/program.h"
#include "suite/subjects/shader/texture.h"

enum {
    OUTPUT_ROW_COUNT = BATCH_MAX / SHADER_TEXTURE_WIDTH,
    INPUT_ROW_COUNT = SHADER_HEADER_ROWS + OUTPUT_ROW_COUNT * EXTERNAL_MAX_ARGUMENTS,
    // llvmpipe shades four rows at once, including rows that the viewport does not cover.
    BLOCK_ITEM_COUNT = 4 * SHADER_TEXTURE_WIDTH,
    // Call ids wrap here, so that the completion marker stays below 2^24 and is exact as a float.
    MAX_CALL_ID = 1 << 20,
};

// File-scope, because the plugin ABI passes no context to a kernel.
static struct {
    const shader_t *shader;
    pool_heartbeat_t *heartbeat;
    bool use_half_precision;
    unsigned programs[ENTRY_SETUP], framebuffers[2]; // with one and with two render targets
    entry_t current_entry;
    unsigned call_id;
    float inputs[INPUT_ROW_COUNT * SHADER_TEXTURE_WIDTH][4], outputs[2][BATCH_MAX][4];
} draw_state = {.current_entry = ENTRY_COUNT};

static bool create_render_targets(GError **error) {
    const unsigned attachments[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT0 + 1};
    unsigned targets[2], vertex_array;
    bool is_complete = true;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glGenFramebuffers(2, draw_state.framebuffers);
    for (int i = 0; i < 2; i++) {
        targets[i] = gl_create_texture(0, SHADER_TEXTURE_WIDTH, OUTPUT_ROW_COUNT, true, nullptr);
        glBindFramebuffer(GL_FRAMEBUFFER, draw_state.framebuffers[i]);
        for (int k = 0; k <= i; k++)
            glFramebufferTexture2D(GL_FRAMEBUFFER, attachments[k], GL_TEXTURE_2D, targets[k], 0);
        glDrawBuffers(i + 1, attachments);
        is_complete &= glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    }
    for (guint i = 0; i < draw_state.shader->textures->len; i++) {
        const texture_t *texture = draw_state.shader->textures->pdata[i];
        if (texture->texels)
            gl_create_texture(i + 1, texture->width, texture->height,
                              texture->declaration->use_nearest_filter, texture->texels);
    }
    // The input texture is created last, so that it remains bound to the active unit.
    gl_create_texture(0, SHADER_TEXTURE_WIDTH, INPUT_ROW_COUNT, true, nullptr);
    return (is_complete && glGetError() == GL_NO_ERROR) ||
           error_set(error, ERROR_ENVIRONMENT,
                     "%s does not support float render targets, or cannot allocate the textures",
                     (const char *)glGetString(GL_RENDERER));
}

static bool select_entry(entry_t entry, worker_failure_t *failure) {
    if (entry == draw_state.current_entry)
        return true;
    g_autoptr(GError) error = nullptr;
    draw_state.heartbeat->is_compiling = !draw_state.programs[entry];
    if (!draw_state.programs[entry])
        draw_state.programs[entry] = program_build(draw_state.shader, entry, &error);
    if (error) {
        g_strlcpy(failure->message, error->message, sizeof failure->message);
        return false;
    }
    glUseProgram(draw_state.programs[entry]);
    glBindFramebuffer(GL_FRAMEBUFFER, draw_state.framebuffers[entry_returns_sample(entry)]);
    draw_state.current_entry = entry;
    return true;
}

// Uploads the inputs of `call`, and returns the number of pixel rows. The last item is repeated to
// fill its block, so that no pixel runs on stale inputs.
static int upload_inputs(const external_call_t *call) {
    size_t row_count = (call->item_count + BLOCK_ITEM_COUNT - 1) / BLOCK_ITEM_COUNT *
                       BLOCK_ITEM_COUNT / SHADER_TEXTURE_WIDTH;
    float (*texel)[4] = draw_state.inputs + (size_t)SHADER_HEADER_ROWS * SHADER_TEXTURE_WIDTH;
    for (size_t row = 0; row < row_count; row++) {
        for (size_t k = 0; k < call->argument_count; k++) {
            const float *x = call->input_rows[k][0], *y = call->input_rows[k][1],
                        *z = call->input_rows[k][2];
            for (size_t column = 0; column < SHADER_TEXTURE_WIDTH; column++, texel++) {
                size_t i = MIN(row * SHADER_TEXTURE_WIDTH + column, call->item_count - 1);
                memcpy(texel, (float[4]){x[i], y[i], z[i]}, sizeof *texel);
            }
        }
    }
    draw_state.call_id = draw_state.call_id % MAX_CALL_ID + 1;
    memcpy(draw_state.inputs, call->params, MAX_PARAMS * sizeof(float));
    memcpy(draw_state.inputs[SHADER_TEXTURE_WIDTH], (float[4]){(float)draw_state.call_id, 2},
           sizeof *texel);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SHADER_TEXTURE_WIDTH,
                    (int)(SHADER_HEADER_ROWS + row_count * call->argument_count), GL_RGBA, GL_FLOAT,
                    draw_state.inputs);
    return (int)row_count;
}

// Reads the outputs back, and returns whether every item has the completion marker of this call. A
// discarded pixel has no marker, and its outputs are zero.
static bool download_outputs(const external_call_t *call, int row_count) {
    unsigned last_target = entry_returns_sample(call->entry);
    for (unsigned k = 0; k <= last_target; k++) {
        if (last_target)
            glReadBuffer(GL_COLOR_ATTACHMENT0 + k);
        glReadPixels(0, 0, SHADER_TEXTURE_WIDTH, row_count, GL_RGBA, GL_FLOAT,
                     draw_state.outputs[k]);
    }
    float completion_marker = 2 * (float)draw_state.call_id;
    bool all_completed = true;
    for (size_t i = 0; i < call->item_count; i++) {
        float *marker = &draw_state.outputs[last_target][i][3];
        all_completed &= *marker == completion_marker || *marker == completion_marker + 1 ||
                         (*marker == 0 && draw_state.shader->uses_discard);
        *marker = *marker > completion_marker ? 1 : 0;
    }
    for (size_t k = 0; k < call->output_count; k++)
        for (size_t i = 0; i < call->item_count; i++)
            call->output_rows[k][i] = draw_state.outputs[k / 4][i][k % 4];
    return all_completed;
}

static bool run_call(const external_call_t *call, worker_failure_t *failure) {
    if (call->entry == ENTRY_SETUP)
        return true; // every pixel calls sc_setup itself
    if (!select_entry(call->entry, failure))
        return false;
    int row_count = upload_inputs(call);
    glViewport(0, 0, SHADER_TEXTURE_WIDTH, row_count);
    if (draw_state.shader->uses_discard)
        glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    bool all_completed = download_outputs(call, row_count);
    draw_state.heartbeat->is_compiling = false; // a driver may compile until the first draw
    if (all_completed)
        return true;
    *failure =
        (worker_failure_t){WORKER_TIMED_OUT, 0, "did not return within 65,535 loop iterations"};
    return false;
}

const sc_plugin *shader_load(const subject_t *subject, call_trace_t *trace, GError **error) {
    draw_state.shader = subject->loader_data;
    draw_state.heartbeat = &trace->heartbeat;
    draw_state.heartbeat->is_compiling = true;
    draw_state.use_half_precision = subject->shader_options.use_half_precision;
    if (!gl_create_context(draw_state.shader->is_es, subject->shader_options.use_gpu, error) ||
        !create_render_targets(error))
        return nullptr;
    // The first load compiles every entry point, to find those that exist and to report errors.
    // Later loads compile each one on first use.
    entry_set_t entries = subject->entries;
    for (entry_t e = 0; e < ENTRY_SETUP && !subject->entries; e++) {
        trace->heartbeat.counter++;
        if ((draw_state.shader->defined_entries & ENTRY_BIT(e)) &&
            program_build(draw_state.shader, e, error))
            entries |= ENTRY_BIT(e);
        if (*error)
            return nullptr;
    }
    draw_state.heartbeat->is_compiling = false;
    return external_plugin_create(subject, trace, entries, run_call);
}

char *shader_describe_renderer(void) {
    return g_strdup_printf("ran on %s, %s%s", (const char *)glGetString(GL_RENDERER),
                           (const char *)glGetString(GL_VERSION),
                           draw_state.use_half_precision ? ", with mediump kept" : "");
}
