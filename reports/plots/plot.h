// The description of a plot: curves, a heatmap, or curves over a heatmap. gnuplot.h renders it. All
// text is copied and sanitized, so it may be untrusted.
#ifndef SC_REPORTS_PLOTS_PLOT_H
#define SC_REPORTS_PLOTS_PLOT_H

#include <glib.h>

typedef struct {
    const char *label; // includes the unit
    bool is_logarithmic;
    double minimum, maximum;        // if equal, the range is fitted to the data
    const char *const *tick_labels; // labels of positions 0, 1, ...; NULL-terminated, or NULL
    // The increasing coordinates of the heatmap's cells, which are drawn equally wide; or NULL.
    const double *coordinates;
    size_t coordinate_count;
} plot_axis_t;

typedef enum {
    PLOT_LINE,
    PLOT_DASHED,
    PLOT_POINTS,
    PLOT_LINE_POINTS,
    PLOT_BARS,   // horizontal bars: x is the length and y the position
    PLOT_MARKER, // a ring that highlights a point
} plot_style_t;

enum { PLOT_FOREGROUND_COLOR = G_MAXINT }; // the color of the text

typedef struct {
    const char *label; // NULL omits the curve from the legend
    plot_style_t style;
    unsigned color; // a palette index from 1; 0 selects the next one
    size_t point_count;
    const double *x, *y;                  // a non-finite point leaves a gap
    const double *error_low, *error_high; // error bars on y; may be NULL
} plot_curve_t;

typedef struct {
    plot_axis_t color_axis; // values outside its range are clamped
    bool is_diverging;      // use a palette that is centered on zero
    double limit;           // marked on the color bar as "limit", unless it is 0
    size_t column_count, row_count;
    // Row-major, from the bottom row. Cell centers are evenly spaced from each axis's `minimum` to
    // its `maximum`, unless it has `tick_labels` or `coordinates`. Non-finite values are magenta.
    const double *values;
} plot_heatmap_t;

typedef struct {
    const char *label;
    double y;
} plot_reference_line_t;

typedef struct {
    char *name; // the base name of the plot's files
    char *title, *subtitle;
    plot_axis_t x, y;
    bool is_polar; // x is the angle from vertical, in degrees, and y the radius
    GArray *curves, *reference_lines;
    plot_heatmap_t heatmap; // `values` is NULL if there is none
    GPtrArray *allocations; // owns the memory that the members point to
    char *svg;              // an <svg> element, set by gnuplot_render_svg
} plot_t;

// Creates an empty plot. `name` is sanitized for use as a file name. `subtitle` may be NULL.
plot_t *plot_create(const char *name, const char *title, const char *subtitle, plot_axis_t x_axis,
                    plot_axis_t y_axis);

// Frees `plot` and all of its data.
void plot_free(plot_t *plot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(plot_t, plot_free)

// Returns an empty array that owns the plots added to it.
GPtrArray *plot_list_create(void);

// Adds a copy of `curve`, unless it has no points.
void plot_add_curve(plot_t *plot, plot_curve_t curve);

// Adds a ring at (`x`, `y`).
void plot_add_marker(plot_t *plot, const char *label, double x, double y);

// Adds a dashed horizontal line, such as a tolerance, if `y` is finite.
void plot_add_reference_line(plot_t *plot, const char *label, double y);

// Sets the plot's heatmap to a copy of `heatmap`.
void plot_set_heatmap(plot_t *plot, plot_heatmap_t heatmap);

// Returns the coordinate of cell `index` of the `cell_count` cells on `axis`.
double plot_axis_get_coordinate(const plot_axis_t *axis, size_t index, size_t cell_count);

// Appends a number to each plot name that is already in `used_names`, and adds the final names to
// that set, which must own its strings.
void plot_deduplicate_names(GPtrArray *plots, GHashTable *used_names);

#endif
