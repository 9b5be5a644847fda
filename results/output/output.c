#include "results/output/output.h"

#include "results/output/rows.h"
#include "results/output/score_text.h"

const char *const FORMAT_NAMES[] = {"table", "csv", "json", "markdown", "latex", NULL};

bool format_is_for_people(Format format) {
    return format != FORMAT_CSV && format != FORMAT_JSON;
}

PageStyle format_page_style(Format format) {
    return format == FORMAT_LATEX      ? PAGE_LATEX
           : format == FORMAT_MARKDOWN ? PAGE_MARKDOWN
                                       : PAGE_PLAIN;
}

char *summary_render(const Summary *summary, Format format) {
    return format_is_for_people(format) ? summary_page(summary, format_page_style(format))
                                        : summary_rows(summary, format == FORMAT_CSV);
}

char *comparison_render(const Comparison *comparison, Format format) {
    return format_is_for_people(format) ? comparison_page(comparison, format_page_style(format))
                                        : comparison_rows(comparison, format == FORMAT_CSV);
}

char *scores_render(const Summary *summary, Format format) {
    if (format_is_for_people(format)) {
        Page page = {g_string_new(NULL), format_page_style(format)};
        score_put_all(&page, summary);
        return g_string_free(page.text, FALSE);
    }
    json_auto_t *rows = json_array();
    for (guint f = 0; f < summary->results->folders->len; f++) {
        const Folder *folder = summary->results->folders->pdata[f];
        Score score = score_of(summary, folder);
        if (format == FORMAT_CSV)
            score_add_rows(rows, &score, folder);
        else
            json_array_append_new(rows, score_json(&score, folder));
    }
    return rows_render(rows, format == FORMAT_CSV);
}
