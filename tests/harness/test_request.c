#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "harness/plan/workers.h"
#include "harness/request/run_options.h"
#include "results/base/json_text.h"

static Request *read_suite(const char *text, const Flags *flags, GError **error) {
    g_autoptr(json_t) saved = json_pack("{s:s, s:o, s:s}", "suite", "s.ini", "suite_text",
                                        json_from_text(text), "directory", "/");
    return request_restore(saved, flags, error);
}

/* Every setting but the defaults, section by section. */
static void assert_means(const char *text, const Flags *flags, const char *expected) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Request) request = read_suite(text, flags, &error);
    if (!request)
        fail_msg("%s\nin:\n%s", error->message, text);
    g_autoptr(GString) meaning = g_string_new(NULL);
    for (guint i = 0; request && i < request->sections->len; i++) {
        const Section *section = request->sections->pdata[i];
        g_string_append_c(meaning, '|');
        for (int id = 0; id < OPTION_TOTAL; id++) {
            const Setting *setting = section->settings[id];
            for (guint j = 0; setting && setting->level > LEVEL_DEFAULT && j < setting->values->len;
                 j++)
                g_string_append_printf(meaning, "%s=%s ", run_options[id].name,
                                       setting_at(setting, j)->text);
        }
    }
    assert_string_equal(meaning->str, expected);
}

static void files_as_people_save_them_mean_the_same(void **state) {
    static const char *const files[] = {
        "[a]\ngc = gen, glibc\ngc-cpus = 1\nverify = on\n",
        "gc=gen,glibc\ngc-cpus=1\nverify",
        "\xEF\xBB\xBF[a]\r\ngc = gen, glibc\r\n\r\ngc-cpus = 1\r\nverify = on\r\n",
        "[a]\rgc = gen, glibc\rgc-cpus = 1\rverify = on\r",
        "# caf\xE9\n [ A ] ; x\n\tGC : gen , glibc, # x\n GC_CPUS\t=\t1 ; x\nVerify=on",
        "--gc = \"gen, glibc\"\ngc-cpus = '1' # note\nverify = “on”\n",
        "gc = \"gen\", \"glibc\"\ngc-cpus\u00A0=\u00A01\nverify = on\n",
        "gc = gen,\n  # note\n  glibc\ngc-cpus = 1\ngc-cpus = 1\nverify = on\n",
        "gc =\n    gen\n    glibc\ngc-cpus = 1\nverify = on\n",
        "[a]\nverify = on\n[DEFAULT]\ngc = gen, glibc\ngc-cpus = 1\n",
        "gc = boehm\n[a]\ngc = gen, glibc, gen\ngc-cpus = 1\nverify = on\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        assert_means(files[i], &(Flags){0}, "|gc=gen gc=glibc gc-cpus=1 verify=on ");
}

static void comment_marks_inside_values_are_text(void **state) {
    assert_means("label = \"rack #2; Bob's\" # note", &(Flags){0}, "|label=rack #2; Bob's ");
    assert_means("label = Bob's C#", &(Flags){0}, "|label=Bob's C# ");
}

static void later_levels_override(void **state) {
    const char *file = "heap = 8M\npin = smt\n[a]\nheap = 16M\nlabel = x\n[b]\ncpus = 0\n";
    assert_means(file, &(Flags){0}, "|heap=16M pin=smt label=x |heap=8M cpus=0 label=x ");
    assert_means(file, &(Flags){.text = {[OPTION_HEAP] = "3x", [OPTION_PIN] = "none"}},
                 "|heap=3x pin=none label=x |heap=3x pin=none label=x ");
}

static void unclear_files_are_refused_with_the_cause(void **state) {
    static const char *const cases[][2] = {
        {"", "s.ini: the suite sets nothing"},
        {"My suite\ngc = gen\n", "s.ini: line 1: \"My suite\" is not key = value"},
        {"gc = gen\r\n[a\r\n", "s.ini: line 2: \"[a\" is not a section header"},
        {"[a]\nheap = 8M\nheap = 9M\n", "[a] heap: set twice, to \"8M\" and on line 3 to \"9M\""},
        {"[a]\ngc = gen\n[A]\n", "line 3: a second section [A]"},
        {"[a]\nlabel = x\n[b]\nlabel = y\n", "it holds for the whole run"},
        {"[a]\nheap =\n", "s.ini: [a] heap: a value is needed"},
        {"heap\n", "s.ini: heap: a value is needed"},
        {"count = 10,000\n", "commas separate values"},
        {"heap = 1,5x\n", "is a unit missing?"},
        {"label = caf\xE9\n", "s.ini: label: the value is not UTF-8"},
        {"verify = maybe\n", "neither on nor off"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(read_suite(cases[i][0], &(Flags){0}, &error));
        if (!strstr(error->message, cases[i][1]))
            fail_msg("\"%s\" lacks \"%s\"", error->message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_as_people_save_them_mean_the_same),
        cmocka_unit_test(comment_marks_inside_values_are_text),
        cmocka_unit_test(later_levels_override),
        cmocka_unit_test(unclear_files_are_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
