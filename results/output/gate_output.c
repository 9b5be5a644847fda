/* A gate's outcome: a few lines that fit a pull request, or rows for programs. */
#include "results/base/text.h"
#include "results/output/legend.h"
#include "results/output/output.h"
#include "results/output/rows.h"

#include <math.h>

/* Beyond this many rows, those that passed are only counted. */
enum { MOST_ROWS = 12 };

static const GateCheck *check_at(const Gate *gate, guint index) {
    return &g_array_index(gate->checks, GateCheck, index);
}

static guint count_outcome(const Gate *gate, GateOutcome outcome) {
    guint count = 0;
    for (guint i = 0; i < gate->checks->len; i++)
        count += check_at(gate, i)->outcome == outcome;
    return count;
}

static void put_headline(Page *page, const Gate *gate, Legend *legend) {
    guint all = gate->checks->len, count = count_outcome(gate, gate->outcome);
    if (all == 0) {
        page_heading(page, "Not measured: nothing ran beside the baseline");
        return;
    }
    g_autofree char *baseline = legend_collector(legend, gate->summary->baseline);
    g_autofree char *loss =
        g_strdup_printf("more than %g%% worse than %s in %s", gate->percent, baseline,
                        metric_title(check_at(gate, 0)->contest->metric));
    if (gate->outcome == GATE_PASSED)
        page_heading(page, "Passed: nothing is %s", loss);
    else if (gate->outcome == GATE_REGRESSED)
        page_heading(page, "Regression: %u of %u broke, or %s %s", count, all,
                     count == 1 ? "is" : "are", loss);
    else if (gate->outcome == GATE_INCONCLUSIVE)
        page_heading(page, "Inconclusive: %u of %u may or may not be %s", count, all, loss);
    else
        page_heading(page, "Not measured: %u of %u could not be compared with %s", count, all,
                     baseline);
}

static void add_row(Grid *grid, const GateCheck *check, Legend *legend) {
    grid_cell(grid, g_strdup(check->contest->title));
    grid_cell(grid, legend_collector(legend, check->configuration->gc));
    grid_cell(grid, g_strdup(GATE_OUTCOME_NAMES[check->outcome]));
    if (check->reason) {
        grid_remark(grid, g_strdup(check->reason));
        return;
    }
    grid_cell(grid, text_ratio(check->ratio));
    grid_cell(grid, g_strdup_printf("%u", check->rounds));
    grid_cell(grid, legend_flags(legend, check->baseline, check->configuration));
}

static char *gate_page(const Gate *gate, PageStyle style) {
    Page page = {g_string_new(NULL), style};
    g_autoptr(Legend) legend = legend_new(gate->summary);
    put_headline(&page, gate, legend);
    g_autoptr(Grid) grid = grid_new((const char *[]){"<work", "<collector", "<outcome",
                                                     "<ratio [95% CI]", ">rounds", "<", NULL});
    guint passed = count_outcome(gate, GATE_PASSED);
    for (GateOutcome outcome = GATE_OUTCOMES; outcome-- > (gate->checks->len > MOST_ROWS);)
        for (guint i = 0; i < gate->checks->len; i++)
            if (check_at(gate, i)->outcome == outcome)
                add_row(grid, check_at(gate, i), legend);
    page_grid(&page, grid);
    if (gate->checks->len > MOST_ROWS && passed)
        page_paragraph(&page, "%u comparisons passed.", passed);
    if (count_outcome(gate, GATE_INCONCLUSIVE))
        legend_note(legend, "inconclusive: the interval still holds the limit, and needs more "
                            "rounds; raise --budget or --reps");
    page_legend(&page, legend);
    return g_string_free(page.text, FALSE);
}

static json_t *check_row(const Gate *gate, const GateCheck *check) {
    json_t *row = rows_request_of(check->configuration);
    json_object_update_new(row,
                           json_pack("{ss ss sf ss ss? si}", "baseline", gate->summary->baseline,
                                     "metric", check->contest->metric->name, "fail_above",
                                     gate->percent, "outcome", GATE_OUTCOME_NAMES[check->outcome],
                                     "reason", check->reason, "rounds", (int)check->rounds));
    rows_set_estimate(row, "ratio", check->ratio);
    return row;
}

char *gate_render(const Gate *gate, Format format) {
    if (format_is_for_people(format))
        return gate_page(gate, format_page_style(format));
    json_auto_t *rows = json_array();
    for (guint i = 0; i < gate->checks->len; i++)
        json_array_append_new(rows, check_row(gate, check_at(gate, i)));
    json_auto_t *all =
        json_pack("{ss sO}", "outcome", GATE_OUTCOME_NAMES[gate->outcome], "comparisons", rows);
    return rows_render(format == FORMAT_CSV ? rows : all, format == FORMAT_CSV);
}
