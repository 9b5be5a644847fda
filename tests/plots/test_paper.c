/* The comparison paper's experiment: when it is recognised, and its averages and ratios. */

#include "tests/support/reports.h"

#define NINE_COUNTS "20000,30000,40000,50000,60000,70000,80000,90000,100000"
#define TEN_COUNTS "10000," NINE_COUNTS

/* gen reclaims 1e8 KB in a second of GC, and marksweep in 4. Per iteration gen has 1e4 / k at the
 * k-th count, whose mean is 1000 times the tenth harmonic number. */
static const double GEN_AVERAGE = 2928.968254;

static void steady(json_t *record) {
    record_set(record, "collected_bytes", 1024e8);
    record_set(record, "gc_time_s", record_is(record, "gc", "gen") ? 1 : 4);
    record_set(record, "warmup", 0);
}

static Synthetic experiment(void (*edit)(json_t *record)) {
    return (Synthetic){.collectors = "gen,marksweep",
                       .structures = "array,list,treemap",
                       .counts = TEN_COUNTS,
                       .reps = 1,
                       .pauses = 5,
                       .edit = edit};
}

static void averages_stand_beside_the_published(void **state) {
    Synthetic spec = experiment(steady);
    g_autoptr(Study) study = study_new(&spec, "paper");
    const Series *curve = figure_series(study_figure(study, "paper"), 0, "gen", NULL);
    assert_near(point_at(curve, 0).y, 1e4, 1e-6);
    assert_near(last_point(curve).y, 1e3, 1e-6);

    const Figure *averages = study_figure(study, "paper-averages");
    assert_string_equal(((Panel *)averages->panels->pdata[0])->title, "array");
    assert_near(point_at(figure_series(averages, 0, "gen", NULL), 0).y, GEN_AVERAGE, 1e-5);
    assert_near(point_at(figure_series(averages, 0, "HotSpot (published)", "Xeon"), 0).y, 6121.71,
                0);

    g_autofree char *page = study_page(study);
    assert_holds(page, "\">2929<td");
    assert_holds(page, "\">4.00×");
    assert_holds(
        page, "<td>published in 2012<td>Core i7 Q720<td>HotSpot<td class=\"n\" data-v=\"2203.7\">");
    assert_null(strstr(page, "warmed up"));
}

/* The paper's own totals, made before it rounded, check our copy of its eighteen averages. */
static void the_published_table_gives_the_papers_totals(void **state) {
    assert_near(paper_published_lead(1), 4.66, 0.005);
    assert_near(paper_published_lead(2), 144.06, 0.01);
    assert_near(paper_published_average(&PAPER_MACHINE[0], 0, PAPER_STRUCTURES), 2480.81, 0.011);
    assert_near(paper_published_average(&PAPER_MACHINE[1], 0, PAPER_STRUCTURES), 6193.59, 0.011);
    assert_near(paper_published_average(&PAPER_MACHINE[0], 1, PAPER_STRUCTURES), 724.16, 0.011);
    assert_near(paper_published_average(&PAPER_MACHINE[1], 1, PAPER_STRUCTURES), 1136.82, 0.011);
}

static void no_collection_at_first(json_t *record) {
    steady(record);
    if (record_is(record, "structure", "list") &&
        json_integer_value(json_object_get(record, "count")) == 10000)
        record_set(record, "collections", 0);
}

static void an_average_needs_every_count(void **state) {
    Synthetic spec = experiment(no_collection_at_first);
    g_autoptr(Study) study = study_new(&spec, "paper");
    const PaperRun *gen = study->charts->paper->pdata[0];
    const char *why = NULL;
    assert_near(paper_average(gen, 0, &why).value, GEN_AVERAGE, 1e-5);
    assert_true(isnan(paper_average(gen, 1, &why).value));
    assert_true(isnan(paper_average(gen, PAPER_STRUCTURES, &why).value));
    assert_string_equal(why, "there was no collection");
}

static void fewer_items(json_t *record) {
    record_set(record, "items", 10);
}

static void only_the_experiment_is_recognised(void **state) {
    const struct {
        Synthetic spec;
        guint runs;
    } CASES[] = {
        {{.counts = TEN_COUNTS}, 1},
        {{.counts = "5000," TEN_COUNTS ",110000"}, 1},
        {{.counts = TEN_COUNTS, .heaps = "32M,64M"}, 2},
        {{.counts = NINE_COUNTS}, 0},
        {{.counts = TEN_COUNTS, .threads = "2"}, 0},
        {{.counts = TEN_COUNTS, .workloads = "bosl"}, 0},
        {{.counts = TEN_COUNTS, .edit = fewer_items}, 0},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        Synthetic spec = CASES[i].spec;
        spec.collectors = "gen";
        spec.reps = 1;
        g_autoptr(Study) study = study_new(&spec, "paper");
        assert_int_equal(study->charts->paper->len, CASES[i].runs);
        assert_int_equal(study_chart(study, "paper")->figures->len, CASES[i].runs > 0);
        scratch_remove("out");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(averages_stand_beside_the_published),
        cmocka_unit_test(the_published_table_gives_the_papers_totals),
        scratch_test(an_average_needs_every_count),
        scratch_test(only_the_experiment_is_recognised),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
