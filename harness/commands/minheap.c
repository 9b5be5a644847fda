#include "harness/commands/commands.h"
#include "harness/commands/measure.h"
#include "harness/run/heap_search.h"

int command_minheap(int argc, char **argv) {
    static const Method method = {
        "Finds the smallest heap that each configuration runs in, to 2%.\n\n"
        "The options are those of `gcstress run`. The search starts at --heap, and a heap must\n"
        "work --reps times in a row. With --keep-promise, it finds the smallest in which a\n"
        "real-time collector finishes every cycle on schedule.\n\n"
        "  gcstress minheap --gc gen,marksweep,semispace --live 32M -o runs/least",
        PLAN_SEARCH,
        heap_search_estimate_s,
        heap_search_run,
        NULL,
        NULL};
    return command_measure(argc, argv, &method);
}
