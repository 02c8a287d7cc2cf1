// Usage: atlas DIRECTORY [TIMINGS.svg...]
// Writes the conformance atlas of the built-in models: index.html, result.json and plots/.
#include "reports/formats/html.h"
#include "reports/formats/html_page.h"
#include "reports/formats/json.h"
#include "reports/plots/gnuplot.h"
#include "suite/analysis/plot_data/plot_data.h"
#include "suite/atlas/reference_plots.h"
#include "suite/diagnosis/diagnosis.h"
#include "suite/platform/atomic_file.h"
#include "suite/runner/subject_open.h"
#include "suite/runner/subject_runner.h"
#include "suite/subjects/builtin/builtin_registry.h"

#include <gsl/gsl_errno.h>
#include <stdio.h>
#include <string.h>

enum { TIMEOUT_SECONDS = 10 };

static const struct {
    const char *title, *description;
    void (*add_plots)(GPtrArray *plots);
} TOPICS[] = {
    {"Convergence", "Both kinds of integration, against an albedo that is known exactly.",
     atlas_add_convergence_plots},
    {"Fresnel", "From inside, Schlick's formula needs the refracted angle.",
     atlas_add_fresnel_plots},
    {"Distributions", "Each integrates to 1 over the sphere.", atlas_add_distribution_plots},
};
enum { TOPIC_COUNT = G_N_ELEMENTS(TOPICS) };

// Fixes a stochastic model's parameters at their defaults, because sweeping them would take as long
// as half of the other models together.
static bool fix_stochastic_parameters(subject_t *subject, GError **error) {
    contract_t *contract = &subject->contract;
    if (!contract_has_claim(contract, CLAIM_STOCHASTIC))
        return true;
    g_ptr_array_add(subject->notes, g_strdup("the atlas checks it at its default parameters only"));
    for (int i = 0; i < contract->param_count; i++) {
        const parameter_t *param = &contract->params[i];
        g_autofree char *override =
            g_strconcat(param->name, "=", result_format_float(param->default_value).text, nullptr);
        if (!contract_override_param(contract, override, error))
            return false;
    }
    return true;
}

static result_t *check_models(GError **error) {
    run_settings_t settings = {1, EFFORT_QUICK, subject_runner_get_core_count(),
                               check_set_get_all()};
    subject_options_t options = {.timeout_seconds = TIMEOUT_SECONDS, .check_ids = check_get_ids()};
    g_autoptr(result_t) result = result_create(settings.seed, "quick");
    g_auto(GStrv) names = builtin_list_names();
    for (char **name = names; *name; name++) {
        result_subject_t *subject_result = result_add_subject(result, *name, *name);
        g_autoptr(subject_t) subject = subject_open(*name, &options, error);
        if (!subject || !fix_stochastic_parameters(subject, error) ||
            !diagnosis_check_subject(subject, &settings, nullptr, subject_result, error))
            return nullptr;
        plot_data_collect(subject, &(plot_options_t){true, true}, settings.job_count,
                          subject_result);
        printf("  %-13s %s\n", status_get_name(result_subject_get_verdict(subject_result)), *name);
        fflush(stdout);
    }
    return g_steal_pointer(&result);
}

static bool add_timings(GString *page, char **paths, GError **error) {
    g_string_append(page, "<h2>Speed</h2>\n");
    g_string_append(page, *paths ? "" : "<p class=\"quiet\">The kernels were not timed.</p>\n");
    g_string_append(page, "<div class=\"plots\">");
    for (; *paths; paths++) {
        g_autofree char *svg_text = nullptr;
        if (!g_file_get_contents(*paths, &svg_text, nullptr, error))
            return false;
        html_page_add_plot(page, &(plot_t){.title = "Timings", .svg = strstr(svg_text, "<svg")},
                           nullptr);
    }
    g_string_append(page, "</div>\n");
    return true;
}

static bool add_topics(GString *page, const char *output_directory, GError **error) {
    for (size_t i = 0; i < TOPIC_COUNT; i++) {
        g_autoptr(GPtrArray) plots = plot_list_create();
        TOPICS[i].add_plots(plots);
        if (!gnuplot_save_plots(plots, PLOT_SVG, output_directory, error))
            return false;
        escape_append_markup(page, "<h2>%s</h2>\n<p>%s</p>\n", TOPICS[i].title,
                             TOPICS[i].description);
        html_page_add_plots(page, plots);
    }
    return true;
}

static bool write_atlas(const char *output_directory, char **timing_paths, GError **error) {
    g_autofree char *plots_directory = g_build_filename(output_directory, "plots", nullptr);
    g_autoptr(result_t) result =
        atomic_file_create_directory(plots_directory, error) ? check_models(error) : nullptr;
    if (!result)
        return false;
    g_autoptr(plot_collection_t) collection =
        plot_collection_create(result, (grid_axes_t){}, false);
    for (guint i = 0; i < result->subjects->len; i++)
        plot_collection_add_subject(collection, i);
    GString *page = html_page_begin("The shadecheck atlas");
    g_string_append(page, "<h1>The shadecheck atlas</h1>\n<p>Every built-in model against every "
                          "check, at quick effort. Some classic models are wrong as published: "
                          "they are meant to fail.</p>\n");
    html_add_status_matrix(page, result);
    bool ok = gnuplot_save_plots(collection->plots, PLOT_SVG, plots_directory, error) &&
              add_topics(page, plots_directory, error) && add_timings(page, timing_paths, error);
    for (guint i = 0; i < result->subjects->len; i++)
        html_add_subject(page, collection, i);
    g_autofree char *html = html_page_end(page);
    g_autofree char *json_path = g_build_filename(output_directory, "result.json", nullptr);
    g_autofree char *html_path = g_build_filename(output_directory, "index.html", nullptr);
    return ok && result_write_json(result, json_path, error) &&
           atomic_file_write(html_path, html, strlen(html), error);
}

int main(int argc, char **argv) {
    gsl_set_error_handler_off();
    g_autoptr(GError) error = nullptr;
    if (argc >= 2 && write_atlas(argv[1], argv + 2, &error))
        return 0;
    fprintf(stderr, "atlas: %s\n",
            error ? error->message : "usage: atlas DIRECTORY [TIMINGS.svg...]");
    return 2;
}
