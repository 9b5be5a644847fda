#include "results/output/output.h"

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
