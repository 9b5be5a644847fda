#include "results/analysis/summary.h"

#include "results/analysis/lbo.h"
#include "results/analysis/naming.h"
#include "results/base/text.h"
#include "results/folder/title.h"

#include <math.h>
#include <string.h>

static char *work_title(const Summary *summary, const Trial *settings, Wording wording,
                        const Field *left_out) {
    const char *structure = trial_text(settings, FIELD(structure));
    GString *title = g_string_new(trial_text(settings, FIELD(workload)) ?: trial_text(settings, FIELD(source)) ?: "unknown work");
    if (structure)
        g_string_append_printf(title, " %s", structure);
    title_append(title, trial_values(settings), FIELD(threads), wording);
    for (guint i = 0; i < summary->varying->len; i++)
        if (summary->varying->pdata[i] != left_out &&
            trial_json(settings, summary->varying->pdata[i]))
            title_append(title, trial_values(settings), summary->varying->pdata[i], wording);
    return g_string_free(title, FALSE);
}

char *summary_work_title(const Summary *summary, const Trial *settings) {
    return work_title(summary, settings, WORDING_PLAIN, NULL);
}

char *summary_work_title_without(const Summary *summary, const Trial *settings,
                                 const Field *left_out) {
    return work_title(summary, settings, WORDING_PLAIN, left_out);
}

char *summary_request_title(const Summary *summary, const Trial *settings) {
    return work_title(summary, settings, WORDING_REQUEST, NULL);
}

/* Whether the field differs between configurations whose titles are so far the same. One that
 * does not enter a match across machines, such as the warm-up, counts only within a machine. */
static gboolean tells_apart(const Summary *summary, const Field *field) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < summary->configurations->len; i++) {
        const Configuration *configuration = summary->configurations->pdata[i];
        const json_t *value = trial_json(configuration->settings, field);
        if (!value && configuration->ok->len == 0)
            continue;
        g_autofree char *title = summary_request_title(summary, configuration->settings);
        char *key = g_strconcat(title, field->key == KEY_LOCAL ? configuration->machine : "", NULL);
        char *text = text_setting(value, field->unit);
        const char *earlier = g_hash_table_lookup(seen, key);
        gboolean differs = earlier && strcmp(earlier, text) != 0;
        g_hash_table_insert(seen, key, text);
        if (differs)
            return TRUE;
    }
    return FALSE;
}

/* A schedule changes what the figures mean, so it is named even where all have the same. */
static gboolean is_a_schedule_in_use(const Summary *summary, const Field *field) {
    bool of_schedules =
        field == FIELD(rate) || field == FIELD(deadline_ms) || field == FIELD(percentile);
    for (guint i = 0; of_schedules && i < summary->configurations->len; i++)
        if (trial_json(((const Configuration *)summary->configurations->pdata[i])->settings, field))
            return TRUE;
    return FALSE;
}

static bool is_in_every_title(const Field *field) {
    return field->names_itself || field == FIELD(threads) || field == FIELD(threads_spec) ||
           field == FIELD(gc_cpus_spec);
}

static void find_varying(Summary *summary) {
    FOR_EACH_FIELD (field)
        if (field->role == ROLE_WORK && field->key != KEY_NONE && !is_in_every_title(field) &&
            (is_a_schedule_in_use(summary, field) || tells_apart(summary, field)))
            g_ptr_array_add(summary->varying, (gpointer)field);
}

static void contest_free(Contest *contest) {
    g_ptr_array_unref(contest->members);
    g_free(contest->title);
    g_free(contest);
}

/* "64M", or where the request is no size and came to the same for all, "3x (96.0M)". */
static char *heap_title(const Contest *contest) {
    double bytes = NAN;
    gboolean alike =
        !g_ascii_isdigit(*contest->heap_spec) || g_str_has_suffix(contest->heap_spec, "x");
    for (guint i = 0; i < contest->members->len; i++) {
        const Configuration *member = contest->members->pdata[i];
        double own = trial_number(member->settings, FIELD(heap_bytes));
        alike &= isnan(bytes) || isnan(own) || own == bytes;
        bytes = fmax(bytes, own);
    }
    g_autofree char *size = text_quantity(bytes, UNIT_BYTES);
    return alike && !isnan(bytes) ? g_strdup_printf("%s (%s)", contest->heap_spec, size)
                                  : g_strdup(contest->heap_spec);
}

static void flag_huge_pages(const Contest *contest) {
    const Configuration *least = contest->members->pdata[0];
    for (guint i = 1; i < contest->members->len; i++) {
        const Configuration *member = contest->members->pdata[i];
        if (isnan(least->huge_share) || member->huge_share < least->huge_share)
            least = member;
    }
    for (guint i = 0; i < contest->members->len; i++) {
        Configuration *member = contest->members->pdata[i];
        member->more_huge_pages |= configurations_differ_in_pages(member, least);
    }
}

static void add_contest(Summary *summary, const GPtrArray *same_work, const char *heap_spec) {
    Contest *contest = g_new0(Contest, 1);
    contest->heap_spec = heap_spec;
    contest->members = g_ptr_array_new();
    for (guint i = 0; i < same_work->len; i++) {
        Configuration *member = same_work->pdata[i];
        if (!member->heap_spec || g_strcmp0(member->heap_spec, heap_spec) == 0)
            g_ptr_array_add(contest->members, member);
    }
    const Configuration *first = contest->members->pdata[0];
    contest->machine = first->machine;
    contest->settings = first->settings;
    g_autofree char *work = summary_work_title(summary, first->settings);
    g_autofree char *heap = heap_spec ? heap_title(contest) : NULL;
    contest->title = heap ? g_strdup_printf("%s, heap %s", work, heap) : g_strdup(work);
    contest->metric = contest_is_heap_search(contest) ? FIELD(min_heap_bytes)
                                                      : PACE_METRICS[trial_pace(contest->settings)];
    flag_huge_pages(contest);
    g_ptr_array_add(summary->contests, contest);
}

static void add_contests(Summary *summary, const GPtrArray *same_work) {
    g_autoptr(GPtrArray) heaps = g_ptr_array_new();
    for (guint i = 0; i < same_work->len; i++)
        text_add_once(heaps, ((const Configuration *)same_work->pdata[i])->heap_spec);
    for (guint i = 0; i < heaps->len; i++)
        add_contest(summary, same_work, heaps->pdata[i]);
    if (heaps->len == 0 && same_work->len > 0)
        add_contest(summary, same_work, NULL);
}

/* Configurations of the same work are neighbours. */
static void find_contests(Summary *summary) {
    g_autoptr(GPtrArray) same_work = g_ptr_array_new();
    g_autofree char *current = NULL;
    for (guint i = 0; i < summary->configurations->len; i++) {
        Configuration *configuration = summary->configurations->pdata[i];
        char *key = configuration_work_key(configuration);
        if (g_strcmp0(key, current) != 0) {
            add_contests(summary, same_work);
            g_ptr_array_set_size(same_work, 0);
        }
        g_free(current);
        current = key;
        if (!configuration->instrumented)
            g_ptr_array_add(same_work, configuration);
    }
    add_contests(summary, same_work);
}

Summary *summary_new(const Results *results, const char *baseline) {
    Summary *summary = g_new(Summary, 1);
    *summary = (Summary){
        .results = results,
        .baseline = g_strdup(baseline),
        .machines = g_ptr_array_new(),
        .configurations = configurations_new(results),
        .contests = g_ptr_array_new_with_free_func((GDestroyNotify)contest_free),
        .varying = g_ptr_array_new(),
    };
    for (guint i = 0; i < summary->configurations->len; i++)
        text_add_once(summary->machines,
                      ((const Configuration *)summary->configurations->pdata[i])->machine);
    g_autoptr(GPtrArray) collectors = collectors_in(results, 0, results->folders->len);
    summary->labels = collector_labels(collectors);
    lbo_compute(summary->configurations);
    find_varying(summary);
    find_contests(summary);
    return summary;
}

bool summary_took_turns(const Summary *summary) {
    for (guint i = 0; i < summary->configurations->len; i++)
        if (configuration_took_turns(summary->configurations->pdata[i]))
            return true;
    return false;
}

const char *summary_label(const Summary *summary, const char *gc) {
    return g_hash_table_lookup(summary->labels, gc) ?: gc;
}

void summary_rank_by(Summary *summary, const Field *metric) {
    summary->metric = metric;
    for (guint i = 0; metric && i < summary->contests->len; i++)
        ((Contest *)summary->contests->pdata[i])->metric = metric;
}

void summary_free(Summary *summary) {
    if (!summary)
        return;
    g_hash_table_unref(summary->labels);
    g_ptr_array_unref(summary->varying);
    g_ptr_array_unref(summary->contests);
    g_ptr_array_unref(summary->configurations);
    g_ptr_array_unref(summary->machines);
    g_free(summary->baseline);
    g_free(summary);
}

GPtrArray *summary_events(const Summary *summary) {
    GPtrArray *events = g_ptr_array_new();
    for (guint i = 0; i < summary->configurations->len; i++) {
        const Configuration *configuration = summary->configurations->pdata[i];
        for (guint e = 0; trial_event(configuration->settings, e); e++)
            text_add_once(events, trial_event(configuration->settings, e));
    }
    return events;
}

bool summary_check_metric(const Summary *summary, const Field *metric, GError **error) {
    const char *event = metric ? metric_event(metric) : NULL;
    if (!event)
        return true;
    g_autoptr(GPtrArray) events = summary_events(summary);
    g_autofree char *list = text_join(events, ", ");
    return g_ptr_array_find_with_equal_func(events, event, g_str_equal, NULL) ||
           value_error(error, "--metric: no trial has the event \"%s\"; there is %s", event,
                       events->len ? list : "none");
}
