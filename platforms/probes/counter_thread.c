/* A generational collector changes phase twice in 100 us, and a system call can cost 1 us. So in
 * the usual case a change makes none:
 *
 * - Hardware events are read with rdpmc.
 * - Faults and context switches come from getrusage(), but only if the watch has seen any.
 * - While a thread has not been switched out, its CPU time is its wall time, which the vDSO gives.
 *   The real CPU clock is read after a context switch and now and then, and settles the account. */
#include "platforms/probes/counter_thread.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Wall time includes interrupts and steal time, which the CPU clock may not. A long phase may hide
 * much of that, so it is settled at once. Small losses are spread over both phases. */
enum { LONG_PHASE_NS = 500 * 1000, SETTLE_EVERY_NS = 5 * 1000 * 1000 };

/* Whether the thread's last group may take another event. */
static bool has_room(const counter_thread *thread, const counter_thread *model) {
    size_t count = thread->group_count;
    return count > 0 && (!model || count > model->group_count ||
                         thread->groups[count - 1].size < model->groups[count - 1].size);
}

static void open_encoding(counter_thread *thread, const counter_thread *model,
                          const counter_encoding *encoding, counter_places *places) {
    pid_t tid = thread->opened_itself ? 0 : thread->tid;
    counter_group *group = &thread->groups[thread->group_count];
    if (has_room(thread, model) && counter_group_add(group - 1, encoding)) {
        group--;
    } else {
        int error = counter_group_open(group, thread->kernel, tid, encoding);
        if (error) {
            places->error = error;
            return;
        }
        thread->group_count++;
    }
    places->places[places->count].group = group;
    places->places[places->count++].member = group->size - 1;
}

static void open_kind(counter_thread *thread, const counter_thread *model, unsigned kind) {
    for (size_t index = 0; index < thread->plan->event_count; index++) {
        const counter_event *event = &thread->plan->events[index];
        for (size_t i = 0; i < event->encoding_count; i++)
            if (event->encodings[i].kind == kind)
                open_encoding(thread, model, &event->encodings[i], &thread->events[index]);
    }
}

/* Opens the groups disabled. None is larger than its counterpart in `model`, if that is given. */
static counter_thread *open_groups(const counter_kernel *kernel, const counter_plan *plan,
                                   pid_t tid, const counter_thread *model) {
    size_t bytes = sizeof(counter_thread);
    bool wants_usage = false;
    for (size_t i = 0; i < plan->event_count; i++) {
        bytes += plan->events[i].encoding_count * sizeof(counter_group);
        wants_usage |= plan->events[i].encoding_count == 0;
    }
    counter_thread *thread =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (thread == MAP_FAILED)
        return NULL;
    *thread = (counter_thread){
        .kernel = kernel,
        .plan = plan,
        .mapped_bytes = bytes,
        .tid = tid ? tid : gettid(),
        .opened_itself = tid == 0,
        .opener = pthread_self(),
        .wants_usage = wants_usage,
    };
    for (unsigned kind = 0; kind <= plan->kinds; kind++)
        open_kind(thread, model, kind);
    return thread;
}

/* Whether a group fits the PMU shows only on a thread that runs, and another thread may be asleep.
 * So its events are grouped as the caller's would be. */
counter_thread *counter_thread_open_on(const counter_kernel *kernel, const counter_plan *plan,
                                       pid_t tid) {
    counter_thread *model = tid ? open_groups(kernel, plan, 0, NULL) : NULL;
    counter_thread *thread = model || !tid ? open_groups(kernel, plan, tid, model) : NULL;
    counter_thread_close(model);
    if (!thread)
        return NULL;
    for (size_t i = 0; i < thread->group_count; i++)
        counter_group_enable(&thread->groups[i]);
    if (tid == 0)
        counter_watch_open(&thread->watch, kernel);
    return thread;
}

counter_thread *counter_thread_open(const counter_plan *plan, pid_t tid) {
    return counter_thread_open_on(&counter_kernel_linux, plan, tid);
}

void counter_thread_close(counter_thread *thread) {
    if (!thread)
        return;
    for (size_t i = 0; i < thread->group_count; i++)
        counter_group_close(&thread->groups[i]);
    counter_watch_close(&thread->watch);
    munmap(thread, thread->mapped_bytes);
}

static bool is_caller(const counter_thread *thread) {
    return thread->opened_itself && pthread_equal(thread->opener, pthread_self());
}

typedef struct {
    bool kept_cpu;         /* it was certainly not switched out */
    uint64_t disturbances; /* faults and context switches */
} usage_change;

static usage_change charge_usage(counter_thread *thread, bool own) {
    counter_usage now;
    if (!own && !thread->wants_usage)
        return (usage_change){0};
    if (!thread->kernel->usage(own ? 0 : thread->tid, &now)) {
        thread->usage_failed = true;
        return (usage_change){0};
    }
    uint64_t added[COUNTER_USAGE_FIELDS];
    for (size_t field = 0; field < COUNTER_USAGE_FIELDS; field++) {
        added[field] = now.fields[field] - thread->last_usage.fields[field];
        thread->usage[thread->phase].fields[field] += added[field];
    }
    thread->last_usage = now;
    return (usage_change){
        .kept_cpu = own && added[COUNTER_USAGE_SWITCHES] == 0,
        .disturbances = added[COUNTER_USAGE_SWITCHES] + added[COUNTER_USAGE_FAULTS],
    };
}

/* Divides the CPU time since the last settlement between the phases. The other phase gets its
 * pending wall time, scaled down if need be, and the current one the rest, so the sum is exact. */
static void settle_cpu_time(counter_thread *thread, bool own) {
    counter_cpu_time *time = &thread->cpu_time;
    uint64_t cpu_ns;
    if (!thread->kernel->cpu_ns(own ? 0 : thread->tid, &cpu_ns))
        return;
    counter_phase other = thread->phase == COUNTER_MUTATOR ? COUNTER_COLLECTOR : COUNTER_MUTATOR;
    uint64_t used_ns = cpu_ns - time->settled_cpu_ns;
    uint64_t other_ns = time->pending_ns[other];
    uint64_t pending_ns = other_ns + time->pending_ns[thread->phase];
    if (pending_ns > used_ns)
        other_ns = other_ns * used_ns / pending_ns;
    time->settled_ns[other] += other_ns;
    time->settled_ns[thread->phase] += used_ns - other_ns;
    memset(time->pending_ns, 0, sizeof time->pending_ns);
    time->settled_cpu_ns = cpu_ns;
    time->settled_wall_ns = time->last_wall_ns = thread->kernel->now_ns();
}

static void end_phase(counter_thread *thread, bool settle) {
    bool own = is_caller(thread);
    for (size_t i = 0; i < thread->group_count; i++)
        counter_group_charge(&thread->groups[i], thread->phase, own);

    /* Read the clock first, so that the checks below see any context switch before the reading. */
    counter_cpu_time *time = &thread->cpu_time;
    uint64_t wall_ns = thread->kernel->now_ns();
    bool is_short = wall_ns - time->last_wall_ns < LONG_PHASE_NS;
    settle |= !is_short || wall_ns - time->settled_wall_ns >= SETTLE_EVERY_NS;

    bool quiet = own && counter_watch_was_quiet(&thread->watch);
    usage_change change =
        quiet && !settle ? (usage_change){.kept_cpu = true} : charge_usage(thread, own);
    if (change.kept_cpu && is_short) {
        time->pending_ns[thread->phase] += wall_ns - time->last_wall_ns;
        time->last_wall_ns = wall_ns;
    }
    if (settle || !change.kept_cpu)
        settle_cpu_time(thread, own);
    counter_watch_adapt(&thread->watch, change.disturbances);
}

void counter_thread_start(counter_thread *thread, counter_phase phase) {
    bool own = is_caller(thread);
    thread->phase = phase;
    charge_usage(thread, own);
    settle_cpu_time(thread, own);
    memset(thread->usage, 0, sizeof thread->usage);
    memset(thread->cpu_time.settled_ns, 0, sizeof thread->cpu_time.settled_ns);
    for (size_t i = 0; i < thread->group_count; i++)
        counter_group_restart(&thread->groups[i], own);
    thread->started = thread->counting = true;
}

void counter_thread_switch(counter_thread *thread, counter_phase phase) {
    if (!thread->counting || phase == thread->phase)
        return;
    end_phase(thread, false);
    thread->phase = phase;
}

void counter_thread_stop(counter_thread *thread) {
    if (thread->counting)
        end_phase(thread, true);
    thread->counting = false;
}

uint64_t counter_thread_cpu_ns(const counter_thread *thread, counter_phase phase) {
    return thread->cpu_time.settled_ns[phase];
}
