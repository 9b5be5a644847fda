#include "results/base/error.h"
#include "results/folder/load.h"
#include "results/folder/store.h"
#include "tests/support/checks.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

#define LINE(id) "{\"id\":\"" id "\",\"status\":\"ok\",\"gc\":\"gen\",\"machine\":\"box\"}"

static Store *create(const char *path, GError **error) {
    json_auto_t *manifest = parse_json("{'label': 'box'}");
    return store_create(path, manifest, error);
}

static gboolean append(Store *store, const char *line, GError **error) {
    json_auto_t *record = parse_json(line);
    return store_append(store, record, error);
}

static void make_folder(const char *journal) {
    store_close(create("out", NULL));
    write_text("out/trials.jsonl", journal);
}

static Results *load(GError **error) {
    return results_load((const char *[]){"out", NULL}, error);
}

static guint trial_count(const Results *results) {
    assert_non_null(results);
    return ((const Folder *)results->folders->pdata[0])->trials->len;
}

static void assert_journal(const char *expected) {
    g_autofree char *text = read_text("out/trials.jsonl");
    assert_string_equal(text, expected);
}

static void nothing_is_overwritten(void **state) {
    GError *error = NULL;
    make_folder(LINE("a") "\n");
    assert_null(create("out", &error));
    assert_true(g_error_matches(error, RESULTS_ERROR, RESULTS_ERROR_USAGE));
    assert_error(error, "--resume");
    assert_journal(LINE("a") "\n");
    assert_null(create(".", &error));
    assert_error(error, "not an empty folder");
    assert_null(create("out/trials.jsonl", &error));
    assert_error(error, "not an empty folder");
}

static void two_runs_cannot_write_one_folder(void **state) {
    GError *error = NULL;
    Store *first = create("deep/out", NULL);
    assert_null(store_reopen("deep/out", &error));
    assert_error(error, "in use by another run");
    store_close(first);
    g_autoptr(Store) second = store_reopen("deep/out", NULL);
    assert_non_null(second);
}

static void a_journal_cut_anywhere_resumes_cleanly(void **state) {
    const char whole[] = LINE("a") "\n" LINE("b") "\n";
    size_t line = strlen(LINE("a"));
    for (size_t cut = 0; cut <= strlen(whole); cut++) {
        g_autofree char *left = g_strndup(whole, cut);
        make_folder(left);
        guint intact = (cut >= line) + (cut >= 2 * line + 1);
        g_autoptr(Results) results = load(NULL);
        assert_int_equal(trial_count(results), intact);
        assert_int_equal(results->warnings->len, cut > 0 && !strchr("}\n", whole[cut - 1]));

        g_autoptr(Store) store = store_reopen("out", NULL);
        assert_journal(left);
        assert_true(store_has(store, "a") || append(store, LINE("a"), NULL));
        assert_true(store_has(store, "b") || append(store, LINE("b"), NULL));
        assert_true(append(store, LINE("c"), NULL));
        assert_journal(LINE("a") "\n" LINE("b") "\n" LINE("c") "\n");
    }
}

static void a_full_disk_leaves_whole_lines(void **state) {
    g_autoptr(Store) store = create("out", NULL);
    assert_true(append(store, LINE("a"), NULL));
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){strlen(LINE("a")) + 10, usual.rlim_max});
    GError *error = NULL;
    gboolean appended = append(store, LINE("b"), &error);
    setrlimit(RLIMIT_FSIZE, &usual);

    assert_false(appended);
    assert_error(error, "cannot write out/trials.jsonl");
    assert_journal(LINE("a") "\n");
    assert_true(append(store, LINE("b"), NULL));
    assert_journal(LINE("a") "\n" LINE("b") "\n");
}

static void only_an_unfinished_trials_folder_is_emptied(void **state) {
    g_autoptr(Store) store = create("out", NULL);
    g_free(store_trial_dir(store, "a", NULL));
    write_text("out/trials/a/pauses.csv", "stale");
    g_free(store_trial_dir(store, "a", NULL));
    assert_false(g_file_test("out/trials/a/pauses.csv", G_FILE_TEST_EXISTS));

    assert_true(append(store, LINE("a"), NULL));
    assert_null(store_trial_dir(store, "a", NULL));
    assert_null(store_trial_dir(store, "..", NULL));

    mkdir("elsewhere", 0777);
    write_text("elsewhere/keep", "");
    assert_int_equal(symlink("../../elsewhere", "out/trials/b"), 0);
    g_free(store_trial_dir(store, "b", NULL));
    assert_true(g_file_test("elsewhere/keep", G_FILE_TEST_EXISTS));
}

static void damage_is_reported_with_file_and_line(void **state) {
    static const char *const CASES[][2] = {
        {"{\"id\":\"b\",\n", "not one record"},
        {"[1]\n", "id must be"},
        {LINE("../../etc") "\n", "id must be"},
        {LINE("b/c") "\n", "id must be"},
        {LINE("a") "\n", "recorded twice"},
        {"{\"id\":\"b\",\"status\":\"fine\",\"gc\":\"gen\"}\n", "status must be"},
        {"{\"id\":\"b\",\"status\":\"ok\",\"gc\":\"gen\",\"wall_s\":\"1\"}\n", "wall_s must be"},
        {"{\"id\":\"b\",\"status\":\"ok\",\"gc\":\"gen\",\"wall_s\":-1}\n", "wall_s must be"},
        {LINE("b") "\r" LINE("c") "\r", "not one record"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *journal = g_strconcat(LINE("a") "\n", CASES[i][0], NULL);
        make_folder(journal);
        GError *error = NULL;
        assert_null(load(&error));
        assert_holds(error->message, "out/trials.jsonl:2: ");
        assert_error(error, CASES[i][1]);
    }
}

static void a_journal_saved_by_an_editor_reads_the_same(void **state) {
    make_folder("\xEF\xBB\xBF" LINE("a") "\r\n\r\n  " LINE("b"));
    write_text("out/manifest.json", "\xEF\xBB\xBF{\"format\": 1}\r\n");
    g_autoptr(Results) results = load(NULL);
    assert_int_equal(trial_count(results), 2);
    assert_int_equal(results->warnings->len, 0);
}

static void manifests_are_checked(void **state) {
    GError *error = NULL;
    assert_null(load(&error));
    assert_error(error, "out is not a result folder");
    make_folder("");
    write_text("out/manifest.json", "{\"format\": 2}");
    assert_null(load(&error));
    assert_error(error, "format 2 is newer than format 1");
    assert_null(store_reopen("out", &error));
    assert_error(error, "format 2 is newer");
    write_text("out/manifest.json", "{\n\"format\": }");
    assert_null(load(&error));
    assert_error(error, "out/manifest.json:2: ");
}

static void assert_machines(const char *first, const char *second, const char *expected) {
    g_autoptr(Results) results = results_load((const char *[]){first, second, NULL}, NULL);
    const Folder *a = results->folders->pdata[0], *b = results->folders->pdata[1];
    g_autofree char *machines = g_strjoin(" / ", a->machine, b->machine, NULL);
    assert_string_equal(machines, expected);
    assert_string_not_equal(a->name, b->name);
}

static void only_parts_of_one_experiment_share_a_machine(void **state) {
    synthetic_write("a", &(Synthetic){.collectors = "gen", .reps = 1});
    synthetic_write("b", &(Synthetic){.collectors = "glibc", .reps = 1});
    synthetic_write("c/a", &(Synthetic){.collectors = "gen", .reps = 1});
    synthetic_write("d", &(Synthetic){.collectors = "gen", .reps = 1, .label = "xeon"});
    assert_machines("a", "b", "testbox / testbox");
    assert_machines("a", "c/a", "testbox (a) / testbox (c/a)");
    assert_machines("a", "a", "testbox (a #1) / testbox (a #2)");
    assert_machines("a", "d", "testbox / xeon");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(nothing_is_overwritten),
        scratch_test(two_runs_cannot_write_one_folder),
        scratch_test(a_journal_cut_anywhere_resumes_cleanly),
        scratch_test(a_full_disk_leaves_whole_lines),
        scratch_test(only_an_unfinished_trials_folder_is_emptied),
        scratch_test(damage_is_reported_with_file_and_line),
        scratch_test(a_journal_saved_by_an_editor_reads_the_same),
        scratch_test(manifests_are_checked),
        scratch_test(only_parts_of_one_experiment_share_a_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
