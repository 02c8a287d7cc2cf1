// Writes the HTML report.
#include "reports/formats/html.h"

#include "reports/formats/html_page.h"
#include "reports/formats/text.h"
#include "reports/merge.h"
#include "reports/result_spill.h"

enum { MAX_PLOTTED_SUBJECTS = 50 }; // at about 0.3 MB per subject, more would stall a browser

// Each status has a symbol, so that color is never its only indication.
static const char *const STATUS_SYMBOLS[STATUS_COUNT] = {"–", "✓", "≈", "?", "✗", "!"};

static const result_check_t *get_check(const result_subject_t *subject, guint check_index) {
    return &g_array_index(subject->checks, result_check_t, check_index);
}

static bool is_finding(const result_check_t *check) {
    return check->status > STATUS_ALLOWED;
}

static void add_badge(GString *page, status_t status) {
    escape_append_markup(page, "<span class=\"badge %s\">%s</span> ", status_get_name(status),
                         status_get_name(status));
}

static void add_list_item(GString *page, const char *label, const char *text) {
    if (text && *text)
        escape_append_markup(page, "<li><span class=\"quiet\">%s</span> %s</li>\n", label, text);
}

static void add_location(GString *page, const char *label, const result_subject_t *subject,
                         const result_location_t *location, const char *hint,
                         const char *allow_declaration) {
    g_autofree char *location_text =
        location->params ? text_format_location(subject, location) : nullptr;
    g_string_append(page, "<ul>");
    add_list_item(page, label, location->description);
    add_list_item(page, "At:", location_text);
    add_list_item(page, "Hint:", hint);
    add_list_item(page, "To accept it:", allow_declaration);
    g_string_append(page, "</ul>\n");
    if (location->rerun_command)
        escape_append_markup(page, "<pre><code>%s</code></pre>\n", location->rerun_command);
}

static void add_finding(GString *page, const result_subject_t *subject, const result_check_t *check,
                        const plot_collection_t *collection) {
    g_autofree char *metric_text = text_format_metric(check);
    add_badge(page, check->status);
    escape_append_markup(page, "%s</h3>\n<p>%s</p>\n", check->id, metric_text);
    guint cause_count = text_count_failed_causes(check);
    for (guint i = 0; i < cause_count; i++) {
        const result_finding_t *finding = &g_array_index(check->findings, result_finding_t, i);
        g_autofree char *label = text_format_cause_label(check, i);
        add_location(page, label, subject, &finding->location, finding->hint,
                     finding->allow_declaration);
    }
    if (cause_count == 0)
        add_location(page, "Seen:", subject, result_get_worst_location(check), check->hint,
                     check->allow_declaration);
    if (check->worst_location.params)
        add_location(page, "A simpler case:", subject, &check->location, nullptr, nullptr);
    html_page_add_plots(page, plot_collection_get_plots(collection, check));
}

static void add_check_table(GString *page, const result_subject_t *subject) {
    g_string_append(page, "<h3>Every check</h3>\n<div class=\"scroll\"><table>\n"
                          "<thead><tr><th>Check</th><th>Status</th><th>Worst</th></tr></thead>\n");
    for (guint k = 0; k < subject->checks->len; k++) {
        const result_check_t *check = get_check(subject, k);
        const char *status_text = status_get_name(check->status);
        g_autofree char *metric_text = text_format_metric(check);
        escape_append_markup(
            page,
            "<tr><th>%s</th><td class=\"%s\">%s&nbsp;%s</td><td class=\"%s\">%s%s%s</td></tr>\n",
            check->id, status_text, STATUS_SYMBOLS[check->status], status_text,
            check->status == STATUS_SKIPPED ? "quiet" : "", metric_text,
            check->allow_reason ? "; allowed, because " : "",
            check->allow_reason ? check->allow_reason : "");
    }
    g_string_append(page, "</table></div>\n<ul>");
    for (guint i = 0; i < subject->notes->len; i++)
        add_list_item(page, "Note:", subject->notes->pdata[i]);
    g_string_append(page, "</ul>\n");
}

static void add_previews(GString *page, const result_t *result, guint subject_index) {
    g_autoptr(result_subject_t) subject = result_load_subject(result, subject_index);
    g_string_append(page, "<div class=\"pictures\">");
    if (subject->lit_png)
        html_page_add_png(page, subject->lit_png, "Lit, at the defaults. Magenta is not finite.");
    g_autofree char *params_text =
        subject->furnace_params
            ? text_format_location(subject, &(result_location_t){subject->furnace_params})
            : g_strdup("the defaults");
    g_autofree char *caption = g_strdup_printf(
        "White furnace, at %s: darker loses energy, brighter gains it.", params_text);
    if (subject->furnace_png)
        html_page_add_png(page, subject->furnace_png, caption);
    g_string_append(page, "</div>\n");
}

void html_add_subject(GString *page, const plot_collection_t *collection, guint subject_index) {
    const result_t *result = collection->result;
    const result_subject_t *subject = result->subjects->pdata[subject_index];
    if (result->subjects->len > 1) {
        escape_append_markup(page, "<h2 id=\"s%u\">", subject_index);
        add_badge(page, result_subject_get_verdict(subject));
        escape_append_markup(page, "%s</h2>\n", collection->subject_labels[subject_index]);
    }
    if (subject->error_message) {
        escape_append_markup(page, "<p>It could not be checked:</p>\n<pre>%s</pre>\n",
                             subject->error_message);
        return;
    }
    for (status_t status = STATUS_FAIL; status > STATUS_ALLOWED; status--) {
        for (guint k = 0; k < subject->checks->len; k++) {
            if (get_check(subject, k)->status == status) {
                escape_append_markup(page, "<h3 id=\"s%u-%u\">", subject_index, k);
                add_finding(page, subject, get_check(subject, k), collection);
            }
        }
    }
    add_check_table(page, subject);
    if (subject->checks->len > 0 && !plot_collection_get_plots(collection, get_check(subject, 0)))
        return;
    add_previews(page, result, subject_index);
    g_autoptr(GPtrArray) remaining_plots = g_ptr_array_new();
    for (guint k = 0; k < subject->checks->len; k++)
        if (!is_finding(get_check(subject, k)))
            g_ptr_array_extend(remaining_plots,
                               plot_collection_get_plots(collection, get_check(subject, k)),
                               nullptr, nullptr);
    html_page_add_plots(page, remaining_plots);
}

static bool has_run_check(const result_t *result, const char *check_id) {
    for (guint i = 0; i < result->subjects->len; i++) {
        const result_check_t *check = result_find_check(result->subjects->pdata[i], check_id);
        if (check && check->status != STATUS_SKIPPED)
            return true;
    }
    return false;
}

// Returns the ids of the checks that ran on any subject, in order of first appearance.
static GPtrArray *list_executed_checks(const result_t *result) {
    GPtrArray *check_ids = g_ptr_array_new();
    g_autoptr(GHashTable) visited_ids = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < result->subjects->len; i++) {
        const result_subject_t *subject = result->subjects->pdata[i];
        for (guint k = 0; k < subject->checks->len; k++) {
            char *check_id = get_check(subject, k)->id;
            if (g_hash_table_add(visited_ids, check_id) && has_run_check(result, check_id))
                g_ptr_array_add(check_ids, check_id);
        }
    }
    return check_ids;
}

static void add_matrix_cell(GString *page, const result_subject_t *subject, guint subject_index,
                            const char *check_id) {
    const result_check_t *check = result_find_check(subject, check_id);
    status_t status = check                    ? check->status
                      : subject->error_message ? STATUS_ERROR
                                               : STATUS_SKIPPED;
    g_autofree char *metric_text = check ? text_format_metric(check) : g_strdup("not run");
    escape_append_markup(page, "<td class=\"%s\" title=\"%s\">", status_get_name(status),
                         metric_text);
    if (check && is_finding(check))
        escape_append_markup(page, "<a href=\"#s%u-%u\">%s</a></td>", subject_index,
                             (guint)(check - get_check(subject, 0)), STATUS_SYMBOLS[status]);
    else
        escape_append_markup(page, "%s</td>", STATUS_SYMBOLS[status]);
}

void html_add_status_matrix(GString *page, const result_t *result) {
    g_autoptr(GPtrArray) check_ids = list_executed_checks(result);
    g_auto(GStrv) labels = result_build_labels(result);
    g_string_append(page, "<div class=\"scroll\"><table class=\"matrix\">\n<thead><tr><td></td>");
    for (guint k = 0; k < check_ids->len; k++)
        escape_append_markup(page, "<th>%s</th>", (const char *)check_ids->pdata[k]);
    g_string_append(page, "</tr></thead>\n");
    for (guint i = 0; i < result->subjects->len; i++) {
        escape_append_markup(page, "<tr><th><a href=\"#s%u\">%s</a></th>", i, labels[i]);
        for (guint k = 0; k < check_ids->len; k++)
            add_matrix_cell(page, result->subjects->pdata[i], i, check_ids->pdata[k]);
        g_string_append(page, "</tr>\n");
    }
    g_string_append(page, "</table></div>\n<p>");
    for (status_t status = 0; status < STATUS_COUNT; status++)
        escape_append_markup(page, "<span class=\"%s\">%s&nbsp;%s</span>&emsp;",
                             status_get_name(status), STATUS_SYMBOLS[status],
                             status_get_name(status));
    g_string_append(page, "</p>\n");
}

// Adds the counts of subjects by verdict or, for a single subject, of its checks by status.
static void add_status_counts(GString *page, const result_t *result) {
    const result_subject_t *single_subject =
        result->subjects->len == 1 ? result->subjects->pdata[0] : nullptr;
    guint status_counts[STATUS_COUNT] = {};
    for (guint i = 0; i < (single_subject ? single_subject->checks->len : result->subjects->len);
         i++)
        status_counts[single_subject ? get_check(single_subject, i)->status
                                     : result_subject_get_verdict(result->subjects->pdata[i])]++;
    g_string_append(page, "<p>");
    for (status_t status = STATUS_COUNT; status-- > 0;)
        if (status_counts[status] > 0)
            escape_append_markup(page, "<span class=\"%s\">%u %s</span> · ",
                                 status_get_name(status), status_counts[status],
                                 status_get_name(status));
    escape_append_markup(page, "<span class=\"quiet\">shadecheck, seed %u, effort %s</span></p>\n",
                         result->seed, result->effort);
}

static GArray *sort_by_severity(const result_t *result) {
    GArray *order = g_array_new(FALSE, FALSE, sizeof(guint));
    for (status_t status = STATUS_COUNT; status-- > 0;)
        for (guint i = 0; i < result->subjects->len; i++)
            if (result_subject_get_verdict(result->subjects->pdata[i]) == status)
                g_array_append_val(order, i);
    return order;
}

char *html_format_result(const result_t *result, grid_axes_t axes, GError **error) {
    guint subject_count = result->subjects->len;
    g_autoptr(GArray) order = sort_by_severity(result);
    g_autoptr(plot_collection_t) collection = plot_collection_create(result, axes, false);
    for (guint i = 0; i < MIN(subject_count, MAX_PLOTTED_SUBJECTS); i++)
        plot_collection_add_subject(collection, g_array_index(order, guint, i));
    g_autoptr(GError) plot_error = nullptr;
    gnuplot_render_svg(collection->plots, &plot_error);
    g_autofree char *heading = subject_count == 1 ? g_strdup(collection->subject_labels[0])
                                                  : g_strdup_printf("%u subjects", subject_count);
    g_autofree char *title =
        g_strconcat(status_get_name(result_get_verdict(result)), ": ", heading, nullptr);
    GString *page = html_page_begin(title);
    g_string_append(page, "<h1>");
    add_badge(page, result_get_verdict(result));
    escape_append_markup(page, "%s</h1>\n", heading);
    add_status_counts(page, result);
    g_autofree char *missing_message = result_describe_missing_shards(result);
    if (missing_message)
        escape_append_markup(page, "<p class=\"inconclusive\">Incomplete: %s.</p>\n",
                             missing_message);
    if (subject_count > MAX_PLOTTED_SUBJECTS)
        escape_append_markup(
            page,
            "<p class=\"quiet\">The first %d subjects, worst first, have plots here. "
            "<code>--plots</code> draws them for all.</p>\n",
            MAX_PLOTTED_SUBJECTS);
    if (plot_error) {
        escape_append_markup(page, "<p class=\"inconclusive\">The plots are missing: %s</p>\n",
                             plot_error->message);
        g_propagate_error(error, g_steal_pointer(&plot_error));
    }
    if (subject_count > 1) {
        html_add_status_matrix(page, result);
        html_page_add_plots(page, plot_collection_get_plots(collection, nullptr));
    }
    for (guint i = 0; i < subject_count; i++)
        html_add_subject(page, collection, g_array_index(order, guint, i));
    return html_page_end(page);
}
