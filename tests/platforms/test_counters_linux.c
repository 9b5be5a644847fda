/* The real kernel, with software events. Every bound here holds however busy the machine is. */
#include "platforms/probes/clock.h"
#include "platforms/probes/counter_thread.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

enum { USAGE_FAULTS, USAGE_SWITCHES, PERF_FAULTS, PERF_CLOCK };
#define PLAN "1,faults@u0,switches@u3,perf-faults@p0.1.2.0.2,clock@p0.1.1.0.2"

/* Faults of the test's own code and stack, and of a sanitizer's shadow memory. */
enum { MUTATOR_PAGES = 3000, COLLECTOR_PAGES = 1000, STRAY_FAULTS = 900 };

static counter_plan plan;

static void touch_new_pages(size_t count) {
    size_t page = (size_t)getpagesize();
    char *memory =
        mmap(NULL, count * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(memory, count * page, MADV_NOHUGEPAGE);
    for (size_t i = 0; i < count; i++)
        memory[i * page] = 1;
    munmap(memory, count * page);
}

static void spin(uint64_t cpu_ns) {
    uint64_t end_ns = clock_read_ns(CLOCK_THREAD_CPUTIME_ID) + cpu_ns;
    while (clock_read_ns(CLOCK_THREAD_CPUTIME_ID) < end_ns)
        continue;
}

static uint64_t own_switches(void) {
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return (uint64_t)(usage.ru_nvcsw + usage.ru_nivcsw);
}

static void leave_cpu(uint64_t times) {
    for (uint64_t end = own_switches() + times; own_switches() < end;)
        usleep(200);
}

static uint64_t count_of(counter_thread *thread, size_t event, counter_phase phase) {
    counter_sum sum = counters_sum(event, &thread, 1);
    assert_true(sum.phases[phase].known);
    return sum.phases[phase].value;
}

static counter_thread *start(void) {
    assert_true(counter_plan_parse(&plan, PLAN));
    counter_thread *thread = counter_thread_open(&plan, 0);
    counter_thread_start(thread, COUNTER_MUTATOR);
    return thread;
}

static void skip_without_perf(void) {
    counter_thread *thread = start();
    counter_thread_stop(thread);
    int error = counters_sum(PERF_FAULTS, &thread, 1).error;
    counter_thread_close(thread);
    if (error == EACCES || error == EPERM || error == ENOSYS)
        skip();
}

static void assert_faults_split(size_t event) {
    counter_thread *thread = start();
    for (int round = 0; round < 10; round++) {
        touch_new_pages(MUTATOR_PAGES / 10);
        counter_thread_switch(thread, COUNTER_COLLECTOR);
        touch_new_pages(COLLECTOR_PAGES / 10);
        counter_thread_switch(thread, COUNTER_MUTATOR);
    }
    counter_thread_stop(thread);
    assert_in_range(count_of(thread, event, COUNTER_MUTATOR), MUTATOR_PAGES,
                    MUTATOR_PAGES + STRAY_FAULTS);
    assert_in_range(count_of(thread, event, COUNTER_COLLECTOR), COLLECTOR_PAGES,
                    COLLECTOR_PAGES + STRAY_FAULTS);
    counter_thread_close(thread);
}

static void usage_splits_page_faults(void **state) {
    assert_faults_split(USAGE_FAULTS);
}

static void a_perf_group_splits_page_faults(void **state) {
    skip_without_perf();
    assert_faults_split(PERF_FAULTS);
}

static void phases_add_up_to_the_cpu_clock(void **state) {
    enum { WORK_NS = 2 * 1000 * 1000 };
    uint64_t before_ns = clock_read_ns(CLOCK_THREAD_CPUTIME_ID);
    counter_thread *thread = start();
    spin(WORK_NS);
    counter_thread_switch(thread, COUNTER_COLLECTOR);
    spin(WORK_NS);
    leave_cpu(20);
    counter_thread_stop(thread);
    uint64_t used_ns = clock_read_ns(CLOCK_THREAD_CPUTIME_ID) - before_ns;
    uint64_t mutator_ns = counter_thread_cpu_ns(thread, COUNTER_MUTATOR);
    assert_in_range(mutator_ns, WORK_NS, used_ns);
    assert_in_range(counter_thread_cpu_ns(thread, COUNTER_COLLECTOR), WORK_NS,
                    used_ns - mutator_ns);
    counter_thread_close(thread);
}

static void the_watch_sees_faults_and_switches(void **state) {
    skip_without_perf();
    counter_watch watch;
    counter_watch_open(&watch, &counter_kernel_linux);
    assert_non_null(watch.ring);
    while (!watch.on)
        counter_watch_adapt(&watch, 0);
    /* Enough records to go round the ring. */
    for (int round = 0; round < 1000; round++) {
        while (!counter_watch_was_quiet(&watch))
            continue;
        if (round % 50 == 0)
            leave_cpu(1);
        else
            touch_new_pages(1);
        assert_false(counter_watch_was_quiet(&watch));
    }
    counter_watch_close(&watch);
}

static void assert_true_in_child(bool (*check)(void)) {
    pid_t child = fork();
    if (child == 0)
        _exit(check() ? 0 : 1);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static bool count_switches_as_nobody(void) {
    enum { NOBODY = 65534 };
    if (geteuid() == 0 && setuid(NOBODY) != 0 && errno != EINVAL)
        return false;
    counter_thread *thread = start();
    counter_thread_switch(thread, COUNTER_COLLECTOR);
    leave_cpu(10);
    counter_thread_stop(thread);
    return counters_sum(USAGE_SWITCHES, &thread, 1).phases[COUNTER_COLLECTOR].value >= 10;
}

static void context_switches_need_no_privilege(void **state) {
    assert_true_in_child(count_switches_as_nobody);
}

/* Whether all of 1,024 threads' events open under these limits, and a file can be opened after. */
static bool open_many(rlim_t soft, rlim_t hard, int expected_error) {
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){soft, hard});
    counter_thread *threads[1024];
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++) {
        threads[i] = start();
        counter_thread_stop(threads[i]);
    }
    counter_sum sum = counters_sum(PERF_CLOCK, threads, G_N_ELEMENTS(threads));
    return sum.error == expected_error && sum.total.known == !expected_error &&
           open("/dev/null", O_RDONLY) >= 0;
}

static bool open_many_under_a_soft_limit(void) {
    return open_many(1024, 4096, 0);
}

static bool open_many_under_a_hard_limit(void) {
    return open_many(256, 256, EMFILE);
}

static void the_soft_descriptor_limit_is_raised(void **state) {
    skip_without_perf();
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    if (limit.rlim_max < 4096)
        skip();
    assert_true_in_child(open_many_under_a_soft_limit);
}

static void the_hard_descriptor_limit_gives_null_and_spares_files(void **state) {
    skip_without_perf();
    assert_true_in_child(open_many_under_a_hard_limit);
}

static pthread_barrier_t step;

static gpointer work_when_told(gpointer tid) {
    *(pid_t *)tid = gettid();
    pthread_barrier_wait(&step);
    pthread_barrier_wait(&step);
    touch_new_pages(COLLECTOR_PAGES);
    leave_cpu(10);
    spin(1000 * 1000);
    pthread_barrier_wait(&step);
    pthread_barrier_wait(&step);
    return NULL;
}

static void another_thread_can_be_counted(void **state) {
    pid_t tid;
    pthread_barrier_init(&step, NULL, 2);
    GThread *other = g_thread_new("a) 1 2\n3 (b", work_when_told, &tid);
    pthread_barrier_wait(&step);
    assert_true(counter_plan_parse(&plan, PLAN));
    counter_thread *thread = counter_thread_open(&plan, tid);
    counter_thread_start(thread, COUNTER_COLLECTOR);
    pthread_barrier_wait(&step);
    touch_new_pages(MUTATOR_PAGES);
    pthread_barrier_wait(&step);
    counter_thread_stop(thread);
    pthread_barrier_wait(&step);
    g_thread_join(other);

    assert_in_range(count_of(thread, USAGE_FAULTS, COUNTER_COLLECTOR), COLLECTOR_PAGES,
                    COLLECTOR_PAGES + STRAY_FAULTS);
    if (counters_sum(PERF_FAULTS, &thread, 1).total.known)
        assert_in_range(count_of(thread, PERF_FAULTS, COUNTER_COLLECTOR), COLLECTOR_PAGES,
                        COLLECTOR_PAGES + STRAY_FAULTS);
    assert_true(count_of(thread, USAGE_SWITCHES, COUNTER_COLLECTOR) >= 10);
    assert_true(counter_thread_cpu_ns(thread, COUNTER_COLLECTOR) >= 1000 * 1000);
    assert_int_equal(counter_thread_cpu_ns(thread, COUNTER_MUTATOR), 0);
    counter_thread_close(thread);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(usage_splits_page_faults),
        cmocka_unit_test(a_perf_group_splits_page_faults),
        cmocka_unit_test(phases_add_up_to_the_cpu_clock),
        cmocka_unit_test(the_watch_sees_faults_and_switches),
        cmocka_unit_test(context_switches_need_no_privilege),
        cmocka_unit_test(the_soft_descriptor_limit_is_raised),
        cmocka_unit_test(the_hard_descriptor_limit_gives_null_and_spares_files),
        cmocka_unit_test(another_thread_can_be_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
