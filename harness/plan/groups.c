#include "harness/plan/groups.h"

/* With more, a contender would wait so long for its next turn that the noise had moved on. */
enum { MOST_TOGETHER = 8 };
/* What a process takes besides its heap, as a JVM does for its code and its collector's tables. */
#define RUNTIME_BYTES (UINT64_C(64) << 20)
#define OVERHEAD_SHARE 0.25

/* The setting that asks for turns, or NULL. A gate takes turns unless it is told not to. */
static const Setting *asks_for_turns(const Section *section) {
    const Setting *turns = section->settings[OPTION_TURNS];
    if (section_number(section, OPTION_NO_TURNS) &&
        (!turns || section->settings[OPTION_NO_TURNS]->level >= turns->level))
        return NULL;
    if (!turns)
        return section->settings[OPTION_FAIL_ABOVE];
    return section_number(section, OPTION_TURNS) ? turns : NULL;
}

/* A suite's turns give way to a schedule that overrides the suite, as a flag does. Trials under
 * --verify or --stress compare with nothing, and so gain nothing from turns. */
bool turns_are_wanted(const Job *job, bool *are_wanted, GError **error) {
    const Section *section = job->point.section;
    const Setting *cause = asks_for_turns(section);
    bool is_paced = job->point.rate || job->point.searches_rate;
    *are_wanted = cause && !is_paced && !job->skip_reason &&
                  !section_number(section, OPTION_VERIFY) &&
                  !section_number(section, OPTION_STRESS);
    const Setting *schedule = section->settings[OPTION_RATE] ?: section->settings[OPTION_DEADLINE];
    return !cause || !is_paced ||
           (schedule ?: section->settings[OPTION_WORKLOAD])->level > cause->level ||
           value_error(error,
                       "%s: collectors can't take turns at a --rate, since a schedule needs the "
                       "CPUs at every moment (%s)",
                       cause->origin,
                       schedule ? "add --no-turns" : "add --rate full, or --no-turns");
}

const char *turns_why_impossible(const Job *job) {
    const Setting *const *settings = job->point.section->settings;
    if (settings[OPTION_LOAD])
        return "its servers would need the same port";
    if (settings[OPTION_PREPARE])
        return "what --prepare makes can serve only one trial at a time";
    return json_is_true(json_object_get(job->point.worker->description, "takes_turns"))
               ? NULL
               : "its worker can't take turns";
}

static char *group_key(const Job *job) {
    g_autofree char *work = job_work_key(job);
    return job->takes_turns
               ? g_strdup_printf("%s\n%s %u %d", work, job->pin, job->point.gc_cpus,
                                 section_number(job->point.section, OPTION_PRETOUCH) != 0)
               : g_strdup_printf("%u", job->number);
}

/* Jobs with the same heap are ranked together, so they become neighbours. */
static int baseline_then_by_heap(gconstpointer left, gconstpointer right, gpointer baseline) {
    const Job *a = *(const Job *const *)left, *b = *(const Job *const *)right;
    int order = (g_strcmp0(b->point.gc->text, baseline) == 0) -
                (g_strcmp0(a->point.gc->text, baseline) == 0);
    return order ?: g_strcmp0(a->heap_spec, b->heap_spec);
}

GPtrArray *groups_of(const GPtrArray *jobs, const char *baseline) {
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < jobs->len; i++) {
        g_autofree char *key = group_key(jobs->pdata[i]);
        GPtrArray *group = g_hash_table_lookup(by_key, key);
        if (!group) {
            g_hash_table_insert(by_key, g_steal_pointer(&key), group = g_ptr_array_new());
            g_ptr_array_add(groups, group);
        }
        g_ptr_array_add(group, jobs->pdata[i]);
    }
    for (guint i = 0; i < groups->len; i++)
        g_ptr_array_sort_with_data(groups->pdata[i], baseline_then_by_heap, (gpointer)baseline);
    return groups;
}

guint groups_count_fitting(const Job *const *jobs, guint count, uint64_t available_bytes) {
    double total_bytes = 0;
    guint fitting = 0;
    for (; fitting < MIN(count, MOST_TOGETHER); fitting++) {
        uint64_t bytes = MAX(job_memory_bytes(jobs[fitting]), jobs[fitting]->heap_max_bytes);
        total_bytes += (double)bytes * (1 + OVERHEAD_SHARE) + (double)RUNTIME_BYTES;
        if (total_bytes > (double)available_bytes)
            break;
    }
    return MAX(fitting, 1);
}
