/* What the figures hold, before gnuplot draws them. */

#include "plots/charts/profile.h"
#include "plots/draw/layout.h"
#include "plots/report/request.h"
#include "tests/support/reports.h"

#define C_COLLECTORS                                                                               \
    "gen,marksweep,markcompact,semispace,nogc,boehm,glibc,jemalloc,mimalloc,tcmalloc"
#define HOTSPOT "jvm-serial,jvm-parallel,jvm-g1,jvm-zgc,jvm-shenandoah"
#define MANY                                                                                       \
    C_COLLECTORS "," HOTSPOT ",jvm-gencon,jvm-balanced,jvm-metronome,gen:a=1,gen:a=2,p,q,r,s,t"

/* In a run of 1 s: pauses of 1, 2, 3 and 100 ms, and a stall of 200 ms. */
static void known_events(json_t *record) {
    record_set(record, "wall_s", 1);
    record_set_pauses(record, "100000000,101000000,minor,,,\n200000000,202000000,minor,,,\n"
                              "300000000,400000000,full,,,\n500000000,503000000,minor,,,\n"
                              "700000000,900000000,stall,0,,\n");
}

static const Synthetic KNOWN = {.collectors = "gen", .reps = 1, .edit = known_events};

static void pauses_and_stalls_have_their_own_curves(void **state) {
    g_autoptr(Study) study = study_new(&KNOWN, "pauses");
    const Figure *figure = study_figure(study, "pauses");
    const Series *pauses = figure_series(figure, 0, "gen", NULL);
    assert_near(point_at(pauses, 0).y, 0.001, 1e-12);
    assert_near(last_point(pauses).x, 4, 0);
    assert_near(last_point(pauses).y, 0.1, 1e-12);
    assert_near(last_point(figure_series(figure, 0, "gen", "stalls")).y, 0.2, 1e-12);
    assert_string_equal(figure->y.label, "Pause or stall");
}

static void mmu_counts_stalls(void **state) {
    g_autoptr(Study) study = study_new(&KNOWN, "mmu");
    const Series *mmu = figure_series(study_figure(study, "mmu"), 0, "gen", NULL);
    for (guint i = 0; point_at(mmu, i).x <= 0.2; i++)
        assert_near(point_at(mmu, i).y, 0, 0);
    assert_near(last_point(mmu).x, 1, 0);
    assert_near(last_point(mmu).y, 1 - 0.306, 1e-9);
}

static void a_short_run(json_t *record) {
    record_set(record, "wall_s", 0.001);
    record_set_pauses(record, "0,100000,minor,,,\n");
}

static void a_run_too_short_for_mmu_10ms_has_a_curve(void **state) {
    g_autoptr(Study) study =
        study_new(&(Synthetic){.collectors = "gen", .reps = 1, .edit = a_short_run}, "mmu");
    assert_near(last_point(figure_series(study_figure(study, "mmu"), 0, "gen", NULL)).y, 0.9, 1e-9);
}

static void one_long_pause_among_many(json_t *record) {
    g_autoptr(GString) rows = g_string_new(NULL);
    for (long i = 0; i < 50000; i++)
        g_string_append_printf(rows, "%ld,%ld,minor,,,\n", i * 10000,
                               i * 10000 + (i == 31234 ? 1100 : 1000));
    record_set(record, "wall_s", 1);
    record_set_pauses(record, rows->str);
}

static void thinning_keeps_the_longest_pause(void **state) {
    g_autoptr(Study) study =
        study_new(&(Synthetic){.collectors = "gen", .reps = 1, .edit = one_long_pause_among_many},
                  "timeline");
    const Series *series = figure_series(study_figure(study, "timeline"), 0, "gen", NULL);
    assert_in_range(series->points->len, 50, 250);
    Point longest = {0};
    for (guint i = 0; i < series->points->len; i++)
        longest = point_at(series, i).y > longest.y ? point_at(series, i) : longest;
    assert_near(longest.y, 1.1e-6, 1e-15);
    assert_near(longest.x, 0.31234, 1e-12);
}

static void an_envelope_keeps_the_extremes(void **state) {
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(Point));
    for (int i = 0; i < 1000; i++) {
        Point point = {i, i == 333 ? 99 : i == 777 ? 1 : 50, NAN, NAN};
        g_array_append_val(points, point);
    }
    profile_envelope(points, 10);
    assert_int_equal(points->len, 10);
    assert_near(g_array_index(points, Point, 3).y, 99, 0);
    assert_near(g_array_index(points, Point, 7).low, 1, 0);
    assert_near(g_array_index(points, Point, 9).x, 999, 0);
}

static void one_failure_in_a_small_heap(json_t *record) {
    record_set(record, "wall_s", 0.5);
    if (record_is(record, "gc", "gen") && record_is(record, "heap_spec", "32M") &&
        json_integer_value(json_object_get(record, "rep")) == 0)
        json_object_set_new(record, "status", json_string("oom"));
}

static void survivors_do_not_stand_for_a_failed_configuration(void **state) {
    g_autoptr(Study) study =
        study_new(&(Synthetic){.heaps = "32M,64M,128M", .edit = one_failure_in_a_small_heap},
                  "throughput,lbo");
    const Figure *bars = study_figure(study, "throughput");
    assert_string_equal(figure_series(bars, 0, "gen", NULL)->shown, "oom");
    assert_near(point_at(figure_series(bars, 1, "gen", NULL), 0).y, 200000, 1e-6);

    const Figure *lbo = study_figure(study, "lbo-wall");
    assert_true(isnan(point_at(figure_series(lbo, 0, "gen", NULL), 0).y));
    const Series *level = figure_series(lbo, 0, "glibc", NULL);
    assert_near(point_at(level, 0).x, 32, 0);
    assert_near(last_point(level).x, 128, 0);
}

static void rare_faults(json_t *record) {
    record_set(record, "objects", 2e6);
    json_object_set_new(record, "counters",
                        parse_json("{'page-faults': {'mutator': 6, 'collector': 2, 'total': 8}}"));
}

static void rare_events_are_per_million_objects(void **state) {
    g_autoptr(Study) study = study_new(&(Synthetic){.edit = rare_faults}, "counters");
    const Figure *figure = study_figure(study, "counters-page-faults");
    assert_string_equal(figure->y.label, "page-faults per million objects");
    Point point = point_at(figure_series(figure, 0, "gen", NULL), 0);
    assert_near(point.y, 4, 1e-9);
    assert_near(point.low, 3, 1e-9);
}

static void nothing_collected(json_t *record) {
    record_set(record, "collected_bytes", 0);
    record_set_pauses(record, record_is(record, "gc", "gen") ? "" : "5,5,full,,,\n");
}

static void zeros_and_nothing_on_log_axes_still_draw(void **state) {
    g_autoptr(Study) study =
        study_new(&(Synthetic){.counts = "1000,2000", .reps = 1, .edit = nothing_collected},
                  "gcr,pauses,timeline");
    g_autofree char *page = study_page(study);
    assert_int_equal(study_chart(study, "gcr")->figures->len, 0);
    assert_int_equal(study_chart(study, "gcr-estimated")->figures->len, 0);
    assert_holds(page, "No data for glibc: zero has no place on a logarithmic axis.");
    assert_holds(page, "Missing for gen: there was no pause.");
    assert_true(g_file_test("out/plots/timeline.pdf", G_FILE_TEST_EXISTS));
}

static void no_intervals_are_claimed_for_one_repetition(void **state) {
    g_autoptr(Study) study = study_new(&KNOWN, "rss");
    assert_holds(study_figure(study, "rss")->fixed, "Too few repetitions for intervals.");
}

static Styles *styles_for(const char *list) {
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    g_autoptr(GPtrArray) array = g_ptr_array_new();
    for (GStrv name = names; *name; name++)
        g_ptr_array_add(array, *name);
    return styles_new(array);
}

/* How many pairs in the list share a marker; with `and_colour`, a colour too. */
static guint clashes(const char *list, bool and_colour) {
    g_autoptr(Styles) styles = styles_for(list);
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    guint count = 0;
    for (GStrv a = names; *a; a++)
        for (GStrv b = names; b < a; b++)
            count +=
                styles_get(styles, *a).marker == styles_get(styles, *b).marker &&
                (!and_colour || styles_get(styles, *a).colour == styles_get(styles, *b).colour);
    return count;
}

static void assert_styles_kept(const char *list, const char *company) {
    g_autoptr(Styles) together = styles_for(company);
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (GStrv name = names; *name; name++) {
        g_autoptr(Styles) alone = styles_for(*name);
        assert_int_equal(styles_get(alone, *name).colour, styles_get(together, *name).colour);
        assert_int_equal(styles_get(alone, *name).marker, styles_get(together, *name).marker);
    }
}

static void styles_are_stable_and_distinct(void **state) {
    assert_styles_kept(C_COLLECTORS, C_COLLECTORS "," HOTSPOT ",jvm-gencon,gen:a=1,gen:a=2");
    assert_styles_kept(HOTSPOT, "gen,marksweep,glibc,jemalloc," HOTSPOT);
    assert_int_equal(clashes(C_COLLECTORS ",jvm-g1,gen:a=1,mine", false), 0);
    assert_int_equal(clashes(MANY, true), 0);
}

static void many_collectors_are_dealt_among_panels(void **state) {
    g_autoptr(Study) study = study_new(
        &(Synthetic){.collectors = MANY, .threads = "1,2", .reps = 1, .pauses = 5}, "scaling");
    const Figure *figure = study_figure(study, "scaling");
    guint curves = 0;
    for (guint p = 0; p < figure->panels->len; p++) {
        const GPtrArray *series = ((Panel *)figure->panels->pdata[p])->series;
        guint markers = 0;
        for (guint s = 0; s < series->len; s++)
            markers |= 1U << ((Series *)series->pdata[s])->style.marker;
        assert_in_range(series->len, 1, 10);
        assert_int_equal(__builtin_popcount(markers), series->len);
        curves += series->len;
    }
    assert_int_equal(curves, 25);
}

static void a_column_gets_one_panel_to_a_figure(void **state) {
    synthetic_write("out", &(Synthetic){.structures = "array,list", .reps = 1});
    g_autoptr(Study) study = study_load("mmu", "3.3inx2.5in");
    const GPtrArray *figures = study_chart(study, "mmu")->figures;
    assert_int_equal(figures->len, 2);
    assert_string_equal(((Figure *)figures->pdata[1])->name, "mmu-list");
    g_autoptr(Layout) layout = layout_new(figures->pdata[1], &study->request->size);
    assert_true(layout->fits);
    assert_null(layout->title_lines[0]);
}

static void sizes_as_people_write_them(void **state) {
    const char *spellings[] = {"3inx2in",     "3x2in",        "3 IN x 2 in",
                               "7.62×5.08cm", "76.2mmx144pt", "288x192"};
    for (gsize i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autoptr(ReportRequest) request = report_request_parse(NULL, spellings[i], false, NULL);
        assert_non_null(request);
        assert_near(request->size.width_pt, 216, 1e-9);
        assert_near(request->size.height_pt, 144, 1e-9);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(pauses_and_stalls_have_their_own_curves),
        scratch_test(mmu_counts_stalls),
        scratch_test(a_run_too_short_for_mmu_10ms_has_a_curve),
        scratch_test(thinning_keeps_the_longest_pause),
        cmocka_unit_test(an_envelope_keeps_the_extremes),
        scratch_test(survivors_do_not_stand_for_a_failed_configuration),
        scratch_test(rare_events_are_per_million_objects),
        scratch_test(zeros_and_nothing_on_log_axes_still_draw),
        scratch_test(no_intervals_are_claimed_for_one_repetition),
        cmocka_unit_test(styles_are_stable_and_distinct),
        scratch_test(many_collectors_are_dealt_among_panels),
        scratch_test(a_column_gets_one_panel_to_a_figure),
        cmocka_unit_test(sizes_as_people_write_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
