#include "results/output/output.h"

#include "results/output/rows.h"
#include "results/output/score_text.h"

const char *const FORMAT_NAMES[] = {"table", "csv", "json", "markdown", NULL};

static gboolean is_for_people(Format format) {
    return format == FORMAT_TABLE || format == FORMAT_MARKDOWN;
}

char *summary_render(const Summary *summary, Format format) {
    return is_for_people(format) ? summary_page(summary, format == FORMAT_MARKDOWN)
                                 : summary_rows(summary, format == FORMAT_CSV);
}

char *comparison_render(const Comparison *comparison, Format format) {
    return is_for_people(format) ? comparison_page(comparison, format == FORMAT_MARKDOWN)
                                 : comparison_rows(comparison, format == FORMAT_CSV);
}

char *scores_render(const Summary *summary, Format format) {
    if (is_for_people(format)) {
        Page page = {g_string_new(NULL), format == FORMAT_MARKDOWN};
        score_put_all(&page, summary);
        return g_string_free(page.text, FALSE);
    }
    json_auto_t *rows = json_array();
    for (guint f = 0; f < summary->results->folders->len; f++) {
        Score score = score_of(summary, summary->results->folders->pdata[f]);
        json_array_append_new(rows, score_json(&score, summary->results->folders->pdata[f]));
    }
    return rows_render(rows, format == FORMAT_CSV);
}
