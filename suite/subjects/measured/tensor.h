// The container format of RGL files: a table of named multidimensional arrays.
#ifndef SC_SUBJECTS_MEASURED_TENSOR_H
#define SC_SUBJECTS_MEASURED_TENSOR_H

#include "suite/platform/mapped_file.h"

// The `rgb` and `spectra` fields have the highest rank, 5.
enum { TENSOR_MAX_RANK = 5, TENSOR_MAX_FIELDS = 64 };
typedef enum { TENSOR_U8 = 1, TENSOR_F32 = 10 } tensor_type_t;

typedef struct {
    const uint8_t *name; // not NUL-terminated
    size_t name_length, rank, offset, element_count, shape[TENSOR_MAX_RANK];
    unsigned type;
} tensor_t;

typedef struct {
    const mapped_file_t *file;
    size_t field_count;
    tensor_t fields[TENSOR_MAX_FIELDS];
} tensor_file_t;

// Reads the field table of `file`, which must outlive `tensors`. Verifies that the data of every
// field is within the file.
bool tensor_file_read(tensor_file_t *tensors, const mapped_file_t *file, GError **error);

// Returns the field `name`. Returns NULL, with `error` set, if the field is missing or empty, or
// has a different `type` or `rank`.
const tensor_t *tensor_file_find_field(const tensor_file_t *tensors, const char *name,
                                       tensor_type_t type, size_t rank, GError **error);

// Returns element `index` of a TENSOR_F32 field.
static inline float tensor_file_get_float(const tensor_file_t *tensors, const tensor_t *field,
                                          size_t index) {
    return mapped_file_read_float(tensors->file, field->offset + index * sizeof(float));
}

// Returns a copy of the elements of a TENSOR_F32 field. The caller frees it with g_free.
float *tensor_file_copy_floats(const tensor_file_t *tensors, const tensor_t *field);

#endif
