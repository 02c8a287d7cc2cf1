// JUnit XML in the dialect that GitHub Actions, GitLab and Jenkins read.
#ifndef SC_REPORTS_FORMATS_JUNIT_H
#define SC_REPORTS_FORMATS_JUNIT_H

#include "reports/result.h"

typedef struct {
    const char *class_name, *name;
    status_t status;     // inconclusive is written as an error, and allowed as a pass
    const char *message; // one line; may be NULL
    const char *details; // any number of lines; may be NULL
} junit_case_t;

// Returns the XML document of `cases`. Consecutive cases with the same class form one test suite.
char *junit_format_document(const junit_case_t *cases, size_t case_count);

// Returns the XML document of `result`: one class per subject, and one test case per check.
char *junit_format_result(const result_t *result);

#endif
