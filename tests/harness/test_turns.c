#include "harness/base/turns.h"
#include "harness/plan/groups.h"
#include "platforms/probes/clock.h"
#include "tests/support/checks.h"

static Contender shell(const char *script, double expected_s, double timeout_s) {
    return (Contender){.argv = g_strdupv((char *[]){"/bin/sh", "-c", (char *)script, NULL}),
                       .expected_s = expected_s,
                       .shortest_turn_s = 0.01,
                       .timeout_s = timeout_s};
}

static void clear(Contender *contenders, guint count) {
    for (guint i = 0; i < count; i++) {
        g_strfreev(contenders[i].argv);
        process_clear(&contenders[i].process);
    }
}

/* Each writes its letter from a child process, until the other has been seen to run five times. If
 * both ever ran at once, the letters would change more often than the turns. */
static void any_programs_run_one_at_a_time_with_their_children(void **state) {
#define WRITER(own, other)                                                                         \
    "(seen=0; while [ $seen -lt 5 ] && [ ! -e done ]; do echo " own " >>letters; "                 \
    "if [ -s last ] && read last <last && [ $last = " other " ]; then seen=$((seen + 1)); fi; "    \
    "echo " own " 1<>last; done; : >done); echo bye"
    Contender both[] = {shell(WRITER("a", "b"), 1, 60), shell(WRITER("b", "a"), 1, 60)};
    uint64_t start_ns = clock_now_ns();
    assert_true(turns_run(both, 2, 0, NULL, NULL));
    assert_true(both[0].own_s + both[1].own_s <= (double)(clock_now_ns() - start_ns) / 1e9);
    g_autofree char *letters = NULL;
    assert_true(g_file_get_contents("letters", &letters, NULL, NULL));
    guint changes = 0;
    for (const char *at = letters; at[2]; at += 2)
        changes += at[0] != at[2];
    assert_in_range(changes, 8, both[0].turns + both[1].turns + 1);
    for (int i = 0; i < 2; i++) {
        assert_int_equal(both[i].process.end, PROCESS_EXITED);
        assert_string_equal(both[i].process.out->str, "bye\n");
    }
    clear(both, 2);
}

static void turns_are_in_proportion_and_each_has_its_own_end(void **state) {
    Contender all[] = {shell("sleep 60", 3, 0.1), shell("exit 7", 1, 60), shell("kill $$", 1, 60)};
    assert_true(turns_run(all, 3, 1, NULL, NULL));
    assert_int_equal(all[0].process.end, PROCESS_TIMED_OUT);
    assert_true(all[0].own_s >= 0.1);
    assert_int_equal(all[1].process.code, 7);
    assert_int_equal(all[2].process.end, PROCESS_SIGNALLED);
    assert_near((all[0].own_s / all[0].cycles) / (all[1].own_s / all[1].cycles), 3, 1e-9);
    clear(all, 3);
}

static void a_program_that_cannot_start_ends_the_others(void **state) {
    Contender both[] = {shell("sleep 60", 1, 60), shell("", 1, 60)};
    both[1].argv[0][1] = '?';
    g_autoptr(GError) error = NULL;
    assert_false(turns_run(both, 2, 0, NULL, &error));
    assert_non_null(error);
    assert_int_equal(both[0].process.id, 0);
    clear(both, 2);
}

static void a_group_holds_what_fits_in_memory_and_at_most_eight(void **state) {
    Offer offer = {0};
    Choice gc = {.offer = &offer};
    HeapSpec heap = {0};
    Job job = {.point = {.gc = &gc, .heap = &heap}, .heap_min_bytes = 1, .heap_max_bytes = 1 << 30};
    const Job *jobs[10];
    for (int i = 0; i < 10; i++)
        jobs[i] = &job;
    assert_int_equal(groups_count_fitting(jobs, 10, UINT64_C(4) << 30), 3);
    assert_int_equal(groups_count_fitting(jobs, 10, 1 << 20), 1);
    assert_int_equal(groups_count_fitting(jobs, 10, UINT64_MAX), 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(any_programs_run_one_at_a_time_with_their_children),
        cmocka_unit_test(turns_are_in_proportion_and_each_has_its_own_end),
        cmocka_unit_test(a_program_that_cannot_start_ends_the_others),
        cmocka_unit_test(a_group_holds_what_fits_in_memory_and_at_most_eight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
