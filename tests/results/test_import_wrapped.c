/* Logs as log services and containers hand them over give the same results as the logs themselves.
 */
#include "tests/seed.h"
#include "tests/support/checks.h"
#include "tests/support/imported.h"
#include "tests/support/log_maker.h"

enum { PAUSES = 40 };

static GRand *random_numbers;

static GStrv make_lines(LogMaker *maker) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < PAUSES; i++)
        log_maker_add(maker, text);
    g_string_truncate(text, text->len - 1);
    return g_strsplit(text->str, "\n", -1);
}

static void expect_run(const Imported *log, size_t index, const LogMaker *made, const char *how) {
    const json_t *record = json_array_get(log->records, index);
    double total_ms = json_number_value(json_object_get(record, "pause_total_ms"));
    if (json_integer_value(json_object_get(record, "pauses")) != made->pauses ||
        json_integer_value(json_object_get(record, "collections")) != made->pauses ||
        llround(total_ms * 1e3) != made->total_us ||
        json_integer_value(json_object_get(record, "collected_bytes")) !=
            made->collected_kb * 1024 ||
        json_array_size(json_object_get(record, "flags")))
        fail_msg("%s, %s: %s\n%s", MADE_FORMAT_NAMES[made->format], how, log->messages,
                 json_dumps(record, JSON_COMPACT));
}

static void add_json(GString *out, const char *format, const char *line) {
    json_auto_t *text = json_sprintf("%s\n", line);
    g_autofree char *dump = json_dumps(text, JSON_ENCODE_ANY);
    g_autoptr(GString) escaped = g_string_new(dump);
    g_string_replace(escaped, ">", "\\u003e", 0);
    g_string_append_printf(out, format, escaped->str);
}

static void add_csv(GString *out, const char *format, const char *line) {
    g_autoptr(GString) escaped = g_string_new(line);
    g_string_replace(escaped, "\"", "\"\"", 0);
    g_string_append_printf(out, format, escaped->str);
}

static void add_plain(GString *out, const char *format, const char *line) {
    g_string_append_printf(out, format, line);
}

typedef struct {
    const char *name, *start, *line, *end;
    void (*add)(GString *out, const char *format, const char *line);
    const char *other_line; /* of a second process, where the wrapping can tell the two apart */
} Wrapping;

static const Wrapping WRAPPINGS[] = {
    {"plain", "", "%s\n", "", add_plain},
    {"Docker", "", "{\"log\":%s,\"stream\":\"stdout\"}\n", "", add_json},
    {"JSON lines", "", "{\"kubernetes\":{\"pod_name\":\"a\"},\"message\":%s}\n", "", add_json,
     "{\"kubernetes\":{\"pod_name\":\"b\"},\"message\":%s}\n"},
    {"a JSON array", "[", "{\"timestamp\":1,\"message\":%s},", "{}]", add_json},
    {"a JSON document", "{\n \"events\": [\n",
     "{\n \"logStreamName\": \"a\", \"message\": %s\n},\n", "{}]\n}\n", add_json,
     "{\n \"logStreamName\": \"b\", \"message\": %s\n},\n"},
    {"CSV", "\xef\xbb\xbfMy export\r\n\r\n@timestamp;Host;Message\r\n", "1;a;\"%s\"\r\n", "",
     add_csv, "1;b;\"%s\"\r\n"},
    {"CSV without a header", "", "1767607200000,\"%s\"\n", "", add_csv},
    {"Compose", "", "\033[36mweb_1  |\033[0m %s\n", "", add_plain, "\033[33mdb-1   |\033[0m %s\n"},
    {"kubectl", "", "[pod/a/app] 2026-01-05T10:00:00.1Z %s\n", "", add_plain,
     "[pod/b/app] 2026-01-05T10:00:00.1Z %s\n"},
    {"CRI", "", "2026-01-05T10:00:00.1Z stdout F %s\n", "", add_plain},
    {"syslog", "", "Jan  5 10:00:00 host java[7]: %s\n", "", add_plain,
     "Jan  5 10:00:00 host java[8]: %s\n"},
};

typedef enum { AS_WRITTEN, NEWEST_FIRST, DOUBLED, FETCHED_TWICE, WITH_ANOTHER, MISHAPS } Mishap;

static char *wrap(const Wrapping *wrapping, Mishap mishap, GStrv lines, GStrv others) {
    GString *out = g_string_new(wrapping->start);
    gint32 count = (gint32)g_strv_length(lines);
    for (gint32 i = 0; i < count; i++) {
        for (int copy = 0; copy <= (mishap == DOUBLED); copy++)
            wrapping->add(out, wrapping->line, lines[mishap == NEWEST_FIRST ? count - 1 - i : i]);
        while (mishap == WITH_ANOTHER && *others &&
               (i + 1 == count || g_rand_boolean(random_numbers)))
            wrapping->add(out, wrapping->other_line, *others++);
    }
    for (gint32 i = 0; mishap == FETCHED_TWICE && i < count; i++)
        wrapping->add(out, wrapping->line, lines[i]);
    return g_string_free(g_string_append(out, wrapping->end), FALSE);
}

static void wrappings_and_mishaps_change_nothing(void **state) {
    for (MadeFormat format = 0; format < MADE_FORMAT_COUNT; format++) {
        LogMaker made = {format, random_numbers}, other = {format, random_numbers};
        g_auto(GStrv) lines = make_lines(&made), others = make_lines(&other);
        for (size_t i = 0; i < G_N_ELEMENTS(WRAPPINGS); i++) {
            Mishap mishap = (i + format + (guint)g_rand_int(random_numbers)) % MISHAPS;
            mishap = mishap == WITH_ANOTHER && !WRAPPINGS[i].other_line ? AS_WRITTEN : mishap;
            g_autofree char *text = wrap(&WRAPPINGS[i], mishap, lines, others);
            g_autofree char *how = g_strdup_printf("%s, mishap %d", WRAPPINGS[i].name, mishap);
            g_autoptr(Imported) log = IMPORTED("gc.log", text);
            expect_run(log, 0, &made, how);
            if (mishap == WITH_ANOTHER)
                expect_run(log, 1, &other, how);
            assert_int_equal(json_array_size(log->records), 1 + (mishap == WITH_ANOTHER));
        }
    }
}

static void expect_one_run(Imported *log, const LogMaker *made, const char *how) {
    expect_run(log, 0, made, how);
    assert_int_equal(json_array_size(log->records), 1);
    assert_holds(log->messages, "each pause counts once");
    imported_free(log);
}

/* The first fetch ends before collection `end`, and the second starts with collection `start`. */
static void expect_fetches_to_join(LogMaker made, gint32 start, gint32 end) {
    g_autoptr(GString) first = g_string_new(NULL), second = g_string_new(NULL);
    g_autoptr(GString) shared = g_string_new(NULL), whole = g_string_new(NULL);
    gint64 first_shared_us = 0;
    bool shares_one_stamp = false;
    for (gint32 i = 0; i < PAUSES; i++) {
        gsize length = whole->len;
        log_maker_add(&made, whole);
        g_string_append(first, i < end ? whole->str + length : "");
        g_string_append(second, i >= start ? whole->str + length : "");
        g_string_append(shared, i >= start && i < end ? whole->str + length : "");
        if (i == start)
            first_shared_us = made.last_start_us;
        if (i == end - 1)
            shares_one_stamp = made.last_start_us / 1000 == first_shared_us / 1000 &&
                               made.now_us - made.last_start_us <= 1000;
    }
    expect_one_run(IMPORTED("tuesday.txt", second->str, "monday.txt", first->str), &made,
                   "in two files");
    expect_one_run(IMPORTED("a.txt", shared->str, "b.txt", whole->str), &made, "one in the other");
    expect_one_run(IMPORTED("a.txt", shared->str, "b.txt", second->str, "c.txt", first->str), &made,
                   "in three files");
    g_autofree char *in_order = g_strconcat(first->str, second->str, NULL);
    g_autofree char *latest_first = g_strconcat(second->str, first->str, NULL);
    expect_one_run(IMPORTED("gc.log", latest_first), &made, "in one file, the latest first");
    /* Only their numbers can tell repeated pauses from new ones within one millisecond. */
    if (!shares_one_stamp || (made.format >= MADE_UNIFIED_PLAIN && made.format <= MADE_J9))
        expect_one_run(IMPORTED("gc.log", in_order), &made, "in one file");
}

/* The fetches start together, share little, are equally long, or lie anywhere. */
static void overlapping_fetches_count_each_pause_once(void **state) {
    for (int i = 0; i < 2 * MADE_FORMAT_COUNT; i++) {
        LogMaker made = {i / 2, random_numbers, i % 2};
        gint32 start = g_rand_int_range(random_numbers, 1, PAUSES - 4);
        expect_fetches_to_join(made, 1, PAUSES - 1);
        expect_fetches_to_join(made, start, start + 1);
        expect_fetches_to_join(made, start, start + g_rand_int_range(random_numbers, 2, 4));
        expect_fetches_to_join(made, start, g_rand_int_range(random_numbers, start + 1, PAUSES));
    }
}

/* With a tiny young generation, two real pauses can look alike in every figure. */
static void like_pauses_in_one_millisecond_both_count(void **state) {
    g_autoptr(Imported) log = IMPORTED("gc.log", "1.000: [GC 900K->1K(999K), 0.0002000 secs]\n"
                                                 "1.000: [GC 900K->1K(999K), 0.0002100 secs]\n"
                                                 "1.000: [GC 900K->1K(999K), 0.0002000 secs]\n"
                                                 "1.001: [GC 900K->1K(999K), 0.0002000 secs]\n");
    assert_string_equal(imported_column(log, "pauses"), "4");
}

/* Each collection is a pattern in which @ is its second, # its number and $ a figure of its own. */
static GStrv lines_like(const char *pattern) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 8; i++) {
        g_string_append(text, pattern);
        g_string_replace(text, "@", (char[]){(char)('1' + i), 0}, 0);
        g_string_replace(text, "#", (char[]){(char)('0' + i), 0}, 0);
        g_string_replace(text, "$", (char[]){(char)('9' - i), 0}, 0);
    }
    return g_strsplit(text->str, "\n", -1);
}

static void fetches_in_one_file_may_be_cut_at_any_line(void **state) {
    const char *const patterns[] = {
        "@.000: [GC pause (G1 Evacuation Pause) (young), 0.000$000 secs]\n"
        "   [Other: 0.2 ms]\n"
        "   [Eden: 9.0M(9.0M)->0.0B(9.0M) Survivors: 1.0M->1.0M Heap: 2$.0M(64.0M)->8.0M(64.0M)]\n"
        "@.001: Total time for which application threads were stopped: 0.0010000 seconds, Stopping "
        "threads took: 0.0000100 seconds\n",
        "@.000: [GC (Allocation Failure) @.000: [ParNew\n"
        "Desired survivor size 1048576 bytes, new threshold 6 (max 6)\n"
        ": 900K->10K(999K), 0.00$0000 secs] 200$K->1000K(9999K), 0.00$1000 secs]\n",
        "[179869472@000ms][info][gc] GC(#) Pause Init Mark 0.01$ms\n"
        "[179869472@100ms][info][gc] GC(#) Pause Final Mark 0.02$ms\n"
        "[179869472@200ms][info][gc] GC(#) Pause Init Update Refs 0.03$ms\n"
        "[179869472@300ms][info][gc] GC(#) Pause Final Update Refs 0.04$ms\n"};
    const char *const fields[] = {"pauses", "pause_total_ms", "time_to_safepoint_total_ms"};
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        g_auto(GStrv) lines = lines_like(patterns[i]);
        g_autofree char *text = g_strjoinv("\n", lines);
        g_autoptr(Imported) whole = IMPORTED("gc.log", text);
        guint each = g_strv_length(lines) / 8;
        for (guint cut = 0; cut < each * each; cut++) {
            g_autoptr(GString) fetches = g_string_new(NULL);
            for (guint at = 0; at < 6 * each + cut / each; at++)
                g_string_append_printf(fetches, "%s\n", lines[at]);
            g_autofree char *second = g_strjoinv("\n", lines + each + cut % each);
            g_autoptr(Imported) log = IMPORTED("gc.log", g_string_append(fetches, second)->str);
            for (size_t f = 0; f < G_N_ELEMENTS(fields); f++) {
                g_autofree char *expected = g_strdup(imported_column(whole, fields[f]));
                assert_string_equal(imported_column(log, fields[f]), expected);
            }
        }
    }
}

static void like_pauses_on_both_sides_of_a_rotation_both_count(void **state) {
    const char *const pairs[][2] = {{"GC(7) Pause Mark End", "GC(7) Pause Relocate Start"},
                                    {"GC(7) Pause Mark End", "GC(8) Pause Mark End"}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        const char *line = "[4.625s][info][gc,phases] %s 0.003ms\n";
        g_autofree char *first = g_strdup_printf(line, pairs[i][0]);
        g_autofree char *second = g_strdup_printf(line, pairs[i][1]);
        g_autofree char *older =
            g_strconcat("[4.600s][info][gc,phases] GC(7) Pause Mark Start 0.009ms\n", first, NULL);
        g_autoptr(Imported) log = IMPORTED("gc.log.0", older, "gc.log.1", second);
        assert_string_equal(imported_column(log, "pauses"), "3");
    }
}

static void an_itemised_jrockit_collection_in_both_fetches_counts_once(void **state) {
    const char *collection =
        "[INFO ][gcpause] [OC#1] [---]     30.000 ms (1.000000-1.030000) OC\n"
        "[INFO ][gcpause] [OC#1] [pau]     20.000 ms (1.000000-1.020000) OC:Initial\n"
        "[INFO ][gcpause] [OC#1] [pau]      0.400 ms (1.029600-1.030000) OC:Cleanup\n"
        "[INFO ][memory ] [OC#1] 1.000-1.030: OC 900KB->100KB (999KB), 0.030 s, sum of pauses "
        "20.400 ms, longest pause 20.000 ms.\n";
    g_autofree char *twice = g_strconcat(collection, collection, NULL);
    g_autoptr(Imported) log = IMPORTED("gc.log", twice);
    assert_string_equal(imported_column(log, "pauses"), "2");
    assert_string_equal(imported_column(log, "collections"), "1");
}

static char *two_jvms(const char *first_tag, const char *second_tag, double lag_s) {
    GString *text = g_string_new(NULL);
    for (int i = 0; i < 20; i++) {
        const char *line = "[%.3fs]%s[info][gc] GC(%d) Pause Young (Normal) (G1 Evacuation Pause) "
                           "9M->1M(16M) %d.000ms\n";
        g_string_append_printf(text, line, 100 + i * 0.5, first_tag, i, 2);
        g_string_append_printf(text, line, 100.1 + i * 0.5 - lag_s, second_tag, i, 3);
    }
    return g_string_free(text, FALSE);
}

static void interleaved_jvms_are_told_apart_or_refused(void **state) {
    for (int lag_s = 0; lag_s <= 50; lag_s += 50) {
        g_autofree char *tagged = two_jvms("[71]", "[72]", lag_s), *bare = two_jvms("", "", lag_s);
        g_autofree char *hosts = two_jvms("[a][1]", "[b][1]", lag_s);
        g_autoptr(Imported) log = IMPORTED("a.log", tagged), pods = IMPORTED("a.log", hosts);
        assert_string_equal(imported_column(log, "pause_total_ms"), "40.0 60.0");
        assert_string_equal(imported_column(pods, "log.writer"), "a id 1 b id 1");
        g_autoptr(Imported) refused = IMPORTED("gc.log", bare);
        assert_int_equal(json_array_size(refused->records), 0);
        assert_holds(refused->messages, "several processes");
    }
    g_autoptr(GString) dated = g_string_new(NULL), undated = g_string_new(NULL);
    for (int i = 10; i < 30; i++) {
        const char *line = "%d.000: [GC 9K->1K(9K), 0.00%d secs]\n";
        for (int jvm = 0; jvm < 2; jvm++) {
            g_string_append_printf(dated, "2026-01-05T10:00:%d.000+0000: ", i);
            g_string_append_printf(dated, line, i + 500 * jvm, 2 + jvm);
            g_string_append_printf(undated, line, i + 500 * jvm, 2 + jvm);
        }
    }
    g_autoptr(Imported) by_birth = IMPORTED("gc.log", dated->str);
    assert_string_equal(imported_column(by_birth, "pause_total_ms"), "40.0 60.0");
    g_autoptr(Imported) refused = IMPORTED("gc.log", undated->str);
    assert_holds(refused->messages, "back and forth");
}

static void thread_ids_are_not_taken_for_jvms(void **state) {
    g_autoptr(Imported) log = IMPORTED(
        "gc.log", "[0.003s][11][info][gc] Using G1\n"
                  "[0.100s][12][info][gc] GC(0) Pause Young (Concurrent Start) (G1 Evacuation "
                  "Pause) 9M->1M(16M) 2.000ms\n"
                  "[0.101s][13][info][gc] GC(1) Concurrent Mark Cycle\n"
                  "[0.200s][12][info][gc] GC(1) Pause Remark 2M->2M(16M) 1.000ms\n");
    assert_string_equal(imported_column(log, "pauses"), "2");
    assert_string_equal(imported_json(log, "log.writer"), "null");
}

static void a_json_document_may_be_longer_than_a_line_may(void **state) {
    LogMaker made = {MADE_UNIFIED_PLAIN, random_numbers};
    g_autoptr(GString) text = g_string_new("{\"note\":\"[{\\\"\",\"events\":[");
    while (text->len < 1200000) {
        g_autoptr(GString) line = g_string_new(NULL);
        log_maker_add(&made, line);
        add_json(text, "{\"padding\":\"" G_CSET_a_2_z G_CSET_A_2_Z "\",\"message\":%s},",
                 line->str);
    }
    g_autoptr(Imported) cut = IMPORTED("a.json", g_string_append(text, "{\"mes")->str);
    assert_holds(cut->messages, "the JSON ends early");
    g_autoptr(Imported) log = IMPORTED("a.json", g_string_append(text, "s\":1}]}")->str);
    expect_run(log, 0, &made, "long JSON");
}

int main(void) {
    random_numbers = g_rand_new_with_seed((guint32)test_seed());
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrappings_and_mishaps_change_nothing),
        cmocka_unit_test(overlapping_fetches_count_each_pause_once),
        cmocka_unit_test(like_pauses_in_one_millisecond_both_count),
        cmocka_unit_test(fetches_in_one_file_may_be_cut_at_any_line),
        cmocka_unit_test(like_pauses_on_both_sides_of_a_rotation_both_count),
        cmocka_unit_test(an_itemised_jrockit_collection_in_both_fetches_counts_once),
        cmocka_unit_test(interleaved_jvms_are_told_apart_or_refused),
        cmocka_unit_test(thread_ids_are_not_taken_for_jvms),
        cmocka_unit_test(a_json_document_may_be_longer_than_a_line_may),
    };
    return cmocka_run_group_tests_name("wrapped logs", tests, NULL, NULL);
}
