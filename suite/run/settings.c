#include "suite/run/settings.h"

const char *const EFFORT_NAMES[] = {
    [EFFORT_QUICK] = "quick", [EFFORT_NORMAL] = "normal", [EFFORT_THOROUGH] = "thorough", nullptr};
