#include "platforms/probes/counter_group.h"

#include <stdatomic.h>
#include <string.h>

/* The kernel's clock and its conversion of the TSC round differently. */
enum { CLOCK_SLACK_NS = 1000 };

static int open_event(const counter_group *group, const counter_encoding *encoding) {
    bool leads = group->size == 0;
    bool user_only = encoding->excluded & COUNTER_EXCLUDE_KERNEL;
    struct perf_event_attr attributes = {
        .size = sizeof attributes,
        .type = encoding->type,
        .config = encoding->config,
        .config1 = encoding->config1,
        .read_format =
            PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .disabled = leads,
        .exclude_user = (encoding->excluded & COUNTER_EXCLUDE_USER) != 0,
        .exclude_kernel = user_only,
        .exclude_hv = user_only,
    };
    return group->kernel->open(&attributes, group->tid, leads ? -1 : group->descriptors[0]);
}

static bool read_from_kernel(const counter_group *group, counter_reading *reading) {
    struct {
        uint64_t size;
        counter_reading reading;
    } reply = {0};
    size_t bytes = sizeof reply - (COUNTER_GROUP_MAX - group->size) * sizeof(uint64_t);
    if (group->kernel->read(group->descriptors[0], &reply, bytes) != (ssize_t)bytes)
        return false;
    *reading = reply.reading;
    return true;
}

static uint64_t ns_since_page_update(const volatile counter_page *page, uint64_t tsc) {
    uint64_t whole = tsc >> page->time_shift;
    uint64_t part = tsc - (whole << page->time_shift);
    return page->time_offset + whole * page->time_mult +
           ((part * page->time_mult) >> page->time_shift);
}

static uint64_t sign_extend(uint64_t value, unsigned width) {
    return (uint64_t)((int64_t)(value << (64 - width)) >> (64 - width));
}

/* This follows the protocol in perf_event_open(2). It fails while the event is off the PMU. */
static bool read_member_directly(const counter_group *group, size_t member,
                                 counter_reading *reading) {
    const volatile counter_page *page = group->pages[member];
    uint32_t version;
    do {
        version = page->lock;
        /* Both fences pair with the kernel's update of the page, which interrupts this thread. */
        atomic_signal_fence(memory_order_seq_cst);
        uint32_t index = page->index;
        if (index == 0 || !page->cap_user_rdpmc || !page->cap_user_time)
            return false;
        reading->counts[member] = (uint64_t)page->offset +
                                  sign_extend(group->kernel->read_pmc(index - 1), page->pmc_width);
        if (member == 0) {
            uint64_t passed_ns = ns_since_page_update(page, group->kernel->read_tsc());
            reading->enabled_ns = page->time_enabled + passed_ns;
            reading->running_ns = page->time_running + passed_ns;
        }
        atomic_signal_fence(memory_order_seq_cst);
    } while (page->lock != version);
    return true;
}

static bool read_directly(const counter_group *group, counter_reading *reading) {
    for (size_t member = 0; member < group->size; member++)
        if (!read_member_directly(group, member, reading))
            return false;
    return true;
}

/* The kernel accepts a group that would fit an idle PMU. If the NMI watchdog holds a counter, such
 * a group may never run, and only trying it tells. */
static bool gets_on_pmu(const counter_group *group) {
    counter_reading before, after;
    bool tried =
        read_from_kernel(group, &before) && group->kernel->enable(group->descriptors[0], true) &&
        group->kernel->enable(group->descriptors[0], false) && read_from_kernel(group, &after);
    return tried && after.running_ns > before.running_ns;
}

int counter_group_open(counter_group *group, const counter_kernel *kernel, pid_t tid,
                       const counter_encoding *leader) {
    *group =
        (counter_group){.kernel = kernel, .tid = tid, .kind = leader->kind, .type = leader->type};
    int descriptor = open_event(group, leader);
    if (descriptor < 0)
        return -descriptor;
    group->descriptors[group->size++] = descriptor;
    group->leader_runs = group->kind != 0 && gets_on_pmu(group);
    return 0;
}

bool counter_group_add(counter_group *group, const counter_encoding *member) {
    bool same_pmu =
        member->kind == group->kind && (group->kind != 0 || member->type == group->type);
    if (!same_pmu || group->size == COUNTER_GROUP_MAX)
        return false;
    int descriptor = open_event(group, member);
    if (descriptor < 0)
        return false;
    group->descriptors[group->size++] = descriptor;
    if (!group->leader_runs || gets_on_pmu(group))
        return true;
    group->kernel->close(group->descriptors[--group->size]);
    return false;
}

static bool in_order(const counter_reading *first, const counter_reading *second, size_t size) {
    for (size_t member = 0; member < size; member++)
        if (first->counts[member] > second->counts[member])
            return false;
    return first->enabled_ns <= second->enabled_ns + CLOCK_SLACK_NS &&
           first->running_ns <= second->running_ns + CLOCK_SLACK_NS;
}

/* Hypervisors emulate rdpmc, so it is trusted only if its value lies between two read()s. */
static bool can_read_directly(counter_group *group) {
    if (group->kind == 0 || group->tid != 0 || !group->kernel->read_pmc)
        return false;
    for (size_t member = 0; member < group->size; member++)
        if (!(group->pages[member] = group->kernel->map(group->descriptors[member], 1)))
            return false;
    counter_reading before, direct = {0}, after;
    return read_from_kernel(group, &before) && read_directly(group, &direct) &&
           read_from_kernel(group, &after) && in_order(&before, &direct, group->size) &&
           in_order(&direct, &after, group->size);
}

void counter_group_enable(counter_group *group) {
    group->failed = !group->kernel->enable(group->descriptors[0], true);
    group->direct = !group->failed && can_read_directly(group);
}

void counter_group_close(counter_group *group) {
    while (group->size > 0) {
        size_t member = --group->size;
        if (group->pages[member])
            group->kernel->unmap(group->pages[member], 1);
        group->kernel->close(group->descriptors[member]);
    }
}

void counter_group_charge(counter_group *group, counter_phase phase, bool own) {
    counter_reading now = {0};
    if (!(own && group->direct && read_directly(group, &now)) && !read_from_kernel(group, &now)) {
        group->failed = true;
        return;
    }
    counter_reading *sum = &group->phases[phase];
    sum->enabled_ns += now.enabled_ns - group->last.enabled_ns;
    sum->running_ns += now.running_ns - group->last.running_ns;
    for (size_t member = 0; member < group->size; member++)
        sum->counts[member] += now.counts[member] - group->last.counts[member];
    group->last = now;
}

void counter_group_restart(counter_group *group, bool own) {
    counter_group_charge(group, COUNTER_MUTATOR, own);
    memset(group->phases, 0, sizeof group->phases);
}
