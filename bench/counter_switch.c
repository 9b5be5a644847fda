/* What one change between mutator and collector costs, for several counter plans. A pause makes
 * two.
 *
 *   counter_switch [PLAN]...     plans as in platforms/probes/counter_plan.h */
#include "platforms/probes/clock.h"
#include "platforms/probes/counters.h"

#include <stdlib.h>

enum { ROUNDS = 101, SWITCHES = 2000 };

#define USAGE ",page-faults@u0,context-switches@u3"

static const struct {
    const char *name, *plan;
} usual_plans[] = {
    {"none (CPU time only)", ""},
    {"default", "1,cycles@p1.0.0.0.2,instructions@p1.0.1.0.2,llc-misses@p1.0.3.0.2,"
                "dtlb-misses@p1.3.10003.0.2,branch-misses@p1.0.5.0.2" USAGE},
    {"a group that needs read()", "1,task-clock@p0.1.1.0.2" USAGE},
};

static int compare_times(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static bool measure(const char *name, const char *text) {
    static counter_plan plan;
    counter_thread *thread = counter_plan_parse(&plan, text) ? counter_thread_open(&plan, 0) : NULL;
    if (!thread) {
        fprintf(stderr, "\"%s\" is not a counter plan\n", text);
        return false;
    }
    uint64_t round_ns[ROUNDS];
    counter_thread_start(thread, COUNTER_MUTATOR);
    for (size_t round = 0; round < ROUNDS; round++) {
        uint64_t start_ns = clock_now_ns();
        for (size_t i = 0; i < SWITCHES; i++)
            counter_thread_switch(thread, i % 2 ? COUNTER_MUTATOR : COUNTER_COLLECTOR);
        round_ns[round] = clock_now_ns() - start_ns;
    }
    counter_thread_stop(thread);

    size_t counted = 0;
    for (size_t event = 0; event < plan.event_count; event++)
        counted += counters_sum(event, &thread, 1).total.known;
    qsort(round_ns, ROUNDS, sizeof *round_ns, compare_times);
    uint64_t median_ns = round_ns[ROUNDS / 2];
    printf("%-28s %6.0f ns a change, %zu of %zu events counted\n", name,
           (double)median_ns / SWITCHES, counted, plan.event_count);
    counter_thread_close(thread);
    return true;
}

int main(int argc, char **argv) {
    bool measured = true;
    for (size_t i = 0; argc == 1 && i < sizeof usual_plans / sizeof *usual_plans; i++)
        measured &= measure(usual_plans[i].name, usual_plans[i].plan);
    for (int i = 1; i < argc; i++)
        measured &= measure(argv[i], argv[i]);
    return measured ? EXIT_SUCCESS : EXIT_FAILURE;
}
