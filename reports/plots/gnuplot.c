// Runs gnuplot in a temporary directory, and collects the files that it writes.
#include "reports/plots/gnuplot.h"

#include "reports/plots/plot_script.h"
#include "suite/platform/atomic_file.h"
#include "suite/platform/cleanup_process.h"
#include "suite/platform/error.h"

#include <errno.h>
#include <string.h>

const char *const PLOT_FORMAT_NAMES[] = {"svg", "png", "pdf", nullptr};

static char *build_path(const char *directory, const char *name, const char *extension) {
    return g_strdup_printf("%s/%s.%s", directory, name, extension);
}

static bool write_temp_file(const char *temp_directory, const char *name, const char *extension,
                            const char *text, GError **error) {
    g_autofree char *path = build_path(temp_directory, name, extension);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

static bool run_gnuplot(const char *temp_directory, char *script_name, GError **error) {
    g_autofree char *stdout_text = nullptr, *stderr_text = nullptr;
    int wait_status;
    // --default-settings prevents the user's ~/.gnuplot from changing the plots.
    if (!cleanup_run_command(
            temp_directory,
            (const char *const[]){"gnuplot", "--default-settings", script_name, nullptr},
            &stdout_text, &stderr_text, &wait_status, error)) {
        g_prefix_error(error, "plots need gnuplot (Debian's gnuplot-nox): ");
        return false;
    }
    if (g_spawn_check_wait_status(wait_status, nullptr))
        return true;
    const char *last_line = strrchr(g_strstrip(stderr_text), '\n');
    return error_set(error, ERROR_ENVIRONMENT, "gnuplot failed: %s",
                     last_line      ? last_line + 1
                     : *stderr_text ? stderr_text
                                    : "no error message");
}

static bool render_in_directory(const char *temp_directory, GPtrArray *plots, plot_format_t format,
                                GError **error) {
    g_autoptr(GString) combined_script = g_string_new(nullptr);
    for (guint i = 0; i < plots->len; i++) {
        const plot_t *plot = plots->pdata[i];
        g_autofree char *script = plot_format_script(plot, PLOT_FORMAT_NAMES[format]),
                        *table = plot_format_table(plot);
        if (!write_temp_file(temp_directory, plot->name, "gp", script, error) ||
            !write_temp_file(temp_directory, plot->name, "tsv", table, error))
            return false;
        g_string_append(combined_script, script);
    }
    return write_temp_file(temp_directory, "all", "gnuplot", combined_script->str, error) &&
           run_gnuplot(temp_directory, "all.gnuplot", error);
}

// Verifies that the image file is complete, because gnuplot exits with status 0 after a failed
// write. For SVG, stores the element in `plot->svg`.
static bool load_rendered_plot(const char *temp_directory, plot_t *plot, plot_format_t format,
                               GError **error) {
    static const char *const END_MARKERS[] = {"</svg>", "IEND", "%%EOF"};
    g_autofree char *path = build_path(temp_directory, plot->name, PLOT_FORMAT_NAMES[format]),
                    *contents = nullptr;
    size_t size;
    if (!g_file_get_contents(path, &contents, &size, error))
        return false;
    if (!memmem(contents, size, END_MARKERS[format], strlen(END_MARKERS[format]))) {
        return error_set(error, ERROR_ENVIRONMENT, "gnuplot left a plot unfinished; is %s full?",
                         g_get_tmp_dir());
    }
    if (format == PLOT_SVG) {
        g_free(plot->svg);
        plot->svg = g_strdup(strstr(contents, "<svg"));
    }
    return true;
}

static bool copy_plot_files(const char *temp_directory, const plot_t *plot, plot_format_t format,
                            const char *output_directory, GError **error) {
    const char *const extensions[] = {"tsv", "gp", PLOT_FORMAT_NAMES[format]};
    for (size_t i = 0; i < G_N_ELEMENTS(extensions); i++) {
        g_autofree char *source_path = build_path(temp_directory, plot->name, extensions[i]),
                        *bytes = nullptr;
        g_autofree char *destination_path = build_path(output_directory, plot->name, extensions[i]);
        size_t size;
        if (!g_file_get_contents(source_path, &bytes, &size, error) ||
            !atomic_file_write(destination_path, bytes, size, error))
            return false;
    }
    return true;
}

static bool render_plots(GPtrArray *plots, plot_format_t format, const char *output_directory,
                         GError **error) {
    if (plots->len == 0)
        return true;
    g_autofree char *prefix = g_build_filename(g_get_tmp_dir(), "shadecheck-plots-", nullptr);
    const char *temp_directory = cleanup_create_temp_directory(prefix);
    if (!temp_directory) {
        return error_set(error, ERROR_IO,
                         "cannot draw plots in %s: %s; set TMPDIR to a writable directory",
                         g_get_tmp_dir(), g_strerror(errno));
    }
    g_autoptr(GHashTable) used_names =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    plot_deduplicate_names(plots, used_names);
    bool ok = render_in_directory(temp_directory, plots, format, error);
    for (guint i = 0; ok && i < plots->len; i++)
        ok = load_rendered_plot(temp_directory, plots->pdata[i], format, error);
    for (guint i = 0; ok && output_directory && i < plots->len; i++)
        ok = copy_plot_files(temp_directory, plots->pdata[i], format, output_directory, error);
    cleanup_release_temp_path(temp_directory);
    return ok;
}

bool gnuplot_render_svg(GPtrArray *plots, GError **error) {
    return render_plots(plots, PLOT_SVG, nullptr, error);
}

bool gnuplot_save_plots(GPtrArray *plots, plot_format_t format, const char *output_directory,
                        GError **error) {
    return atomic_file_create_directory(output_directory, error) &&
           render_plots(plots, format, output_directory, error);
}
