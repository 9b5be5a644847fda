#include "tests/support/fake_pmu.h"

#include <errno.h>
#include <glib.h>
#include <string.h>

enum { MAX_EVENTS = 128, TURN_NS = 1000 * 1000, PMC_WIDTH = 48, CALL_NS = 100 };
/* Two ticks of the TSC in a nanosecond. */
enum { TIME_SHIFT = 10, TIME_MULT = 512 };

typedef struct {
    bool open, enabled, on_pmu, has_ring, of_sleeper;
    int leader;
    uint32_t pmu;
    uint64_t config, count, enabled_ns, running_ns;
    counter_page page;
} fake_event;

fake_pmu_state fake_pmu;
static fake_event events[MAX_EVENTS];
static int event_count;

void fake_pmu_reset(void) {
    fake_pmu = (fake_pmu_state){.counters = 8, .current_type = FAKE_CORE_TYPE, .wall_ns = 1 << 30};
    event_count = 0;
}

uint64_t fake_pmu_rate(uint64_t config) {
    return (config & 0xff) + 1;
}

static unsigned group_size(int leader) {
    unsigned size = 0;
    for (int i = 0; i < event_count; i++)
        size += events[i].open && events[i].leader == leader;
    return size;
}

/* As in the kernel, the list rotates, and the first group that does not fit ends it. */
static void schedule_groups(void) {
    int waiting[MAX_EVENTS];
    unsigned count = 0, free_counters = fake_pmu.counters - fake_pmu.held_counters;
    for (int i = 0; i < event_count; i++) {
        events[i].on_pmu = events[i].enabled && events[i].pmu == PERF_TYPE_SOFTWARE;
        if (events[i].enabled && events[i].pmu == fake_pmu.current_type)
            waiting[count++] = i;
    }
    for (unsigned i = 0; i < count; i++) {
        int leader = waiting[(i + fake_pmu.cpu_ns / TURN_NS) % count];
        if (group_size(leader) > free_counters)
            break;
        free_counters -= group_size(leader);
        events[leader].on_pmu = true;
    }
}

/* A hardware counter starts below zero and counts up. */
static uint64_t raw_counter(const fake_event *event) {
    return event->count % 1000 - 500;
}

/* Each page is left as if it were written a little while ago. */
static void update_pages(void) {
    enum { AGE_NS = 50 };
    schedule_groups();
    for (int i = 0; i < event_count; i++) {
        const fake_event *leader = &events[events[i].leader];
        counter_page *page = &events[i].page;
        page->lock += 2;
        page->cap_user_rdpmc = page->cap_user_time = fake_pmu.rdpmc;
        page->index = leader->on_pmu ? (uint32_t)i + 1 : 0;
        page->offset = (int64_t)(events[i].count - raw_counter(&events[i]));
        page->pmc_width = PMC_WIDTH;
        page->time_enabled = leader->enabled_ns - AGE_NS;
        page->time_running = leader->running_ns - AGE_NS;
        page->time_shift = TIME_SHIFT;
        page->time_mult = TIME_MULT;
        page->time_offset = AGE_NS - fake_pmu.wall_ns;
    }
}

void fake_pmu_run(uint64_t duration_ns, unsigned intensity) {
    while (duration_ns > 0) {
        uint64_t step_ns = MIN(duration_ns, TURN_NS - fake_pmu.cpu_ns % TURN_NS);
        schedule_groups();
        for (fake_event *event = events; event < events + event_count; event++) {
            event->enabled_ns += event->enabled ? step_ns : 0;
            event->running_ns += event->on_pmu ? step_ns : 0;
            if (events[event->leader].on_pmu)
                event->count += step_ns * intensity * fake_pmu_rate(event->config);
        }
        fake_pmu.wall_ns += step_ns;
        fake_pmu.cpu_ns += step_ns;
        duration_ns -= step_ns;
    }
    update_pages();
}

static void write_records(uint64_t count) {
    for (fake_event *event = events; event < events + event_count; event++) {
        if (event->has_ring && event->enabled) {
            event->page.data_head += count * sizeof(struct perf_event_header);
            fake_pmu.records += count;
        }
    }
}

void fake_pmu_fault(uint64_t count) {
    fake_pmu.usage.fields[COUNTER_USAGE_FAULTS] += count;
    write_records(count);
}

void fake_pmu_sleep(uint64_t duration_ns) {
    write_records(2);
    fake_pmu.wall_ns += duration_ns;
    fake_pmu.usage.fields[COUNTER_USAGE_SWITCHES]++;
    update_pages();
}

static uint32_t pmu_of(const struct perf_event_attr *attributes) {
    if (attributes->type != PERF_TYPE_HARDWARE && attributes->type != PERF_TYPE_HW_CACHE)
        return attributes->type;
    uint32_t named = (uint32_t)(attributes->config >> PERF_PMU_TYPE_SHIFT);
    return named ? named : FAKE_CORE_TYPE;
}

static int fake_open(struct perf_event_attr *attributes, pid_t tid, int leader) {
    uint32_t pmu = pmu_of(attributes);
    if (fake_pmu.open_error && (!fake_pmu.refusing_type || fake_pmu.refusing_type == pmu) &&
        (!fake_pmu.refused_event || fake_pmu.refused_event == fake_pmu_rate(attributes->config)))
        return -fake_pmu.open_error;
    if (leader >= 0 && (events[leader].pmu != pmu || group_size(leader) == fake_pmu.counters))
        return -EINVAL;
    g_assert(event_count < MAX_EVENTS && attributes->disabled == (leader < 0));
    events[event_count] =
        (fake_event){.open = true,
                     .leader = leader < 0 ? event_count : leader,
                     .pmu = pmu,
                     .of_sleeper = tid != 0,
                     .config = attributes->config,
                     .has_ring = attributes->context_switch && attributes->sample_period == 1};
    fake_pmu.open_descriptors++;
    return event_count++;
}

static int fake_close(int descriptor) {
    g_assert(events[descriptor].open);
    events[descriptor].open = events[descriptor].enabled = false;
    fake_pmu.open_descriptors--;
    return 0;
}

static bool fake_enable(int leader, bool on) {
    events[leader].enabled = on;
    fake_pmu_run(events[leader].has_ring || events[leader].of_sleeper ? 0 : CALL_NS, 1);
    return true;
}

static ssize_t fake_read(int leader, void *buffer, size_t size) {
    fake_pmu.system_calls++;
    uint64_t reply[3 + MAX_EVENTS] = {0, events[leader].enabled_ns, events[leader].running_ns};
    for (int i = 0; i < event_count; i++)
        if (events[i].open && events[i].leader == leader)
            reply[3 + reply[0]++] = events[i].count;
    size_t bytes = (3 + reply[0]) * sizeof *reply;
    if (fake_pmu.reads_fail || size < bytes)
        return -1;
    memcpy(buffer, reply, bytes);
    return (ssize_t)bytes;
}

static counter_page *fake_map(int descriptor, size_t pages) {
    fake_pmu.mapped_pages += pages;
    return &events[descriptor].page;
}

static void fake_unmap(counter_page *page, size_t pages) {
    fake_pmu.mapped_pages -= pages;
}

static uint64_t fake_read_pmc(uint32_t counter) {
    g_assert(fake_pmu.rdpmc && events[events[counter].leader].on_pmu);
    return (raw_counter(&events[counter]) + fake_pmu.rdpmc_lies) & ((1ULL << PMC_WIDTH) - 1);
}

static uint64_t fake_read_tsc(void) {
    return fake_pmu.wall_ns * 2;
}

static bool fake_usage(pid_t tid, counter_usage *usage) {
    fake_pmu.system_calls++;
    *usage = fake_pmu.usage;
    return !fake_pmu.reads_fail;
}

static bool fake_cpu_ns(pid_t tid, uint64_t *cpu_ns) {
    fake_pmu.system_calls++;
    *cpu_ns = fake_pmu.cpu_ns;
    return true;
}

static uint64_t fake_now_ns(void) {
    return fake_pmu.wall_ns;
}

const counter_kernel fake_pmu_kernel = {
    .open = fake_open,
    .close = fake_close,
    .enable = fake_enable,
    .read = fake_read,
    .map = fake_map,
    .unmap = fake_unmap,
    .read_pmc = fake_read_pmc,
    .read_tsc = fake_read_tsc,
    .usage = fake_usage,
    .cpu_ns = fake_cpu_ns,
    .now_ns = fake_now_ns,
};
