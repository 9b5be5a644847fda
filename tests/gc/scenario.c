#include "tests/gc/scenario.h"

#include <setjmp.h>
#include <stdarg.h>
#include <sys/wait.h>

#include <cmocka.h>

enum { HANG_SECONDS = 240 };

hearsay heard;
uint64_t seed;
static outcome expected_outcome;

static void on_paused(const gc_pause *pause) {
    EXPECT(pause->start_ns >= heard.last.end_ns && pause->end_ns >= pause->start_ns);
    EXPECT(pause->heap.after_bytes <= pause->heap.before_bytes);
    EXPECT(pause->heap.committed_bytes <= pause->heap.max_bytes);
    heard.pauses++;
    heard.collected_bytes += pause->heap.before_bytes - pause->heap.after_bytes;
    heard.last = *pause;
}

static void on_failure(gc_failure failure, const char *why) {
    outcome found = failure == GC_OUT_OF_MEMORY ? RAN_OUT : FOUND_CORRUPT;
    if (found != expected_outcome)
        fprintf(stderr, "%s\n", why);
    _exit((int)found);
}

static _Noreturn void run_in_child(scenario *run, const gc_collector *collector) {
    static const int caught_by_cmocka[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};
    for (size_t i = 0; i < sizeof caught_by_cmocka / sizeof *caught_by_cmocka; i++)
        signal(caught_by_cmocka[i], SIG_DFL);
    alarm(HANG_SECONDS);
    gc_config config = {.collector = collector,
                        .listener = {.paused = on_paused, .fail = on_failure}};
    /* Every malloc is the same adapter, here with the library that the process already has. */
    if (collector->reclamation == GC_MANUAL)
        only_if(strcmp(collector->name, "glibc") == 0);
    else if (collector->load)
        only_if(!collector->load(&config, NULL).unavailable);
    run(&config);
    _exit(PASSED);
}

void expect_of_each_collector(scenario *run, outcome expected) {
    static const gc_collector *const collectors[] = {GC_FAMILY_COLLECTORS};
    bool applied = false;
    expected_outcome = expected;
    for (size_t i = 0; i < sizeof collectors / sizeof(gc_collector *); i++) {
        fflush(NULL);
        pid_t child = fork();
        assert_true(child >= 0);
        if (child == 0)
            run_in_child(run, collectors[i]);
        int status;
        assert_int_equal(waitpid(child, &status, 0), child);
        if (WIFSIGNALED(status))
            fail_msg("%s: %s", collectors[i]->name, strsignal(WTERMSIG(status)));
        if (WEXITSTATUS(status) == NOT_APPLICABLE)
            continue;
        if (WEXITSTATUS(status) != (int)expected)
            fail_msg("%s: outcome %d, not %d", collectors[i]->name, WEXITSTATUS(status), expected);
        applied = true;
    }
    if (!applied)
        skip();
}

void only_if(bool applies) {
    if (!applies)
        _exit(NOT_APPLICABLE);
}

bool collects(const gc_config *config) {
    return config->collector->reclamation == GC_TRACING;
}

bool is_built_in_collector(const gc_config *config) {
    return collects(config) && !config->collector->outside;
}

gc_heap *create_heap(gc_config *config, size_t bytes, unsigned threads) {
    config->max_bytes = collects(config) ? bytes : 2048 * GC_MIB;
    if (config->min_bytes == 0)
        config->min_bytes = config->max_bytes;
    config->threads = threads;
    if (config->cpus == 0)
        config->cpus = threads;
    return gc_heap_create(config);
}
