/* What each log format says: our own small logs in tests/fixtures/logs/, and real ones in
 * ../shared. */
#include "tests/support/imported.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

static Imported *fixture(const char *name) {
    g_autofree char *path = g_build_filename("tests/fixtures/logs", name, NULL);
    return imported_paths((const char *[]){path, NULL});
}

static void expect(const Imported *log, const char *field, double wanted, double tolerance) {
    double got = imported_number(log, field);
    if (isnan(wanted) != isnan(got) || fabs(got - wanted) > tolerance)
        fail_msg("%s: %s is %f, not %f", imported_json(log, "source"), field, got, wanted);
}

/* "KIND@START_MS+LENGTH_MS ..." */
static char *describe_pauses(const Imported *log) {
    g_autoptr(GArray) pauses = imported_pauses(log);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < pauses->len; i++) {
        const Pause *pause = &g_array_index(pauses, Pause, i);
        g_string_append_printf(text, "%s%s@%.7g+%.7g", i ? " " : "", pause->kind,
                               (double)pause->start_ns / 1e6,
                               (double)(pause->end_ns - pause->start_ns) / 1e6);
    }
    return g_string_free(text, FALSE);
}

static void own_logs_give_their_pauses(void **state) {
    static const struct {
        const char *file, *collector, *pauses;
        double collected_kb, collections;
    } CASES[] = {
        {"legacy-cms.log", "cms", "minor@1000+10 initial-mark@2000+2 remark@3000+20 full@4000+2500",
         4009000, 3},
        {"legacy-g1.log", "g1",
         "minor@500+10 remark@700+2 cleanup@800+1 mixed@900+30 full@1000+400",
         (511.5 + 30 + 120 + 800.5) * 1024, 4},
        {"legacy-parallel.log", "parallel", "minor@0+10 full@1000+250", 7000, 2},
        {"legacy-plain.log", "unknown", "minor@0+1 minor@1+2 mark@3+3 minor@6+4 full@10+50", 13500,
         4},
        {"legacy-shenandoah.log", "shenandoah", "initial-mark@1001+1 final-mark@1200+2.5", NAN, 1},
        {"unified-serial.log", "serial", "minor@100+10 full@200+50", 5005 * 1024, 2},
        {"legacy-shenandoah-details.log", "shenandoah",
         "initial-mark@496+1 final-mark@507+2 degenerated@527+40 full@627+100", NAN, 3},
        {"legacy-parallel-phases.log", "parallel", "full@4000+200", 3900, 1},
        {"unified-cms-remark.log", "cms", "initial-mark@899+1 remark@1000+30", 10 * 1024, 1},
        {"jrockit-nursery.log", "genpar", "minor@3000+11 minor@4000+12.0001", 14000, 2},
        {"unified-g1.log", "g1", "minor@1000+4 mixed@1091+9 remark@1199.4+0.6 cleanup@1200+0.3",
         30 * 1024, 3},
        {"unified-zgc.log", "zgc-generational",
         "mark-start@0.99+0.01 mark-start@99.98+0.02 stall@110+40 stall@158+2 "
         "mark-end@299.97+0.03",
         NAN, 2},
        {"unified-shenandoah.log", "shenandoah",
         "initial-mark@499.9+0.1 final-mark@599.8+0.2 degenerated@1200+300", NAN, 2},
        {"j9-gencon.xml", "gencon", "full@1000+500 other@2000.25+0.75", 5 * 1024 * 1024, 1},
        {"j9-old.xml", "gencon", "minor@0+12 full@4000+80", 87, 2},
        {"j9-metronome.xml", "metronome", "full@1060+40", NAN, 1},
        {"jrockit-r27.log", "parallel", "minor@1000+5 major@2000+100.0004", 70000, 2},
        {"jrockit-r28.log", "gencon", "major@1000+10 minor@20000+4 major@29970+30", NAN, 2},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Imported) log = fixture(CASES[i].file);
        assert_string_equal(log->messages, "");
        assert_string_equal(imported_column(log, "gc"), CASES[i].collector);
        assert_string_equal(imported_json(log, "flags"), "[]");
        g_autofree char *pauses = describe_pauses(log);
        assert_string_equal(pauses, CASES[i].pauses);
        expect(log, "collected_bytes", CASES[i].collected_kb * 1024, 0);
        expect(log, "collections", CASES[i].collections, 0);
    }
}

static void expect_space(const char *file, guint row, size_t offset, const char *wanted) {
    g_autoptr(Imported) log = fixture(file);
    g_autoptr(GArray) trace = imported_trace(log);
    const TraceSpace *space = G_STRUCT_MEMBER_P(&g_array_index(trace, TracePoint, row), offset);
    g_autofree char *got = g_strdup_printf("%.0f->%.0f(%.0f) of %.0f", space->before_bytes / 1024,
                                           space->used_bytes / 1024, space->committed_bytes / 1024,
                                           space->max_bytes / 1024);
    assert_string_equal(got, wanted);
}
#define EXPECT_KB(file, row, space, wanted)                                                        \
    expect_space(file, row, offsetof(TracePoint, space), wanted)

static void traces_have_the_generations(void **state) {
    EXPECT_KB("legacy-cms.log", 0, heap, "6008000->6002000(9009000) of 16777216");
    EXPECT_KB("legacy-cms.log", 0, young, "8000->1000(9000) of 1048576");
    EXPECT_KB("legacy-cms.log", 0, old, "6000000->6001000(9000000) of 15728640");
    EXPECT_KB("legacy-cms.log", 1, heap, "nan->6003000(9009000) of 16777216");
    EXPECT_KB("legacy-cms.log", 3, young, "9000->0(9000) of 1048576");
    EXPECT_KB("legacy-cms.log", 3, old, "8991000->5000000(9000000) of 15728640");
    EXPECT_KB("legacy-g1.log", 0, young, "24576->4096(24576) of nan");
    EXPECT_KB("legacy-parallel.log", 1, old, "8000->3000(15000) of nan");
    EXPECT_KB("unified-serial.log", 0, young, "20480->2048(30720) of nan");
    EXPECT_KB("unified-serial.log", 0, heap, "20480->10240(96256) of 6291456");
    EXPECT_KB("unified-g1.log", 0, young, "22528->4096(20480) of nan");
    EXPECT_KB("unified-g1.log", 0, old, "14336->12288(nan) of nan");
    EXPECT_KB("unified-zgc.log", 0, heap, "61440->24576(88064) of 98304");
    EXPECT_KB("unified-zgc.log", 0, young, "47104->10240(nan) of nan");
    EXPECT_KB("j9-gencon.xml", 0, young, "4->1(4) of nan");
    EXPECT_KB("j9-old.xml", 0, heap, "60->53(110) of nan");
}

static void stalls_are_not_pauses(void **state) {
    g_autoptr(Imported) zgc = fixture("unified-zgc.log");
    expect(zgc, "pauses", 3, 0);
    expect(zgc, "pause_max_ms", 0.03, 1e-9);
    expect(zgc, "stall_total_ms", 42, 1e-9);
    assert_string_equal(imported_json(zgc, "log.threads"), "[\"pool (1) worker\",\"main\"]");

    g_autoptr(Imported) paced = fixture("unified-shenandoah.log");
    expect(paced, "log.pacing_ms", 12, 0);
    expect(paced, "gc_time_s", 0.3003 + 0.012, 1e-9);
    expect(paced, "stalls", NAN, 0);
    expect(paced, "mmu_10ms", NAN, 0);
}

static void gc_time_has_the_pacing_of_the_worst_thread(void **state) {
    g_autoptr(Imported) log =
        IMPORTED("paced.log", "[0.003s][info][gc] Using Shenandoah\n"
                              "[0.500s][info][gc] GC(0) Pause Init Mark 1.000ms\n"
                              "[0.701s][info][gc,stats] Allocation pacing accrued:\n"
                              "[0.701s][info][gc,stats]      12 of   700 ms (  1.7%): first\n"
                              "[0.701s][info][gc,stats]      20 of   700 ms (  2.9%): second\n"
                              "[0.701s][info][gc,stats]      32 of   700 ms (  4.6%): <total>\n"
                              "[0.901s][info][gc,stats] Allocation pacing accrued:\n"
                              "[0.901s][info][gc,stats]      15 of   200 ms (  7.5%): first\n"
                              "[0.901s][info][gc,stats]      15 of   200 ms (  7.5%): <total>\n");
    expect(log, "log.pacing_ms", 47, 0);
    expect(log, "gc_time_s", 0.001 + 0.027, 1e-9);
    expect(log, "stw_wall_s", 0.001, 1e-9);
}

static void only_a_relocation_stall_is_part_of_another(void **state) {
    g_autoptr(Imported) log =
        IMPORTED("z.log", "[1.000s][info][gc] Relocation Stall (a) 1.000ms\n"
                          "[1.010s][info][gc] Relocation Stall (a) 2.000ms\n"
                          "[1.012s][info][gc] Relocation Stall (b) 3.000ms\n"
                          "[1.015s][info][gc] Relocation Stall (a) 4.000ms\n"
                          "[1.025s][info][gc] Allocation Stall (a) 20.000ms\n"
                          "[1.026s][info][gc] Allocation Stall (a) 20.000ms\n");
    g_autofree char *stalls = describe_pauses(log);
    assert_string_equal(stalls, "stall@999+1 stall@1005+20 stall@1006+20 stall@1009+3");
}

static void jrockit_names_the_threads_that_waited(void **state) {
    g_autoptr(Imported) log = IMPORTED(
        "r28.log", "[gcpause] [YC#1] [pau] 4.000 ms (2.000000-2.004000) YC:Main\n"
                   "[gcpause] Thread \"[A] pool 7\" id=9 idx=0x4 tid=5 was in TLA-fetch 4.500 ms "
                   "from 2.000 s (1 GCs).\n");
    expect(log, "pause_total_ms", 4, 1e-9);
    expect(log, "stall_total_ms", 4.5, 1e-9);
    assert_string_equal(imported_json(log, "log.threads"), "[\"[A] pool 7\"]");
}

static void what_a_log_cannot_tell_is_null_with_a_reason(void **state) {
    g_autoptr(Imported) quanta = fixture("j9-metronome.xml");
    expect(quanta, "pauses", 101, 0);
    expect(quanta, "pause_total_ms", 240, 1e-9);
    expect(quanta, "pause_max_ms", 40, 1e-9);
    assert_non_null(strstr(imported_json(quanta, "null_reasons.pause_p99_ms"), "sums"));
    assert_non_null(strstr(imported_json(quanta, "null_reasons.mmu_10ms"), "sums"));

    g_autoptr(Imported) untimed = fixture("legacy-plain.log");
    assert_non_null(strstr(imported_json(untimed, "null_reasons.wall_s"), "no timestamps"));
    assert_non_null(strstr(imported_json(untimed, "null_reasons.mmu_10ms"), "no timestamps"));
    expect(untimed, "gc_time_s", 0.06, 1e-12);

    g_autoptr(Imported) cycles =
        IMPORTED("z.log", "[1.0s][info][gc] GC(0) Garbage Collection (Warmup) 90M(9%)->20M(2%)\n");
    assert_non_null(strstr(imported_json(cycles, "null_reasons.pauses"), "-Xlog:gc*"));
    expect(cycles, "pause_max_ms", NAN, 0);
    expect(cycles, "collections", 1, 0);

    g_autoptr(Imported) summed = IMPORTED(
        "jr.log", "[memory ] [OC#1] 1.000-1.500: OC 90KB->20KB (99KB), 0.500 s, sum of pauses "
                  "30.000 ms, longest pause 20.000 ms.\n");
    assert_string_equal(imported_json(summed, "flags"), "[\"summed-pauses\"]");
    expect(summed, "mmu_10ms", NAN, 0);
}

static void a_heap_that_grows_has_a_negative_sum(void **state) {
    g_autoptr(Imported) log = IMPORTED("gc.log", "1.000: [GC 100K->130K(200K), 0.0010000 secs]\n");
    expect(log, "collected_bytes", -30 * 1024, 0);
    expect(log, "reclaim_kb_per_s", NAN, 0);
}

static void any_decorators_give_the_same_pauses(void **state) {
    static const char *const PREFIXES[][2] = {
        {"[1.004s] ", "[3.006s] "},
        {"[1004ms][info] ", "[3006ms][info] "},
        {"[77001004000000ns][1004000000ns][gc] ", "[77003006000000ns][3006000000ns][gc] "},
        {"[1709287201004ms][host][12][34] ", "[1709287203006ms][host][12][34] "},
        {"[2024-02-29T23:59:59.004-0800] ", "[2024-03-01T09:00:01.006+0100] "},
        {"Mar 1 box java[12]: [1,004s][info ][gc ] ", "Mar 1 box java[12]: [3,006s][info ][gc ] "},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(PREFIXES); i++) {
        g_autofree char *text =
            g_strdup_printf("%sGC(4) Pause Young (Normal) 9M->1M(16M) 4.000ms\n"
                            "%sGC(5) Pause Full (System.gc()) 9M->1M(16M) 6.000ms\n",
                            PREFIXES[i][0], PREFIXES[i][1]);
        g_autoptr(Imported) log = IMPORTED("gc.log", text);
        g_autofree char *pauses = describe_pauses(log);
        assert_string_equal(pauses, "minor@0+4 full@2000+6");
        expect(log, "mmu_10ms", 0.4, 1e-9);
    }
}

static void unread_pauses_are_counted_with_their_lines(void **state) {
    static const char *const CASES[][3] = {
        {"1.000: [GC 9K->1K(9K), 0.001 secs]\n2.000: [Full GC 9K->1K(9K), 9.x secs]\n"
         "3.000: [GC 9K->1K(9K), 0.001 secs]\n",
         "line 2:", "null"},
        {"1.000: [GC 9K->1K(9K), 0.001 secs]\n2.000: [Full GC 9K->\n"
         "3.000: [GC 9K->1K(9K), 0.001 secs]\n",
         "line 2:", "null"},
        {"1.000: [GC 9K->1K(9K), 0.001 secs]\n2.000: [GC 9K->1K(9K), -0.5 secs]\n"
         "3.000: [GC 9K->1K(9K), 0.001 secs]\n",
         "line 2:", "null"},
        {"K), 0.400 secs]\n1.000: [GC 9K->1K(9K), 0.001 secs]\n"
         "3.000: [GC 9K->1K(9K), 0.001 secs]\n",
         "line 1:", "0.9"},
        {"1.000: [GC 9K->1K(9K), 0.001 secs]\n3.000: [GC 9K->1K(9K), 0.001 secs]\n"
         "4.000: [Full GC 4.000: [Tenured: 9K->1K(9K), 7.000 secs] 9K",
         "line 3:", "0.9"},
        {"[1.000s] GC(0) Pause Young 9M->1M(9M) 1.000ms\n[2.000s] GC(1) Pause Full 9M->1M(9M) 90\n"
         "[3.000s] GC(2) Pause Young 9M->1M(9M) 1.000ms\n",
         "line 2:", "null"},
        {"[1.000s] GC(0) Pause Young 9M->1M(9M) 1.000ms\n[2.000s] GC(1) Pause Young 9M->1M(9M) "
         "1.000ms\n"
         "[3.000s][gc,start] GC(2) Pause Full (System.gc())\n",
         "line 3:", "0.9"},
        {"<exclusive-end id=\"1\" durationms=\"1\" />\n<exclusive-end id=\"2\" durationms=\"?\" "
         "/>\n"
         "<exclusive-end id=\"3\" durationms=\"1\" />\n",
         "line 2:", "null"},
        {"[memory ] 1.000-1.001: GC 9K->1K (9K), 1.000 ms\n[memory ] 2.000-2.900: GC 9K->1K (9K), "
         "9\n"
         "[memory ] 3.000-3.001: GC 9K->1K (9K), 1.000 ms\n",
         "line 2:", "null"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Imported) log = IMPORTED("gc.log", CASES[i][0]);
        if (!strstr(log->messages, CASES[i][1]))
            fail_msg("case %zu says: %s", i, log->messages);
        assert_string_equal(imported_column(log, "pauses"), "2");
        assert_string_equal(imported_json(log, "log.unread_pauses"), "1");
        assert_string_equal(imported_json(log, "flags"), "[\"unread-pauses\"]");
        assert_string_equal(imported_json(log, "mmu_10ms"), CASES[i][2]);
    }
}

static void garbled_timestamps_do_not_split_a_run(void **state) {
    g_autoptr(Imported) log = IMPORTED(
        "gc.log", "00: [GC pause (young) 9M->1M(9M), 0.001 secs]\n"
                  "100.000: [GC pause (young) 9M->1M(9M), 0.001 secs]\n"
                  "101.000101.001: [GC pause (young) 9M->1M(9M), 0.001 secs]\n"
                  "2024-03-01T10:00:00.000+0200102.000: [GC pause (young) 9M->1M(9M), 0.001 secs]\n"
                  "103.000: 103.000: [GC concurrent-mark-start][GC remark, 0.001 secs]\n");
    assert_string_equal(imported_column(log, "pauses"), "5");
    expect(log, "wall_s", 3, 0.01);
}

static void equal_pauses_without_their_timestamps_both_count(void **state) {
    g_autoptr(Imported) log = IMPORTED("gc.log", "100.000: [GC 9M->1M(9M), 0.020 secs]\n"
                                                 "101.000101.001: [GC 8M->1M(9M), 0.020 secs]\n");
    assert_string_equal(imported_column(log, "pauses"), "2");
}

static void real_logs_give_the_expected_values(void **state) {
    g_autofree char *table = NULL;
    if (!g_file_get_contents("../shared/gc-logs/expected.csv", &table, NULL, NULL))
        skip();
    g_auto(GStrv) rows = g_strsplit(g_strstrip(table), "\n", -1);
    assert_true(g_strv_length(rows) > 30);
    for (char **row = rows + 1; *row; row++) {
        /* file,family,collector,pauses,pause_total_ms,pause_max_ms,collected_kb,basis,source */
        g_auto(GStrv) cell = g_strsplit(*row, ",", 8);
        g_autofree char *path = g_build_filename("../shared/gc-logs", cell[0], NULL);
        g_autoptr(Imported) log = imported_paths((const char *[]){path, NULL});
        assert_string_equal(log->messages, "");
        assert_string_equal(imported_column(log, "log.format"), cell[1]);
        assert_string_equal(imported_column(log, "gc"), cell[2]);
        assert_string_equal(imported_column(log, "pauses"), cell[3]);
        expect(log, "pause_total_ms", g_ascii_strtod(cell[4], NULL), 0.001);
        expect(log, "pause_max_ms", g_ascii_strtod(cell[5], NULL), 0.001);
        expect(log, "collected_bytes", *cell[6] ? g_ascii_strtod(cell[6], NULL) * 1024 : NAN,
               g_str_equal(cell[1], "j9") || strstr(cell[7], "rounded") ? 1024 : 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(own_logs_give_their_pauses),
        cmocka_unit_test(traces_have_the_generations),
        cmocka_unit_test(stalls_are_not_pauses),
        cmocka_unit_test(gc_time_has_the_pacing_of_the_worst_thread),
        cmocka_unit_test(only_a_relocation_stall_is_part_of_another),
        cmocka_unit_test(jrockit_names_the_threads_that_waited),
        cmocka_unit_test(what_a_log_cannot_tell_is_null_with_a_reason),
        cmocka_unit_test(a_heap_that_grows_has_a_negative_sum),
        cmocka_unit_test(any_decorators_give_the_same_pauses),
        cmocka_unit_test(unread_pauses_are_counted_with_their_lines),
        cmocka_unit_test(garbled_timestamps_do_not_split_a_run),
        cmocka_unit_test(equal_pauses_without_their_timestamps_both_count),
        cmocka_unit_test(real_logs_give_the_expected_values),
    };
    return cmocka_run_group_tests_name("import formats", tests, NULL, NULL);
}
