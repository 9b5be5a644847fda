#include "workloads/core/release_timing.h"

#include "workloads/core/random.h"

#include <time.h>

enum {
    WORK_NS_PER_SAMPLE = 20000, /* a sample's clock readings cost under 1% of this */
    LEAST_SAMPLES = 10,
    /* A sample far above the mean was interrupted, or met something rare. If scaling it up would
     * add more than this to the estimate, it is counted once and not scaled. */
    MOST_NS_FROM_ONE_SAMPLE = 5000000,
    OUTLIER_OVER_MEAN = 16,
};

static int64_t now_ns(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Gaps are random, so that samples don't keep falling on one kind of structure. */
static void schedule(release_sample *sample) {
    sample->countdown = 1 + random_below(&sample->random, 2 * sample->mean_gap - 1);
    sample->due += sample->countdown;
}

void release_sample_restart(runner *self) {
    work_size size = self->work->workload->size(self->work);
    self->releases = (release_sample){
        .mean_gap = gc_max(1, WORK_NS_PER_SAMPLE * size.iteration_releases / size.iteration_ns),
        .random = random_stream(~self->work->seed, self->index)};
    schedule(&self->releases);
}

static int64_t release_and_time(runner *self, gc_ref dead, structure_releaser *releaser,
                                clockid_t clock) {
    int64_t first = now_ns(clock);
    int64_t second = now_ns(clock);
    int64_t start = now_ns(clock);
    releaser(self, dead);
    int64_t end = now_ns(clock);
    /* The clock's own cost is measured twice, in case a cache miss or an interrupt spoils one. */
    int64_t clock_ns = second - first < start - second ? second - first : start - second;
    return end - start - clock_ns;
}

static bool is_outlier(const release_sample *sample, int64_t ns) {
    return sample->mean_gap > 1 && ns > MOST_NS_FROM_ONE_SAMPLE / (int64_t)sample->mean_gap &&
           ns * (int64_t)sample->timed >= OUTLIER_OVER_MEAN * sample->timed_ns;
}

void release_sample_add(release_sample *sample, int64_t ns) {
    if (is_outlier(sample, ns)) {
        sample->exact_ns += ns;
        sample->due--;
    } else {
        sample->timed_ns += ns;
        sample->timed++;
    }
    schedule(sample);
}

/* If every release is timed, releases are long enough to justify the slower CPU-time clock, which
 * leaves out the time that the thread was descheduled. */
void release_as_sample(runner *self, gc_ref dead, structure_releaser *releaser) {
    clockid_t clock = self->releases.mean_gap > 1 ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID;
    release_sample_add(&self->releases, release_and_time(self, dead, releaser, clock));
}

void release_exactly(runner *self, gc_ref dead, structure_releaser *releaser) {
    self->releases.exact_ns += release_and_time(self, dead, releaser, CLOCK_THREAD_CPUTIME_ID);
}

bool release_estimate_ns(const runner *self, uint64_t *ns) {
    const release_sample *sample = &self->releases;
    uint64_t releases = sample->due - sample->countdown;
    if (sample->timed_ns <= 0 || (sample->timed < LEAST_SAMPLES && sample->timed < releases))
        return false;
    double mean_ns = (double)sample->timed_ns / (double)sample->timed;
    *ns = (uint64_t)(mean_ns * (double)releases + (double)sample->exact_ns);
    return true;
}
