/* Groups, multiplexing, hybrid PMUs and rdpmc, on a fake kernel whose true counts are known. */
#include "platforms/probes/counter_thread.h"
#include "tests/seed.h"
#include "tests/support/fake_pmu.h"

#include <errno.h>
#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define US UINT64_C(1000)
#define MS UINT64_C(1000000)

/* Event i counts i + 1 a nanosecond. */
#define FIVE "1,a@p1.0.0.0.2,b@p1.0.1.0.2,c@p1.0.2.0.2,d@p1.0.3.0.2,e@p1.0.4.0.2"
#define FIVE_AND_SWITCHES FIVE ",switches@u3"
#define HYBRID "2,a@p1.0.400000000.0.2@p2.0.a00000000.0.2,b@p1.4.1.0.2@p2.a.1.0.2"

static counter_plan plan;
static counter_thread *thread;

static int reset(void **state) {
    fake_pmu_reset();
    return 0;
}

static int close_thread(void **state) {
    counter_thread_close(g_steal_pointer(&thread));
    return fake_pmu.open_descriptors == 0 && fake_pmu.mapped_pages == 0 ? 0 : -1;
}

static void start(const char *text) {
    assert_true(counter_plan_parse(&plan, text));
    thread = counter_thread_open_on(&fake_pmu_kernel, &plan, 0);
    fake_pmu_run(123 * US, 7);
    counter_thread_start(thread, COUNTER_MUTATOR);
}

/* The collector is three times as intense as the mutator. */
static void alternate(unsigned rounds, uint64_t mutator_ns, uint64_t collector_ns) {
    for (unsigned i = 0; i < rounds; i++) {
        fake_pmu_run(mutator_ns, 1);
        counter_thread_switch(thread, COUNTER_COLLECTOR);
        fake_pmu_run(collector_ns, 3);
        counter_thread_switch(thread, COUNTER_MUTATOR);
    }
}

static counter_sum stop_and_sum(size_t event) {
    counter_thread_stop(thread);
    return counters_sum(event, &thread, 1);
}

static void assert_counts(size_t event, uint64_t mutator_ns, uint64_t collector_ns, float share) {
    counter_sum sum = stop_and_sum(event);
    assert_null(sum.reason);
    assert_true(sum.total.known);
    assert_int_equal(sum.phases[COUNTER_MUTATOR].value, (event + 1) * mutator_ns);
    assert_int_equal(sum.phases[COUNTER_COLLECTOR].value, (event + 1) * 3 * collector_ns);
    assert_int_equal(sum.total.value, (event + 1) * (mutator_ns + 3 * collector_ns));
    assert_float_equal(sum.share, share, 0.02);
}

static void assert_unknown(size_t event, const char *reason) {
    counter_sum sum = stop_and_sum(event);
    assert_false(sum.total.known || sum.phases[0].known || sum.phases[1].known);
    assert_non_null(strstr(sum.reason, reason));
}

static void events_that_fit_share_a_group(void **state) {
    start(FIVE);
    alternate(10, 90 * US, 10 * US);
    assert_int_equal(thread->group_count, 1);
    for (size_t event = 0; event < 5; event++)
        assert_counts(event, 900 * US, 100 * US, 1);
}

static void each_phase_is_scaled_by_itself(void **state) {
    fake_pmu.counters = 3;
    start(FIVE);
    alternate(100, 700 * US, 130 * US);
    assert_int_equal(thread->group_count, 2);
    for (size_t event = 0; event < 5; event++)
        assert_counts(event, 70 * MS, 13 * MS, 0.5F);
}

static void a_group_that_opens_but_never_runs_is_split(void **state) {
    fake_pmu.counters = 5;
    fake_pmu.held_counters = 1;
    start(FIVE);
    alternate(100, 700 * US, 130 * US);
    for (size_t event = 0; event < 5; event++)
        assert_counts(event, 70 * MS, 13 * MS, 0.5F);
}

static void so_is_one_of_a_sleeping_thread(void **state) {
    const pid_t helper = 1234;
    fake_pmu.counters = 5;
    fake_pmu.held_counters = 1;
    assert_true(counter_plan_parse(&plan, FIVE));
    thread = counter_thread_open_on(&fake_pmu_kernel, &plan, helper);
    counter_thread_start(thread, COUNTER_COLLECTOR);
    fake_pmu_run(100 * MS, 3);
    for (size_t event = 0; event < 5; event++)
        assert_counts(event, 0, 100 * MS, 0.5F);
}

static void an_event_that_never_ran_is_unknown(void **state) {
    fake_pmu.held_counters = fake_pmu.counters;
    start(FIVE);
    alternate(3, MS, MS);
    assert_unknown(0, "never had a counter");
}

static void a_phase_that_missed_its_turn_is_unknown(void **state) {
    fake_pmu.counters = 3;
    start(FIVE);
    alternate(1, 10 * MS, 10 * US);
    counter_sum first = stop_and_sum(0), last = stop_and_sum(4);
    assert_true(first.phases[COUNTER_COLLECTOR].known != last.phases[COUNTER_COLLECTOR].known);
    counter_sum missed = first.phases[COUNTER_COLLECTOR].known ? last : first;
    assert_true(missed.phases[COUNTER_MUTATOR].known && missed.total.known);
    assert_non_null(missed.reason);
}

static void a_phase_that_never_came_is_zero(void **state) {
    start(FIVE);
    fake_pmu_run(MS, 1);
    assert_counts(0, MS, 0, 1);
}

static void one_refused_event_leaves_the_rest(void **state) {
    fake_pmu.open_error = ENOENT;
    fake_pmu.refused_event = 3;
    start(FIVE);
    alternate(1, MS, MS);
    assert_int_equal(thread->group_count, 1);
    assert_unknown(2, "not offered");
    assert_counts(1, MS, MS, 1);
    assert_counts(3, MS, MS, 1);
}

static void a_failed_read_is_unknown(void **state) {
    start(FIVE_AND_SWITCHES);
    fake_pmu.reads_fail = true;
    alternate(1, MS, MS);
    fake_pmu.reads_fail = false;
    assert_unknown(0, "would not read");
    assert_unknown(5, "could not be read");
}

static void time_on_the_other_kind_of_core_is_not_scaled_up(void **state) {
    start(HYBRID);
    alternate(3, MS, 100 * US);
    fake_pmu.current_type = FAKE_ATOM_TYPE;
    alternate(7, MS, 100 * US);
    assert_counts(0, 10 * MS, MS, 1);
    assert_counts(1, 10 * MS, MS, 1);
}

static void a_hybrid_is_scaled_for_multiplexing(void **state) {
    fake_pmu.counters = 1;
    fake_pmu.current_type = FAKE_ATOM_TYPE;
    start(HYBRID);
    alternate(100, 700 * US, 130 * US);
    assert_counts(0, 70 * MS, 13 * MS, 0.5F);
    assert_counts(1, 70 * MS, 13 * MS, 0.5F);
}

static void an_event_of_one_kind_counts_while_the_thread_stays_there(void **state) {
    start("2,a@p1.4.0.0.2");
    alternate(1, MS, MS);
    assert_counts(0, MS, MS, 1);
}

static void an_event_of_one_kind_is_unknown_once_the_thread_leaves(void **state) {
    fake_pmu.open_error = ENOENT;
    fake_pmu.refusing_type = FAKE_ATOM_TYPE;
    fake_pmu.refused_event = 2;
    start(HYBRID);
    alternate(1, MS, MS);
    fake_pmu.current_type = FAKE_ATOM_TYPE;
    alternate(1, MS, MS);
    assert_counts(0, 2 * MS, 2 * MS, 1);
    assert_unknown(1, "every kind of core");
}

static void an_event_of_one_kind_is_scaled_if_the_other_kind_stayed_idle(void **state) {
    fake_pmu.counters = 1;
    start("2,a@p1.4.0.0.2@p2.a.0.0.2,b@p1.4.1.0.2");
    alternate(100, 700 * US, 130 * US);
    assert_counts(1, 70 * MS, 13 * MS, 0.5F);
}

static void a_phase_change_makes_one_system_call_with_rdpmc(void **state) {
    fake_pmu.rdpmc = true;
    start(FIVE_AND_SWITCHES);
    fake_pmu.system_calls = 0;
    alternate(9, 90 * US + 1, 10 * US + 7);
    assert_int_equal(fake_pmu.system_calls, 18);
    for (size_t event = 0; event < 5; event++)
        assert_counts(event, 9 * (90 * US + 1), 9 * (10 * US + 7), 1);
}

static void quiet_phases_soon_make_no_system_call(void **state) {
    fake_pmu.rdpmc = true;
    start(FIVE_AND_SWITCHES);
    alternate(50, 90 * US, 10 * US);
    fake_pmu.system_calls = 0;
    alternate(1000, 90 * US, 10 * US);
    /* Two for each settlement, every 5 ms. */
    assert_in_range(fake_pmu.system_calls, 38, 42);
    assert_counts(0, 1050 * 90 * US, 1050 * 10 * US, 1);
}

static void the_watch_is_off_where_it_would_slow_faults(void **state) {
    start("1,faults@u0");
    fake_pmu_fault(1000);
    assert_int_equal(fake_pmu.records, 0);
    alternate(100, 90 * US, 10 * US);
    for (int round = 0; round < 1000; round++) {
        fake_pmu_fault(10);
        alternate(1, 90 * US, 10 * US);
    }
    assert_in_range(fake_pmu.records, 1, 200);
    assert_int_equal(stop_and_sum(0).phases[COUNTER_MUTATOR].value, 11000);
}

static void rdpmc_that_disagrees_with_read_is_not_used(void **state) {
    fake_pmu.rdpmc = fake_pmu.rdpmc_lies = true;
    start(FIVE_AND_SWITCHES);
    fake_pmu.system_calls = 0;
    alternate(1, 90 * US, 10 * US);
    assert_int_equal(fake_pmu.system_calls, 4);
    assert_counts(0, 90 * US, 10 * US, 1);
}

static void rdpmc_and_read_take_turns_under_multiplexing(void **state) {
    fake_pmu.rdpmc = true;
    fake_pmu.counters = 3;
    start(FIVE);
    assert_true(thread->groups[0].direct);
    alternate(100, 700 * US, 130 * US);
    for (size_t event = 0; event < 5; event++)
        assert_counts(event, 70 * MS, 13 * MS, 0.5F);
}

/* Calm and busy spells take turns, so that the watch goes on and off. */
static void assert_random_run_is_split_exactly(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)test_seed());
    start("1,faults@u0,switches@u3");
    uint64_t cpu_ns[COUNTER_PHASES] = {0}, faults[COUNTER_PHASES] = {0},
             switches[COUNTER_PHASES] = {0};
    for (int step = 0; step < 20000; step++) {
        int odds = step / 1000 % 2 ? 2 : 50;
        counter_phase phase = (counter_phase)g_rand_int_range(random, 0, COUNTER_PHASES);
        uint64_t work_ns = (uint64_t)g_rand_int_range(random, 0, 200 * US);
        counter_thread_switch(thread, phase);
        fake_pmu_run(work_ns, 1);
        cpu_ns[phase] += work_ns;
        if (g_rand_int_range(random, 0, odds) == 0) {
            fake_pmu_sleep((uint64_t)g_rand_int_range(random, 1, MS));
            switches[phase]++;
        }
        if (g_rand_int_range(random, 0, odds) == 0) {
            fake_pmu_fault(2);
            faults[phase] += 2;
        }
    }
    for (counter_phase phase = COUNTER_MUTATOR; phase <= COUNTER_COLLECTOR; phase++) {
        assert_int_equal(stop_and_sum(0).phases[phase].value, faults[phase]);
        assert_int_equal(stop_and_sum(1).phases[phase].value, switches[phase]);
        assert_int_equal(counter_thread_cpu_ns(thread, phase), cpu_ns[phase]);
    }
}

static void usage_and_cpu_time_are_split_exactly(void **state) {
    assert_random_run_is_split_exactly();
    assert_true(fake_pmu.records > 0);
}

static void usage_and_cpu_time_need_no_perf(void **state) {
    fake_pmu.open_error = EACCES;
    assert_random_run_is_split_exactly();
}

static void cpu_time_needs_no_events(void **state) {
    start("");
    alternate(3, 90 * US, 10 * US);
    fake_pmu_sleep(100 * US);
    counter_thread_stop(thread);
    assert_int_equal(counter_thread_cpu_ns(thread, COUNTER_MUTATOR), 270 * US);
    assert_int_equal(counter_thread_cpu_ns(thread, COUNTER_COLLECTOR), 30 * US);
}

static void cpu_time_leaves_out_what_the_hypervisor_takes(void **state) {
    start("1,switches@u3");
    alternate(2, 90 * US, 10 * US);
    counter_thread_switch(thread, COUNTER_COLLECTOR);
    fake_pmu.wall_ns += 5 * MS;
    counter_thread_switch(thread, COUNTER_MUTATOR);
    assert_int_equal(counter_thread_cpu_ns(thread, COUNTER_COLLECTOR), 20 * US);

    /* Too short to be noticed, so it may blur the split, but never the sum. */
    fake_pmu.wall_ns += 300 * US;
    alternate(1, 90 * US, 10 * US);
    counter_thread_stop(thread);
    assert_int_equal(counter_thread_cpu_ns(thread, COUNTER_MUTATOR) +
                         counter_thread_cpu_ns(thread, COUNTER_COLLECTOR),
                     300 * US);
}

static void only_the_last_start_to_the_stop_counts(void **state) {
    start(FIVE_AND_SWITCHES);
    alternate(3, 90 * US, 10 * US);
    fake_pmu_sleep(MS);
    counter_thread_start(thread, COUNTER_MUTATOR);
    alternate(1, MS, MS);
    counter_thread_stop(thread);
    alternate(1, MS, MS);
    assert_counts(0, MS, MS, 1);
    assert_int_equal(stop_and_sum(5).total.value, 0);
    assert_int_equal(counter_thread_cpu_ns(thread, COUNTER_COLLECTOR), MS);
}

static void assert_json(counter_thread *const *threads, size_t count, bool split,
                        const char *expected) {
    g_autofree char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    counters_write_json(out, &plan, threads, count, split);
    fclose(out);
    assert_string_equal(g_strdelimit(text, "\"", '\''), expected);
}

static void json_has_the_sum_and_each_thread(void **state) {
    start("1,a@p1.0.0.0.2");
    alternate(1, 10, 10);
    counter_thread_stop(thread);
    counter_thread *twice[] = {thread, thread}, *one_missing[] = {thread, NULL};
#define ONE "{'a':{'mutator':10,'collector':30,'total':40,'share':1.0000}}"
#define NULLS "{'a':{'mutator':null,'collector':null,'total':null,'share':null"
    assert_json(twice, 2, true,
                "'counters':{'a':{'mutator':20,'collector':60,'total':80,'share':1.0000}},"
                "'counters_by_thread':[" ONE "," ONE "]");
    assert_json(one_missing, 2, true,
                "'counters':" NULLS ",'reason':'a thread was not counted from start to end'}},"
                "'counters_by_thread':[" ONE "," NULLS "}}]");
    assert_json(twice, 1, false,
                "'counters':{'a':{'mutator':40,'collector':null,'total':40,'share':1.0000,'reason':"
                "'the allocator's work is not separate from the mutator's'}},'counters_by_thread':"
                "[{'a':{'mutator':40,'collector':null,'total':40,'share':1.0000}}]");
}

static void bad_plans_are_refused(void **state) {
    static const char *const bad[] = {"cycles",
                                      "1,",
                                      "1,a",
                                      "1,@u0",
                                      "1,a@u4",
                                      "1,a@u0@u1",
                                      "9,a@u0",
                                      "1,a@p2.0.0.0.2",
                                      "1,a@p1.0.0.0.3",
                                      "1,a@p1.0.0.0",
                                      "1,a@p1.-1.0.0.2",
                                      "1,a@p1.0.10000000000000000.0.2",
                                      "2,a@p1.0.0.0.2@p1.0.0.0.2",
                                      "2,a@p0.0.0.0.2@p1.0.0.0.2"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        assert_false(counter_plan_parse(&plan, bad[i]));
        assert_int_equal(plan.event_count, 0);
    }
    g_autoptr(GString) many = g_string_new("1");
    for (int events = 1; events <= COUNTER_MAX_EVENTS + 1; events++)
        assert_int_equal(counter_plan_parse(&plan, g_string_append(many, ",a@u0")->str),
                         events <= COUNTER_MAX_EVENTS);
}

#define pmu_test(test) cmocka_unit_test_setup_teardown(test, reset, close_thread)

int main(void) {
    const struct CMUnitTest tests[] = {
        pmu_test(events_that_fit_share_a_group),
        pmu_test(each_phase_is_scaled_by_itself),
        pmu_test(a_group_that_opens_but_never_runs_is_split),
        pmu_test(so_is_one_of_a_sleeping_thread),
        pmu_test(an_event_that_never_ran_is_unknown),
        pmu_test(a_phase_that_missed_its_turn_is_unknown),
        pmu_test(a_phase_that_never_came_is_zero),
        pmu_test(one_refused_event_leaves_the_rest),
        pmu_test(a_failed_read_is_unknown),
        pmu_test(time_on_the_other_kind_of_core_is_not_scaled_up),
        pmu_test(a_hybrid_is_scaled_for_multiplexing),
        pmu_test(an_event_of_one_kind_counts_while_the_thread_stays_there),
        pmu_test(an_event_of_one_kind_is_unknown_once_the_thread_leaves),
        pmu_test(an_event_of_one_kind_is_scaled_if_the_other_kind_stayed_idle),
        pmu_test(a_phase_change_makes_one_system_call_with_rdpmc),
        pmu_test(rdpmc_that_disagrees_with_read_is_not_used),
        pmu_test(rdpmc_and_read_take_turns_under_multiplexing),
        pmu_test(quiet_phases_soon_make_no_system_call),
        pmu_test(the_watch_is_off_where_it_would_slow_faults),
        pmu_test(usage_and_cpu_time_are_split_exactly),
        pmu_test(usage_and_cpu_time_need_no_perf),
        pmu_test(cpu_time_needs_no_events),
        pmu_test(cpu_time_leaves_out_what_the_hypervisor_takes),
        pmu_test(only_the_last_start_to_the_stop_counts),
        pmu_test(json_has_the_sum_and_each_thread),
        pmu_test(bad_plans_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
