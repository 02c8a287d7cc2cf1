// Looks up parameters in the manifests of the built-in models.
#include "models/models.h"

#include <string.h>

// Returns the text after `param NAME`, or NULL. Sets `index` to the number of earlier parameters.
static const char *find_parameter(const char *manifest, const char *name, int *index) {
    static const char KEYWORD[] = "param ";
    size_t name_length = strlen(name);
    *index = 0;
    for (const char *cursor = strstr(manifest, KEYWORD); cursor;
         cursor = strstr(cursor, KEYWORD), ++*index) {
        cursor += strlen(KEYWORD);
        if (strcspn(cursor, " ") == name_length && strncmp(cursor, name, name_length) == 0)
            return cursor + name_length;
    }
    return nullptr;
}

int sc_model_parameter(const char *manifest, const char *name) {
    int index;
    return find_parameter(manifest, name, &index) ? index : -1;
}

const char *sc_model_find_range(const char *manifest, const char *name) {
    int index;
    return find_parameter(manifest, name, &index);
}
