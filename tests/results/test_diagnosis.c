/* What a log says beyond its pauses, and the findings that follow from it. */
#include "tests/seed.h"
#include "tests/support/checks.h"
#include "tests/support/imported.h"

#define MIB 1048576.0
#define SERIAL "[0.001s][info][gc] Using Serial\n[0.001s][info][gc,init] Heap Max Capacity: 256M\n"

static GRand *random_numbers;

static const json_t *findings_of(const Imported *log) {
    return json_object_get(json_array_get(log->records, 0), "findings");
}

static const char *first_text(const Imported *log, const char *key) {
    return json_string_value(json_object_get(json_array_get(findings_of(log), 0), key));
}

static double first_figure(const Imported *log, const char *name) {
    const json_t *figures = json_object_get(json_array_get(findings_of(log), 0), "figures");
    return json_number_value(json_object_get(figures, name));
}

static void expect_only(const Imported *log, const char *id) {
    if (json_array_size(findings_of(log)) != (id != NULL) || g_strcmp0(first_text(log, "id"), id))
        fail_msg("not %s: %s", id ?: "healthy", imported_json(log, "findings"));
}

static const char *causes_of(const Imported *log) {
    static GString *text;
    text = text ? g_string_truncate(text, 0) : g_string_new(NULL);
    g_autoptr(GArray) pauses = imported_pauses(log);
    for (guint i = 0; i < pauses->len; i++)
        g_string_append_printf(text, "%s%s", i ? "|" : "",
                               g_array_index(pauses, Pause, i).cause ?: "");
    return text->str;
}

/* `survived_mb` ends with 0. */
static Imported *full_collections(const int *survived_mb, double every_s, const char *rest) {
    g_autoptr(GString) text = g_string_new(SERIAL);
    for (int i = 0; survived_mb[i]; i++)
        g_string_append_printf(
            text,
            "[%.3fs][info][gc] GC(%d) Pause Full (Allocation Failure) 240M->%dM(256M) 50.0ms\n",
            (i + 1) * every_s, i, survived_mb[i]);
    return IMPORTED("gc.log", g_string_append(text, rest)->str);
}

static void a_leak_is_found_with_the_time_that_is_left(void **state) {
    g_autoptr(Imported) log = full_collections((int[]){32, 46, 61, 73, 84, 94, 0}, 10, "");
    expect_only(log, "leak");
    assert_holds(first_text(log, "evidence"), "32.0M, 46.0M, 61.0M, 73.0M, 84.0M, 94.0M");
    assert_near(imported_number(log, "live_growth_bytes_per_s"), 1.1 * MIB, 0.01 * MIB);
    assert_near(first_figure(log, "full_in_s"), (256 - 94) / 1.1, 2);
}

static void a_last_collection_that_frees_more_hides_no_leak(void **state) {
    g_autoptr(Imported) log = full_collections((int[]){25, 31, 36, 34, 45, 49, 53, 51, 0}, 10, "");
    expect_only(log, "leak");
}

static void a_leak_that_filled_the_heap_is_found_after_its_memory_is_freed(void **state) {
    g_autoptr(Imported) log = full_collections((int[]){120, 150, 180, 210, 240, 2, 3, 0}, 10, "");
    expect_only(log, "leak");
    assert_holds(first_text(log, "evidence"), "240M over 5 of them. That filled the heap");
    g_autoptr(Imported) batch = full_collections((int[]){30, 60, 90, 120, 150, 2, 3, 0}, 10, "");
    expect_only(batch, NULL);
}

/* A negative size is what a full collection left, and a positive one what a G1 cycle did. */
static bool leaks_under_g1(const int *survived_mb) {
    g_autoptr(GString) text = g_string_new("[0.001s][info][gc] Using G1\n");
    for (int i = 0, number = 0; survived_mb[i]; i++) {
        int mb = ABS(survived_mb[i]), at_s = 10 * (i + 1);
        const char *line = "[%d.%ds][info][gc] GC(%d) Pause %s %dM->%dM(256M) 5.0ms\n";
        if (survived_mb[i] < 0) {
            g_string_append_printf(text, line, at_s, 100, number++, "Full (System.gc())", 200, mb);
            continue;
        }
        g_string_append_printf(text, line, at_s, 100, number, "Remark", mb, mb);
        g_string_append_printf(text, line, at_s, 200, number++, "Cleanup", mb, mb);
        g_string_append_printf(text, line, at_s, 300, number++,
                               "Young (Normal) (G1 Evacuation Pause)", 200, mb);
    }
    g_autoptr(Imported) log = IMPORTED("gc.log", text->str);
    return g_strcmp0(first_text(log, "id"), "leak") == 0;
}

static void the_garbage_of_concurrent_cycles_hides_no_leak(void **state) {
    assert_true(leaks_under_g1(
        (int[]){-25, 90, 80, -35, 99, 85, -45, 95, 80, -55, 85, 99, -65, 99, 90, -75, 0}));
    assert_false(leaks_under_g1((int[]){20, 30, 40, 50, 66, 64, 66, 65, 64, 66, 65, -60, 0}));
}

static void levelling_off_steps_and_noise_are_no_leak(void **state) {
    const int *const series[] = {(int[]){32, 60, 80, 90, 93, 94, 94, 94, 0},
                                 (int[]){20, 40, 60, 80, 100, 120, 120, 120, 120, 0},
                                 (int[]){40, 40, 41, 40, 40, 40, 90, 90, 0},
                                 (int[]){40, 41, 40, 39, 40, 41, 90, 91, 0},
                                 (int[]){25, 35, 45, 44, 60, 60, 60, 54, 0},
                                 (int[]){40, 40, 41, 41, 42, 42, 0},
                                 (int[]){20, 50, 80, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(series); i++) {
        g_autoptr(Imported) log = full_collections(series[i], 10, "");
        expect_only(log, NULL);
    }
    g_autoptr(Imported) filled = full_collections(
        (int[]){20, 40, 60, 80, 100, 0}, 10,
        "[200.000s][info][gc] GC(5) Pause Young (Allocation Failure) 170M->102M(256M) 1.0ms\n");
    expect_only(filled, NULL);
}

static void noise_neither_hides_nor_makes_a_leak(void **state) {
    for (int slope = 0; slope <= 1; slope++) {
        int survived_mb[101] = {0};
        for (int i = 0; i < 100; i++)
            survived_mb[i] = 30 + slope * i + g_rand_int_range(random_numbers, 0, 6);
        g_autoptr(Imported) log = full_collections(survived_mb, 10, "");
        expect_only(log, slope ? "leak" : NULL);
    }
}

static void a_full_heap_is_too_small_only_if_collections_crowd(void **state) {
    const int survived_mb[] = {200, 201, 200, 200, 201, 200, 0};
    g_autoptr(Imported) crowded = full_collections(survived_mb, 0.1, "");
    expect_only(crowded, "heap-too-small");
    assert_string_equal(first_text(crowded, "flags"), "-Xmx640m");
    g_autoptr(Imported) rare = full_collections(survived_mb, 60, "");
    expect_only(rare, NULL);
}

/* `line` has the uptime and the number, and is repeated each second between young collections. */
static Imported *repeating(const char *start, const char *line) {
    g_autoptr(GString) text = g_string_new(start);
    for (int i = 0; i < 5; i++) {
        g_string_append_printf(
            text,
            "[%d.000s][info][gc] GC(%d) Pause Young (Allocation Failure) 90M->20M(256M) 9.0ms\n",
            i + 1, 2 * i);
        g_autoptr(GString) lines = g_string_new(line);
        g_autofree char *stamp = g_strdup_printf("[%d.900s][info][gc]", i + 1);
        g_autofree char *number = g_strdup_printf("GC(%d)", 2 * i + 1);
        g_string_replace(lines, "@", stamp, 0);
        g_string_replace(lines, "#", number, 0);
        g_string_append(text, lines->str);
    }
    return IMPORTED("gc.log", text->str);
}

static void each_fault_of_pauses_gets_its_collectors_setting(void **state) {
    const char *g1 = "[0.001s][info][gc] Using G1\n[0.001s][info][gc,init] Heap Region Size: 4M\n";
    const char *const cases[][4] = {
        {SERIAL, "@ # Pause Full (System.gc()) 30M->20M(256M) 81.0ms\n", "explicit-gc",
         "-XX:+DisableExplicitGC"},
        {g1, "@ # Pause Full (System.gc()) 30M->20M(256M) 81.0ms\n", "explicit-gc",
         "-XX:+ExplicitGCInvokesConcurrent"},
        {g1, "@ # Pause Full (Heap Inspection Initiated GC) 30M->20M(256M) 81.0ms\n",
         "explicit-gc"},
        {SERIAL, "@ # Pause Full (Metadata GC Threshold) 30M->20M(256M) 81.0ms\n", "metaspace",
         "-XX:MetaspaceSize=256m"},
        {g1, "@ # Pause Young (Concurrent Start) (G1 Humongous Allocation) 30M->20M(256M) 81.0ms\n",
         "humongous", "-XX:G1HeapRegionSize=16m"},
        {g1,
         "@ # To-space exhausted\n@ # Pause Young (Normal) (G1 Evacuation Pause) 30M->20M(256M) "
         "81.0ms\n",
         "concurrent-failure", "-Xmx384m -XX:G1ReservePercent=20"},
        {g1,
         "@ # Pause Young (Normal) (G1 Evacuation Pause) (Evacuation Failure: Allocation) "
         "30M->20M(256M) 81.0ms\n",
         "concurrent-failure", "-Xmx384m -XX:G1ReservePercent=20"},
        {SERIAL,
         "@ # Pause Young (Allocation Failure) 30M->20M(256M) 720.0ms\n@ # User=0.13s Sys=0.00s "
         "Real=0.72s\n",
         "cpu-starved"},
        {SERIAL, "@ # Pause Young (Allocation Failure) 30M->20M(256M) 720.0ms\n@ # User=0.70s "
                 "Sys=0.01s Real=0.72s\n"},
        {SERIAL,
         "@ # Pause Young (Allocation Failure) 30M->20M(256M) 9.0ms\n"
         "@ Safepoint \"GenCollectForAllocation\", Time since last: 9 ns, Reaching safepoint: "
         "90000000 ns, At safepoint: 9000000 ns, Total: 99000000 ns\n",
         "slow-safepoints", "-XX:+UseCountedLoopSafepoints -XX:LoopStripMiningIter=1000"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Imported) log = repeating(cases[i][0], cases[i][1]);
        expect_only(log, cases[i][2]);
        assert_string_equal(first_text(log, "flags") ?: "", cases[i][3] ?: "");
    }
    g_autoptr(Imported) log = repeating(cases[0][0], cases[0][1]);
    assert_near(
        json_number_value(json_object_get(json_array_get(findings_of(log), 0), "paused_share")),
        0.9, 1e-9);
}

static void a_legacy_log_gives_causes_rates_cpu_times_and_stops(void **state) {
    g_autoptr(Imported) log = IMPORTED(
        "gc.log",
        "1.000: [GC (Allocation Failure) [PSYoungGen: 8192K->1024K(9216K)] 8192K->1024K(30000K), "
        "0.0100000 secs] [Times: user=0.03 sys=0.01, real=0.01 secs]\n"
        "1.011: Total time for which application threads were stopped: 0.0110000 seconds, Stopping "
        "threads took: 0.0010000 seconds\n"
        "2.000: Total time for which application threads were stopped: 0.0070000 seconds, Stopping "
        "threads took: 0.0020000 seconds\n"
        "3.000: [GC (GCLocker Initiated GC) [PSYoungGen: 9216K->1024K(9216K)] "
        "9216K->3072K(30000K), "
        "0.0100000 secs] [Times: user=0.02 sys=0.00, real=0.01 secs]\n"
        "4.000: [Full GC (=cmd,1) 3072K->3072K(30000K), 0.0100000 secs]\n");
    assert_string_equal(causes_of(log), "Allocation Failure|GCLocker Initiated GC|");
    assert_near(imported_number(log, "allocation_bytes_per_s"), 8 * MIB / 3, 1);
    assert_near(imported_number(log, "promotion_bytes_per_s"), 2 * MIB / 3, 1);
    assert_near(imported_number(log, "gc_user_s"), 0.05, 1e-9);
    assert_near(imported_number(log, "gc_system_s"), 0.01, 1e-9);
    assert_near(imported_number(log, "time_to_safepoint_total_ms"), 3, 1e-9);
    assert_int_equal(imported_number(log, "pauses"), 3);
    assert_int_equal(imported_number(log, "other_stops"), 1);
    assert_near(imported_number(log, "other_stop_total_ms"), 7, 1e-9);
}

static void what_dies_old_was_promoted_too_early(void **state) {
    for (int promoted_kb = 100; promoted_kb <= 4000; promoted_kb += 3900) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int i = 1, old_kb = 1000; i <= 40; i++) {
            int before_kb = old_kb + 8000;
            old_kb = i % 8 ? old_kb + promoted_kb : 1000;
            g_string_append_printf(text,
                                   "%d.000: [%sGC [PSYoungGen: 8000K->0K(9000K)] %dK->%dK(90000K), "
                                   "0.01 secs]\n",
                                   i, i % 8 ? "" : "Full ", before_kb, old_kb);
        }
        g_autoptr(Imported) log = IMPORTED("gc.log", text->str);
        expect_only(log, promoted_kb > 100 ? "premature-promotion" : NULL);
    }
}

static void a_thin_log_names_the_flags_that_would_tell(void **state) {
    g_autoptr(Imported) log = IMPORTED("gc.log", "1.000: [GC 9K->1K(9K), 0.001 secs]\n");
    expect_only(log, NULL);
    assert_holds(imported_json(log, "unchecked"), "-XX:+PrintGCCause");
    assert_holds(imported_json(log, "unchecked"), "-XX:+PrintGCApplicationStoppedTime");
    assert_true(isnan(imported_number(log, "other_stops")));
}

static void go_has_two_pauses_in_a_cycle(void **state) {
    g_autoptr(Imported) log = IMPORTED(
        "app.log",
        "gc 1 @0.100s 1%: 0.5+1+2+3+0.25 ms clock, 1+1+0+0/1/1+1 ms cpu, 5->6->2 MB, 4 MB goal, 8 "
        "P\n"
        "listening on port 80\n"
        "gc 2 @1.100s 1%: 1.5+4.25+1 ms clock, 1+1/1/1+1 ms cpu, 10->12->3 MB, 10 MB goal, 0 MB "
        "stacks, 0 MB globals, 2 P (forced)\n");
    assert_string_equal(imported_column(log, "runtime"), "go");
    assert_string_equal(causes_of(log), "||forced|forced");
    assert_near(imported_number(log, "pause_total_ms"), 3.25, 1e-9);
    assert_int_equal(imported_number(log, "collections"), 2);
    assert_near(imported_number(log, "allocation_bytes_per_s"), 10 * MIB, 1);
}

static void each_isolate_of_node_is_a_run(void **state) {
    g_autoptr(Imported) log = IMPORTED(
        "app.log",
        "[71:0x1a]       20 ms: Scavenge 2.0 (6.0) -> 1.5 (7.0) MB, 1.5 / 0 ms [allocation "
        "failure].\n"
        "[71:0x2b:0]      5 ms: Scavenge 2.0 (6.0) -> 1.5 (7.0) MB, pooled: 0 MB, 0.25 / 0.00 ms  "
        "(average mu = 1.000, current mu = 1.000) task; \n"
        "[71:0x1a]       90 ms: Incremental Mark-Compact (reduce) 9.0 (12.0) -> 4.0 (8.0) MB, 7.0 "
        "/ 0.1 ms  (+ "
        "3.0 "
        "ms in 9 steps since start of marking) (average mu = 0.9, current mu = 0.9) testing GC in "
        "old space requested\n");
    assert_string_equal(imported_column(log, "pause_total_ms"), "8.5 0.25");
    assert_string_equal(causes_of(log), "allocation failure|testing");
    g_autoptr(GArray) pauses = imported_pauses(log);
    assert_string_equal(g_array_index(pauses, Pause, 1).kind, "full");
}

static void old_and_native_dialects_are_read(void **state) {
    g_autoptr(Imported) log = IMPORTED(
        "gc.log", "[GC 900K->300K(5000K) eden 700K->0K tenured 200K->300K, 0.0100000 secs]\n"
                  "[Full GC invoke=1 size=0 800K->400K(5000K) permanent 40K->40K(64K), 0.02 secs]\n"
                  "[Incremental GC (CollectOnAllocation) 700K->600K, 0.0400000 secs]\n");
    assert_near(imported_number(log, "pause_total_ms"), 70, 1e-9);
    assert_int_equal(imported_number(log, "collected_bytes"), 1100 * 1024);
}

int main(void) {
    random_numbers = g_rand_new_with_seed((guint32)test_seed());
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_leak_is_found_with_the_time_that_is_left),
        cmocka_unit_test(a_last_collection_that_frees_more_hides_no_leak),
        cmocka_unit_test(a_leak_that_filled_the_heap_is_found_after_its_memory_is_freed),
        cmocka_unit_test(the_garbage_of_concurrent_cycles_hides_no_leak),
        cmocka_unit_test(levelling_off_steps_and_noise_are_no_leak),
        cmocka_unit_test(noise_neither_hides_nor_makes_a_leak),
        cmocka_unit_test(a_full_heap_is_too_small_only_if_collections_crowd),
        cmocka_unit_test(each_fault_of_pauses_gets_its_collectors_setting),
        cmocka_unit_test(a_legacy_log_gives_causes_rates_cpu_times_and_stops),
        cmocka_unit_test(what_dies_old_was_promoted_too_early),
        cmocka_unit_test(a_thin_log_names_the_flags_that_would_tell),
        cmocka_unit_test(go_has_two_pauses_in_a_cycle),
        cmocka_unit_test(each_isolate_of_node_is_a_run),
        cmocka_unit_test(old_and_native_dialects_are_read),
    };
    return cmocka_run_group_tests_name("diagnosis", tests, NULL, NULL);
}
