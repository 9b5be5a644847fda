#include "results/analysis/decision.h"

#include <math.h>

static void decision_free(gpointer data) {
    Decision *decision = data;
    GPtrArray *arrays[] = {decision->settings, decision->time.alike, decision->time.unknown,
                           decision->memory.alike, decision->memory.unknown};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_ptr_array_unref(arrays[i]);
    g_free(decision);
}

static const Configuration *find_usual(const GPtrArray *settings) {
    for (guint i = 0; i < settings->len; i++) {
        const Configuration *each = settings->pdata[i];
        const char *pages = trial_text(each->settings, FIELD(huge_pages));
        if (json_object_size(trial_json(each->settings, FIELD(environment))) == 0 &&
            (!pages || g_str_equal(pages, "system")))
            return each;
    }
    return NULL;
}

/* Paired ratios are steadier than the medians that they are made of, but need not agree on an
 * order. So each setting is scored by its ratios to several, spread over the list. */
static const Configuration *find_best(const GPtrArray *settings, const Field *metric) {
    const guint most_rivals = 16, step = (settings->len + most_rivals - 1) / most_rivals;
    const Configuration *best = settings->pdata[0];
    double least = INFINITY;
    for (guint i = 0; i < settings->len; i++) {
        double score = 0;
        for (guint rival = 0; rival < settings->len; rival += step)
            score += log(configuration_ratio(settings->pdata[i], settings->pdata[rival], metric)
                             .estimate.value);
        best = score < least ? settings->pdata[i] : best;
        least = fmin(least, score);
    }
    return best;
}

/* With no interval, the comparisons are false, and the setting is among the unknown. One that is
 * surely behind, though perhaps by little, is in neither list. */
static Lead lead_of(const Decision *decision, const Field *metric, double margin) {
    const Configuration *best = find_best(decision->settings, metric);
    Lead lead = {metric, margin, best, g_ptr_array_new(), g_ptr_array_new()};
    for (guint i = 0; i < decision->settings->len; i++) {
        const Configuration *each = decision->settings->pdata[i];
        Estimate ratio = configuration_ratio(each, best, metric).estimate;
        if (each == best || ratio.high <= 1 + margin)
            g_ptr_array_add(lead.alike, (gpointer)each);
        else if (!(ratio.low > 1))
            g_ptr_array_add(lead.unknown, (gpointer)each);
    }
    if (g_ptr_array_find(lead.alike, decision->usual, NULL))
        lead.choice = decision->usual;
    g_ptr_array_remove(lead.alike, (gpointer)lead.choice);
    return lead;
}

/* Where one measure can't decide among several, the other does. */
static void break_tie(Lead *lead, const Lead *other, const Configuration *usual) {
    guint index = 0;
    if ((lead->choice == usual && g_ptr_array_find(other->alike, usual, NULL)) ||
        !g_ptr_array_find(lead->alike, other->choice, &index))
        return;
    lead->alike->pdata[index] = (gpointer)lead->choice;
    lead->choice = other->choice;
}

static bool takes_part(const Configuration *configuration, const char *machine) {
    return g_str_equal(configuration->machine, machine) && configuration_competes(configuration) &&
           trial_json(configuration->settings, FIELD(command)) &&
           !configuration_has_minimum_heap(configuration);
}

GPtrArray *decisions_new(const Summary *summary, const char *machine) {
    g_autoptr(GHashTable) by_work = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) works = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < summary->configurations->len; i++) {
        Configuration *configuration = summary->configurations->pdata[i];
        if (!takes_part(configuration, machine))
            continue;
        g_autofree char *key =
            trial_key_without(configuration->settings, ROLE_WORK, KEY_LOCAL, FIELD(huge_pages));
        GPtrArray *settings = g_hash_table_lookup(by_work, key);
        if (!settings) {
            g_hash_table_insert(by_work, g_steal_pointer(&key), settings = g_ptr_array_new());
            g_ptr_array_add(works, settings);
        }
        g_ptr_array_add(settings, configuration);
    }
    GPtrArray *decisions = g_ptr_array_new_with_free_func(decision_free);
    for (guint i = 0; i < works->len; i++) {
        if (((const GPtrArray *)works->pdata[i])->len < 2)
            continue;
        Decision *decision = g_new0(Decision, 1);
        decision->settings = g_ptr_array_ref(works->pdata[i]);
        decision->usual = find_usual(decision->settings);
        decision->time = lead_of(decision, FIELD(wall_s), JUDGEMENT_MARGIN);
        decision->memory = lead_of(decision, FIELD(peak_rss_bytes), DECISION_MEMORY_MARGIN);
        break_tie(&decision->time, &decision->memory, decision->usual);
        break_tie(&decision->memory, &decision->time, decision->usual);
        g_ptr_array_add(decisions, decision);
    }
    return decisions;
}
