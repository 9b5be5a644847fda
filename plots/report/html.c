#include "plots/report/html.h"

#include "plots/draw/label.h"
#include "results/base/text.h"

#include <math.h>
#include <string.h>

void html_add(Html *html, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *escaped = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_autofree char *line = text_printable(escaped);
    g_string_append(html->out, line);
}

void html_section(Html *html, const char *id, const char *title) {
    g_string_append_c(html->out, '\n');
    html_add(html, "<h2 id=\"%s\">%s</h2>", id, title);
    html_add(&(Html){.out = html->contents}, "<a href=\"#%s\">%s</a>", id, title);
}

void html_prose(Html *html, const char *text) {
    terms_append(html->terms, html->out, text, false);
}

void html_settings(Html *html, const char *text) {
    terms_append(html->terms, html->out, text, true);
}

void html_fold(Html *html, const char *id, const char *title, const char *about) {
    html_add(html, "<details class=\"fold\" id=\"%s\"><summary><h3>", id);
    html_prose(html, title);
    html_add(html, "</h3> <span>");
    html_prose(html, about ?: "");
    html_add(html, "</span></summary>");
}

void html_fold_end(Html *html) {
    g_string_append(html->out, "</details>\n");
}

void html_download(Html *html, const char *file_name, const char *text, GBytes *bytes) {
    g_autofree char *encoded =
        g_base64_encode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    html_add(html, " <a download=\"%s\" ", file_name);
    g_string_append_printf(html->out, "href=\"data:application/octet-stream;base64,%s\">", encoded);
    html_add(html, "%s</a>", text);
}

void html_collector(Html *html, const char *collector) {
    g_autofree char *marker = style_svg(styles_get(html->styles, collector));
    g_string_append_printf(html->out, "<span class=\"gc\">%s", marker);
    g_string_append(html->out, "<span>");
    html_settings(html, collector);
    g_string_append(html->out, "</span></span>");
}

void html_table_begin(Html *html, const char *const *headings) {
    html_add(html, "<div class=\"table\" tabindex=\"0\"><table><thead><tr>");
    for (; *headings; headings++) {
        bool numeric = **headings == '>';
        html_add(html, "<th scope=\"col\" class=\"%s\">", numeric ? "n" : "t");
        html_prose(html, *headings + (numeric || **headings == '<'));
    }
    html_add(html, "<tbody>");
}

void html_table_end(Html *html) {
    g_string_append(html->out, "</table></div>\n");
}

void html_table(Html *html, const Table *table) {
    guint columns = g_strv_length(table->headings);
    html_table_begin(html, (const char *const *)table->headings);
    for (guint i = 0; i < table->cells->len; i++) {
        if (i % columns == 0)
            html_row(html);
        html_add(html, *table->headings[i % columns] == '>' ? "<td class=\"n\">" : "<td>");
        html_prose(html, table->cells->pdata[i]);
    }
    html_table_end(html);
    if (!table->note)
        return;
    html_add(html, "<p class=\"aside\">");
    html_prose(html, table->note);
    html_add(html, "</p>");
}

void html_row_of(Html *html, const Origin *origin) {
    g_string_append_printf(html->out, "\n<tr data-o=\"%u\">", facets_number(html->facets, origin));
}

void html_row(Html *html) {
    g_string_append(html->out, "\n<tr>");
}

void html_cell(Html *html, const char *text) {
    html_add(html, "<td>%s", text ? text : "");
}

void html_collector_cell(Html *html, const char *collector) {
    html_add(html, "<td>");
    html_collector(html, collector);
}

void html_number_cell(Html *html, double value, const char *text, const char *remark) {
    html_add(html, "<td class=\"n\" data-v=\"%.9g\">%s", value, text);
    if (remark)
        html_add(html, "<small>%s</small>", remark);
}

void html_estimate_cell(Html *html, Estimate estimate, Unit unit, const char *suffix,
                        const char *null_reason) {
    if (isnan(estimate.value)) {
        html_add(html, "<td class=\"n na\" title=\"%s\">n/a", null_reason);
        return;
    }
    g_autofree char *value = label_quantity(estimate.value, unit);
    g_autofree char *low = label_quantity(estimate.low, unit);
    g_autofree char *high = label_quantity(estimate.high, unit);
    g_autofree char *text = g_strconcat(value, suffix, NULL);
    char *low_unit = strchr(low, ' ');
    if (low_unit && g_str_has_suffix(high, low_unit))
        *low_unit = '\0';
    g_autofree char *interval = g_strdup_printf("%s – %s", low, high);
    html_number_cell(html, estimate.value, text, estimate.low < estimate.high ? interval : NULL);
}

/* The space keeps a label that starts with '>' whole. */
GStrv html_folder_headings(const Results *results, const char *first) {
    GStrv headings = g_new0(char *, results->folders->len + 2);
    headings[0] = g_strdup(first);
    for (guint i = 0; i < results->folders->len; i++)
        headings[i + 1] = g_strconcat(" ", ((Folder *)results->folders->pdata[i])->name, NULL);
    return headings;
}
