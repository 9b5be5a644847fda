/* The main thread sets up the heap and then only keeps the mutators in step:
 *
 *   pin, attach | pre-touch | build the live set | warm up | measure | checksum what is alive
 *
 * It takes its own readings at the two ends of the measured step, while all mutators wait.
 * Nothing here allocates from the heap under test once the mutators have started. */
#include "harness/worker/trial.h"

#include "gc/core/os.h"
#include "harness/worker/arrivals.h"
#include "harness/worker/json.h"
#include "harness/worker/spool.h"
#include "platforms/probes/clock.h"
#include "platforms/probes/readings.h"
#include "platforms/probes/turn.h"
#include "workloads/catalog.h"

#include <errno.h>
#include <sched.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A reading takes about 10 us of the first mutator's time. */
#define SAMPLE_PERIOD_NS UINT64_C(10000000)
enum { MAX_COUNTED_THREADS = 4 * MAX_THREADS };

/* A worker runs one trial, and the collector's callbacks take no argument. */
static trial the_trial;
static gc_heap *heap;
static runner *runners;
static pthread_barrier_t step_barrier;
static sem_t measured; /* each mutator posts it as it ends the measured step */
static spool pause_log, interruption_log, sample_log;
static bool measuring; /* changes only while the mutators wait at the barrier */
static __thread counter_thread *own_counters;

static void *checked(void *memory) {
    if (!memory || memory == MAP_FAILED)
        answer_status("crash", "the system refused memory for the trial's records");
    return memory;
}

static void *map_zeroed(size_t bytes) {
    return checked(mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

static void pin(const unsigned *cpus, size_t count) {
    if (count > 0 && !binding_pin_thread(cpus, count))
        answer_status("crash", "a thread could not be pinned to CPU %u: %m", cpus[0]);
}

static void on_enter_pause(void) {
    if (own_counters)
        counter_thread_switch(own_counters, COUNTER_COLLECTOR);
}

static void on_leave_pause(void) {
    if (own_counters)
        counter_thread_switch(own_counters, COUNTER_MUTATOR);
}

static void on_paused(const gc_pause *pause) {
    if (measuring)
        spool_append(&pause_log, pause, sizeof *pause);
}

static void on_interrupted(const gc_interruption *interruption) {
    if (measuring)
        spool_append(&interruption_log, interruption, sizeof *interruption);
}

static void on_failure(gc_failure failure, const char *why) {
    answer_status(failure == GC_OUT_OF_MEMORY ? "oom" : "invalid", "%s", why);
}

static void on_helper_started(unsigned index) {
    const cpu_list *spares = &the_trial.request->spare_cpus;
    if (index < spares->count)
        pin(&spares->cpus[index], 1);
}

static void await_others(gc_mutator *mutator, unsigned times) {
    gc_block(mutator);
    while (times-- > 0)
        pthread_barrier_wait(&step_barrier);
    gc_unblock(mutator);
}

static void sample_rss(void) {
    rss_sample sample = {.time_ns = clock_now_ns()};
    if (reading_rss_bytes(&sample.bytes))
        spool_append(&sample_log, &sample, sizeof sample);
}

static void note_cpu(mutator_record *record) {
    int cpu = sched_getcpu();
    if (cpu >= 0 && cpu < BINDING_MAX_CPUS)
        record->cpus_seen[cpu / 64] |= UINT64_C(1) << cpu % 64;
}

/* A sampling thread would preempt the mutators, so the first of them samples between batches. */
static void run_batches(runner *self, mutator_record *record) {
    void (*iterate)(runner *, uint64_t) = self->work->workload->iterate;
    uint64_t now_ns = record->start_ns = clock_now_ns();
    uint64_t next_sample_ns = self->index == 0 ? now_ns + SAMPLE_PERIOD_NS : UINT64_MAX;
    note_cpu(record);
    for (uint64_t left = record->iterations; left > 0;) {
        uint64_t batch = gc_min(left, the_trial.batch), batch_start_ns = now_ns;
        iterate(self, batch);
        left -= batch;
        now_ns = clock_now_ns();
        histogram_add(&record->latency, now_ns - batch_start_ns);
        note_cpu(record);
        if (GC_UNLIKELY(now_ns >= next_sample_ns)) {
            sample_rss();
            now_ns = clock_now_ns();
            next_sample_ns = now_ns + SAMPLE_PERIOD_NS;
        }
    }
    record->end_ns = now_ns;
}

/* Resident size is sampled only where that delays nothing. */
static void run_on_schedule(runner *self, mutator_record *record) {
    const uint64_t slack_for_sample_ns = 50000, deadline_ns = the_trial.request->deadline_ns;
    void (*iterate)(runner *, uint64_t) = self->work->workload->iterate;
    uint64_t now_ns = record->start_ns = clock_now_ns();
    uint64_t next_sample_ns = self->index == 0 ? now_ns + SAMPLE_PERIOD_NS : UINT64_MAX;
    arrivals schedule = arrivals_new(self->work, self->index, now_ns);
    note_cpu(record);
    for (uint64_t i = 0; i < record->iterations; i++) {
        uint64_t due_ns = arrivals_due_ns(&schedule, i);
        if (GC_UNLIKELY(now_ns >= next_sample_ns) && due_ns > now_ns + slack_for_sample_ns) {
            sample_rss();
            next_sample_ns = now_ns + SAMPLE_PERIOD_NS;
        }
        if (now_ns < due_ns)
            arrivals_await(self->mutator, due_ns);
        iterate(self, 1);
        now_ns = clock_now_ns();
        histogram_add(&record->latency, now_ns - due_ns);
        record->deadline_misses += now_ns - due_ns > deadline_ns;
        note_cpu(record);
    }
    record->end_ns = now_ns;
}

static void measure(runner *self, mutator_record *record) {
    uint64_t strings = self->strings, objects = self->objects, delay_before_ns, delay_after_ns;
    record->iterations = work_share(self->work, self->work->count, self->index);
    histogram_touch(&record->latency);
    release_sample_restart(self);
    bool delay_known = reading_run_delay_ns(&delay_before_ns);

    counter_thread_start(own_counters, COUNTER_MUTATOR);
    (self->work->rate ? run_on_schedule : run_batches)(self, record);
    counter_thread_stop(own_counters);

    if (delay_known && reading_run_delay_ns(&delay_after_ns))
        record->run_delay_ns = (reading){true, delay_after_ns - delay_before_ns};
    record->release_ns.known = release_estimate_ns(self, &record->release_ns.value);
    record->strings = self->strings - strings;
    record->objects = self->objects - objects;
}

static pid_t mutator_ids[MAX_THREADS];

static void *mutator_main(void *argument) {
    runner *self = argument;
    unsigned index = (unsigned)(self - runners);
    const request *asked = the_trial.request;
    const work *w = &asked->work;
    pin(&asked->cpus.cpus[index], asked->cpus.count > 0);
    mutator_ids[index] = gettid();
    own_counters = the_trial.counters[index] = checked(counter_thread_open(&asked->events, 0));
    gc_mutator *mutator = gc_attach(heap);
    runner_init(self, w, index, mutator);
    await_others(mutator, 1); /* attaching may allocate, which pre-touching leaves no room for */
    if (asked->pretouch)
        gc_pretouch(mutator);
    await_others(mutator, 1);
    w->workload->begin(self);
    await_others(mutator, 1);
    w->workload->iterate(self, work_share(w, w->warmup, index));
    await_others(mutator, 2);
    measure(self, &the_trial.mutators[index]);
    sem_post(&measured);
    await_others(mutator, 2);
    w->workload->finish(self);
    gc_detach(mutator);
    return NULL;
}

static bool is_ours(pid_t id) {
    for (unsigned i = 0; i < the_trial.request->work.threads; i++)
        if (mutator_ids[i] == id)
            return true;
    return id == gettid();
}

/* Any other thread is the collector's, whether we or a library started it. */
static void count_other_threads(trial *t) {
    static pid_t ids[MAX_COUNTED_THREADS];
    size_t count = reading_thread_ids(ids, MAX_COUNTED_THREADS);
    t->counted_threads = t->request->work.threads;
    for (size_t i = 0; i < count; i++) {
        if (is_ours(ids[i]))
            continue;
        counter_thread *counters = checked(counter_thread_open(&t->request->events, ids[i]));
        counter_thread_start(counters, COUNTER_COLLECTOR);
        t->counters[t->counted_threads++] = counters;
    }
}

static void poll_energy_until_measured(trial *t) {
    for (unsigned done = 0; !t->energy.reason && done < t->request->work.threads;) {
        struct timespec deadline;
        clock_gettime(CLOCK_MONOTONIC, &deadline);
        deadline.tv_sec += ENERGY_POLL_S;
        if (sem_clockwait(&measured, CLOCK_MONOTONIC, &deadline) == 0)
            done++;
        else
            energy_poll(&t->energy);
    }
}

static void supervise_measuring(trial *t) {
    const cpu_list *cpus = &t->request->cpus;
    uint64_t steal_before_ns, steal_after_ns;
    pthread_barrier_wait(&step_barrier);
    gc_heap_restart_statistics(heap);
    t->before = gc_heap_totals(heap);
    count_other_threads(t);
    bool steal_known = reading_steal_ns(cpus->cpus, cpus->count, &steal_before_ns);
    reading_reset_peak_rss("/proc/self");
    sample_rss();
    energy_open(&t->energy);
    measuring = true;
    turn_await_rivals();
    energy_start(&t->energy);
    pthread_barrier_wait(&step_barrier);

    poll_energy_until_measured(t);
    pthread_barrier_wait(&step_barrier);
    energy_stop(&t->energy);
    turn_await_rivals();
    for (size_t i = t->request->work.threads; i < t->counted_threads; i++)
        counter_thread_stop(t->counters[i]);
    sample_rss();
    t->peak_rss_bytes.known = reading_peak_rss_bytes(&t->peak_rss_bytes.value);
    if (steal_known && reading_steal_ns(cpus->cpus, cpus->count, &steal_after_ns))
        t->steal_ns = (reading){true, steal_after_ns - steal_before_ns};
    t->after = gc_heap_totals(heap);
    measuring = false;
    t->huge_page_bytes.known = reading_huge_page_bytes("/proc/self", &t->huge_page_bytes.value);
    pthread_barrier_wait(&step_barrier);
}

/* Threads that a library starts inherit this, and so stay on the trial's CPUs. Returns how many
 * CPUs the mutators have. */
static unsigned confine_process(const request *asked) {
    static unsigned all[2 * MAX_THREADS];
    memcpy(all, asked->cpus.cpus, asked->cpus.count * sizeof *all);
    memcpy(all + asked->cpus.count, asked->spare_cpus.cpus, asked->spare_cpus.count * sizeof *all);
    pin(all, asked->cpus.count + asked->spare_cpus.count);
    cpu_set_t allowed[BINDING_MAX_CPUS / CPU_SETSIZE];
    if (sched_getaffinity(0, sizeof allowed, allowed) != 0)
        answer_status("crash", "the trial's CPUs could not be read: %m");
    size_t cpus = (size_t)CPU_COUNT_S(sizeof allowed, allowed);
    return (unsigned)gc_min(asked->work.threads, cpus - gc_min(cpus - 1, asked->gc.spare_cpus));
}

static void create_heap(const request *asked) {
    gc_config config = asked->gc;
    config.cpus = confine_process(asked);
    uint64_t cache_bytes;
    if (reading_l2_share_bytes(asked->cpus.count ? asked->cpus.cpus[0] : (unsigned)sched_getcpu(),
                               &cache_bytes))
        config.cache_bytes = cache_bytes;
    config.listener = (gc_listener){on_enter_pause, on_leave_pause,    on_paused,
                                    on_failure,     on_helper_started, on_interrupted};
    heap = gc_heap_create(&config);
    if (asked->huge_pages && heap->memory)
        gc_os_prefer_huge_pages(heap->memory, config.max_bytes);
}

static void run_mutators(trial *t) {
    static pthread_t threads[MAX_THREADS];
    unsigned count = t->request->work.threads;
    sem_init(&measured, 0, 0);
    pthread_barrier_init(&step_barrier, NULL, count + 1);
    for (unsigned i = 0; i < count; i++)
        if ((errno = pthread_create(&threads[i], NULL, mutator_main, &runners[i])) != 0)
            answer_status("crash", "thread %u of %u could not be started: %m", i + 1, count);
    pthread_barrier_wait(&step_barrier);
    pthread_barrier_wait(&step_barrier);
    pthread_barrier_wait(&step_barrier);
    supervise_measuring(t);
    for (unsigned i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

/* A collector that sweeps lazily may count free cells as in use after a collection, and so seem to
 * hold more than its heap before the next. The excess was freed by the earlier one. */
static void settle_sizes(gc_pause *pauses, size_t count) {
    for (size_t i = 0; i < count; i++) {
        gc_sizes *sizes = &pauses[i].heap;
        uint64_t excess_bytes = sizes->before_bytes - gc_min(sizes->before_bytes, sizes->max_bytes);
        sizes->before_bytes -= excess_bytes;
        if (i > 0)
            pauses[i - 1].heap.after_bytes -= gc_min(excess_bytes, pauses[i - 1].heap.after_bytes);
    }
}

static int by_start(const void *left, const void *right) {
    const gc_interruption *a = left, *b = right;
    return (a->start_ns > b->start_ns) - (a->start_ns < b->start_ns);
}

const trial *trial_run(const request *asked, gc_library library) {
    trial *t = &the_trial;
    unsigned threads = asked->work.threads;
    *t = (trial){.request = asked,
                 .library = library,
                 .batch = work_batch(&asked->work),
                 .mutators = map_zeroed(threads * sizeof(mutator_record)),
                 .counters = map_zeroed(MAX_COUNTED_THREADS * sizeof(counter_thread *)),
                 .start_ns = UINT64_MAX};
    runners = map_zeroed(threads * sizeof *runners);
    spool_open(&pause_log);
    spool_open(&interruption_log);
    spool_open(&sample_log);
    create_heap(asked);
    run_mutators(t);

    t->config = gc_heap_config(heap);
    t->checksum = runners_checksum(runners, threads);
    for (unsigned i = 0; i < threads; i++) {
        t->start_ns = gc_min(t->start_ns, t->mutators[i].start_ns);
        t->end_ns = gc_max(t->end_ns, t->mutators[i].end_ns);
    }
    size_t bytes;
    gc_pause *pauses = spool_contents(&pause_log, &bytes);
    t->pauses = pauses;
    t->pause_count = bytes / sizeof *pauses;
    settle_sizes(pauses, t->pause_count);
    gc_interruption *interruptions = spool_contents(&interruption_log, &bytes);
    t->interruptions = interruptions;
    t->interruption_count = bytes / sizeof *interruptions;
    qsort(interruptions, t->interruption_count, sizeof *interruptions, by_start);
    t->samples = spool_contents(&sample_log, &bytes);
    t->sample_count = bytes / sizeof *t->samples;
    return t;
}
