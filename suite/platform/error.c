// Creates errors in the shadecheck domain.
#include "suite/platform/error.h"

GQuark error_get_domain(void) {
    return g_quark_from_static_string("shadecheck-error");
}

bool error_set(GError **error, error_code_t code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(SHADECHECK_ERROR, (int)code, format, arguments));
    va_end(arguments);
    return false;
}
