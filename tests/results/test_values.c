#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "results/base/values.h"
#include "tests/seed.h"

#define EACH(name, ...)                                                                            \
    for (const char *const *name = (const char *const[]){__VA_ARGS__, NULL}; *name; name++)

static void sizes_have_many_spellings(void **state) {
    uint64_t bytes = 0;
    EACH(text, "64M", "64m", "64MB", "64 MiB", "0.0625G", " 65536k ", "67108864", "064M") {
        assert_true(value_parse_size(*text, &bytes, NULL));
        assert_int_equal(bytes, 64 << 20);
    }
    EACH(text, "", "M", "64X", "-1M", "1,5G", "0x10", "nan", "inf", "1e99", "1e9999", "64M|k",
         "6 4M")
    assert_false(value_parse_size(*text, &bytes, NULL));
}

static void shares_and_percentiles_have_many_spellings(void **state) {
    double value = 0;
    EACH(text, "0.7", ".7", "70%", " 70 % ", "7e-1") {
        assert_true(value_parse_share(*text, &value, NULL));
        assert_true(value == 0.7);
    }
    EACH(text, "70", "101%", "-0.1", "0,7", "")
    assert_false(value_parse_share(*text, &value, NULL));
    EACH(text, "99.9", "p99.9", "P99.9", "99.9%", "99.9th") {
        assert_true(value_parse_percentile(*text, &value, NULL));
        assert_true(value == 99.9);
    }
    EACH(text, "0.99", "999", "p", "pp99")
    assert_false(value_parse_percentile(*text, &value, NULL));
}

static void sizes_survive_formatting(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)test_seed());
    for (int i = 0; i < 1000; i++) {
        uint64_t bytes = (uint64_t)g_rand_int(random) << g_rand_int_range(random, 0, 22), back = 0;
        g_autofree char *text = value_format_size(bytes);
        assert_true(value_parse_size(text, &back, NULL));
        assert_int_equal(back, bytes);
    }
}

static void counts_are_decimal_and_exact(void **state) {
    uint64_t count = 0;
    EACH(text, "20000", "020000", "20_000", "20k", "2e4", "0.02M", "20000.0") {
        assert_true(value_parse_count(*text, 1, 20000, &count, NULL));
        assert_int_equal(count, 20000);
    }
    EACH(text, "0", "20001", "1.5", "-1", "", "ten", "1e9999")
    assert_false(value_parse_count(*text, 1, 20000, &count, NULL));
    assert_true(value_parse_count("9223372036854775807", 0, INT64_MAX, &count, NULL));
    assert_int_equal(count, INT64_MAX);
    assert_false(value_parse_count("9223372036854775808", 0, INT64_MAX, &count, NULL));
    assert_true(value_parse_count("8.3G", 0, VALUE_MAX, &count, NULL));
    assert_int_equal(count, 8300000000);
}

static void durations_take_units(void **state) {
    double seconds = 0;
    EACH(text, "90", "90s", "1.5m", "1.5 min", "0.025H", "90000ms") {
        assert_true(value_parse_duration(*text, &seconds, NULL));
        assert_float_equal(seconds, 90, 1e-9);
    }
    EACH(text, "0", "-1s", "soon", "1e30h")
    assert_false(value_parse_duration(*text, &seconds, NULL));
}

static void ranges_stop_at_their_end(void **state) {
    ValueRange range;
    assert_true(value_parse_range("10:35:10", 1, 100, &range, NULL));
    assert_memory_equal(&range, (&(ValueRange){10, 10, 3}), sizeof range);
    assert_true(value_parse_range("10:30:10", 1, 100, &range, NULL));
    assert_int_equal(range.length, 3);
    EACH(text, "1:5", "5:1:1", "1:5:0", "1:5:1:1", "1:101:1", "::")
    assert_false(value_parse_range(*text, 1, 100, &range, NULL));
}

static void heaps_have_one_spelling(void **state) {
    static const char *const cases[][2] = {{"65536k", "64M"},
                                           {"8m .. 1 GiB", "8M..1G"},
                                           {"8M..8M", "8M"},
                                           {"2.50X", "2.5x"},
                                           {"0.5M..1.5M", "512K..1536K"},
                                           {"Default", "default"},
                                           {"JVM_default", "jvm-default"}};
    HeapSpec heap;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_true(value_parse_heap(cases[i][0], &heap, NULL));
        g_autofree char *text = value_format_heap(&heap);
        assert_string_equal(text, cases[i][1]);
    }
    EACH(text, "0x", "0", "64", "1G..8M", "8M..", "..8M", "2x..3x", "64X")
    assert_false(value_parse_heap(*text, &heap, NULL));
}

static void lists_and_specs_honour_escapes(void **state) {
    g_auto(GStrv) items =
        value_split_list(" a , Malloc:LIB=/X\\,y\\:z\\\\:soll_items = 2,, ", NULL);
    assert_int_equal(g_strv_length(items), 2);
    g_autoptr(ValueSpec) spec = value_parse_spec(items[1], NULL);
    assert_string_equal(spec->name, "malloc");
    assert_true(
        g_strv_equal((const char **)spec->keys, (const char *[]){"lib", "soll-items", NULL}));
    assert_true(g_strv_equal((const char **)spec->values, (const char *[]){"/X,y:z\\", "2", NULL}));
    assert_null(value_split_list(" , ", NULL));
    EACH(text, ":", "gen:nursery", "gen:=1", "gen:a=", "gen:a=1:A=2")
    assert_null(value_parse_spec(*text, NULL));
}

static void a_result_keeps_the_colons_of_its_text_options(void **state) {
    EACH(flags, "-XX:+A", "-XX:A=1 -XX:A=2", "-XX:A=1 -XX:+B -XX:C=", "-Xlog:gc -verbose:gc") {
        g_autofree char *text = g_strdup_printf("jvm-g1:flags=%s:jit=cold", *flags);
        g_autoptr(ValueSpec) spec = value_read_spec(text, NULL);
        assert_true(
            g_strv_equal((const char **)spec->values, (const char *[]){*flags, "cold", NULL}));
    }
    g_autoptr(ValueSpec) twice = value_read_spec("glibc:env=A=1:env=B=2", NULL);
    assert_int_equal(g_strv_length(twice->keys), 2);
    EACH(text, ":", "gen:nursery")
    assert_null(value_read_spec(*text, NULL));
}

static void only_near_names_are_suggested(void **state) {
    const char *const known[] = {"gen", "marksweep", "markcompact", "jemalloc", "mimalloc", NULL};
    assert_string_equal(value_nearest("gne", known), "gen");
    assert_string_equal(value_nearest("mark-sweep", known), "marksweep");
    assert_string_equal(value_nearest("MIMALOC", known), "mimalloc");
    assert_string_equal(value_nearest("generational", known), "gen");
    assert_null(value_nearest("shenandoah", known));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_have_many_spellings),
        cmocka_unit_test(shares_and_percentiles_have_many_spellings),
        cmocka_unit_test(sizes_survive_formatting),
        cmocka_unit_test(counts_are_decimal_and_exact),
        cmocka_unit_test(durations_take_units),
        cmocka_unit_test(ranges_stop_at_their_end),
        cmocka_unit_test(heaps_have_one_spelling),
        cmocka_unit_test(lists_and_specs_honour_escapes),
        cmocka_unit_test(a_result_keeps_the_colons_of_its_text_options),
        cmocka_unit_test(only_near_names_are_suggested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
