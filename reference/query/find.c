// Looks up quantities by index and by name.
#include "reference/quantities.h"

#include <strings.h>

const ref_quantity *ref_quantity_number(size_t index) {
#define QUANTITY_ADDRESS(id) REF(id),
    static const ref_quantity *const QUANTITIES[] = {REF_EVERY_QUANTITY(QUANTITY_ADDRESS)};
#undef QUANTITY_ADDRESS
    return index < sizeof QUANTITIES / sizeof QUANTITIES[0] ? QUANTITIES[index] : nullptr;
}

const ref_quantity *ref_find(const char *name) {
    const ref_quantity *quantity;
    for (size_t i = 0; (quantity = ref_quantity_number(i)); i++)
        if (strcasecmp(quantity->name, name) == 0)
            break;
    return quantity;
}
