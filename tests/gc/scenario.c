#include "tests/gc/scenario.h"

#include "gc/family.h"

#include <setjmp.h>
#include <stdarg.h>
#include <sys/wait.h>

#include <cmocka.h>

/* The runner of mutants sets a shorter time. */
#ifndef HANG_SECONDS
#define HANG_SECONDS 240
#endif

hearsay heard;
uint64_t seed;
static outcome expected_outcome;
static bool may_shrink; /* as only an outside collector's heap does */

static void on_paused(const gc_pause *pause) {
    EXPECT(pause->start_ns >= heard.last.end_ns && pause->end_ns >= pause->start_ns);
    EXPECT(pause->heap.after_bytes <= pause->heap.before_bytes);
    EXPECT(pause->heap.committed_bytes <= pause->heap.max_bytes);
    EXPECT(pause->heap.committed_bytes >= heard.last.heap.committed_bytes || may_shrink);
    EXPECT(pause->young.after_bytes <= pause->heap.after_bytes);
    EXPECT(pause->young.before_bytes <= pause->heap.before_bytes);
    heard.pauses++;
    heard.finishing_pauses += pause->cycles > 0;
    heard.kinds[pause->kind]++;
    heard.collected_bytes += pause->heap.before_bytes - pause->heap.after_bytes;
    heard.last = *pause;
}

static void on_failure(gc_failure failure, const char *why) {
    outcome found = failure == GC_OUT_OF_MEMORY ? RAN_OUT : FOUND_CORRUPT;
    if (found != expected_outcome)
        fprintf(stderr, "%s\n", why);
    _exit((int)found);
}

/* False if the design needs another family's fast paths. */
static bool configure(gc_config *config, const char *design) {
    static char text[256];
    char *words = text;
    snprintf(text, sizeof text, "%s", design);
    const char *name = strsep(&words, " ");
    *config = (gc_config){.listener = {.paused = on_paused, .fail = on_failure}};
    for (const gc_collector *const *each = gc_family_collectors; *each; each++)
        if (strcmp((*each)->name, name) == 0)
            config->collector = *each;
    if (!config->collector)
        return false;
    gc_settings_reset(config->options, config->collector->options);
    for (const char *word; (word = strsep(&words, " "));)
        EXPECT(gc_settings_parse(config->options, config->collector->options, word));
    gc_config configured = *config;
    EXPECT(!gc_configure(&configured));
    return !configured.family || strcmp(configured.family, gc_family_name) == 0;
}

static _Noreturn void run_in_child(scenario *run, const char *design) {
    static const int caught_by_cmocka[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};
    for (size_t i = 0; i < sizeof caught_by_cmocka / sizeof *caught_by_cmocka; i++)
        signal(caught_by_cmocka[i], SIG_DFL);
    alarm(HANG_SECONDS);
    gc_config config;
    only_if(configure(&config, design));
    if (config.collector->load && config.collector->reclamation != GC_MANUAL) {
#ifdef __SANITIZE_THREAD__
        only_if(false); /* ThreadSanitizer holds back the signals with which Boehm stops threads. */
#endif
        EXPECT(!config.collector->load(&config, NULL).unavailable);
    }
    run(&config);
    _exit(PASSED);
}

/* Returns whether the scenario applies to the design. */
static bool expect_of(const expectation *given, const char *design) {
    fflush(NULL);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0)
        run_in_child(given->run, design);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (WIFSIGNALED(status))
        fail_msg("%s: %s", design, strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) != NOT_APPLICABLE && WEXITSTATUS(status) != (int)given->expected)
        fail_msg("%s: outcome %d, not %d", design, WEXITSTATUS(status), given->expected);
    return WEXITSTATUS(status) != NOT_APPLICABLE;
}

/* Every malloc is the same adapter, so the first stands for all. */
static bool expect_of_family(const expectation *given) {
    bool applied = false;
    for (const gc_collector *const *each = gc_family_collectors; *each; each++)
        if (each == gc_family_collectors || !(*each)->load)
            applied |= expect_of(given, (*each)->name);
    return applied;
}

void run_expectation(void **state) {
    const expectation *given = *state;
    bool applied = false;
    expected_outcome = given->expected;
    for (const char *const *design = given->designs; *design; design++)
        applied |= strcmp(*design, EACH_OF_THE_FAMILY) == 0 ? expect_of_family(given)
                                                            : expect_of(given, *design);
    if (!applied)
        skip();
}

void only_if(bool applies) {
    if (!applies)
        _exit(NOT_APPLICABLE);
}

bool collects(const gc_config *config) {
    return gc_collects(config->collector);
}

bool is_built_in_collector(const gc_config *config) {
    return collects(config) && !config->collector->outside;
}

gc_heap *create_heap(gc_config *config, size_t bytes, unsigned threads) {
#ifdef __SANITIZE_THREAD__
    /* One thread has no races, and ThreadSanitizer is slow. */
    only_if(threads > 1 || config->spare_cpus > 0 || config->collector->concurrent);
#endif
    config->max_bytes = collects(config) ? bytes : 2048 * GC_MIB;
    if (config->min_bytes == 0)
        config->min_bytes = config->max_bytes;
    may_shrink = config->collector->outside;
    config->threads = threads;
    if (config->cpus == 0)
        config->cpus = threads;
    return gc_heap_create(config);
}

uint64_t statistic(gc_heap *heap, const char *name) {
    gc_totals totals = gc_heap_totals(heap);
    for (const gc_statistic *each = totals.statistics;; each++) {
        EXPECT(each->name);
        if (strcmp(each->name, name) == 0)
            return each->value;
    }
}

gc_ref new_link(gc_mutator *mutator) {
    return gc_alloc(mutator, SITE_LINK, LINK_SLOTS, LINK_BYTES);
}

void extend_chain(gc_mutator *mutator, gc_handle chain, uint64_t links) {
    for (uint64_t i = 0; i < links; i++) {
        gc_ref link = new_link(mutator);
        gc_init(mutator, link, LINK_NEXT, gc_get(chain));
        gc_store_word(link, LINK_NUMBER, i);
        gc_set(chain, link);
    }
}

void expect_chain(gc_ref link, uint64_t links) {
    for (; links > 0; link = gc_load(link, LINK_NEXT))
        EXPECT(gc_load_word(link, LINK_NUMBER) == --links);
    EXPECT(gc_is_null(link));
}

void churn(gc_mutator *mutator, size_t bytes) {
    for (size_t i = 0; i < bytes / LINK_SIZE; i++) {
        gc_release(mutator, gc_alloc(mutator, SITE_GARBAGE, LINK_SLOTS, LINK_BYTES));
        gc_poll(mutator);
    }
}

void churn_until_pause(gc_mutator *mutator) {
    for (uint64_t pauses = heard.pauses; heard.pauses == pauses;)
        churn(mutator, LINK_SIZE);
}
