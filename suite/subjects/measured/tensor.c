// Reads and validates the field table of a tensor file.
#include "suite/subjects/measured/tensor.h"

#include "suite/platform/error.h"

#include <stdckdint.h>

enum { MAX_PRINTED_NAME_LENGTH = 40 };

static const char MAGIC[] = "tensor_file";
// The element sizes of the type codes 1 to 11: u8 i8 u16 i16 u32 i32 u64 i64 f16 f32 f64.
static const size_t TYPE_SIZES[] = {0, 1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8};

typedef struct {
    const mapped_file_t *file;
    size_t offset; // exceeds the file size after a read past the end
} file_cursor_t;

static uint64_t read_uint(file_cursor_t *cursor, size_t size) {
    cursor->offset += size;
    return cursor->offset <= cursor->file->size
               ? mapped_file_read_uint(cursor->file, cursor->offset - size, size)
               : 0;
}

static bool read_field(file_cursor_t *cursor, tensor_t *field, GError **error) {
    size_t name_length = read_uint(cursor, 2), name_offset = cursor->offset;
    cursor->offset += name_length;
    *field =
        (tensor_t){.name_length = name_length, .rank = read_uint(cursor, 2), .element_count = 1};
    field->type = (unsigned)read_uint(cursor, 1);
    field->offset = read_uint(cursor, 8);
    bool has_overflow = false;
    for (size_t axis = 0; axis < field->rank; axis++) {
        size_t length = read_uint(cursor, 8);
        has_overflow |= ckd_mul(&field->element_count, field->element_count, length);
        field->shape[MIN(axis, TENSOR_MAX_RANK - 1)] = length;
    }
    if (cursor->offset > cursor->file->size)
        return error_set(error, ERROR_FORMAT,
                         "truncated field table: expected at least %zu bytes, got %zu",
                         cursor->offset, cursor->file->size);
    field->name = cursor->file->data + name_offset;
    g_autofree char *raw_name =
        g_strndup((const char *)field->name, MIN(name_length, MAX_PRINTED_NAME_LENGTH));
    g_autofree char *name = g_strescape(raw_name, nullptr);
    if (field->type == 0 || field->type >= G_N_ELEMENTS(TYPE_SIZES))
        return error_set(error, ERROR_FORMAT,
                         "field '%s' has the unknown type %u: expected 1 to %zu", name, field->type,
                         G_N_ELEMENTS(TYPE_SIZES) - 1);
    if (has_overflow || field->offset > cursor->file->size ||
        field->element_count > (cursor->file->size - field->offset) / TYPE_SIZES[field->type])
        return error_set(error, ERROR_FORMAT,
                         "field '%s' extends past the end of the file (%zu bytes): the file is "
                         "truncated, or the field's offset or shape is invalid",
                         name, cursor->file->size);
    return true;
}

bool tensor_file_read(tensor_file_t *tensors, const mapped_file_t *file, GError **error) {
    if (file->size < sizeof MAGIC || memcmp(file->data, MAGIC, sizeof MAGIC) != 0)
        return error_set(error, ERROR_FORMAT, "not an RGL measurement: expected the signature '%s'",
                         MAGIC);
    file_cursor_t cursor = {file, sizeof MAGIC};
    uint64_t version = read_uint(&cursor, 2);
    *tensors = (tensor_file_t){file, read_uint(&cursor, 4)};
    if (cursor.offset > file->size)
        return error_set(error, ERROR_FORMAT,
                         "truncated tensor header: expected %zu bytes, got %zu", cursor.offset,
                         file->size);
    if (version != 1)
        return error_set(error, ERROR_FORMAT, "unsupported tensor file version %d.%d: expected 1.0",
                         (int)(version & 255), (int)(version >> 8));
    if (tensors->field_count > TENSOR_MAX_FIELDS)
        return error_set(error, ERROR_LIMIT, "the header declares %zu fields: expected at most %d",
                         tensors->field_count, TENSOR_MAX_FIELDS);
    for (size_t i = 0; i < tensors->field_count; i++)
        if (!read_field(&cursor, &tensors->fields[i], error))
            return false;
    return true;
}

const tensor_t *tensor_file_find_field(const tensor_file_t *tensors, const char *name,
                                       tensor_type_t type, size_t rank, GError **error) {
    for (const tensor_t *field = tensors->fields; field < tensors->fields + tensors->field_count;
         field++) {
        if (field->name_length != strlen(name) || memcmp(field->name, name, strlen(name)) != 0)
            continue;
        if (field->type == type && field->rank == rank && field->element_count > 0)
            return field;
        error_set(error, ERROR_FORMAT,
                  "invalid field '%s': expected a non-empty array of %s with rank %zu", name,
                  type == TENSOR_U8 ? "bytes" : "32-bit floats", rank);
        return nullptr;
    }
    error_set(error, ERROR_FORMAT, "the file has no field '%s'", name);
    return nullptr;
}

float *tensor_file_copy_floats(const tensor_file_t *tensors, const tensor_t *field) {
    return g_memdup2(tensors->file->data + field->offset, field->element_count * sizeof(float));
}
