// Writes the head, stylesheet and figures of an HTML page.
#include "reports/formats/html_page.h"

// The content security policy makes the browser block all scripts and network requests.
static const char HTML_HEAD[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
    "<link rel=\"icon\" href=\"data:,\">\n";

static const char STYLESHEET[] =
    ":root{color-scheme:light dark;--paper:#fff;--card:#f4f5f7;--ink:#1b1f24;--quiet:#59636e;"
    "--rule:#d1d6dc;--pass:#116b4f;--fail:#b3261e;--open:#8a5a00;--link:#0b5cad}\n"
    "@media(prefers-color-scheme:dark){:root{--paper:#14171b;--card:#21262c;--ink:#e4e8ec;"
    "--quiet:#9aa5b1;--rule:#3b434c;--pass:#5fd0a5;--fail:#ff8f87;--open:#f0c05a;--link:#7db8f5}}\n"
    "body{background:var(--paper);color:var(--ink);font:16px/1.5 system-ui,sans-serif;"
    "max-width:72rem;margin:0 auto;padding:1rem;overflow-wrap:anywhere}\n"
    "h1{font-size:1.7rem;line-height:1.25}h2{margin-top:2.5rem;border-bottom:1px solid "
    "var(--rule)}\n"
    "a{color:var(--link)}summary{cursor:pointer;font-weight:600;margin:.6rem 0}\n"
    "pre{background:var(--card);padding:.6rem .8rem;border-radius:6px;white-space:pre-wrap;"
    "font-size:.85rem}\n"
    ".pass{color:var(--pass)}.fail,.error{color:var(--fail)}.inconclusive{color:var(--open)}"
    ".allowed{color:var(--link)}.skipped,.quiet,figcaption{color:var(--quiet)}\n"
    ".badge{border:2px solid;border-radius:6px;padding:0 .4em;font-weight:700;"
    "text-transform:uppercase;white-space:nowrap}\n"
    ".scroll{overflow-x:auto}table{border-collapse:collapse;overflow-wrap:normal;font-size:.9rem}\n"
    "th,td{border-bottom:1px solid var(--rule);padding:.25rem .6rem;text-align:left}\n"
    "td a{color:inherit}.number{text-align:right;font-variant-numeric:tabular-nums}\n"
    ".matrix thead th{writing-mode:sideways-lr;white-space:nowrap}.matrix td{text-align:center}\n"
    ".plots{display:grid;gap:1rem;grid-template-columns:repeat(auto-fill,minmax(min(100%,26rem),"
    "1fr))}\n"
    ".pictures{display:flex;gap:1rem}.pictures figure{flex:0 1 12rem}\n"
    "figure{margin:0;max-width:40rem}figcaption{font-size:.85rem}\n"
    "figure svg,figure img{width:100%;height:auto;display:block}\n"
    "svg{pointer-events:none}svg "
    "image{image-rendering:pixelated}svg>g>rect[fill='#ffffff']{fill:none}\n"
    "svg [stroke=black],svg [stroke='rgb(  0,   0,   0)']{stroke:var(--ink)}"
    "svg text{fill:var(--ink)}svg [stroke='rgb(204, 204, 204)']{stroke:var(--rule)}\n";

GString *html_page_begin(const char *title) {
    GString *page = g_string_new(HTML_HEAD);
    escape_append_markup(page, "<title>%s</title>\n", title);
    g_string_append_printf(page, "<style>\n%s</style>\n</head>\n<body>\n", STYLESHEET);
    return page;
}

char *html_page_end(GString *page) {
    return g_string_free(g_string_append(page, "</body>\n</html>\n"), FALSE);
}

static void end_figure(GString *page, const char *caption) {
    if (caption)
        escape_append_markup(page, "<figcaption>%s</figcaption>", caption);
    g_string_append(page, "</figure>\n");
}

void html_page_add_plot(GString *page, const plot_t *plot, const char *caption) {
    if (!plot->svg)
        return;
    escape_append_markup(page, "<figure aria-label=\"%s\">", plot->title);
    g_string_append(page, plot->svg);
    end_figure(page, caption);
}

void html_page_add_plots(GString *page, const GPtrArray *plots) {
    g_string_append(page, "<div class=\"plots\">");
    for (guint i = 0; plots && i < plots->len; i++)
        html_page_add_plot(page, plots->pdata[i], nullptr);
    g_string_append(page, "</div>\n");
}

void html_page_add_png(GString *page, GBytes *png, const char *caption) {
    g_autofree char *encoded =
        g_base64_encode(g_bytes_get_data(png, nullptr), g_bytes_get_size(png));
    escape_append_markup(page, "<figure><img alt=\"%s\"", caption ? caption : "");
    g_string_append_printf(page, " src=\"data:image/png;base64,%s\">", encoded);
    end_figure(page, caption);
}
