#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "harness/run/bisection.h"
#include "tests/seed.h"

#define MIB (UINT64_C(1) << 20)
#define START (64 * MIB)
#define LIMIT (4096 * MIB)

/* Works from `need` upwards, but for a gap. */
typedef struct {
    uint64_t need, gap_from, gap_to;
} Collector;

static uint64_t search(Collector collector, GArray *probes) {
    for (uint64_t bytes; (bytes = bisection_next(probes, START, LIMIT));) {
        bool in_gap = bytes >= collector.gap_from && bytes < collector.gap_to;
        g_array_append_val(probes, ((Probe){bytes, bytes >= collector.need && !in_gap}));
        assert_in_range(probes->len, 1, 30);
        assert_true(bytes <= LIMIT);
    }
    return bisection_best(probes);
}

static GArray *no_probes(void) {
    return g_array_new(FALSE, FALSE, sizeof(Probe));
}

static void any_minimum_is_found_to_two_percent(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)test_seed());
    for (int i = 0; i < 2000; i++) {
        uint64_t need = (uint64_t)exp2(g_rand_double_range(random, 10, 32));
        g_autoptr(GArray) probes = no_probes();
        assert_in_range(search((Collector){need}, probes), need, need + need / 50);
    }
}

static void the_search_ends_at_its_limits(void **state) {
    g_autoptr(GArray) too_much = no_probes(), nothing = no_probes();
    assert_int_equal(search((Collector){LIMIT + 1}, too_much), 0);
    assert_int_equal(search((Collector){0}, nothing), BISECTION_LEAST);
}

static void a_narrow_gap_does_not_hide_the_minimum(void **state) {
    g_autoptr(GArray) probes = no_probes();
    assert_in_range(search((Collector){20 * MIB, 31 * MIB, 33 * MIB}, probes), 20 * MIB,
                    20 * MIB * 51 / 50);
}

static void a_size_that_fails_once_is_not_the_minimum(void **state) {
    g_autoptr(GArray) probes = no_probes();
    uint64_t first = search((Collector){20 * MIB}, probes);
    g_array_append_val(probes, ((Probe){first, false}));
    assert_in_range(search((Collector){20 * MIB}, probes), first + 1, first + first / 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_minimum_is_found_to_two_percent),
        cmocka_unit_test(the_search_ends_at_its_limits),
        cmocka_unit_test(a_narrow_gap_does_not_hide_the_minimum),
        cmocka_unit_test(a_size_that_fails_once_is_not_the_minimum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
