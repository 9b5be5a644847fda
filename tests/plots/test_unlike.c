/* Comparisons whose two sides did not get the same pages, or count the same event. */
#include "results/output/output.h"
#include "tests/support/reports.h"

static void give_mimalloc_huge_pages(json_t *record) {
    double rss_bytes = json_number_value(json_object_get(record, "peak_rss_bytes"));
    record_set(record, "huge_page_bytes", record_is(record, "gc", "mimalloc") ? rss_bytes / 2 : 0);
}

static void give_each_one_huge_page(json_t *record) {
    record_set(record, "huge_page_bytes", 2 << 20);
}

static char *compare(const char *other, const char *metric, Format format) {
    g_autoptr(Results) results = results_load((const char *[]){"out", other, NULL}, NULL);
    g_autoptr(Comparison) comparison = comparison_new(results, metric_find(metric), NULL, NULL);
    return comparison_render(comparison, format);
}

static void the_one_with_huge_pages_is_flagged(void **state) {
    g_autoptr(Study) study = study_new(
        &(Synthetic){.collectors = "gen,mimalloc", .edit = give_mimalloc_huge_pages}, "throughput");
    for (guint i = 0; i < 2; i++) {
        const Configuration *each = study->summary->configurations->pdata[i];
        assert_int_equal(each->more_huge_pages, g_str_equal(each->gc, "mimalloc"));
    }
    g_autofree char *table = summary_render(study->summary, FORMAT_TABLE);
    assert_holds(table, "h: unlike shares of memory in huge pages");
    assert_holds(study_figure(study, "throughput")->fixed, "huge pages");
    g_autofree char *page = study_page(study);
    assert_holds(page, ">huge-pages<");
}

static void two_folders_are_flagged_only_where_they_differ(void **state) {
    synthetic_write("out",
                    &(Synthetic){.collectors = "gen,mimalloc", .edit = give_mimalloc_huge_pages});
    synthetic_write("few",
                    &(Synthetic){.collectors = "gen,mimalloc", .edit = give_each_one_huge_page});
    synthetic_write("older", &(Synthetic){.collectors = "gen,mimalloc"});
    g_autofree char *text = compare("few", "wall_s", FORMAT_JSON);
    json_auto_t *found = json_loads(text, 0, NULL);
    for (size_t i = 0; i < 2; i++) {
        const json_t *match = json_array_get(json_object_get(found, "matches"), i);
        assert_int_equal(json_is_true(json_object_get(match, "unlike_huge_pages")),
                         record_is(match, "gc", "mimalloc"));
    }
    g_autofree char *unlike = compare("few", "wall_s", FORMAT_TABLE);
    assert_holds(unlike, "h: unlike");
    g_autofree char *unknown = compare("older", "wall_s", FORMAT_TABLE);
    assert_null(strstr(unknown, "h: unlike"));
}

static void write_machine(const char *path, const char *machine) {
    synthetic_write(path, &(Synthetic){.label = path, .counters = TRUE});
    g_autofree char *file = g_build_filename(path, "manifest.json", NULL);
    json_auto_t *manifest = json_load_file(file, 0, NULL);
    json_object_set_new(manifest, "machine", parse_json(machine));
    assert_int_equal(json_dump_file(manifest, file, 0), 0);
}

static void unlike_events_have_no_ratio(void **state) {
    write_machine("out", "{'cpu': 'Intel(R) Xeon(R) Gold 6338', 'architecture': 'x86_64'}");
    write_machine("core", "{'cpu': 'Intel(R) Core(TM) i7-1370P', 'architecture': 'x86_64'}");
    write_machine("arm", "{'cpu': 'Arm Neoverse N1', 'architecture': 'aarch64'}");
    write_machine("epyc", "{'cpu': 'AMD EPYC 7763', 'architecture': 'x86_64'}");
    static const char *const cases[][3] = {
        {"arm", "per_object.dtlb-misses",
         "page walks for loads on Intel, but L1 TLB refills on Arm"},
        {"epyc", "counters.llc-misses.total", "loads filled from memory on AMD"},
        {"arm", "per_object.cycles", NULL},
        {"core", "per_object.dtlb-misses", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = compare(cases[i][0], cases[i][1], FORMAT_JSON);
        json_auto_t *found = json_loads(text, 0, NULL);
        const json_t *match = json_array_get(json_object_get(found, "matches"), 0);
        assert_int_equal(json_is_null(json_object_get(match, "ratio")), cases[i][2] != NULL);
        if (cases[i][2])
            assert_holds(json_string_value(json_object_get(match, "reason")), cases[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_one_with_huge_pages_is_flagged),
        scratch_test(two_folders_are_flagged_only_where_they_differ),
        scratch_test(unlike_events_have_no_ratio),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
