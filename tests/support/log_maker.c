#include "tests/support/log_maker.h"

#include <math.h>
#include <time.h>

const char *const MADE_FORMAT_NAMES[MADE_FORMAT_COUNT] = {
    "legacy-plain", "legacy-cms", "legacy-g1", "unified-plain", "unified-g1", "j9", "jrockit"};

#define HEAP_MB 8192L
#define BIRTH_S 1700000000

typedef struct {
    long number, before_mb, after_mb;
    double start_s, end_s, length_ms;
    char start_date[40], end_date[40];
    gboolean interrupted; /* by a concurrent thread's record */
} Made;

static void format_date(char *date, size_t size, gint64 uptime_us) {
    time_t seconds = BIRTH_S + uptime_us / 1000000;
    struct tm parts;
    size_t length = strftime(date, size, "%FT%T", gmtime_r(&seconds, &parts));
    g_snprintf(date + length, size - length, ".%03d", (int)(uptime_us / 1000 % 1000));
}

static void add_legacy_plain(GString *log, const Made *m) {
    g_string_append_printf(log, "%.3f: [GC %ldK->%ldK(%ldK), %.7f secs]\n", m->start_s,
                           m->before_mb << 10, m->after_mb << 10, HEAP_MB << 10,
                           m->length_ms / 1e3);
}

static void add_legacy_cms(GString *log, const Made *m) {
    g_string_append_printf(log, "%s+0000: %.3f: [GC (Allocation Failure) %.3f: [ParNew",
                           m->start_date, m->start_s, m->start_s);
    if (m->interrupted)
        g_string_append_printf(log,
                               "%s+0000: %.3f: [CMS-concurrent-abortable-preclean: 0.412/1.337 "
                               "secs] [Times: user=0.80 sys=0.01, real=1.34 secs] \n",
                               m->start_date, m->start_s);
    g_string_append_printf(log,
                           ": 838912K->20480K(943744K), %.7f secs] %ldK->%ldK(%ldK), %.7f secs] "
                           "[Times: user=0.05 sys=0.00, real=0.01 secs] \n",
                           m->length_ms / 2e3, m->before_mb << 10, m->after_mb << 10, HEAP_MB << 10,
                           m->length_ms / 1e3);
}

static const char *const G1_PHASES[] = {"Ext Root Scanning",  "Update RS",      "Scan RS",
                                        "Code Root Scanning", "Object Copy",    "Termination",
                                        "GC Worker Other",    "GC Worker Total"};

static void add_legacy_g1(GString *log, const Made *m) {
    g_string_append_printf(log, "%s+0000: %.3f: [GC pause (G1 Evacuation Pause) (young)",
                           m->start_date, m->start_s);
    if (m->interrupted)
        g_string_append_printf(log, "%.3f: [GC concurrent-mark-end, 0.2500000 secs]\n", m->start_s);
    g_string_append_printf(log, ", %.7f secs]\n   [Parallel Time: 1.0 ms, GC Workers: 8]\n",
                           m->length_ms / 1e3);
    for (size_t i = 0; i < G_N_ELEMENTS(G1_PHASES); i++)
        g_string_append_printf(
            log, "      [%s (ms): Min: 0.1, Avg: 0.2, Max: 0.4, Diff: 0.3, Sum: 1.6]\n",
            G1_PHASES[i]);
    g_string_append_printf(
        log,
        "   [Clear CT: 0.1 ms]\n   [Other: 0.4 ms]\n      [Choose CSet: 0.0 ms]\n"
        "      [Ref Proc: 0.2 ms]\n      [Free CSet: 0.1 ms]\n"
        "   [Eden: 96.0M(96.0M)->0.0B(96.0M) Survivors: 4096.0K->4096.0K Heap: "
        "%ld.0M(8192.0M)->%ld.0M(8192.0M)]\n"
        " [Times: user=0.05 sys=0.00, real=0.01 secs] \n",
        m->before_mb, m->after_mb);
}

static void add_unified_plain(GString *log, const Made *m) {
    g_string_append_printf(log,
                           "[%.3fs][info][gc] GC(%ld) Pause Young (Allocation Failure) "
                           "%ldM->%ldM(%ldM) %.3fms\n",
                           m->end_s, m->number, m->before_mb, m->after_mb, HEAP_MB, m->length_ms);
}

static void add_unified_g1(GString *log, const Made *m) {
    static const char *const DETAILS[][2] = {
        {"gc,task     ", "Using 8 workers of 8 for evacuation"},
        {"gc,phases   ", "  Pre Evacuate Collection Set: 0.1ms"},
        {"gc,phases   ", "  Evacuate Collection Set: 0.7ms"},
        {"gc,phases   ", "  Other: 0.2ms"},
        {"gc,heap     ", "Eden regions: 24->0(24)"},
        {"gc,heap     ", "Survivor regions: 1->1(4)"},
        {"gc,heap     ", "Old regions: 210->211"},
        {"gc,heap     ", "Humongous regions: 2->2"},
        {"gc,metaspace",
         "Metaspace: 9000K(9216K)->9000K(9216K) NonClass: 8000K(8192K)->8000K(8192K)"},
    };
    const char *name = "Pause Young (Normal) (G1 Evacuation Pause)";
    g_string_append_printf(log, "[%s+0000][%.3fs][info][gc,start    ] GC(%ld) %s\n", m->start_date,
                           m->start_s, m->number, name);
    g_autofree char *stamp = g_strdup_printf("[%s+0000][%.3fs][info]", m->end_date, m->end_s);
    for (size_t i = 0; i < G_N_ELEMENTS(DETAILS); i++)
        g_string_append_printf(log, "%s[%s] GC(%ld) %s\n", stamp, DETAILS[i][0], m->number,
                               DETAILS[i][1]);
    g_string_append_printf(log, "%s[gc          ] GC(%ld) %s %ldM->%ldM(%ldM) %.3fms\n", stamp,
                           m->number, name, m->before_mb, m->after_mb, HEAP_MB, m->length_ms);
}

static void add_j9_sizes(GString *log, const char *element, long id, const char *date,
                         long used_mb) {
    long free_bytes = (HEAP_MB - used_mb) << 20;
    g_string_append_printf(
        log,
        "<%s id=\"%ld\" type=\"scavenge\" contextid=\"1\" timestamp=\"%s\">\n"
        "  <mem-info id=\"%ld\" free=\"%ld\" total=\"%ld\" percent=\"50\">\n"
        "    <mem type=\"nursery\" free=\"0\" total=\"1048576\" percent=\"0\">\n"
        "      <mem type=\"allocate\" free=\"0\" total=\"524288\" percent=\"0\" />\n"
        "    </mem>\n"
        "    <mem type=\"tenure\" free=\"%ld\" total=\"%ld\" percent=\"50\" />\n"
        "    <remembered-set count=\"1200\" />\n  </mem-info>\n</%s>\n",
        element, id, date, id + 1, free_bytes, HEAP_MB << 20, free_bytes, (HEAP_MB - 1) << 20,
        element);
}

static void add_j9(GString *log, const Made *m) {
    long id = 2 + 7 * m->number;
    g_string_append_printf(log,
                           "<exclusive-start id=\"%ld\" timestamp=\"%s\" intervalms=\"9.000\" />\n",
                           id, m->start_date);
    add_j9_sizes(log, "gc-start", id + 1, m->start_date, m->before_mb);
    add_j9_sizes(log, "gc-end", id + 3, m->end_date, m->after_mb);
    g_string_append_printf(log,
                           "<cycle-end id=\"%ld\" type=\"scavenge\" timestamp=\"%s\" />\n"
                           "<exclusive-end id=\"%ld\" timestamp=\"%s\" durationms=\"%.3f\" />\n\n",
                           id + 5, m->end_date, id + 6, m->end_date, m->length_ms);
}

static void add_jrockit(GString *log, const Made *m) {
    g_string_append_printf(log,
                           "[INFO ][memory ] [YC#%ld] %.3f-%.3f: YC %ldKB->%ldKB (%ldKB), %.3f s, "
                           "sum of pauses %.3f ms, longest pause %.3f ms.\n",
                           m->number + 1, m->start_s, m->end_s, m->before_mb << 10,
                           m->after_mb << 10, HEAP_MB << 10, m->length_ms / 1e3, m->length_ms,
                           m->length_ms);
}

void log_maker_add(LogMaker *maker, GString *log) {
    static void (*const WRITERS[MADE_FORMAT_COUNT])(GString *, const Made *) = {
        add_legacy_plain, add_legacy_cms, add_legacy_g1, add_unified_plain,
        add_unified_g1,   add_j9,         add_jrockit};
    GRand *random = maker->random;
    /* Some pauses are so short and so close that they share a millisecond. */
    gint32 scale = g_rand_int_range(random, 0, 4) && !maker->is_dense ? 200000 : 300;
    gint64 start_us = maker->now_us + g_rand_int_range(random, 1, scale);
    gint64 length_us = g_rand_int_range(random, 1, scale);
    maker->last_start_us = start_us;
    maker->now_us = start_us + length_us;
    Made made = {.number = maker->pauses++,
                 .before_mb = g_rand_int_range(random, 2048, HEAP_MB),
                 .after_mb = g_rand_int_range(random, 1024, 3072),
                 .start_s = floor((double)start_us / 1e3) / 1e3,
                 .end_s = floor((double)maker->now_us / 1e3) / 1e3,
                 .length_ms = (double)length_us / 1e3,
                 .interrupted = g_rand_int_range(random, 0, 8) == 0};
    format_date(made.start_date, sizeof made.start_date, start_us);
    format_date(made.end_date, sizeof made.end_date, maker->now_us);
    maker->total_us += length_us;
    maker->longest_us = MAX(maker->longest_us, length_us);
    maker->collected_kb += (made.before_mb - made.after_mb) * 1024;
    WRITERS[maker->format](log, &made);
}
