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

void html_collector(Html *html, const char *collector) {
    g_autofree char *marker = style_svg(styles_get(html->styles, collector));
    g_string_append_printf(html->out, "<span class=\"gc\">%s", marker);
    html_add(html, "%s</span>", collector);
}

void html_table_begin(Html *html, const char *const *headings) {
    html_add(html, "<div class=\"table\" tabindex=\"0\"><table><thead><tr>");
    for (; *headings; headings++) {
        bool numeric = **headings == '>';
        html_add(html, "<th scope=\"col\" class=\"%s\"><button>%s</button>", numeric ? "n" : "t",
                 *headings + numeric);
    }
    html_add(html, "<tbody>");
}

void html_table_end(Html *html) {
    g_string_append(html->out, "</table></div>\n");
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
