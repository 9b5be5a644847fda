#include "harness/fleet/split.h"

typedef struct {
    double estimate_s;
    guint part;
} Work;

/* The key uses resolved values, so a default count and the same count spelt out match. */
static char *work_key(const Job *job) {
    static const char *const KEYS[] = {"workload", "structure", "items",
                                       "threads",  "count",     "live_bytes"};
    g_autoptr(json_t) record = job_record(job, 1), values = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
        json_array_append(values, json_object_get(record, KEYS[i]));
    return json_dumps(values, JSON_COMPACT);
}

static int longest_first(gconstpointer a, gconstpointer b) {
    double first = (*(Work *const *)a)->estimate_s, second = (*(Work *const *)b)->estimate_s;
    return (first < second) - (first > second);
}

/* Gives each piece of work, longest first, to the part with the least estimated time so far. */
static void deal(GPtrArray *works, guint parts) {
    g_autofree double *loads_s = g_new0(double, parts);
    g_ptr_array_sort(works, longest_first);
    for (guint i = 0; i < works->len; i++) {
        Work *work = works->pdata[i];
        guint lightest = 0;
        for (guint part = 1; part < parts; part++)
            if (loads_s[part] < loads_s[lightest])
                lightest = part;
        loads_s[lightest] += work->estimate_s;
        work->part = lightest + 1;
    }
}

json_t *split_assign(const Plan *plan, guint most) {
    g_autoptr(GPtrArray) works = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) by_job = g_ptr_array_new();
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < plan->jobs->len; i++) {
        const Job *job = plan->jobs->pdata[i];
        g_autofree char *key = work_key(job);
        Work *work = g_hash_table_lookup(by_key, key);
        if (!work) {
            work = g_new0(Work, 1);
            g_ptr_array_add(works, work);
            g_hash_table_insert(by_key, g_steal_pointer(&key), work);
        }
        work->estimate_s += job_least_trials(job) * job_trial_estimate_s(job);
        g_ptr_array_add(by_job, work);
    }
    deal(works, most);
    json_t *parts = json_array();
    for (guint i = 0; i < by_job->len; i++)
        json_array_append_new(parts, json_integer(((const Work *)by_job->pdata[i])->part));
    return parts;
}

guint split_part_of(const json_t *parts, guint64 number) {
    return parts ? (guint)json_integer_value(json_array_get(parts, number - 1)) : 1;
}

guint split_count(const json_t *parts) {
    guint count = 1;
    for (size_t number = 1; number <= json_array_size(parts); number++)
        count = MAX(count, split_part_of(parts, number));
    return MIN(count, MAX_SPLIT);
}

void split_keep(Plan *plan, const json_t *parts, guint part) {
    for (guint i = plan->jobs->len; i-- > 0;) {
        const Job *job = plan->jobs->pdata[i];
        if (split_part_of(parts, job->number) == part)
            continue;
        plan->trials -= job_least_trials(job);
        g_ptr_array_remove_index(plan->jobs, i);
    }
}
