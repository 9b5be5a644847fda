#include "results/output/diagnosis_text.h"

#include "results/base/text.h"

#include <math.h>

/* Past this many runs, only those with findings are shown, and then only this many. */
enum { MOST_RUNS_SHOWN = 10 };

static const char *text_of(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key)) ?: "";
}

char *diagnosis_title(const json_t *finding) {
    const json_t *share = json_object_get(finding, "paused_share");
    g_autofree char *part = json_is_number(share) ? g_strdup_printf("; %.0f%% of the paused time",
                                                                    100 * json_number_value(share))
                                                  : NULL;
    return g_strdup_printf("%s (%s%s)", text_of(finding, "title"), text_of(finding, "id"),
                           part ?: "");
}

char *diagnosis_unchecked(const json_t *item) {
    const json_t *ids = json_object_get(item, "ids");
    GString *text = g_string_new("Not checked for ");
    for (size_t i = 0; i < json_array_size(ids); i++)
        g_string_append_printf(text, "%s%s",
                               i == 0                         ? ""
                               : i + 1 < json_array_size(ids) ? ", "
                                                              : " or ",
                               json_string_value(json_array_get(ids, i)) ?: "");
    g_string_append_printf(text, ": %s.", text_of(item, "reason"));
    if (*text_of(item, "flags"))
        g_string_append_printf(text, " Add %s.", text_of(item, "flags"));
    return g_string_free(text, FALSE);
}

char *diagnosis_rates(const Trial *trial) {
    static const struct {
        const Field *field;
        const char *before, *after;
    } CLAUSES[] = {{FIELD(allocation_bytes_per_s), "it allocates ", " a second"},
                   {FIELD(promotion_bytes_per_s), "it promotes ", " a second"},
                   {FIELD(time_to_safepoint_max_ms), "threads took up to ", " to stop"},
                   {FIELD(other_stop_total_ms), "stops that are not GC took ", ""}};
    g_autoptr(GPtrArray) clauses = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(CLAUSES); i++) {
        double value = trial_number(trial, CLAUSES[i].field);
        g_autofree char *text = text_quantity(value, CLAUSES[i].field->unit);
        if (value > 0)
            g_ptr_array_add(clauses, g_strconcat(CLAUSES[i].before, text, CLAUSES[i].after, NULL));
    }
    g_autofree char *list = text_join(clauses, "; ");
    *list = g_ascii_toupper(*list);
    return clauses->len ? g_strconcat(list, ".", NULL) : NULL;
}

char *diagnosis_run_name(const Trial *trial) {
    GString *name = g_string_new(trial_text(trial, FIELD(source)));
    const char *writer = text_of(trial_json(trial, FIELD(log)), "writer");
    if (trial_number(trial, FIELD(rep)) > 1)
        g_string_append_printf(name, ", run %.0f", trial_number(trial, FIELD(rep)));
    if (*writer)
        g_string_append_printf(name, " (%s)", writer);
    return g_string_free(name, FALSE);
}

void diagnosis_put_finding(Page *page, const json_t *finding) {
    g_autofree char *title = diagnosis_title(finding);
    page_item(page, "%s. %s %s", title, text_of(finding, "evidence"), text_of(finding, "advice"));
    g_autofree char *flags = text_printable(text_of(finding, "flags"));
    if (*flags && page->style == PAGE_LATEX)
        page_item(page, "Try: %s", flags);
    else if (*flags)
        g_string_append_printf(page->text, "    Try: %s\n", flags);
}

static void put_trial(Page *page, const Trial *trial) {
    const json_t *findings = trial_json(trial, FIELD(findings));
    const json_t *unchecked = trial_json(trial, FIELD(unchecked));
    size_t count = json_array_size(findings);
    g_autofree char *name = diagnosis_run_name(trial), *rates = diagnosis_rates(trial);
    g_autofree char *number = count ? g_strdup_printf("%zu", count) : g_strdup("no");
    page_heading(page, "%s on %s: %s finding%s", name, trial_text(trial, FIELD(gc)), number,
                 count == 1 ? "" : "s");
    for (size_t i = 0; i < count; i++) {
        diagnosis_put_finding(page, json_array_get(findings, i));
        g_string_append_c(page->text, '\n');
    }
    if (rates)
        page_item(page, "%s", rates);
    for (size_t i = 0; i < json_array_size(unchecked); i++) {
        g_autofree char *text = diagnosis_unchecked(json_array_get(unchecked, i));
        page_item(page, "%s", text);
    }
}

void diagnosis_put_folder(Page *page, const Folder *folder) {
    guint shown = 0, troubled = 0;
    for (guint i = 0; i < folder->trials->len; i++) {
        const Trial *trial = folder->trials->pdata[i];
        const json_t *findings = trial_json(trial, FIELD(findings));
        troubled += json_array_size(findings) > 0;
        if (findings && shown < MOST_RUNS_SHOWN &&
            (folder->trials->len <= MOST_RUNS_SHOWN || json_array_size(findings))) {
            put_trial(page, trial);
            shown++;
        }
    }
    if (folder->trials->len > MOST_RUNS_SHOWN)
        page_paragraph(page, "%u of the %u runs have findings, which trials.jsonl holds.", troubled,
                       folder->trials->len);
}
