// Moves the bulk of a subject to an unlinked temporary file as JSON, and loads it back.
#include "reports/result_spill.h"

#include "reports/formats/json_value.h"
#include "reports/formats/subject_codec.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

// An empirical choice: small runs avoid the temporary file, and hold about 0.3 MB per subject.
enum { MAX_RESIDENT_SUBJECTS = 8 };

// The file is process-wide, so that result_merge can share a spilled subject between results.
static int spill_fd = -1;
static size_t spill_file_size;

static bool append_to_spill_file(const GString *json) {
    if (spill_fd < 0) {
        g_autofree char *path = nullptr;
        spill_fd = g_file_open_tmp("shadecheck-result-XXXXXX", &path, nullptr);
        if (spill_fd < 0)
            return false;
        unlink(path);
        fcntl(spill_fd, F_SETFD, FD_CLOEXEC);
    }
    return pwrite(spill_fd, json->str, json->len, (off_t)spill_file_size) == (ssize_t)json->len;
}

static void release_array_storage(GArray *array) {
    g_array_set_size(array, 0);
    g_free(g_array_steal(array, nullptr));
}

void result_spill_last_subject(result_t *result, const GString *json) {
    result_subject_t *subject = result->subjects->pdata[result->subjects->len - 1];
    if (result->subjects->len <= MAX_RESIDENT_SUBJECTS || subject->spill_size)
        return;
    g_autoptr(GString) serialized = json ? nullptr : result_serialize_subject(subject);
    json = json ? json : serialized;
    if (!append_to_spill_file(json))
        return;
    subject->spill_offset = spill_file_size;
    spill_file_size += subject->spill_size = json->len;
    release_array_storage(subject->cases);
    for (guint i = 0; i < subject->checks->len; i++) {
        result_check_t *check = &g_array_index(subject->checks, result_check_t, i);
        check->spilled_inconclusive_count = result_count_inconclusive_cases(check);
        release_array_storage(check->series);
        release_array_storage(check->inapplicable_cases);
    }
    g_ptr_array_set_size(subject->grids, 0);
    g_clear_pointer(&subject->lit_png, g_bytes_unref);
    g_clear_pointer(&subject->furnace_png, g_bytes_unref);
}

GString *result_serialize_subject(const result_subject_t *subject) {
    size_t size = subject->spill_size;
    if (!size)
        return report_serialize_json(result_encode_subject(subject));
    GString *text = g_string_set_size(g_string_sized_new(size), size);
    if (pread(spill_fd, text->str, size, (off_t)subject->spill_offset) != (ssize_t)size)
        g_error("cannot read %zu bytes from the result's temporary file: %s", size,
                g_strerror(errno));
    return text;
}

result_subject_t *result_load_subject(const result_t *result, guint index) {
    result_subject_t *subject = result->subjects->pdata[index];
    if (!subject->spill_size)
        return g_rc_box_acquire(subject);
    g_autoptr(GString) text = result_serialize_subject(subject);
    json_auto_t *json = json_loadb(text->str, text->len, 0, nullptr);
    g_autoptr(result_t) temporary_result = result_create(0, "");
    result_decode_subject(&(field_reader_t){}, json, temporary_result);
    result_subject_t *loaded_subject = g_rc_box_acquire(temporary_result->subjects->pdata[0]);
    loaded_subject->shard_origin = subject->shard_origin;
    return loaded_subject;
}
