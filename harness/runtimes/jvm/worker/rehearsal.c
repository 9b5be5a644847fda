#include "harness/runtimes/jvm/worker/rehearsal.h"

#include "harness/runtimes/jvm/worker/tasks.h"
#include "platforms/probes/clock.h"

enum {
    ROUND_NS = 8 * 1000 * 1000, /* nominal: a JVM takes two to four times as long */
    QUIET_NS = 2 * 1000 * 1000, /* of compiling in a round: no hot loop compiles this fast */
    QUIET_ROUNDS = 8,
    LONGEST_S = 10,
    POLL_US = 1000,
};

/* The outermost loops are compiled last, by HotSpot once they have gone round 15,000 times. A trial
 * of few batches never gets there, and a slow one is not worth waiting for. */
enum { HOT_BATCHES = 20000, FEW_BATCHES = 2000, MOST_ROUNDS_TO_HEAT = 60 };

Rehearsal rehearsal_plan(const JvmRequest *request, const json_t *size) {
    const char *asked = keys_text(request->words, "gc.jit");
    bool weak = g_strcmp0(keys_text(request->words, "scaling"), "weak") == 0;
    uint64_t threads = MAX(1, keys_number(request->words, "threads"));
    uint64_t each = MAX(1, ROUND_NS / MAX(1, member_count(size, "iteration_ns")) / threads);
    uint64_t batch = MAX(1, member_count(size, "latency_batch"));
    uint64_t trial_batches = member_count(size, "count") / batch * (weak ? threads : 1);
    uint64_t heating_rounds = HOT_BATCHES * batch / (each * threads) + 1;
    return (Rehearsal){
        .wanted = asked ? g_str_equal(asked, "warm") : member_count(size, "warmup") > 0,
        .count = weak ? each : each * threads,
        .least_rounds = trial_batches < FEW_BATCHES ? 0 : MIN(heating_rounds, MOST_ROUNDS_TO_HEAT),
    };
}

/* The CPU time of the compilers so far, once they have emptied their queues. */
static uint64_t await_compilers(const GArray *tasks, uint64_t deadline_ns) {
    uint64_t total_ns = 0;
    for (guint i = 0; i < tasks->len; i++) {
        const Task *task = &g_array_index(tasks, Task, i);
        if (task->role != THREAD_COMPILER)
            continue;
        while (thread_is_runnable(task->id) && clock_now_ns() < deadline_ns)
            g_usleep(POLL_US);
        uint64_t ns = 0;
        total_ns += thread_cpu_ns(task->id, &ns) ? ns : 0;
    }
    return total_ns;
}

unsigned rehearsal_conduct(Rehearsal plan, Twin *twin, pid_t process, const GArray *mutators) {
    uint64_t deadline_ns = clock_now_ns() + LONGEST_S * NS_PER_S, compiled_ns = 0;
    for (unsigned rounds = 0, quiet = 0;; rounds++) {
        json_decref(twin_await(twin, "rehearse", -1));
        if (rounds > 0) {
            g_autoptr(GArray) tasks = tasks_list(process, mutators);
            uint64_t before_ns = compiled_ns;
            compiled_ns = await_compilers(tasks, deadline_ns);
            quiet = compiled_ns < before_ns + QUIET_NS ? quiet + 1 : 0;
        }
        bool again = plan.wanted && (quiet < QUIET_ROUNDS || rounds < plan.least_rounds) &&
                     clock_now_ns() < deadline_ns;
        twin_answer(twin, again);
        if (!again)
            return rounds;
    }
}
