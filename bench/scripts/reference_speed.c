// Times random queries of each reference quantity over its sweep ranges, and prints the ten
// quantities with the slowest queries.
#include "reference/quantity.h"
#include "suite/numerics/random.h"

#include <glib.h>
#include <stdio.h>
#include <time.h>

enum { QUERY_COUNT = 200, PRINTED_ROW_COUNT = 10, MAX_ARGUMENTS = 2 * REF_MAX_PARAMETERS };

typedef struct {
    const char *name;
    double max_milliseconds, max_approximate_milliseconds;
} quantity_timing_t;

typedef struct {
    size_t argument_count;
    const char *names[MAX_ARGUMENTS];
    double values[MAX_ARGUMENTS];
} reference_query_t;

static double get_cpu_milliseconds(void) {
    return 1e3 * (double)clock() / CLOCKS_PER_SEC;
}

// A third of the values lie at the ends of their ranges, where integration is slowest.
static void sample_arguments(reference_query_t *query, const ref_parameter *const *parameters,
                             uint64_t *random_state) {
    for (; *parameters; parameters++) {
        const ref_parameter *parameter = *parameters;
        double t = fmin(fmax(1.5 * random_next(random_state) - 0.25, 0), 1);
        double value = parameter->log ? parameter->low * pow(parameter->high / parameter->low, t)
                                      : parameter->low + t * (parameter->high - parameter->low);
        if (!parameter->optional) {
            query->names[query->argument_count] = parameter->name;
            query->values[query->argument_count++] = parameter->whole ? round(value) : value;
        }
    }
}

static quantity_timing_t time_quantity(const ref_quantity *quantity) {
    quantity_timing_t timing = {quantity->name};
    uint64_t random_state = 1;
    for (int i = 0; i < QUERY_COUNT; i++) {
        reference_query_t query = {};
        ref_error error;
        double value, parameter_values[REF_MAX_PARAMETERS];
        sample_arguments(&query, quantity->parameters, &random_state);
        bool has_approximation =
            quantity->rough && ref_bind(quantity, query.argument_count, query.names, query.values,
                                        parameter_values, &error);
        sample_arguments(&query, ref_direction_arguments(quantity), &random_state);
        double start_milliseconds = get_cpu_milliseconds();
        ref_query(quantity, query.argument_count, query.names, query.values, &value, &error);
        double query_end_milliseconds = get_cpu_milliseconds();
        timing.max_milliseconds =
            fmax(timing.max_milliseconds, query_end_milliseconds - start_milliseconds);
        if (has_approximation) {
            quantity->rough(parameter_values,
                            ref_spherical(query.values[query.argument_count - 1], 0), REF_NORMAL);
            timing.max_approximate_milliseconds =
                fmax(timing.max_approximate_milliseconds,
                     get_cpu_milliseconds() - query_end_milliseconds);
        }
    }
    return timing;
}

static int compare_time_descending(const void *a, const void *b) {
    double difference = ((const quantity_timing_t *)b)->max_milliseconds -
                        ((const quantity_timing_t *)a)->max_milliseconds;
    return (difference > 0) - (difference < 0);
}

int main(void) {
    g_autoptr(GArray) timings = g_array_new(FALSE, FALSE, sizeof(quantity_timing_t));
    for (size_t i = 0; ref_quantity_number(i); i++) {
        quantity_timing_t timing = time_quantity(ref_quantity_number(i));
        g_array_append_val(timings, timing);
    }
    g_array_sort(timings, compare_time_descending);
    printf("CPU time of the slowest of %d queries:\n", QUERY_COUNT);
    for (guint i = 0; i < PRINTED_ROW_COUNT; i++) {
        quantity_timing_t row = g_array_index(timings, quantity_timing_t, i);
        printf("  %-32s %7.2f ms", row.name, row.max_milliseconds);
        if (row.max_approximate_milliseconds > 0)
            printf("   %.2f ms to 1e-5", row.max_approximate_milliseconds);
        putchar('\n');
    }
    return 0;
}
