#include "platforms/noise.h"

#include "platforms/probes/binding.h"
#include "platforms/probes/clock.h"

#include <errno.h>

noise noise_watch_clock(uint64_t (*now_ns)(void), uint64_t duration_ns) {
    noise seen = {0};
    for (uint64_t last_ns = now_ns(); seen.duration_ns < duration_ns;) {
        uint64_t gap_ns = now_ns() - last_ns;
        last_ns += gap_ns;
        seen.duration_ns += gap_ns;
        seen.longest_gap_ns = MAX(seen.longest_gap_ns, gap_ns);
        if (gap_ns > NOISE_GAP_NS) {
            seen.gaps++;
            seen.lost_ns += gap_ns;
        }
    }
    return seen;
}

typedef struct {
    unsigned cpu;
    uint64_t duration_ns;
    noise *measured;
} watch;

/* Returns an errno. */
static gpointer watch_pinned(gpointer context) {
    const watch *job = context;
    if (!binding_pin_thread(&job->cpu, 1))
        return GINT_TO_POINTER(errno);
    *job->measured = noise_watch_clock(clock_now_ns, job->duration_ns);
    return GINT_TO_POINTER(0);
}

bool noise_measure(unsigned cpu, uint64_t duration_ns, noise *measured, GError **error) {
    watch job = {cpu, duration_ns, measured};
    GThread *thread = g_thread_try_new("noise", watch_pinned, &job, error);
    if (!thread)
        return false;
    int failure = GPOINTER_TO_INT(g_thread_join(thread));
    if (failure)
        g_set_error(error, PLATFORM_ERROR, PLATFORM_ERROR_SYSTEM,
                    "can't pin a thread to CPU %u: %s", cpu, g_strerror(failure));
    return !failure;
}
