// The options of a run.
#ifndef SC_RUN_SETTINGS_H
#define SC_RUN_SETTINGS_H

#include "suite/checks/check_set.h"
#include "suite/runner/subject_runner.h"

typedef enum { EFFORT_QUICK, EFFORT_NORMAL, EFFORT_THOROUGH } effort_t;

// The name of each effort in options and JSON, NULL-terminated.
extern const char *const EFFORT_NAMES[];

typedef struct {
    uint32_t seed;
    effort_t effort;
    unsigned job_count; // worker processes
    check_set_t selected_checks;
    progress_fn_t *report_progress; // may be NULL
} run_settings_t;

// Returns the polar angle of the most grazing view, in radians.
static inline double settings_get_max_view_angle(const run_settings_t *settings) {
    return (settings->effort == EFFORT_THOROUGH ? 89.9 : 89) * G_PI / 180;
}

#endif
