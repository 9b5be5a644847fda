/* Logs as they come: rotated, restarted, cut, mixed with other output, and past the limits. */
#include "results/events/event_writer.h"
#include "results/import/gc_log.h"
#include "tests/seed.h"
#include "tests/support/imported.h"
#include "tests/support/log_maker.h"
#include "tests/support/synthetic.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

enum { FILES = 5, PAUSES_IN_FILE = 60 };

static GRand *random_numbers;

static gint32 below(gsize limit) {
    return g_rand_int_range(random_numbers, 0, (gint32)limit);
}

static GString *make(LogMaker *maker, int pauses) {
    GString *text = g_string_new(NULL);
    while (pauses--)
        log_maker_add(maker, text);
    return text;
}

static void expect_whole(const Imported *log, const LogMaker *made) {

    assert_string_equal(log->messages, "");
    assert_int_equal(json_array_size(log->records), 1);
    assert_string_equal(imported_json(log, "flags"), "[]");
    assert_int_equal(imported_number(log, "pauses"), made->pauses);
    assert_int_equal(llround(imported_number(log, "pause_total_ms") * 1e3), made->total_us);
    assert_int_equal(llround(imported_number(log, "pause_max_ms") * 1e3), made->longest_us);
    /* Pauses that share a millisecond must not be taken to overlap. */
    assert_int_equal(llround(imported_number(log, "gc_time_s") * 1e6), made->total_us);
    assert_true(imported_number(log, "collected_bytes") == (double)made->collected_kb * 1024);
}

static void line_endings_commas_and_other_output_change_nothing(void **state) {
    static const char *const ENDINGS[] = {"\n", "\r\n", "\r", "\n\n"};
    static const char *const NOISE[] = {"[main] INFO took 12 ms]",
                                        "2031-01-01T00:00:00.000Z [worker [3",
                                        "a -> b <c> 5K->2K",
                                        "Using Parallel streams",
                                        "[2031-01-01T00:00:00.000+0000][info] Pause requested",
                                        "\tat [Ljava.lang.String;"};
    for (MadeFormat format = 0; format < MADE_FORMAT_COUNT; format++) {
        for (size_t ending = 0; ending < G_N_ELEMENTS(ENDINGS); ending++) {
            LogMaker maker = {format, random_numbers};
            g_autoptr(GString) clean = make(&maker, 200);
            if (below(2))
                g_strdelimit(clean->str, ".", ',');
            if (below(2))
                g_string_replace(clean, " ", "\xc2\xa0", 0);
            g_autoptr(GString) text = g_string_new(below(2) ? "\xef\xbb\xbf" : "");
            for (char *rest = clean->str, *line; (line = strsep(&rest, "\n"));) {
                g_string_append_printf(text, "%s%s", line, ENDINGS[ending]);
                if (below(4) == 0)
                    g_string_append_printf(text, "%s%s", NOISE[below(G_N_ELEMENTS(NOISE))],
                                           ENDINGS[ending]);
            }
            g_autoptr(Imported) log = IMPORTED("gc.log", text->str);
            expect_whole(log, &maker);
        }
    }
}

/* Imports the files in a random order, under numbers that wrap around. */
static Imported *import_rotated(GString **texts, int left_out) {
    const char *files[2 * FILES + 1] = {NULL};
    g_autoptr(GStringChunk) names = g_string_chunk_new(64);
    int first_number = below(FILES), count = 0;
    for (int i = 0; i < FILES; i++) {
        if (i == left_out)
            continue;
        g_autofree char *name = g_strdup_printf("gc.log.%d%s", (first_number + i) % FILES,
                                                i == FILES - 1 ? ".current" : "");
        int place = below((gsize)++count);
        memcpy(&files[2 * (count - 1)], &files[2 * place], 2 * sizeof *files);
        files[2 * place] = g_string_chunk_insert(names, name);
        files[2 * place + 1] = texts[i]->str;
    }
    return imported_texts(files);
}

static void rotated_files_are_one_run_in_any_order(void **state) {
    for (MadeFormat format = 0; format < MADE_FORMAT_COUNT; format++) {
        LogMaker maker = {format, random_numbers};
        GString *texts[FILES];
        for (int i = 0; i < FILES; i++)
            texts[i] = make(&maker, PAUSES_IN_FILE);
        g_autoptr(Imported) whole = import_rotated(texts, -1);
        expect_whole(whole, &maker);
        assert_string_equal(imported_json(whole, "source"), "gc.log");

        g_autoptr(Imported) holed = import_rotated(texts, 2);
        assert_string_equal(imported_column(holed, "pauses"), "240");
        assert_string_equal(imported_json(holed, "flags"), "[\"gap\"]");
        assert_string_equal(imported_json(holed, "mmu_10ms"), "null");
        for (int i = 0; i < FILES; i++)
            g_string_free(texts[i], TRUE);
    }
}

static void unified_logs_rotate_between_any_two_lines(void **state) {
    static const char *const FILES_TRIED[] = {"unified-serial.log", "unified-g1.log",
                                              "unified-zgc.log", "unified-shenandoah.log"};
    static const char *const FIELDS[] = {"pauses",      "pause_total_ms", "stalls",
                                         "collections", "flags",          "gc",
                                         "wall_s",      "collected_bytes"};
    for (size_t f = 0; f < G_N_ELEMENTS(FILES_TRIED); f++) {
        g_autofree char *path = g_build_filename("tests/fixtures/logs", FILES_TRIED[f], NULL),
                        *text = NULL;
        assert_true(g_file_get_contents(path, &text, NULL, NULL));
        g_autoptr(Imported) whole = IMPORTED("gc.log", text);
        for (const char *cut = strstr(text, "GC("); (cut = strchr(cut, '\n')); cut++) {
            g_autofree char *head = g_strndup(text, (gsize)(cut - text));
            g_autoptr(Imported) split = IMPORTED("gc.log", cut, "gc.log.0", head);
            for (size_t i = 0; i < G_N_ELEMENTS(FIELDS); i++) {
                g_autofree char *wanted = g_strdup(imported_column(whole, FIELDS[i]));
                if (!g_str_equal(imported_column(split, FIELDS[i]), wanted))
                    fail_msg("%s is %s, not %s, when cut before %.80s", FIELDS[i],
                             imported_column(split, FIELDS[i]), wanted, cut + 1);
            }
        }
    }
}

static void a_restart_begins_a_new_trial(void **state) {
    for (MadeFormat first = 0; first < MADE_FORMAT_COUNT; first++) {
        for (MadeFormat step = 0; step < 3; step += 2) {
            LogMaker before = {first, random_numbers};
            LogMaker after = {(first + step) % MADE_FORMAT_COUNT, random_numbers};
            g_autoptr(GString) text = make(&before, 40);
            g_autoptr(GString) more = make(&after, 70);
            g_autoptr(Imported) log = IMPORTED("gc.log", g_string_append(text, more->str)->str);
            assert_string_equal(imported_column(log, "pauses"), "40 70");
            assert_string_equal(imported_column(log, "rep"), "1 2");
        }
    }
    g_autoptr(Imported) born_later =
        IMPORTED("gc.log", "2024-03-01T10:00:01.000+0000: 1.000: [GC 9K->1K(9K), 0.001 secs]\n"
                           "2024-03-01T11:00:05.000+0000: 5.000: [GC 9K->1K(9K), 0.001 secs]\n");
    assert_string_equal(imported_column(born_later, "log.start_date"),
                        "2024-03-01T10:00:00.000Z 2024-03-01T11:00:00.000Z");
}

static void a_clock_that_is_set_back_is_no_restart(void **state) {
    g_autoptr(Imported) log = IMPORTED(
        "gc.xml",
        "<exclusive-end id=\"5\" timestamp=\"2024-10-27T02:59:59.000\" durationms=\"1\"/>\n"
        "<exclusive-end id=\"9\" timestamp=\"2024-10-27T02:00:01.000\" durationms=\"2\"/>\n");
    assert_string_equal(imported_column(log, "pause_total_ms"), "3.0");
    assert_string_equal(imported_json(log, "null_reasons.mmu_10ms"),
                        "the log's clock was set back");
}

static void missing_numbers_and_dropped_messages_are_gaps(void **state) {
    static const char *const LOGS[] = {
        "[1.000s] GC(3) Pause Young 9M->1M(9M) 1.000ms\n[9.000s] GC(5) Pause Young 9M->1M(9M) "
        "1.000ms\n",
        "[0.005s] Using G1\n[9.000s] GC(5) Pause Young 9M->1M(9M) 1.000ms\n",
        "[1.000s] GC(3) Pause Young 9M->1M(9M) 1.000ms\n[2.000s][warning][ ]     12 messages "
        "dropped due to async logging\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(LOGS); i++) {
        g_autoptr(Imported) log = IMPORTED("gc.log", LOGS[i]);
        assert_string_equal(imported_column(log, "flags"), "[\"gap\"]");
    }
    g_autoptr(Imported) long_cycle =
        IMPORTED("gc.log", "[1.000s] GC(3) Pause Remark 9M->9M(9M) 1.000ms\n"
                           "[2.000s] GC(40) Pause Young 9M->1M(9M) 1.000ms\n");
    assert_string_equal(imported_column(long_cycle, "flags"), "[]");
}

static void other_jvms_logs_stay_apart(void **state) {
    const char *early = "1.000: [GC 9K->1K(9K), 0.001 secs]\n";
    const char *late = "2.000: [GC 9K->1K(9K), 0.001 secs]\n";
    g_autoptr(Imported) named = IMPORTED("a.log", early, "b.log", late);
    assert_string_equal(imported_column(named, "source"), "a.log b.log");
    g_autoptr(Imported) hosts = IMPORTED("a/gc.log", early, "b/gc.log", late);
    assert_true(g_pattern_match_simple("*/a/gc.log */b/gc.log", imported_column(hosts, "source")));
}

static gint64 read_prefix(const GString *text, gsize length, guint64 *unread) {
    g_autoptr(GcLog) log = gc_log_new();
    assert_true(gc_log_read_bytes(log, "gc.log", text->str, length, NULL));
    gint64 total_ns = 0;
    for (guint r = 0; r < gc_log_runs(log)->len; r++) {
        const JvmRun *run = gc_log_runs(log)->pdata[r];
        total_ns += pauses_world_stopped_ns(run->pauses);
        *unread += run->unread_count;
    }
    return total_ns;
}

/* Once a record shows that it is a pause, a cut gives its true length or a report. */
static void a_log_cut_anywhere_gives_no_wrong_length(void **state) {
    for (MadeFormat format = 0; format < MADE_FORMAT_COUNT; format++) {
        LogMaker maker = {format, random_numbers};
        g_autoptr(GString) text = make(&maker, 2);
        gint64 before_ns = maker.total_us * 1000;
        gsize start = text->len;
        log_maker_add(&maker, text);
        for (gsize length = start; length <= text->len; length++) {
            guint64 unread = 0;
            gint64 total_ns = read_prefix(text, length, &unread);
            gboolean counted = total_ns == maker.total_us * 1000;
            if (counted ? unread != 0
                        : total_ns != before_ns || (length - start > 80 && unread == 0))
                fail_msg("%lu unread after: %.*s", unread, (int)(length - start),
                         text->str + start);
        }
    }
}

static void expect_refusal(const char *text, const char *message) {
    g_autoptr(Imported) log = IMPORTED("gc.log", text);
    assert_int_equal(json_array_size(log->records), 0);
    if (!strstr(log->messages, message))
        fail_msg("\"%s\" is not in: %s", message, log->messages);
}

static char *repeated(const char *start, const char *part, int times) {
    GString *text = g_string_new(start);
    while (times--)
        g_string_append(text, part);
    return g_string_free(text, FALSE);
}

static void limits_and_files_without_events_are_refused(void **state) {
    g_autofree char *line = repeated("\n", "0123456789abcdef", 65537);
    expect_refusal(line, "gc.log:2: the line is longer than the limit of 1 MiB");
    g_autofree char *record = repeated("1.000: [GC [ParNew\n", "0123456789abcdef\n", 65537);
    expect_refusal(record, "the record is longer than the limit of 1 MiB");
    g_autofree char *deep = repeated("<verbosegc>\n", "<a>", 64);
    expect_refusal(deep, "64 levels");
    g_autofree char *allowed = repeated("<verbosegc>\n", "<a>", 63);
    expect_refusal(allowed, "no GC events");
    expect_refusal("", "-Xlog:gc*");
    expect_refusal("[0.004s][info][gc] Using G1\n", "-Xverbosegclog");
    expect_refusal("BZh91AY&SY and no more", "it can't be unpacked");

    g_autoptr(Imported) just_rotated =
        IMPORTED("gc.log.0", "1.000: [GC 9K->1K(9K), 0.001 secs]\n", "gc.log.1.current", "");
    assert_string_equal(imported_column(just_rotated, "pauses"), "1");
}

static void written_numbers_read_back_the_same(void **state) {
    g_autofree char *dir = scratch_new();
    g_autoptr(GString) wanted =
        g_string_new("start_ns,end_ns,kind,thread,before_bytes,after_bytes,cause\n");
    EventWriter *writer = event_writer_open(dir, NULL);
    for (gint64 i = 0, power = 1; i<20000; i++, power = power> G_MAXINT64 / 10 ? 1 : power * 10) {
        gint64 any =
            (gint64)((guint64)g_rand_int(random_numbers) << 31 ^ g_rand_int(random_numbers));
        Pause pause = {any >> below(63), power - i % 2, "full", -1, FALSE, (double)i * 5003, NAN};
        event_writer_add_pause(writer, &pause);
        g_string_append_printf(wanted, "%ld,%ld,full,,%ld,,\n", pause.start_ns, pause.end_ns,
                               i * 5003);
    }
    assert_true(event_writer_close(writer, NULL));
    g_autofree char *path = g_build_filename(dir, "pauses.csv", NULL), *got = NULL;
    assert_true(g_file_get_contents(path, &got, NULL, NULL));
    assert_true(g_str_equal(got, wanted->str));
    scratch_remove(dir);
}

int main(void) {
    random_numbers = g_rand_new_with_seed((guint32)test_seed());
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(line_endings_commas_and_other_output_change_nothing),
        cmocka_unit_test(rotated_files_are_one_run_in_any_order),
        cmocka_unit_test(unified_logs_rotate_between_any_two_lines),
        cmocka_unit_test(a_restart_begins_a_new_trial),
        cmocka_unit_test(a_clock_that_is_set_back_is_no_restart),
        cmocka_unit_test(missing_numbers_and_dropped_messages_are_gaps),
        cmocka_unit_test(other_jvms_logs_stay_apart),
        cmocka_unit_test(a_log_cut_anywhere_gives_no_wrong_length),
        cmocka_unit_test(limits_and_files_without_events_are_refused),
        cmocka_unit_test(written_numbers_read_back_the_same),
    };
    return cmocka_run_group_tests_name("import files", tests, NULL, NULL);
}
