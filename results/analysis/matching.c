#include "results/analysis/matching.h"

#include "results/base/text.h"
#include "results/folder/title.h"

#include <math.h>
#include <string.h>

/* Looking for a near miss takes a pass over the other folder, so only so many get one. */
#define NEAR_MISS_SEARCHES 500

typedef struct {
    const Summary *summary;
    GPtrArray *matches, *unmatched;
} Pairing;

typedef struct {
    const Folder *folder;
    GPtrArray *configurations;
    GHashTable *by_request; /* to an array of Configuration */
    GHashTable *renamed;    /* NULL for the reference */
} Side;

static gboolean has_value(gpointer key G_GNUC_UNUSED, gpointer value, gpointer wanted) {
    return g_str_equal(value, wanted);
}

/* A collector whose name another has taken over matches nothing. */
static const char *name_to_match(const Side *side, const char *gc) {
    const char *renamed = side->renamed ? g_hash_table_lookup(side->renamed, gc) : NULL;
    if (renamed)
        return renamed;
    return side->renamed && g_hash_table_find(side->renamed, has_value, (gpointer)gc) ? "" : gc;
}

static char *request_key(const Side *side, const Configuration *configuration) {
    g_autofree char *work = trial_key(configuration->settings, ROLE_WORK, KEY_REQUEST);
    g_autofree char *contender =
        trial_key_without(configuration->settings, ROLE_CONTENDER, KEY_REQUEST, FIELD(gc));
    return g_strconcat(work, contender, name_to_match(side, configuration->gc), NULL);
}

static Side side_new(const Summary *summary, const Folder *folder, GHashTable *renamed) {
    Side side = {
        folder, g_ptr_array_new(),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref),
        renamed};
    for (guint i = 0; i < summary->configurations->len; i++) {
        Configuration *configuration = summary->configurations->pdata[i];
        if (trial_folder(configuration->settings) != folder)
            continue;
        g_ptr_array_add(side.configurations, configuration);
        g_autofree char *key = request_key(&side, configuration);
        GPtrArray *alike = g_hash_table_lookup(side.by_request, key);
        if (!alike)
            g_hash_table_insert(side.by_request, g_steal_pointer(&key), alike = g_ptr_array_new());
        g_ptr_array_add(alike, configuration);
    }
    return side;
}

static void side_clear(Side *side) {
    g_ptr_array_unref(side->configurations);
    g_hash_table_unref(side->by_request);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Side, side_clear)

/* Counts the settings that differ, and gives the last of them. */
static guint count_differing(const Configuration *a, const Configuration *b, Key key,
                             const Field **last) {
    guint count = 0;
    FOR_EACH_FIELD (field) {
        if (field->key != key)
            continue;
        const json_t *first = trial_json(a->settings, field);
        const json_t *second = trial_json(b->settings, field);
        if (first != second && !json_equal(first, second)) {
            count++;
            *last = field;
        }
    }
    return count;
}

/* Two such folders are compared whatever their collectors, since that is often what was changed. */
static gboolean is_one_log(const Side *side) {
    return side->configurations->len == 1 &&
           trial_text(((const Configuration *)side->configurations->pdata[0])->settings,
                      FIELD(source));
}

/* Where a folder ran one request in several ways, say with two warm-ups, those must agree too. */
static const Configuration *partner_of(const Configuration *configuration, const Side *own,
                                       const Side *other) {
    if (is_one_log(own) && is_one_log(other))
        return other->configurations->pdata[0];
    g_autofree char *key = request_key(own, configuration);
    const GPtrArray *siblings = g_hash_table_lookup(own->by_request, key);
    const GPtrArray *candidates = g_hash_table_lookup(other->by_request, key);
    if (candidates && candidates->len == 1 && siblings->len == 1)
        return candidates->pdata[0];
    for (guint i = 0; candidates && i < candidates->len; i++) {
        const Field *field;
        const Configuration *candidate = candidates->pdata[i];
        guint differing = count_differing(configuration, candidate, KEY_LOCAL, &field);
        gboolean other_threads =
            islessgreater(trial_number(configuration->settings, FIELD(threads)),
                          trial_number(candidate->settings, FIELD(threads)));
        if (differing == (other_threads ? 1 : 0))
            return candidate;
    }
    return NULL;
}

/* Names the one setting in which the same collector's nearest run of this work differs. */
static char *near_miss(const Configuration *configuration, const Side *other) {
    char *reason = NULL;
    for (guint i = 0; i < other->configurations->len; i++) {
        const Configuration *candidate = other->configurations->pdata[i];
        const Field *field = NULL;
        if (strcmp(candidate->gc, configuration->gc) != 0 ||
            count_differing(configuration, candidate, KEY_REQUEST, &field) != 1 ||
            field->names_itself)
            continue;
        if (reason && field != FIELD(workload_version))
            continue;
        g_autofree char *here =
            text_setting(trial_json(configuration->settings, field), field->unit);
        g_autofree char *there = text_setting(trial_json(candidate->settings, field), field->unit);
        g_free(reason);
        reason = g_strdup_printf("%s is %s there, not %s", field->name, there, here);
    }
    return reason;
}

/* A collector that is unmatched in the other folder, and differs from this one only in its options,
 * as a library does whose file was renamed. */
static const char *namesake_of(const Configuration *configuration, const Side *own,
                               const Side *other) {
    size_t name_length = strcspn(configuration->gc, ":");
    for (guint i = 0; i < other->configurations->len; i++) {
        const Configuration *candidate = other->configurations->pdata[i];
        const Field *field = NULL;
        if (strcspn(candidate->gc, ":") == name_length &&
            strncmp(candidate->gc, configuration->gc, name_length) == 0 &&
            count_differing(configuration, candidate, KEY_REQUEST, &field) == 1 &&
            field == FIELD(gc) && !configuration_is_skipped(candidate) &&
            !partner_of(candidate, other, own))
            return candidate->gc;
    }
    return NULL;
}

static char *title_of(const Summary *summary, const Configuration *configuration) {
    g_autofree char *work = summary_request_title(summary, configuration->settings);
    GString *title = g_string_new(work);
    title_append(title, trial_values(configuration->settings), FIELD(heap_spec), WORDING_REQUEST);
    return g_string_free(title, FALSE);
}

static char *match_title(const Summary *summary, const Configuration *reference,
                         const Configuration *other) {
    const char *before = trial_text(reference->settings, FIELD(source));
    const char *after = trial_text(other->settings, FIELD(source));
    return before && after
               ? g_strdup_printf("%s (%s) against %s (%s)", after, other->gc, before, reference->gc)
               : title_of(summary, reference);
}

static void add_unmatched(Pairing *pairing, const Configuration *configuration,
                          const Configuration *partner, const Side *own, const Side *other) {
    char *reason = NULL;
    const char *namesake = NULL;
    if (configuration->instrumented)
        reason = g_strdup("timings under --verify or --stress compare with nothing");
    else if (partner)
        reason = g_strconcat("skipped there", configuration_reason(partner) ? ": " : "",
                             configuration_reason(partner), NULL);
    else if (pairing->unmatched->len < NEAR_MISS_SEARCHES &&
             !(reason = near_miss(configuration, other)) &&
             (namesake = namesake_of(configuration, own, other)))
        reason = g_strdup_printf("that has %s instead; --match pairs them",
                                 summary_label(pairing->summary, namesake));
    Unmatched *unmatched = g_new(Unmatched, 1);
    *unmatched =
        (Unmatched){title_of(pairing->summary, configuration), configuration, other->folder->name,
                    reason ? reason : g_strdup("not run there"), namesake};
    g_ptr_array_add(pairing->unmatched, unmatched);
}

static void visit_side(Pairing *pairing, const Side *own, const Side *other,
                       gboolean is_reference) {
    for (guint i = 0; i < own->configurations->len; i++) {
        const Configuration *configuration = own->configurations->pdata[i];
        if (configuration_is_skipped(configuration))
            continue;
        const Configuration *partner = partner_of(configuration, own, other);
        if (!partner || configuration_is_skipped(partner) || configuration->instrumented) {
            add_unmatched(pairing, configuration, partner, own, other);
        } else if (is_reference) {
            Match *match = g_new0(Match, 1);
            match->title = match_title(pairing->summary, configuration, partner);
            match->reference = configuration;
            match->other = partner;
            g_ptr_array_add(pairing->matches, match);
        }
    }
}

void matching_pair(const Summary *summary, const Folder *reference, const Folder *other,
                   GHashTable *renamed, GPtrArray *matches, GPtrArray *unmatched) {
    Pairing pairing = {summary, matches, unmatched};
    g_auto(Side) first = side_new(summary, reference, NULL);
    g_auto(Side) second = side_new(summary, other, renamed);
    visit_side(&pairing, &first, &second, TRUE);
    visit_side(&pairing, &second, &first, FALSE);
}
