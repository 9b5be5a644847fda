#include "results/import/diagnosis/pause_rules.h"

#include "results/base/text.h"
#include "results/import/diagnosis/causes.h"

/* Pauses matter if they take this share of the paused time, and are no rare event. */
#define MATTERING_SHARE 0.1
enum { LEAST_COLLECTIONS = 3, MOST_FAILURE_NAMES = 8 };
/* They also matter, however few, if one of them is this long and this far above all the others. */
#define LONG_PAUSE_NS 1e8
#define OUTLIER_FACTOR 1.5
/* A failure costs more than its pause tells, so a smaller share matters. */
#define FAILURE_SHARE 0.05
#define LEAST_FAILURE_NS 1e7
/* The log rounds CPU times to this. A pause is starved if it had a CPU for less than a share.
 * That is higher where several threads work, and would use more than one CPU. */
#define CPU_TICK_NS 1e7
#define STARVED_SHARE 0.65
#define PARALLEL_STARVED_SHARE 0.85
#define SLOW_REACH_NS 1e7
#define LEAST_LOST_NS 1e8

/* A Part is some of the pauses, set against the rest. */
typedef struct {
    double count, total_ns, longest_ns, longest_other_ns;
} Part;

static void part_add(Part *part, double length_ns, bool is_member) {
    double *longest_ns = is_member ? &part->longest_ns : &part->longest_other_ns;
    *longest_ns = MAX(*longest_ns, length_ns);
    part->count += is_member;
    part->total_ns += is_member ? length_ns : 0;
}

static bool has_outlier(const Part *part) {
    return part->longest_ns >= fmax(LONG_PAUSE_NS, OUTLIER_FACTOR * part->longest_other_ns);
}

static void say_longest(Symptom *symptom, const Part *part) {
    if (part->longest_other_ns == 0) {
        symptom_say(symptom, " The longest took {longest_ms}, and there was no other pause.",
                    part->longest_ns / 1e6);
        return;
    }
    symptom_say(symptom,
                " The longest took {longest_ms}, and the longest of the others {longest_other_ms}.",
                part->longest_ns / 1e6, part->longest_other_ns / 1e6);
}

typedef struct {
    Part part;
    guint collections;
    const char *name; /* the cause of its longest pause */
} Caused;

/* A concurrent cycle has several pauses, of which one starts it. */
static bool starts_collection(const Pause *pause) {
    static const Naming KINDS[] = {{"minor", ""},       {"mixed", ""},        {"full", ""},
                                   {"mark-start", ""},  {"initial-mark", ""}, {"sweep-", ""},
                                   {"degenerated", ""}, {NULL, NULL}};
    return name_by_prefix(KINDS, pause->kind) != NULL;
}

static void find_causes(Examination *self) {
    static const Fault FAULTS[] = {[CAUSE_EXPLICIT] = FAULT_EXPLICIT_GC,
                                   [CAUSE_METASPACE] = FAULT_METASPACE,
                                   [CAUSE_HUMONGOUS] = FAULT_HUMONGOUS};
    Caused all[G_N_ELEMENTS(FAULTS)] = {0};
    const GArray *pauses = self->history.run->pauses;
    const char *cause = NULL;
    CauseClass is = CAUSE_OTHER;
    for (guint i = 0; i < pauses->len; i++) {
        const Pause *pause = &g_array_index(pauses, Pause, i);
        double length_ns = (double)(pause->end_ns - pause->start_ns);
        if (pause->cause != cause)
            is = cause_classify(cause = pause->cause);
        is = is == CAUSE_TOOL ? CAUSE_EXPLICIT : is;
        if (is != CAUSE_OTHER) {
            all[is].name = length_ns >= all[is].part.longest_ns ? cause : all[is].name;
            all[is].collections += starts_collection(pause);
        }
        for (CauseClass each = CAUSE_EXPLICIT; each < G_N_ELEMENTS(FAULTS); each++)
            part_add(&all[each].part, length_ns, each == is);
    }
    for (CauseClass each = CAUSE_EXPLICIT; each < G_N_ELEMENTS(FAULTS); each++) {
        const Part *part = &all[each].part;
        if (!has_outlier(part) && !(all[each].collections >= LEAST_COLLECTIONS &&
                                    part->total_ns >= MATTERING_SHARE * self->history.paused_ns))
            continue;
        Symptom *symptom = symptom_start(self, FAULTS[each], part->total_ns);
        symptom_say(symptom, "{pauses} pause{} the cause \"{}\", for {total_ms} in all.",
                    part->count, part->count == 1 ? " had" : "s had", all[each].name,
                    part->total_ns / 1e6);
        json_object_set_new(symptom->figures, "cause", json_string(all[each].name));
        say_longest(symptom, part);
    }
}

/* Returns how the pause shows that the collector fell behind, or NULL. */
static const char *failure_of(const JvmRun *run, const Pause *pause, guint *next_failure) {
    if (pause->stall)
        return "allocation stall";
    /* A pause that was moved to keep it from overlapping ends after its failure's time. */
    const char *name = NULL;
    for (; *next_failure < run->failures->len &&
           series_time_ns(run->failures, *next_failure) <= pause->end_ns;
         ++*next_failure)
        name = g_array_index(run->failures, Failure, *next_failure).name;
    if (name || (*pause->kind != 'f' && *pause->kind != 'd'))
        return name;
    if (g_str_equal(pause->kind, "degenerated"))
        return "degenerated cycle";
    const char *collector = run->collector ?: "";
    bool avoids_full = g_str_equal(collector, "g1") || g_str_equal(collector, "shenandoah") ||
                       g_str_equal(collector, "cms");
    return avoids_full && g_str_equal(pause->kind, "full") && !cause_is_forced(pause->cause) &&
                   (pause->cause || *collector == 's')
               ? "full collection"
               : NULL;
}

static void find_failures(Examination *self) {
    const JvmRun *run = self->history.run;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    guint counts[MOST_FAILURE_NAMES] = {0};
    Part part = {0};
    for (guint i = 0, next_failure = 0; i < run->pauses->len; i++) {
        const Pause *pause = &g_array_index(run->pauses, Pause, i);
        const char *name = failure_of(run, pause, &next_failure);
        part_add(&part, (double)(pause->end_ns - pause->start_ns), name != NULL);
        if (name)
            counts[text_add_once(names, name)]++;
    }
    if (!has_outlier(&part) &&
        part.total_ns < fmax(LEAST_FAILURE_NS, FAILURE_SHARE * self->history.paused_ns))
        return;
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < names->len; i++)
        g_ptr_array_add(items, g_strdup_printf("%u %s%s", counts[i], (const char *)names->pdata[i],
                                               counts[i] == 1 ? "" : "s"));
    g_autofree char *list = text_join(items, ", ");
    Symptom *symptom = symptom_start(self, FAULT_CONCURRENT_FAILURE, part.total_ns);
    symptom_say(symptom, "The log has {}, for {total_ms} in all.", list, part.total_ns / 1e6);
    json_object_set_new(symptom->figures, "pauses", json_real(part.count));
    say_longest(symptom, &part);
}

static void find_starvation(Examination *self) {
    const GArray *times = self->history.run->cpu_times;
    const CpuTime *worst = NULL;
    Part part = {0};
    double lost_ns = 0, worst_lost_ns = 0;
    bool is_serial = g_str_equal(self->history.run->collector ?: "serial", "serial");
    for (guint i = 0; i < times->len; i++) {
        const CpuTime *cpu = &g_array_index(times, CpuTime, i);
        double used_ns = (double)cpu->user_ns + (double)cpu->system_ns;
        /* `real` may also cover a wait for the log's own file, outside the pause. */
        double real_ns = fmin((double)cpu->real_ns, (double)cpu->pause_ns);
        bool is_starved =
            used_ns + CPU_TICK_NS < (is_serial ? STARVED_SHARE : PARALLEL_STARVED_SHARE) * real_ns;
        part_add(&part, (double)cpu->pause_ns, is_starved);
        lost_ns += is_starved ? real_ns - used_ns : 0;
        if (is_starved && real_ns - used_ns > worst_lost_ns) {
            worst = cpu;
            worst_lost_ns = real_ns - used_ns;
        }
    }
    if (!worst || lost_ns < LEAST_LOST_NS ||
        (lost_ns < MATTERING_SHARE * self->history.paused_ns && !has_outlier(&part)))
        return;
    symptom_say(
        symptom_start(self, FAULT_CPU_STARVED, lost_ns),
        "In {pauses} pause{} the collector was off the CPU for {lost_ms} or more. The worst "
        "took {real_s}, with only {user_s} of user time and {system_s} of system time.",
        part.count, part.count == 1 ? "," : "s,", lost_ns / 1e6, (double)worst->real_ns / 1e9,
        (double)worst->user_ns / 1e9, (double)worst->system_ns / 1e9);
}

static void find_slow_safepoints(Examination *self) {
    const GArray *stops = self->history.run->stops;
    Part part = {0};
    double reaching_ns = 0;
    for (guint i = 0; i < stops->len; i++) {
        double reach_ns = fmax((double)g_array_index(stops, Stop, i).reach_ns, 0);
        part_add(&part, reach_ns, reach_ns >= SLOW_REACH_NS);
        reaching_ns += reach_ns;
    }
    double share = part.total_ns / (self->history.paused_ns + reaching_ns);
    if (part.total_ns < LEAST_LOST_NS || share < MATTERING_SHARE)
        return;
    Symptom *symptom = symptom_start(self, FAULT_SLOW_SAFEPOINTS, 0);
    symptom->share = share;
    symptom_say(
        symptom,
        "At {safepoints} safepoint{}, the threads that had stopped waited {total_ms} in all "
        "for the others, and {longest_ms} at worst. The pauses do not include that time.",
        part.count, part.count == 1 ? "" : "s", part.total_ns / 1e6, part.longest_ns / 1e6);
}

void pause_rules_apply(Examination *self) {
    find_causes(self);
    find_failures(self);
    find_starvation(self);
    find_slow_safepoints(self);
}
