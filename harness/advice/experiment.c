#include "harness/advice/experiment.h"

#include "harness/advice/prescription.h"
#include "harness/runtimes/jvm/jvms.h"
#include "platforms/probes/readings.h"

#include <inttypes.h>

#define MIB 1048576.0
/* A replay is sped up to see enough collections, but not beyond this allocation rate. */
#define FASTEST_BYTES_PER_S (400 * MIB)
#define HEAPS_ALLOCATED 3.0
/* G1 treats its pause target as a mean, so it gets only this share of the user's limit. */
#define G1_GOAL_SHARE 0.75
/* This flag makes an excerpt's forced collection a concurrent cycle, as G1's own would be. */
#define CONCURRENT_FLAG "-XX:+ExplicitGCInvokesConcurrent"
#define FLAGS_OPTION ":flags="
/* A replay lasts 1/50 of the time budget, which must also cover each JVM's start and warm-up. */
enum { REPLAYS_PER_BUDGET = 50, MOST_HEAPS = 6, PLACES_TRIED = 100 };

/* `text` is a name such as g1, jvm-g1 or jvm-g1:options. */
static const Collector *find_collector(const char *text) {
    text += g_str_has_prefix(text, "jvm-") ? strlen("jvm-") : 0;
    g_autofree char *name = g_strdup_printf("jvm-%.*s", (int)strcspn(text, ":"), text);
    return jvm_collector(name);
}

static const char *short_name(const Collector *collector) {
    return collector->name + strlen("jvm-");
}

/* The replay that checks the match with the log is no candidate, and so gets no remedy. */
static char *tuned(const Experiment *self, const Collector *collector, bool is_candidate) {
    double pause_s = is_candidate ? self->question->goals.pause_s : INFINITY;
    g_autofree char *remedies = prescription_flags(self->trace, short_name(collector), true);
    if (self->question->command) {
        g_autofree char *replayed = remedies,
                        *others = prescription_flags(self->trace, short_name(collector), false);
        remedies = g_strstrip(g_strjoin(" ", replayed, others, NULL));
    }
    g_autoptr(GString) flags = g_string_new(NULL);
    if (is_candidate && *remedies)
        g_string_printf(flags, "%s ", remedies);
    bool is_g1 = g_str_equal(collector->name, "jvm-g1");
    if (is_g1 && isfinite(pause_s))
        g_string_append_printf(flags, "-XX:MaxGCPauseMillis=%.0f ",
                               CLAMP(floor(pause_s * 1e3 * G1_GOAL_SHARE), 1, 1e6));
    if (is_g1 && self->is_excerpt)
        g_string_append(flags, CONCURRENT_FLAG);
    return g_strconcat(collector->name, flags->len ? FLAGS_OPTION : NULL, g_strstrip(flags->str),
                       NULL);
}

static bool choose_collectors(Experiment *self, GError **error) {
    g_auto(GStrv) items = value_split_list(self->question->collectors, error);
    const Flavour *usual = jvm_usual_flavour();
    for (char **item = items; items && *item; item++) {
        g_autofree char *name = value_canonical_name(*item);
        const Collector *plain = strchr(name, ':') ? NULL : find_collector(name);
        for (const Collector *each = COLLECTORS; g_str_equal(name, "jvm") && each->name; each++)
            if (each->flavour == usual)
                g_ptr_array_add(self->collectors, tuned(self, each, true));
        if (!g_str_equal(name, "jvm"))
            g_ptr_array_add(self->collectors, plain ? tuned(self, plain, true) : g_strdup(*item));
    }
    const Collector *own = self->trace->gc ? find_collector(self->trace->gc) : NULL;
    if (own && own->flavour == usual && self->check_heap_bytes > 0 && !self->question->command)
        self->check_collector = tuned(self, own, false);
    return items != NULL;
}

static double bytes_per_s(Phase phase) {
    return phase.allocated_bytes * 1e9 / fmax(phase.end_ns - phase.start_ns, 1);
}

/* Returns the trace's heap limit or, if it has none, the most that was committed. */
static double own_heap_bytes(const Trace *trace) {
    double bytes = trace->heap_bytes;
    for (guint i = 0; isnan(trace->heap_bytes) && i < trace->points->len; i++)
        bytes = fmax(bytes, g_array_index(trace->points, TracePoint, i).heap.committed_bytes);
    return bytes;
}

/* Rounds a heap size up to one that people would type. */
static double round_heap(double bytes) {
    double unit = fmax(2 * MIB, exp2(floor(log2(bytes)) - 3));
    return ceil(bytes / unit) * unit;
}

/* The largest heap aims to give a concurrent collector room for half a second of allocation. */
static void choose_heaps(Experiment *self) {
    const double least_step = 1.2, usable_share = 0.75, twin_bytes = 8 * MIB;
    uint64_t available_bytes = UINT64_MAX;
    reading_available_bytes(&available_bytes);
    double live = self->phases->peak_live_bytes,
           own = self->question->path ? own_heap_bytes(self->trace) : NAN;
    double allowed = fmin(self->question->goals.heap_bytes, usable_share * (double)available_bytes);
    allowed = floor(allowed / (2 * MIB)) * 2 * MIB;
    double least = fmin(round_heap(1.3 * live + twin_bytes), allowed);
    double most =
        fmin(round_heap(fmax(fmax(6 * least, own), least + bytes_per_s(self->phases->whole) / 2)),
             allowed);
    self->check_heap_bytes = own <= usable_share * (double)available_bytes ? (guint64)own : 0;
    if (least <= live)
        return;
    double steps = fmin(ceil(log(most / least) / log(least_step)), MOST_HEAPS - 1);
    for (guint i = 0; i <= (guint)steps; i++) {
        guint64 bytes =
            (guint64)fmin(round_heap(least * pow(most / least, i / fmax(steps, 1)) - 1), most);
        if (i == 0 || bytes > g_array_index(self->heaps, guint64, self->heaps->len - 1))
            g_array_append_val(self->heaps, bytes);
    }
}

/* Finds the stretch with the most live data and allocation, each relative to the whole trace. */
static double hardest_start_ns(const Phases *phases, double length_ns) {
    double best_ns = phases->whole.start_ns, most = 0;
    double room_ns = phases->whole.end_ns - phases->whole.start_ns - length_ns;
    for (int i = 0; i <= PLACES_TRIED; i++) {
        double start_ns = phases->whole.start_ns + floor(room_ns * i / PLACES_TRIED / 1e6) * 1e6;
        Phase part = phases_between(phases, start_ns, start_ns + length_ns);
        double demand = 2 * part.first_live_bytes / fmax(phases->peak_live_bytes, 1) +
                        bytes_per_s(part) / bytes_per_s(phases->whole);
        best_ns = demand > most ? start_ns : best_ns;
        most = fmax(most, demand);
    }
    return best_ns;
}

static void choose_part(Experiment *self) {
    const Phase *whole = &self->phases->whole;
    double whole_s = (whole->end_ns - whole->start_ns) / 1e9, rate = bytes_per_s(*whole);
    if (self->question->command) {
        self->trial_s = fmin(whole_s, self->question->budget_s / REPLAYS_PER_BUDGET);
        self->speed = 1;
        return;
    }
    double largest =
        self->heaps->len ? (double)g_array_index(self->heaps, guint64, self->heaps->len - 1) : 0;
    self->trial_s = fmin(fmax(self->question->budget_s / REPLAYS_PER_BUDGET, 0.2), whole_s);
    double wanted = fmin(HEAPS_ALLOCATED * largest / self->trial_s, FASTEST_BYTES_PER_S) / rate;
    self->speed = CLAMP(ceil(fmin(wanted, whole_s / self->trial_s) * 10 - 1e-6) / 10, 1, 1000);
    double length_ns = round(self->trial_s * self->speed * 1e3) * 1e6;
    self->is_excerpt = length_ns + 1e6 < whole->end_ns - whole->start_ns;
    self->start_ns = self->is_excerpt ? hardest_start_ns(self->phases, length_ns) : whole->start_ns;
    self->end_ns = self->is_excerpt ? self->start_ns + length_ns : whole->end_ns;
}

Experiment *experiment_new(const Question *question, const Trace *trace, const Phases *phases,
                           GError **error) {
    g_autoptr(Experiment) self = g_new(Experiment, 1);
    *self = (Experiment){.question = question,
                         .trace = trace,
                         .phases = phases,
                         .collectors = g_ptr_array_new_with_free_func(g_free),
                         .heaps = g_array_new(FALSE, FALSE, sizeof(guint64))};
    choose_heaps(self);
    choose_part(self);
    return choose_collectors(self, error) ? g_steal_pointer(&self) : NULL;
}

void experiment_free(Experiment *self) {
    g_ptr_array_unref(self->collectors);
    g_array_unref(self->heaps);
    g_free(self->check_collector);
    g_free(self);
}

static char *workload_text(const Experiment *self) {
    GString *text = g_string_new("replay:trace=");
    for (const char *at = self->question->path; *at; at++)
        g_string_append_printf(text, "%s%c", strchr("\\:, ", *at) ? "\\" : "", *at);
    if (self->is_excerpt)
        g_string_append_printf(text, ":from=%.0fms:collect=on",
                               (self->start_ns - self->phases->whole.start_ns) / 1e6);
    return g_string_free(text, FALSE);
}

void question_fill_flags(const Question *question, Flags *flags) {
    flags->text[OPTION_THREADS] = g_strdup(question->threads);
    flags->text[OPTION_OUTPUT] = g_strdup(question->output);
    flags->text[OPTION_EVENTS] = g_strdup("none");
    flags->text[OPTION_REPS] = g_strdup("1");
    if (!question->command)
        return;
    flags->text[OPTION_COMMAND] = g_strdup(question->command);
    flags->text[OPTION_INPUT] = g_strdup(question->input);
    flags->text[OPTION_PREPARE] = g_strdup(question->prepare);
    flags->text[OPTION_LOAD] = g_strdup(question->load);
    flags->text[OPTION_REST] = g_strdup(question->load ? "1ms" : NULL);
    /* In too small a heap, a program can collect for ever. */
    flags->text[OPTION_TIMEOUT] = g_strdup_printf("%g", fmax(question->budget_s / 2, 15));
}

void experiment_fill_flags(const Experiment *self, Flags *flags) {
    GString *collectors = g_string_new(self->check_collector), *heaps = g_string_new(NULL);
    for (guint i = 0; i < self->collectors->len; i++)
        g_string_append_printf(collectors, ",%s", (const char *)self->collectors->pdata[i]);
    if (self->check_collector)
        g_string_printf(heaps, "%" PRIu64, self->check_heap_bytes);
    for (guint i = 0; i < self->heaps->len; i++)
        g_string_append_printf(heaps, ",%" PRIu64, g_array_index(self->heaps, guint64, i));
    flags->text[OPTION_GC] = g_string_free(collectors, FALSE);
    flags->text[OPTION_HEAP] = g_string_free(heaps, FALSE);
    question_fill_flags(self->question, flags);
    if (self->question->command)
        return;
    flags->text[OPTION_WORKLOAD] = workload_text(self);
    flags->text[OPTION_COUNT] =
        g_strdup_printf("%.0f", fmax((self->end_ns - self->start_ns) / 1e6, 1));
    flags->text[OPTION_RATE] = g_strdup_printf("%.0f", 1000 * self->speed);
    flags->text[OPTION_TIMEOUT] = g_strdup_printf("%.0f", 4 * self->trial_s + 15);
    flags->text[OPTION_GC_CPUS] = g_strdup("all");
}

static const char *flags_of(const Choice *gc) {
    static const char KEY[] = "gc.flags=";
    for (guint i = 0; i < gc->arguments->len; i++)
        if (g_str_has_prefix(gc->arguments->pdata[i], KEY))
            return (const char *)gc->arguments->pdata[i] + strlen(KEY);
    return "";
}

char *experiment_jvm_flags(const Experiment *self, const Choice *gc, guint64 heap_bytes) {
    const Collector *collector = jvm_collector(gc->offer->name);
    if (!collector)
        return NULL;
    g_autofree char *own = g_strdup(flags_of(gc));
    if (g_str_has_suffix(own, CONCURRENT_FLAG))
        own[strlen(own) - strlen(CONCURRENT_FLAG)] = '\0';
    g_strchomp(own);
    g_autofree char *size = value_format_size(heap_bytes);
    g_autofree char *remedies =
        collector->flavour == jvm_usual_flavour() && !self->question->command
            ? prescription_flags(self->trace, short_name(collector), false)
            : g_strdup("");
    return g_strdup_printf("%s%s%s%s%s -Xms%s -Xmx%s", collector->flags, *own ? " " : "", own,
                           *remedies ? " " : "", remedies, size, size);
}
