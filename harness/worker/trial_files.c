/* A trial's raw events, as the files of its folder. */
#include "harness/worker/json.h"
#include "harness/worker/trial.h"
#include "results/events/columns.h"
#include "results/events/derived.h"

#include <inttypes.h>
#include <limits.h>

/* The first and last samples are taken just outside the interval, while nothing changes. */
static uint64_t since_start(const trial *t, uint64_t time_ns) {
    return gc_min(gc_max(time_ns, t->start_ns), t->end_ns) - t->start_ns;
}

static void write_pause(const trial *t, const gc_pause *pause, FILE *out) {
    fprintf(out, "%" PRIu64 ",%" PRIu64 ",%s,,%" PRIu64 ",%" PRIu64 ",\n",
            since_start(t, pause->start_ns), since_start(t, pause->end_ns),
            gc_cycle_name(pause->kind), pause->heap.before_bytes, pause->heap.after_bytes);
}

static void write_interruption(const trial *t, const gc_interruption *one, FILE *out) {
    fprintf(out, "%" PRIu64 ",%" PRIu64 ",%s,%u,,,\n", since_start(t, one->start_ns),
            since_start(t, one->end_ns), one->by_traps ? "traps" : "scan", one->thread);
}

static void write_pauses(const trial *t, FILE *out) {
    fputs(PAUSES_HEADER, out);
    for (size_t p = 0, i = 0; p < t->pause_count || i < t->interruption_count;) {
        if (i == t->interruption_count ||
            (p < t->pause_count && t->pauses[p].start_ns <= t->interruptions[i].start_ns))
            write_pause(t, &t->pauses[p++], out);
        else
            write_interruption(t, &t->interruptions[i++], out);
    }
}

static void write_latency(const trial *t, FILE *out) {
    fputs(LATENCY_HEADER, out);
    size_t last = 0;
    for (unsigned i = 0; i < t->request->work.threads; i++)
        last = gc_max(last, histogram_bucket(t->mutators[i].latency.max_ns));
    for (size_t bucket = 0; bucket <= last; bucket++) {
        uint64_t count = 0;
        for (unsigned i = 0; i < t->request->work.threads; i++)
            count += t->mutators[i].latency.counts[bucket];
        if (count > 0)
            fprintf(out, "%" PRIu64 ",%" PRIu64 ",%" PRIu64 "\n", histogram_low_ns(bucket),
                    histogram_low_ns(bucket + 1) - 1, count);
    }
}

static void write_sizes(gc_sizes sizes, FILE *out) {
    fprintf(out, ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64, sizes.before_bytes,
            sizes.after_bytes, sizes.committed_bytes, sizes.max_bytes);
}

static DerivedBytes by_generation(const gc_pause *pause, uint64_t heap_bytes,
                                  uint64_t young_bytes) {
    double young = pause->young.max_bytes ? (double)young_bytes : NAN;
    return (DerivedBytes){(double)heap_bytes, young, (double)heap_bytes - young};
}

static void write_derived(Derivation *so_far, const gc_pause *pause, uint64_t time_ns, FILE *out) {
    Derived row =
        derive(so_far, derivation_classify(so_far, gc_cycle_name(pause->kind)), (double)time_ns,
               by_generation(pause, pause->heap.before_bytes, pause->young.before_bytes),
               by_generation(pause, pause->heap.after_bytes, pause->young.after_bytes));
    for (size_t i = 0; i < DERIVED_COUNT; i++)
        if (isnan(row.all[i]))
            fputc(',', out);
        else
            fprintf(out, ",%" PRIu64, (uint64_t)row.all[i]);
}

static void write_collection(const trial *t, const gc_pause *pause, Derivation *so_far, FILE *out) {
    fprintf(out, "%" PRIu64 ",%s,", since_start(t, pause->end_ns), gc_cycle_name(pause->kind));
    gc_sizes whole = pause->heap, young = pause->young;
    write_sizes(whole, out);
    if (young.max_bytes == 0) {
        fputs(",,,,,,,,", out);
    } else {
        write_sizes(young, out);
        write_sizes((gc_sizes){whole.before_bytes - young.before_bytes,
                               whole.after_bytes - young.after_bytes,
                               whole.committed_bytes - young.committed_bytes,
                               whole.max_bytes - young.max_bytes},
                    out);
    }
    write_derived(so_far, pause, since_start(t, pause->end_ns), out);
    fputc('\n', out);
}

static void write_trace(const trial *t, FILE *out) {
    fputs(TRACE_HEADER, out);
    Derivation so_far = DERIVATION_START;
    for (size_t p = 0, s = 0; p < t->pause_count || s < t->sample_count;) {
        if (s == t->sample_count ||
            (p < t->pause_count && t->pauses[p].end_ns <= t->samples[s].time_ns)) {
            write_collection(t, &t->pauses[p++], &so_far, out);
        } else {
            fprintf(out, "%" PRIu64 ",sample,%" PRIu64 ",,,,,,,,,,,,,,,,,,\n",
                    since_start(t, t->samples[s].time_ns), t->samples[s].bytes);
            s++;
        }
    }
}

static void write_file(const trial *t, const char *name, void (*write)(const trial *, FILE *)) {
    char path[PATH_MAX + NAME_MAX];
    snprintf(path, sizeof path, "%s/%s", t->request->dir, name);
    FILE *out = fopen(path, "we");
    if (out)
        write(t, out);
    if (!out || ferror(out) || fclose(out) != 0)
        answer_status("error", "%s: %m", path);
}

void trial_write_files(const trial *done) {
    write_file(done, "pauses.csv", write_pauses);
    write_file(done, "latency.csv", write_latency);
    write_file(done, "trace.csv", write_trace);
}
