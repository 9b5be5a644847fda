#include "tests/support/synthetic.h"

#include "results/folder/measures.h"
#include "results/folder/store.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { WORKLOAD, STRUCTURE, THREADS, COUNT, HEAP, COLLECTOR, AXES };

typedef struct {
    Synthetic spec;
    Store *store;
    GRand *random;
    GStrv values[AXES];
    guint at[AXES];
    guint rep;
    guint trials;
} Writer;

static const char *value(const Writer *writer, int axis) {
    return writer->values[axis][writer->at[axis]];
}

static json_int_t whole(const Writer *writer, int axis) {
    return g_ascii_strtoll(value(writer, axis), NULL, 10);
}

static gboolean is_malloc(const Writer *writer) {
    return strstr(value(writer, COLLECTOR), "libc") || strstr(value(writer, COLLECTOR), "alloc");
}

static double jitter(Writer *writer, double sigma) {
    double radius = sqrt(-2 * log(1 - g_rand_double(writer->random)));
    return exp(sigma * radius * cos(2 * G_PI * g_rand_double(writer->random)));
}

static void save(const char *dir, const char *name, const GString *text) {
    g_autofree char *path = g_build_filename(dir, name, NULL);
    g_assert_true(g_file_set_contents(path, text->str, -1, NULL));
}

/* Returns the time paused. */
static double write_collections(Writer *writer, const char *dir, double wall_s) {
    g_autoptr(GString) pauses =
        g_string_new("start_ns,end_ns,kind,thread,before_bytes,after_bytes\n");
    g_autoptr(GString) trace = g_string_new(
        "time_ns,event,rss_bytes,heap_before_bytes,heap_used_bytes,heap_committed_bytes,"
        "heap_max_bytes\n");
    double period_ns = wall_s * 1e9 / writer->spec.pauses, paused_ns = 0;
    double heap = (double)whole(writer, HEAP) * 0x100000;
    double share = 0.3 - 0.25 / (1 + writer->at[COLLECTOR]);
    for (guint i = 0; i < writer->spec.pauses; i++) {
        double start_ns = period_ns * (i + 0.1), used = heap * 0.3 * jitter(writer, 0.05);
        double length_ns = period_ns * fmin(0.8, share * jitter(writer, 0.4));
        if (is_malloc(writer)) {
            g_string_append_printf(trace, "%.0f,sample,%.0f,,%.0f,,\n", start_ns, used * 1.2, used);
            continue;
        }
        paused_ns += length_ns;
        g_string_append_printf(pauses, "%.0f,%.0f,full,,%.0f,%.0f\n", start_ns,
                               start_ns + length_ns, heap * 0.95, used);
        g_string_append_printf(trace, "%.0f,full,%.0f,%.0f,%.0f,%.0f,%.0f\n", start_ns + length_ns,
                               heap * 1.05, heap * 0.95, used, heap, heap);
    }
    save(dir, "pauses.csv", pauses);
    save(dir, "trace.csv", trace);
    return paused_ns / 1e9;
}

/* Returns the longest sample. */
static double write_latency_us(const Writer *writer, const char *dir, double wall_s) {
    g_autoptr(GString) text = g_string_new("low_ns,high_ns,count\n");
    json_int_t low_ns = 1 + (json_int_t)(wall_s * 8e8) / whole(writer, COUNT), high_ns = 0;
    for (json_int_t left = whole(writer, COUNT); left > 0; left /= 4, low_ns = high_ns + 1) {
        high_ns = low_ns + low_ns / (is_malloc(writer) ? 3 : 1);
        g_string_append_printf(text, "%lld,%lld,%lld\n", low_ns, high_ns, left - left / 4);
    }
    save(dir, "latency.csv", text);
    return (double)high_ns / 1e3;
}

static json_t *counters(double cpu_s, double gc_share) {
    static const struct {
        const char *event;
        double per_s;
    } RATES[] = {{"cycles", 3e9},      {"instructions", 6e9},  {"llc-misses", 4e6},
                 {"dtlb-misses", 1e6}, {"branch-misses", 9e6}, {"page-faults", 2e3}};
    json_t *all = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(RATES); i++) {
        json_int_t total = llround(RATES[i].per_s * cpu_s);
        json_int_t collector = llround((double)total * gc_share);
        json_object_set_new(all, RATES[i].event,
                            json_pack("{sIsIsIsf}", "mutator", total - collector, "collector",
                                      collector, "total", total, "share", 1.0));
    }
    return all;
}

static json_t *settings(const Writer *writer, const char *id) {
    json_int_t threads = whole(writer, THREADS);
    json_t *record = json_pack(
        "{ss ss si si ss si s{} ss sI ss ss sI si si sI ss si ss s{} ss ss sb sb si sI}", "id", id,
        "status", "ok", "rep", writer->rep, "seed", 1, "workload", value(writer, WORKLOAD),
        "workload_version", 1, "workload_options", "structure", value(writer, STRUCTURE), "threads",
        threads, "threads_spec", value(writer, THREADS), "scaling", "strong", "count",
        whole(writer, COUNT), "items", 40, "live_bytes", 0, "warmup", whole(writer, COUNT) / 10,
        "pin", "cores", "gc_cpus", 0, "gc", value(writer, COLLECTOR), "gc_options", "gc_kind",
        is_malloc(writer) ? "malloc" : "tracing", "runtime", "c", "pretouch", 1, "verify", 0,
        "stress", 0, "cpus_available", threads);
    if (!is_malloc(writer))
        json_object_update_new(record, json_pack("{ss sI}", "heap_spec", value(writer, HEAP),
                                                 "heap_bytes", whole(writer, HEAP) << 20));
    return record;
}

static void add_answer(Writer *writer, json_t *record, const char *dir) {
    double threads = (double)whole(writer, THREADS);
    json_int_t objects = whole(writer, COUNT) * 472;
    double wall_s = (double)objects * 6e-9 * writer->spec.slowdown *
                    pow(1.25, writer->at[COLLECTOR]) * (1 + 0.5 * writer->at[STRUCTURE]) /
                    pow(threads, 0.85) * jitter(writer, writer->spec.noise);
    if (!is_malloc(writer))
        wall_s *= 0.9 + 6.4 / (double)whole(writer, HEAP);
    double paused_s = write_collections(writer, dir, wall_s);
    json_int_t rss_bytes = (is_malloc(writer) ? 24 : whole(writer, HEAP) + 3) << 20;
    json_object_update_new(
        record,
        json_pack("{ss sI sI sI sI sI sf sf sI sb si sf sf sf}", "checksum", "0123456789abcdef",
                  "iterations", whole(writer, COUNT), "strings", whole(writer, COUNT) * 450,
                  "objects", objects, "allocated_bytes", objects * 40, "collected_bytes",
                  objects * 39, "wall_s", wall_s, "cpu_s", wall_s * threads * 0.99,
                  "peak_rss_bytes", rss_bytes, "pauses_observed", !is_malloc(writer),
                  "latency_batch", 1, "latency_max_us", write_latency_us(writer, dir, wall_s),
                  "run_delay_s", 0.0, "steal_s", 0.0));
    json_object_update_new(
        record, is_malloc(writer)
                    ? json_pack("{sf sb}", "gc_time_s", wall_s * 0.3, "gc_time_estimated", 1)
                    : json_pack("{si sf sf}", "collections", writer->spec.pauses, "gc_work_s",
                                paused_s, "stw_cpu_s", paused_s));
    if (writer->spec.counters)
        json_object_set_new(record, "counters", counters(wall_s * threads, paused_s / wall_s));
}

static void write_trial(Writer *writer) {
    g_autofree char *id = g_strdup_printf("%05u", ++writer->trials);
    g_autofree char *dir = store_trial_dir(writer->store, id, NULL);
    json_auto_t *record = settings(writer, id);
    add_answer(writer, record, dir);
    if (writer->spec.edit)
        writer->spec.edit(record);
    g_autoptr(GError) error = NULL;
    if (record_complete(record, dir, &error))
        store_append(writer->store, record, &error);
    g_assert_no_error(error);
}

static void write_product(Writer *writer, int axis) {
    if (axis == AXES) {
        if (!is_malloc(writer) || writer->at[HEAP] == 0)
            write_trial(writer);
        return;
    }
    for (writer->at[axis] = 0; value(writer, axis); writer->at[axis]++)
        write_product(writer, axis + 1);
}

void synthetic_write(const char *path, const Synthetic *spec) {
    Writer writer = {.spec = *spec, .random = g_rand_new_with_seed(spec->seed)};
    writer.spec.slowdown = spec->slowdown ?: 1;
    writer.spec.noise = spec->noise ?: 0.01;
    writer.spec.pauses = spec->pauses ?: 40;
    const char *lists[AXES] = {
        spec->workloads ?: "paper", spec->structures ?: "array",
        spec->threads ?: "1",       spec->counts ?: "100000",
        spec->heaps ?: "64M",       spec->collectors ?: "gen,marksweep,glibc"};
    for (int axis = 0; axis < AXES; axis++)
        writer.values[axis] = g_strsplit(lists[axis], ",", -1);

    const char *label = spec->label ?: "testbox";
    json_auto_t *manifest =
        json_pack("{ss ss s[ssss] ss s{ss} s{ss ss si si ss}}", "version", GCSTRESS_VERSION,
                  "build", "cc -O2", "command", "gcstress", "run", "--gc", lists[COLLECTOR],
                  "label", label, "plan", "gc", lists[COLLECTOR], "machine", "host", label, "cpu",
                  "Made-up CPU", "cores", 4, "hardware_threads", 8, "kernel", "Linux 6.1");
    g_autoptr(GError) error = NULL;
    writer.store = store_create(path, manifest, &error);
    g_assert_no_error(error);
    for (; writer.rep < (spec->reps ?: 5); writer.rep++)
        write_product(&writer, 0);

    store_close(writer.store);
    g_rand_free(writer.random);
    for (int axis = 0; axis < AXES; axis++)
        g_strfreev(writer.values[axis]);
}

char *scratch_new(void) {
    char *path = g_dir_make_tmp("gcstress-test-XXXXXX", NULL);
    g_assert_nonnull(path);
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    return remove(path);
}

void scratch_remove(const char *path) {
    g_assert_cmpint(nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS), ==, 0);
}
