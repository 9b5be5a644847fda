#include "platforms/probes/counter_watch.h"

/* The mapping is one metadata page, which holds the head, and the smallest ring of one page. */
enum { RING_PAGES = 2 };

/* A record costs about as much as the system call that the watch saves at a phase change. The two
 * thresholds differ so that the event is not turned on and off all the time. */
enum { WINDOW_CHANGES = 64, ON_BELOW = WINDOW_CHANGES / 4, OFF_ABOVE = WINDOW_CHANGES };

/* This differs from any real head, so that the next check reports a change. */
#define NO_HEAD UINT64_MAX

/* No ordering is needed: the kernel writes it on this thread, and no record is read. */
static uint64_t read_head(const counter_watch *watch) {
    return ((const volatile counter_page *)watch->ring)->data_head;
}

void counter_watch_open(counter_watch *watch, const counter_kernel *kernel) {
    /* Context-switch records, unlike the counts, need no permission to observe the kernel. */
    struct perf_event_attr attributes = {
        .size = sizeof attributes,
        .type = PERF_TYPE_SOFTWARE,
        .config = PERF_COUNT_SW_PAGE_FAULTS,
        .sample_period = 1,
        .context_switch = 1,
        .disabled = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    *watch = (counter_watch){.kernel = kernel, .descriptor = kernel->open(&attributes, 0, -1)};
    if (watch->descriptor < 0)
        return;
    /* Mapped read-only, the ring overwrites itself and never fills. */
    watch->ring = kernel->map(watch->descriptor, RING_PAGES);
    if (watch->ring)
        watch->head = read_head(watch); /* faults the page in before counting starts */
    else
        kernel->close(watch->descriptor);
}

void counter_watch_close(counter_watch *watch) {
    if (!watch->ring)
        return;
    watch->kernel->unmap(watch->ring, RING_PAGES);
    watch->kernel->close(watch->descriptor);
}

bool counter_watch_was_quiet(counter_watch *watch) {
    if (!watch->on)
        return false;
    uint64_t before = watch->head;
    watch->head = read_head(watch);
    return watch->head == before;
}

void counter_watch_adapt(counter_watch *watch, uint64_t disturbances) {
    watch->disturbances += disturbances;
    if (++watch->changes < WINDOW_CHANGES && watch->disturbances <= OFF_ABOVE)
        return;
    bool on = watch->on ? watch->disturbances <= OFF_ABOVE : watch->disturbances < ON_BELOW;
    if (watch->ring && on != watch->on) {
        watch->on = watch->kernel->enable(watch->descriptor, on) && on;
        watch->head = NO_HEAD;
    }
    watch->changes = watch->disturbances = 0;
}
