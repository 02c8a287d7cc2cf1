// The skip reason for missing entry points.
#include "suite/checks/common/skip_reason.h"

const char *check_describe_missing_entries(entry_set_t present_entries,
                                           entry_set_t required_entries) {
    if ((required_entries & ENTRIES_VALUE) && !(present_entries & ENTRIES_VALUE))
        return "define sc_eval";
    if ((required_entries & ENTRIES_SAMPLER) && !(present_entries & ENTRIES_SAMPLER))
        return (required_entries & ~present_entries & ENTRIES_PDF) ? "define sc_sample and sc_pdf"
                                                                   : "define sc_sample";
    return (required_entries & ~present_entries & ENTRIES_PDF) ? "define sc_pdf" : nullptr;
}
