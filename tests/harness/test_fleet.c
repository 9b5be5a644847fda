#include "tests/support/checks.h"

#include <fcntl.h>

#include "harness/fleet/hosts.h"
#include "harness/fleet/remote_task.h"
#include "results/base/text.h"

static char *hosts_in(const char *text, GError **error) {
    write_text("lab.txt", text);
    Setting *setting =
        setting_parse(&run_options[OPTION_HOSTS], "lab.txt", "--hosts", LEVEL_FLAG, NULL);
    g_autoptr(GPtrArray) hosts = hosts_read(setting, error);
    setting_free(setting);
    return hosts ? text_join(hosts, " ") : NULL;
}

static void files_of_hosts_as_people_save_them_mean_the_same(void **state) {
    static const char *const files[] = {
        "core\nana@xeon:2222\n",
        "\uFEFFcore\r\nana@xeon:2222",
        "core\rana@xeon:2222\r",
        "# the lab\n\n  core  # Ana's, in rack 3\n; old\n\tana@xeon:2222\xC2\xA0\n\n",
        "Host name\n\"core\",\n,,\n“ana@xeon:2222”;\n",
        "core, ana@xeon:2222\n",
        "core ana@xeon:2222\n",
        "core\nana@xeon:2222\nCORE\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *hosts = hosts_in(files[i], NULL);
        assert_string_equal(hosts ?: files[i], "core ana@xeon:2222");
    }
}

static void unclear_files_of_hosts_are_refused(void **state) {
    g_autoptr(GError) error = NULL;
    assert_null(hosts_in("core\r\nxeon,rack3\r\n", &error));
    assert_error(error, "lab.txt: line 2: \"xeon rack3\" is not one host");
    assert_null(hosts_in("4/core\n", &error));
    assert_error(error, "line 1: \"4/core\" is not a host");
    assert_null(hosts_in("# none yet\n", &error));
    assert_error(error, "names no host");
}

#define PLAN(node) "{'event':'plan','node':'" node "','manifest':{'least_trials':[2]}}\n"
#define PIECE(id, name, data) "{'event':'file','id':'" id "','name':'" name "','data':'" data "'}\n"
#define TRIAL(id) "{'event':'trial','record':{'id':'" id "','status':'ok','gc':'gen'}}\n"

/* Feeds ./out, which must then have this many trials. Returns the remote's failure. */
static char *receive(const char *events, size_t trials) {
    g_autofree char *text = g_strdelimit(g_strdup(events), "'", '"');
    write_text("events", text);
    Inbox inbox = {0};
    assert_true(inbox_open(&inbox, "out", NULL));
    RemoteTask *remote = remote_task_new(&inbox, 1);
    int file = open("events", O_RDONLY);
    while (remote_task_read(remote, STREAM_EVENTS, file))
        continue;
    close(file);
    remote_task_end(remote, "lost");
    assert_int_equal(json_array_size(inbox.earlier), trials);
    assert_int_equal(inbox_part_is_open(&inbox, 1), trials < 2);
    char *failure = g_strdup(remote->failure);
    remote_task_free(remote);
    inbox_clear(&inbox);
    return failure;
}

static void a_trial_that_was_cut_short_leaves_no_trace_in_the_next_attempt(void **state) {
    g_autofree char *first = receive(PLAN("n1") PIECE("1-1", "f", "YQ==") TRIAL("1-1")
                                         PIECE("1-2", "f", "YQ==") "{'event':'trial','rec",
                                     1);
    assert_string_equal(first, "lost");
    assert_null(receive(PLAN("n1") PIECE("1-1", "f", "YQ==") TRIAL("1-1") PIECE("1-2", "f", "Yg==")
                            PIECE("1-2", "f", "Yw==") TRIAL("1-2") "{'event':'done'}\n",
                        2));
    g_autofree char *kept = read_text("out/trials/1-1/f"), *redone = read_text("out/trials/1-2/f");
    assert_string_equal(kept, "a");
    assert_string_equal(redone, "bc");
}

static void nothing_is_taken_after_damage_or_from_another_node(void **state) {
    static const struct {
        const char *events, *failure;
    } cases[] = {
        {PLAN("n1") TRIAL("1-1") "{'event':'file','id\n" TRIAL("1-2"), "damaged"},
        {PLAN("n1") PIECE("1-2", "../f", "YQ==") TRIAL("1-2"), "has no place in out"},
        {PLAN("n2") TRIAL("1-2"), "ran on n1, so the rest can't run on n2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *failure = receive(cases[i].events, 1);
        assert_holds(failure, cases[i].failure);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(files_of_hosts_as_people_save_them_mean_the_same),
        scratch_test(unclear_files_of_hosts_are_refused),
        scratch_test(a_trial_that_was_cut_short_leaves_no_trace_in_the_next_attempt),
        scratch_test(nothing_is_taken_after_damage_or_from_another_node),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
