// The GError domain of shadecheck, and its codes.
#ifndef SC_PLATFORM_ERROR_H
#define SC_PLATFORM_ERROR_H

#include <glib.h>

#define SHADECHECK_ERROR (error_get_domain())

typedef enum {
    ERROR_USAGE = 1,   // an invalid option or argument
    ERROR_SYNTAX,      // a malformed number, name or declaration
    ERROR_FORMAT,      // a malformed or unsupported data file
    ERROR_LIMIT,       // an input that exceeds a documented limit
    ERROR_IO,          // a file that cannot be read or written
    ERROR_ENVIRONMENT, // a missing or failing tool, driver or system resource
    ERROR_BUILD,       // a subject that does not compile or load
    ERROR_SUBJECT,     // a subject that crashes, hangs, or does not support the operation
} error_code_t;

// Returns the quark of SHADECHECK_ERROR.
GQuark error_get_domain(void);

// Sets `error`, which may be NULL. Returns false, so that a caller can return the call's value.
bool error_set(GError **error, error_code_t code, const char *format, ...) G_GNUC_PRINTF(3, 4);

#endif
