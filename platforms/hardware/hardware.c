#include "platforms/hardware/hardware.h"

#include <math.h>
#include <stdalign.h>
#include <sys/mman.h>

#include "platforms/hardware/loops.h"
#include "platforms/hardware/team.h"
#include "platforms/probes/clock.h"
#include "platforms/probes/readings.h"

#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)
/* This working set fits a last-level cache of the usual size, and no core's own. */
#define CACHE_PROBE_BYTES (8 * MIB)
#define BANDWIDTH(key, title)                                                                      \
    { key, title, "GB/s", 1e-9, false }

const ProbeKind PROBE_KINDS[PROBE_COUNT] = {
    [PROBE_CLOCK] = {"clock_hz", "clock rate", "GHz", 1e-9, false},
    [PROBE_CPU_SHARE] = {"cpu_share", "time that one busy CPU gets", "%", 100, false},
    [PROBE_CPU_SHARE_ALL] = {"cpu_share_all", "time that all busy CPUs get", "%", 100, false},
    [PROBE_CACHE_LATENCY] = {"cache_latency_ns", "latency over 8M", "ns", 1, true},
    [PROBE_LATENCY] = {"memory_latency_ns", "memory latency", "ns", 1, true},
    [PROBE_HUGE_LATENCY] = {"huge_memory_latency_ns", "memory latency, huge pages", "ns", 1, true},
    [PROBE_OVERLAP] = {"overlapping_misses", "misses that overlap", "", 1, false},
    [PROBE_READ] = BANDWIDTH("read_bytes_per_s", "reading, one core"),
    [PROBE_WRITE] = BANDWIDTH("write_bytes_per_s", "writing, one core"),
    [PROBE_COPY] = BANDWIDTH("copy_bytes_per_s", "copying, one core"),
    [PROBE_READ_ALL] = BANDWIDTH("read_all_bytes_per_s", "reading, all CPUs"),
    [PROBE_WRITE_ALL] = BANDWIDTH("write_all_bytes_per_s", "writing, all CPUs"),
    [PROBE_COPY_ALL] = BANDWIDTH("copy_all_bytes_per_s", "copying, all CPUs"),
    [PROBE_LINE] = {"shared_line_ns", "contended line in a package", "ns", 1, true},
    [PROBE_REMOTE_LINE] = {"remote_line_ns", "contended line across packages", "ns", 1, true},
    [PROBE_REMOTE_LATENCY] = {"remote_memory_latency_ns", "remote NUMA latency", "ns", 1, true},
    [PROBE_FAULT] = {"page_fault_ns", "page fault", "ns", 1, true},
};

double hardware_figure(const json_t *probes, ProbeId id) {
    const json_t *value = json_object_get(probes, PROBE_KINDS[id].key);
    return json_number_value(value) > 0 ? json_number_value(value) : NAN;
}

char *hardware_figure_text(const json_t *probes, ProbeId id) {
    double value = hardware_figure(probes, id) * PROBE_KINDS[id].scale;
    const char *unit = PROBE_KINDS[id].unit;
    return isnan(value) ? g_strdup("n/a")
                        : g_strdup_printf("%.*f%s%s",
                                          value >= 99.95   ? 0
                                          : value >= 9.995 ? 1
                                                           : 2,
                                          value, g_ascii_isalpha(*unit) ? " " : "", unit);
}

ProbeCpus hardware_choose_cpus(const topology *machine) {
    const topology_cpu *all = topology_cpus(machine), *end = all + topology_cpu_count(machine);
    ProbeCpus cpus = {.first = all};
    for (const topology_cpu *cpu = all; cpu < end; cpu++)
        cpus.first = cpu->speed_rank < cpus.first->speed_rank ? cpu : cpus.first;
    for (const topology_cpu *cpu = end; cpu-- > all;) {
        if (cpu->package != cpus.first->package)
            cpus.other_package = cpu;
        else if (cpu->core != cpus.first->core)
            cpus.same_package = cpu;
        if (cpu->node != cpus.first->node)
            cpus.other_node = cpu;
    }
    return cpus;
}

/* The curve's sizes grow fourfold, and twofold among the sizes of last-level caches. */
static const size_t CURVE_KIB[] = {16,   64,    256,   1024,  2048,   4096,
                                   8192, 16384, 32768, 65536, 262144, 1048576};
enum { CURVE_POINTS = G_N_ELEMENTS(CURVE_KIB) };

typedef struct {
    double figures[PROBE_COUNT];
    const char *reasons[PROBE_COUNT];
    double curves[2][CURVE_POINTS]; /* with small pages and with huge */
    size_t most_bytes;              /* that a probe may map */
    size_t slice_bytes;             /* of each thread, when all stream */
    double (*slice_rates)[STREAM_KINDS];
} Survey;

static void follow_curve(double *curve, char *memory, size_t bytes) {
    for (size_t i = 0; i < CURVE_POINTS && CURVE_KIB[i] * 1024 <= bytes; i++) {
        loop_link(memory, CURVE_KIB[i] * 1024);
        curve[i] = loop_chase_ns(memory, CURVE_KIB[i] * 1024, 1);
    }
}

static void probe_small_pages(Survey *self) {
    char *memory = loop_map(self->most_bytes, false);
    if (!memory)
        return;
    loop_touch_ns(memory, self->most_bytes);
    follow_curve(self->curves[0], memory, self->most_bytes);
    double latency_ns = self->figures[PROBE_LATENCY] = self->curves[0][CURVE_POINTS - 1];
    for (unsigned chains = 2; !isnan(latency_ns) && chains <= MOST_CHAINS; chains *= 2)
        self->figures[PROBE_OVERLAP] =
            fmax(self->figures[PROBE_OVERLAP], latency_ns / loop_chase_ns(memory, GIB, chains));
    for (StreamKind kind = 0; kind < STREAM_KINDS; kind++)
        self->figures[PROBE_READ + kind] = loop_stream_bytes_per_s(memory, self->most_bytes, kind);
    /* These pages were in use a moment ago, so a hypervisor has no fault of its own to add. */
    madvise(memory, 64 * MIB, MADV_DONTNEED);
    self->figures[PROBE_FAULT] = loop_touch_ns(memory, 64 * MIB);
    munmap(memory, self->most_bytes);
}

static void probe_huge_pages(Survey *self) {
    const double least_share = 0.9;
    char *memory = loop_map(self->most_bytes, true);
    if (!memory)
        return;
    uint64_t huge_bytes = 0;
    loop_touch_ns(memory, 16 * MIB);
    if (reading_huge_page_bytes("/proc/self", &huge_bytes) && huge_bytes > 0)
        loop_touch_ns(memory, self->most_bytes);
    if (reading_huge_page_bytes("/proc/self", &huge_bytes) &&
        (double)huge_bytes >= least_share * (double)self->most_bytes)
        follow_curve(self->curves[1], memory, self->most_bytes);
    else
        self->reasons[PROBE_HUGE_LATENCY] = "the kernel gave too few transparent huge pages";
    self->figures[PROBE_HUGE_LATENCY] = self->curves[1][CURVE_POINTS - 1];
    munmap(memory, self->most_bytes);
}

static double probe_one_core(Team *team G_GNUC_UNUSED, unsigned index G_GNUC_UNUSED, void *data) {
    Survey *self = data;
    self->figures[PROBE_CLOCK] = loop_clock_hz();
    self->figures[PROBE_CPU_SHARE] = loop_cpu_share();
    probe_small_pages(self);
    probe_huge_pages(self);
    for (size_t i = 0; i < CURVE_POINTS; i++)
        if (CURVE_KIB[i] * 1024 == CACHE_PROBE_BYTES)
            self->figures[PROBE_CACHE_LATENCY] = self->curves[0][i];
    return 0;
}

/* Each thread touches its own memory first, which puts that on its own NUMA node. */
static double probe_all_cpus(Team *team, unsigned index, void *data) {
    Survey *self = data;
    char *memory = loop_map(self->slice_bytes, false);
    if (memory)
        loop_touch_ns(memory, self->slice_bytes);
    for (StreamKind kind = 0; kind < STREAM_KINDS; kind++) {
        team_meet(team);
        self->slice_rates[index][kind] =
            memory ? loop_stream_bytes_per_s(memory, self->slice_bytes, kind) : NAN;
    }
    team_meet(team);
    double share = loop_cpu_share();
    team_meet(team);
    if (memory)
        munmap(memory, self->slice_bytes);
    return share;
}

/* The threads together stream over several times what all their caches hold. */
static void survey_all_cpus(Survey *self, const topology *machine, uint64_t available_bytes) {
    unsigned count = topology_cpu_count(machine);
    g_autofree unsigned *cpus = g_new(unsigned, count);
    g_autoptr(GHashTable) caches = g_hash_table_new(NULL, NULL);
    uint64_t cache_bytes = 0;
    for (unsigned i = 0; i < count; i++) {
        const topology_cpu *cpu = &topology_cpus(machine)[i];
        cpus[i] = cpu->number;
        cache_bytes +=
            g_hash_table_add(caches, GUINT_TO_POINTER(cpu->cache)) ? cpu->cache_bytes : 0;
    }
    self->slice_bytes =
        MAX(MIN(MAX(4 * cache_bytes, 512 * MIB), available_bytes / 2) / count / MIB, 1) * MIB;
    self->slice_rates = g_malloc0_n(count, sizeof *self->slice_rates);
    self->figures[PROBE_CPU_SHARE_ALL] = team_run(cpus, count, probe_all_cpus, self) / count;
    for (StreamKind kind = 0; kind < STREAM_KINDS && !isnan(self->figures[PROBE_CPU_SHARE_ALL]);
         kind++) {
        self->figures[PROBE_READ_ALL + kind] = 0;
        for (unsigned i = 0; i < count; i++)
            self->figures[PROBE_READ_ALL + kind] += self->slice_rates[i][kind];
    }
    g_free(self->slice_rates);
}

static double pass_line(Team *team, unsigned index, void *counter) {
    team_meet(team);
    return loop_pass_line_ns(counter, index);
}

static double line_ns(const topology_cpu *first, const topology_cpu *other) {
    struct {
        alignas(2 * LINE_BYTES) _Atomic uint64_t counter;
    } line = {0};
    return other ? team_run((unsigned[]){first->number, other->number}, 2, pass_line, &line) : NAN;
}

/* The second thread touches the memory, and the first then loads from it. */
static double chase_remote(Team *team, unsigned index, void *memory) {
    if (index == 1)
        loop_link(memory, GIB);
    team_meet(team);
    return index == 0 ? loop_chase_ns(memory, GIB, 1) : 0;
}

static double remote_latency_ns(const ProbeCpus *cpus) {
    char *memory = loop_map(GIB, false);
    if (!memory)
        return NAN;
    double ns = team_run((unsigned[]){cpus->first->number, cpus->other_node->number}, 2,
                         chase_remote, memory);
    munmap(memory, GIB);
    return ns;
}

static json_t *number_or_null(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *describe(const Survey *self) {
    json_t *probes = json_object(), *reasons = json_object(), *curve = json_array();
    for (ProbeId id = 0; id < PROBE_COUNT; id++) {
        json_object_set_new(probes, PROBE_KINDS[id].key, number_or_null(self->figures[id]));
        if (!isfinite(self->figures[id]))
            json_object_set_new(
                reasons, PROBE_KINDS[id].key,
                json_string(self->reasons[id] ?: "the system refused the memory or a CPU for it"));
    }
    for (size_t i = 0; i < CURVE_POINTS; i++)
        json_array_append_new(curve,
                              json_pack("{s:I, s:o, s:o}", "bytes", (json_int_t)CURVE_KIB[i] * 1024,
                                        "small_pages_ns", number_or_null(self->curves[0][i]),
                                        "huge_pages_ns", number_or_null(self->curves[1][i])));
    json_object_update_new(
        probes, json_pack("{s:o, s:o}", "latency_curve", curve, "null_reasons", reasons));
    return probes;
}

json_t *hardware_probe(const topology *machine) {
    uint64_t start_ns = clock_now_ns(), available_bytes = 2 * GIB;
    reading_available_bytes(&available_bytes);
    Survey survey = {.most_bytes = available_bytes > GIB + GIB / 4 ? GIB
                                   : available_bytes > GIB / 3     ? GIB / 4
                                                                   : 64 * MIB};
    for (ProbeId id = 0; id < PROBE_COUNT; id++)
        survey.figures[id] = NAN;
    for (size_t i = 0; i < CURVE_POINTS; i++)
        survey.curves[0][i] = survey.curves[1][i] = NAN;
    static const ProbeId NEED_ALL[] = {PROBE_LATENCY, PROBE_HUGE_LATENCY, PROBE_OVERLAP,
                                       PROBE_REMOTE_LATENCY};
    for (size_t i = 0; survey.most_bytes < GIB && i < G_N_ELEMENTS(NEED_ALL); i++)
        survey.reasons[NEED_ALL[i]] = "it takes 1G of memory, which is not available";

    ProbeCpus cpus = hardware_choose_cpus(machine);
    team_run(&cpus.first->number, 1, probe_one_core, &survey);
    survey_all_cpus(&survey, machine, available_bytes);
    survey.figures[PROBE_LINE] = line_ns(cpus.first, cpus.same_package);
    survey.figures[PROBE_REMOTE_LINE] = line_ns(cpus.first, cpus.other_package);
    if (cpus.other_node && survey.most_bytes == GIB)
        survey.figures[PROBE_REMOTE_LATENCY] = remote_latency_ns(&cpus);
    if (!cpus.same_package)
        survey.reasons[PROBE_LINE] = "only one core of the package may be used";
    if (!cpus.other_package)
        survey.reasons[PROBE_REMOTE_LINE] = "only one package may be used";
    if (!cpus.other_node)
        survey.reasons[PROBE_REMOTE_LATENCY] = "only one NUMA node may be used";
    json_t *probes = describe(&survey);
    json_object_set_new(probes, "duration_s", json_real((double)(clock_now_ns() - start_ns) / 1e9));
    return probes;
}
