#include "results/output/legend.h"

#include "results/base/text.h"

#include <math.h>
#include <string.h>

#define LONGEST_NAME 16
/* A reason can hold all that a worker wrote as it crashed. */
#define LONGEST_REASON 200

static const struct {
    const char *flag;
    const char *note;    /* starts with the flag's letter */
    const char *meaning; /* as a sentence about one trial */
} MARKS[] = {
    {"few-collections",
     "f: too few collections for a steady figure; give it more work (--count) or less --heap",
     "Too few collections for its pause figures and GCR to be steady."},
    {"disturbed", "d: other load disturbed a trial; see `gcstress platform`",
     "Other load took CPU time from it."},
    {"oversubscribed", "o: more threads than CPUs", "It had more threads than CPUs."},
    {"promise-missed", "m: a trial missed the collector's real-time promise",
     "It missed the collector's real-time promise."},
    {FLAG_HUGE_PAGES,
     "h: unlike shares of memory in huge pages, which can change times; see huge_page_bytes",
     "Far more of its memory was in huge pages than that of a collector beside it."},
    {"uneven-turns", "t: a trial went on long after its rivals had ended, and so met other noise",
     "It went on long after those with which it took turns had ended."},
    {"shared-cache",
     "c: the rivals with which it took turns may have pushed its memory out of the "
     "caches; check with --no-turns",
     "Those with which it took turns may have pushed its memory out of the caches."},
    {"idle-turns",
     "w: the command waited in its turns, and went on waiting in its rivals', so its wall time is "
     "too low; use --no-turns",
     "It waited in its turns, and went on waiting in its rivals', so its wall time is too low."},
    {"load-shares-cpus", "l: no CPU was left for the load, so it ran on the server's",
     "No CPU was left for the load, so it ran on the server's."},
    {"rss-bound",
     "b: the command was too small and brief to sample, so its RSS is only an upper bound",
     "It was too small and brief to sample, so its peak RSS is only an upper bound."},
    {"other-logs",
     "p: several processes collected, and the pauses are of the one that paused longest",
     "Several processes collected, and the pauses are of the one that paused longest."},
    {"unread-pauses",
     "u: some of the log's pauses could not be read; the record's `log` has the lines",
     "Some pauses could not be read, and may be longer than any shown."},
    {"gap", "g: collections are missing from the log, as when a rotated file is left out",
     "Collections are missing, as when a rotated file is left out."},
    {"summed-pauses", "s: a collection's several pauses count as one; add -Xverbose:gcpause",
     "The several pauses of a collection count as one."},
};

struct Legend {
    const Summary *summary;
    GPtrArray *notes;
    GHashTable *noted;
    GHashTable *long_names; /* to their numbers, from 1 */
};

const char *legend_flag_meaning(const char *flag) {
    for (size_t i = 0; i < G_N_ELEMENTS(MARKS); i++)
        if (g_str_equal(MARKS[i].flag, flag))
            return MARKS[i].meaning;
    return NULL;
}

Legend *legend_new(const Summary *summary) {
    Legend *legend = g_new(Legend, 1);
    *legend = (Legend){summary, g_ptr_array_new_with_free_func(g_free),
                       g_hash_table_new(g_str_hash, g_str_equal),
                       g_hash_table_new(g_str_hash, g_str_equal)};
    return legend;
}

void legend_free(Legend *legend) {
    g_ptr_array_unref(legend->notes);
    g_hash_table_unref(legend->noted);
    g_hash_table_unref(legend->long_names);
    g_free(legend);
}

void legend_note(Legend *legend, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (g_hash_table_contains(legend->noted, note))
        return;
    g_hash_table_add(legend->noted, note);
    g_ptr_array_add(legend->notes, g_steal_pointer(&note));
}

char *legend_collector(Legend *legend, const char *gc) {
    const char *label = g_hash_table_lookup(legend->summary->labels, gc);
    if (label)
        return g_strdup(label);
    if (strlen(gc) <= LONGEST_NAME || !strchr(gc, ':'))
        return g_strdup(gc);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(legend->long_names, gc))
                       ?: g_hash_table_size(legend->long_names) + 1;
    g_hash_table_insert(legend->long_names, (gpointer)gc, GUINT_TO_POINTER(number));
    char *name = g_strdup_printf("%.*s(%u)", (int)strcspn(gc, ":"), gc, number);
    legend_note(legend, "%s is %s", name, gc);
    return name;
}

char *legend_flags(Legend *legend, const Configuration *first, const Configuration *second) {
    g_autoptr(GPtrArray) flags = configuration_flags(first);
    if (second) {
        g_ptr_array_extend_and_steal(flags, configuration_flags(second));
        /* What counts here is how the two differ, and not how each differs from its rivals. */
        for (guint at; g_ptr_array_find_with_equal_func(flags, FLAG_HUGE_PAGES, g_str_equal, &at);)
            g_ptr_array_remove_index(flags, at);
        if (configurations_differ_in_pages(first, second))
            g_ptr_array_add(flags, FLAG_HUGE_PAGES);
    }
    GString *letters = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(MARKS); i++) {
        if (g_ptr_array_find_with_equal_func(flags, MARKS[i].flag, g_str_equal, NULL)) {
            g_string_append_c(letters, MARKS[i].note[0]);
            legend_note(legend, "%s", MARKS[i].note);
        }
    }
    return g_string_free(letters, FALSE);
}

void legend_repetitions(Legend *legend, const Configuration *configuration) {
    guint count = configuration->ok->len;
    if (configuration_took_turns(configuration))
        legend_note(legend,
                    "The collectors took turns, and each is timed in its own turns alone. A "
                    "change of turns adds tens of microseconds to a pause that it falls in.");
    if (count > 0 && count < STATS_MIN_VALUES)
        legend_note(legend, "With under %d repetitions there is no interval, and so no verdict.",
                    STATS_MIN_VALUES);
    else if (count > 0 && count < STATS_DISTRIBUTION_FREE_VALUES)
        legend_note(legend, "With under %d repetitions, intervals assume roughly lognormal noise.",
                    STATS_DISTRIBUTION_FREE_VALUES);
}

char *legend_value(Legend *legend, const Configuration *configuration, const Field *metric) {
    double value = configuration_estimate(configuration, metric).value;
    ShownUnit shown = metric_shown_unit(metric);
    g_autofree char *text = text_quantity(value * shown.scale, shown.unit);
    if (*shown.suffix && !isnan(value))
        legend_note(legend, "%s is in bytes%s; K, M, G, T and P are powers of 1024.", metric->title,
                    shown.suffix);
    if (isnan(value)) {
        legend_note(legend, "n/a for %s: %s", metric->title,
                    configuration_null_reason(configuration, metric));
    } else if ((metric->needs & NEEDS_GC_TIME) &&
               trial_is(configuration->settings, FIELD(gc_time_estimated))) {
        legend_note(legend, "~: estimated from a sample; compare it only with other estimates");
        return g_strconcat("~", text, NULL);
    } else if ((metric->needs & NEEDS_PAUSE_TIMES) && value > 0 &&
               trial_is(configuration->settings, FIELD(mmu_upper_bound))) {
        legend_note(legend, "<: an upper bound; collector threads may share the mutators' CPUs");
        return g_strconcat("<", text, NULL);
    } else if ((metric->needs & NEEDS_LATENCY) &&
               trial_number(configuration->settings, FIELD(latency_batch)) > 1) {
        legend_note(legend,
                    "*: the time of a batch of short iterations (latency_batch), not of one");
        return g_strconcat("*", text, NULL);
    }
    return g_steal_pointer(&text);
}

char *legend_judgement(Legend *legend, Judgement judgement) {
    if (judgement.is == JUDGED_SAME)
        legend_note(legend, "same: the ratio's whole interval lies within %g%% of 1",
                    100 * JUDGEMENT_MARGIN);
    if (judgement.is != JUDGED_INCONCLUSIVE)
        return g_strdup(judgement.word ?: "");
    legend_note(legend, "?+N: inconclusive; about N more repetitions would settle it");
    return g_strdup_printf("?+%u", judgement.more_reps);
}

char *legend_failure(const Configuration *configuration) {
    Status status = configuration_status(configuration);
    GString *text = g_string_new(STATUS_NAMES[status]);
    if (configuration->statuses[status] < configuration->trials->len)
        g_string_append_printf(text, " in %u of %u", configuration->statuses[status],
                               configuration->trials->len);
    for (Status other = TRIAL_OK + 1; other < STATUS_COUNT; other++)
        if (other != status && configuration->statuses[other])
            g_string_append_printf(text, ", %s in %u", STATUS_NAMES[other],
                                   configuration->statuses[other]);
    const char *reason = configuration_reason(configuration);
    if (reason)
        g_string_append_printf(text, ": %.*s%s", LONGEST_REASON, reason,
                               strlen(reason) > LONGEST_REASON ? "..." : "");
    return g_string_free(text, FALSE);
}

void page_legend(Page *page, const Legend *legend) {
    if (legend->notes->len)
        page_heading(page, "Notes");
    for (guint i = 0; i < legend->notes->len; i++)
        page_item(page, "%s", (const char *)legend->notes->pdata[i]);
}
