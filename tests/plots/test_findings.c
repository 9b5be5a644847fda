/* The report's sentences, against data whose answers are known. */

#include "plots/report/findings.h"
#include "plots/report/report.h"
#include "tests/support/reports.h"

static char *all_text(GPtrArray *findings) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        g_string_append_printf(text, "[%s] %s\n", finding->topic, finding->text->str);
    }
    g_ptr_array_unref(findings);
    return g_string_free(text, FALSE);
}

static char *findings_for(const Synthetic *spec) {
    g_autoptr(Study) study = study_new(spec, "rss");
    return all_text(findings_of_machine(study->summary, "testbox"));
}

/* gen takes 2 s and 90M, marksweep 3 s and 60M, glibc 5 s and 30M; each within 0.2%. */
static void known(json_t *record) {
    int place = record_is(record, "gc", "gen") ? 0 : record_is(record, "gc", "marksweep") ? 1 : 2;
    double rep = json_number_value(json_object_get(record, "rep"));
    double noise = 1 + 0.001 * (place - 1) * (rep - 2);
    record_set(record, "wall_s", (double[]){2, 3, 5}[place] * noise);
    record_set(record, "peak_rss_bytes", round((3 - place) * (30 << 20) * noise));
}

static void names_the_leaders_and_their_costs(void **state) {
    g_autofree char *text = findings_for(&(Synthetic){.edit = known});
    assert_holds(text,
                 "[Fastest] gen has the least wall time: 2.00 s. Next is marksweep, with 1.50× (");
    assert_holds(text, "Choosing gen costs 3.00× the peak memory of glibc");
    assert_holds(
        text,
        "[Smallest] glibc has the least peak memory: 30.0 MiB. Next is marksweep, with 2.00× (");
    assert_holds(text, "Choosing glibc costs 2.50× the wall time of gen");
    assert_null(strstr(text, "Read with care"));
    assert_null(strstr(text, "stall"));
}

static void near_equals(json_t *record) {
    known(record);
    if (record_is(record, "gc", "marksweep"))
        record_set(record, "wall_s", json_number_value(json_object_get(record, "wall_s")) / 1.4999);
}

static void a_difference_inside_the_margin_shares_the_lead(void **state) {
    g_autofree char *text = findings_for(&(Synthetic){.edit = near_equals});
    assert_holds(text, "gen and marksweep share the least wall time");
    assert_holds(text, "They are the same, within 2%.");
    assert_holds(text, "Next is glibc, with 2.50× (");
}

static void very_noisy(json_t *record) {
    known(record);
    double rep = json_number_value(json_object_get(record, "rep"));
    double swing = pow(3, record_is(record, "gc", "gen") ? rep - 2 : 2 - rep);
    record_set(record, "wall_s", json_number_value(json_object_get(record, "wall_s")) * swing);
}

static void unlike_medians_in_much_noise_are_inconclusive(void **state) {
    g_autofree char *text = findings_for(&(Synthetic){.edit = very_noisy});
    assert_holds(text, " could each have the least wall time");
    assert_holds(text, "The difference is inconclusive: about ");
    assert_null(strstr(text, "Next is marksweep, with 1.50"));
}

static void one_repetition_names_no_winner(void **state) {
    g_autofree char *text = findings_for(&(Synthetic){.edit = known, .reps = 1});
    assert_holds(text, "it takes 3 repetitions to tell a difference from noise");
    assert_null(strstr(text, "Choosing"));
}

static void gen_loses_on_lists(json_t *record) {
    known(record);
    if (record_is(record, "gc", "gen") && record_is(record, "structure", "list"))
        record_set(record, "wall_s", json_number_value(json_object_get(record, "wall_s")) * 1.6);
}

static void an_average_does_not_hide_a_loss(void **state) {
    g_autofree char *text =
        findings_for(&(Synthetic){.edit = gen_loses_on_lists, .structures = "array,list,treemap"});
    assert_holds(text, "gen has the least wall time over 3 cases.");
    assert_holds(
        text,
        "gen wins 2 of 3 cases outright, and loses 1: by most, 1.07×, to marksweep on paper list");
}

static void gen_fails_on_lists(json_t *record) {
    known(record);
    if (record_is(record, "gc", "gen") && record_is(record, "structure", "list"))
        json_object_set_new(record, "status", json_string("oom"));
}

static void failures_are_not_averaged_away(void **state) {
    g_autofree char *text =
        findings_for(&(Synthetic){.edit = gen_fails_on_lists, .structures = "array,list"});
    assert_holds(text, "in the 1 of 2 cases that all finished");
    assert_holds(text, "[Read with care] Of 30 trials: 5 failed.");
}

static const char PAUSES[] = "1000000000,1002000000,young,,,\n"
                             "2000000000,2300000000,stall,0,,\n"
                             "2500000000,2600000000,stall,1,,\n"
                             "150000000000,150040000000,full,,,\n";

static void jvm_with_stalls(json_t *record) {
    if (!record_is(record, "gc", "jvm-zgc"))
        return;
    json_object_set_new(record, "runtime", json_string("jvm"));
    record_set(record, "wall_s", 200);
    record_set_pauses(record, PAUSES);
}

static void stalls_stand_beside_pauses(void **state) {
    g_autofree char *text =
        findings_for(&(Synthetic){.edit = jvm_with_stalls, .collectors = "gen,jvm-zgc"});
    assert_holds(text, "The longest pause in any trial was 40.0 ms, under jvm-zgc");
    assert_holds(text, "400 ms in 2 stalls, beside 42.0 ms of pauses, under jvm-zgc");
}

static void java_beside_c_is_explained(void **state) {
    g_autoptr(Study) study =
        study_new(&(Synthetic){.edit = jvm_with_stalls, .collectors = "gen,jvm-zgc"}, "rss");
    g_autofree char *page = study_page(study);
    assert_holds(page, "two objects and 64 bytes");
    assert_holds(study_figure(study, "rss")->fixed, "Java's strings are twice the size");
}

static void one_runtime_needs_no_explanation(void **state) {
    g_autoptr(Study) study =
        study_new(&(Synthetic){.edit = jvm_with_stalls, .collectors = "jvm-zgc"}, "rss");
    g_autofree char *page = study_page(study);
    assert_null(strstr(page, "two objects and 64 bytes"));
}

static void imported(json_t *record) {
    jvm_with_stalls(record);
    json_object_set_new(record, "source", json_string("shop.log"));
    for (const char *const *field =
             (const char *[]){"workload", "structure", "count", "peak_rss_bytes", NULL};
         *field; field++)
        json_object_del(record, *field);
}

static void a_log_is_described_and_not_ranked(void **state) {
    g_autoptr(Study) study =
        study_new(&(Synthetic){.edit = imported, .collectors = "jvm-zgc", .reps = 1}, NULL);
    g_autofree char *page = study_page(study);
    assert_holds(page, "2 pauses took 42.0 ms, 0.021% of the 3 min 20 s that the log covers.");
    assert_holds(page, "The longest pause (full) took 40.0 ms, 2 min 30 s into the log.");
    assert_holds(page, "2 times, for 400 ms in all. The longest wait took 300 ms, 2.00 s into");
    assert_holds(page, "stalls took 30% of the worst second and 0.503% of the worst minute");
    assert_null(strstr(page, "Fastest"));
    const char *drawn[] = {"pauses", "timeline", "mmu", "heap"};
    assert_int_equal(study->charts->charts->len, G_N_ELEMENTS(drawn));
    for (gsize i = 0; i < G_N_ELEMENTS(drawn); i++)
        assert_holds(study_figure(study, drawn[i])->fixed, "shop.log");
}

static void a_comparison_tells_the_ratio(void **state) {
    synthetic_write("a", &(Synthetic){.label = "core", .noise = 1e-4});
    synthetic_write("b", &(Synthetic){.label = "xeon", .noise = 1e-4, .slowdown = 2, .seed = 1});
    g_autoptr(Results) results = results_load((const char *[]){"a", "b", NULL}, NULL);
    g_autoptr(Comparison) comparison = comparison_new(results, FIELD(wall_s), NULL, NULL);
    g_autofree char *text = all_text(findings_of_comparison(comparison));
    assert_holds(text, "[xeon] Against core, the matched configurations are: 3 worse.");
    assert_holds(text, "2.00×");
    assert_holds(text, "No two collectors were shown to swap places.");
}

static void a_comparison_says_when_its_overview_lacks_collectors(void **state) {
    const Synthetic spec = {.collectors = "a,b,c,d,e,f,g,h,i,j,k", .threads = "1,2,3", .reps = 1};
    synthetic_write("a", &spec);
    synthetic_write("b", &spec);
    g_autoptr(Results) results = results_load((const char *[]){"a", "b", NULL}, NULL);
    g_autoptr(Comparison) comparison = comparison_new(results, FIELD(wall_s), NULL, NULL);
    g_autoptr(ReportRequest) request = report_request_parse("overview", NULL, true, NULL);
    g_autofree char *path = report_write_comparison(comparison, request, NULL, "out", NULL),
                    *page = read_text(path);
    assert_holds(page, "the figure has the first 32 of 33 rows");
}

static void a_report_says_when_its_overview_lacks_machines(void **state) {
    const char *names[] = {"a", "b", "c", "d", "e", "f", "g", NULL};
    for (const char **name = names; *name; name++)
        synthetic_write(*name, &(Synthetic){.label = *name, .reps = 1});
    g_autoptr(Results) results = results_load(names, NULL);
    g_autoptr(Summary) summary = summary_new(results, NULL);
    g_autoptr(ReportRequest) request = report_request_parse("overview", NULL, false, NULL);
    g_autofree char *path = report_write(summary, request, NULL, "out", NULL),
                    *page = read_text(path);
    assert_holds(page, "The figure has the first 6 of 7 machines");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(names_the_leaders_and_their_costs),
        scratch_test(a_difference_inside_the_margin_shares_the_lead),
        scratch_test(unlike_medians_in_much_noise_are_inconclusive),
        scratch_test(one_repetition_names_no_winner),
        scratch_test(an_average_does_not_hide_a_loss),
        scratch_test(failures_are_not_averaged_away),
        scratch_test(stalls_stand_beside_pauses),
        scratch_test(java_beside_c_is_explained),
        scratch_test(one_runtime_needs_no_explanation),
        scratch_test(a_log_is_described_and_not_ranked),
        scratch_test(a_comparison_tells_the_ratio),
        scratch_test(a_report_says_when_its_overview_lacks_machines),
        scratch_test(a_comparison_says_when_its_overview_lacks_collectors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
