#include "plots/standalone/timeline.h"
#include "harness/commands/commands.h"
#include "harness/commands/selection.h"
#include "plots/draw/gallery.h"
#include "results/analysis/summary.h"
#include "results/base/error.h"
#include "results/base/values.h"
#include "results/events/pauses.h"
#include "results/events/trace.h"
#include "results/folder/trial_events.h"
#include "results/output/trace_events.h"

#include <math.h>
#include <stdio.h>

#define USUAL_WINDOW_S 0.01
#define LEAST_WINDOW_S 1e-5
enum { MOST_LISTED = 20 };

static const char SUMMARY[] =
    "Draws one trial: its heap, its utilisation against a target, and its single pauses. Also\n"
    "writes trace.json, which ui.perfetto.dev opens. Name the trial, or filter down to one\n"
    "configuration, which gives its repetition with the median wall time.\n\n"
    "  gcstress timeline runs/first --gc metronome --structure array\n"
    "  gcstress timeline runs/first --trial 0003-1 --window 40ms --target 50% -o video";

typedef struct {
    char *trial, *window, *target, *from, *size, *output;
} TimelineFlags;

static void timeline_flags_clear(TimelineFlags *flags) {
    g_free(flags->trial);
    g_free(flags->window);
    g_free(flags->target);
    g_free(flags->from);
    g_free(flags->size);
    g_free(flags->output);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TimelineFlags, timeline_flags_clear)

static bool parse_options(const TimelineFlags *flags, Timeline *timeline, GError **error) {
    double window_s = 0;
    if (flags->window && !value_parse_duration(flags->window, &window_s, error))
        return command_blame("--window", error);
    if (flags->window && window_s < LEAST_WINDOW_S)
        return value_error(error, "--window: the least is 10us");
    timeline->window_ns = llround(window_s * 1e9);
    if (flags->target && !value_parse_share(flags->target, &timeline->target, error))
        return command_blame("--target", error);
    if (flags->from && !value_parse_moment(flags->from, &timeline->strip_s, error))
        return command_blame("--from", error);
    return figure_size_parse(flags->size, &timeline->size, error);
}

static char *trial_title(const Summary *summary, const Trial *trial) {
    g_autofree char *work = summary_work_title(summary, trial);
    const char *heap = trial_text(trial, FIELD(heap_spec));
    return g_strconcat(trial_text(trial, FIELD(gc)) ?: "unknown", " on ", work,
                       heap ? ", heap " : NULL, heap, NULL);
}

static const Trial *find_trial(const Summary *summary, const char *id, GError **error) {
    const GPtrArray *trials = ((const Folder *)summary->results->folders->pdata[0])->trials;
    for (guint i = 0; i < trials->len; i++) {
        const Trial *trial = trials->pdata[i];
        if (!g_str_equal(trial_text(trial, FIELD(id)), id))
            continue;
        if (trial_status(trial) == TRIAL_OK)
            return trial;
        value_error(error, "trial %s ended as %s, and so has no events", id,
                    STATUS_NAMES[trial_status(trial)]);
        return NULL;
    }
    value_error(error, "--trial: there is no trial \"%.80s\" (they are named like %s)", id,
                trial_text(trials->pdata[0], FIELD(id)));
    return NULL;
}

static const Trial *only_trial(const Summary *summary, GError **error) {
    g_autoptr(GString) list = g_string_new(NULL);
    const Trial *last = NULL;
    guint count = 0;
    for (guint i = 0; i < summary->configurations->len; i++) {
        const Trial *trial = configuration_typical(summary->configurations->pdata[i]);
        if (!trial)
            continue;
        last = trial;
        g_autofree char *title = trial_title(summary, trial);
        if (++count <= MOST_LISTED)
            g_string_append_printf(list, "\n  --trial %s  %s", trial_text(trial, FIELD(id)), title);
    }
    if (count == 0)
        value_error(error, "no trial here is ok");
    else if (count > 1)
        value_error(error, "there are %u configurations; choose with filters, or with one of:%s%s",
                    count, list->str, count > MOST_LISTED ? "\n  ..." : "");
    return count == 1 ? last : NULL;
}

/* A promise gives the window and the target, unless another window is asked for. */
static bool settle(Timeline *timeline, GError **error) {
    const Trial *trial = timeline->trial;
    double promised_ms = trial_number(trial, FIELD(promised_window_ms));
    if (!timeline->window_ns && isnan(timeline->target))
        timeline->target = trial_number(trial, FIELD(promised_utilization));
    if (!timeline->window_ns)
        timeline->window_ns = llround(promised_ms > 0 ? promised_ms * 1e6 : USUAL_WINDOW_S * 1e9);
    double run_s = trial_number(trial, FIELD(wall_s));
    bool partial = !json_is_false(trial_json(trial, FIELD(pauses_observed))) &&
                   run_s >= USUAL_WINDOW_S && isnan(trial_number(trial, FIELD(mmu_10ms)));
    if (isnan(run_s) || partial)
        return value_error(error, "trial %s can't be drawn: %s", trial_text(trial, FIELD(id)),
                           trial_null_reason(trial, partial ? FIELD(mmu_10ms) : FIELD(wall_s)));
    return !(timeline->strip_s >= run_s) ||
           value_error(error, "--from: the trial lasts only %.3g s", run_s);
}

static bool write_files(Timeline *timeline, const char *dir, GError **error) {
    if (!gallery_check_no_report(dir, error))
        return false;
    g_autoptr(GArray) pauses = trial_read_pauses(timeline->trial, error);
    g_autoptr(GArray) trace = pauses ? trial_read_trace(timeline->trial, error) : NULL;
    g_autoptr(Gallery) gallery = trace ? gallery_open(dir, error) : NULL;
    g_autofree char *events = g_build_filename(dir, "trace.json", NULL);
    if (!gallery || !trace_events_write(timeline->trial, pauses, trace, events, error))
        return false;
    g_autofree char *shown = value_printable(dir);
    printf("%s/trace.json\n", shown);
    timeline->pauses = pauses;
    if (!timeline_draw(timeline, gallery_drafts(gallery), error) ||
        !gallery_publish(gallery, error))
        return false;
    printf("%s/plots/timeline.svg\n", shown);
    if (gallery_edited(gallery))
        command_message("the figure that you edited is now in %s/plots/%s", dir,
                        gallery_edited(gallery));
    return true;
}

int command_timeline(int argc, char **argv) {
    g_auto(TimelineFlags) flags = {0};
    const GOptionEntry own[] = {
        {"trial", 0, 0, G_OPTION_ARG_FILENAME, &flags.trial, "The trial's id", "ID"},
        {"window", 0, 0, G_OPTION_ARG_FILENAME, &flags.window,
         "Of utilisation, and of a row of pauses (default: the collector's own, or 10ms)", "TIME"},
        {"target", 0, 0, G_OPTION_ARG_FILENAME, &flags.target,
         "The utilisation to draw a line at (default: the collector's promise)", "SHARE"},
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &flags.from,
         "Where the single pauses start (default: shortly before the worst window)", "TIME"},
        {"size", 0, 0, G_OPTION_ARG_FILENAME, &flags.size, "Size of the figure, as for report",
         "WxH"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &flags.output,
         "Where to write (default: DIR/timelines/ID)", "DIR"},
        {0},
    };
    g_autoptr(Selection) selection = selection_new();
    g_autofree GOptionEntry *entries = selection_entries_after(selection, own);
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) dirs = command_parse(argc, argv, "DIR", SUMMARY, entries, &error);
    Timeline timeline = {.target = NAN, .strip_s = NAN};
    if (!dirs || !parse_options(&flags, &timeline, &error))
        return command_fail(error);
    if (g_strv_length(dirs) > 1 || (flags.output && !*flags.output)) {
        value_error(&error, g_strv_length(dirs) > 1 ? "name one result folder" : "-o needs a name");
        return command_fail(error);
    }
    g_autoptr(Results) results = selection_load(selection, (const char *const *)dirs, &error);
    if (!results)
        return command_fail(error);
    g_autoptr(Summary) summary = summary_new(results, NULL);
    timeline.trial =
        flags.trial ? find_trial(summary, flags.trial, &error) : only_trial(summary, &error);
    if (!timeline.trial || !settle(&timeline, &error))
        return command_fail(error);
    g_autofree char *title = trial_title(summary, timeline.trial);
    g_autofree char *usual =
        g_build_filename(dirs[0], "timelines", trial_text(timeline.trial, FIELD(id)), NULL);
    timeline.title = title;
    return write_files(&timeline, flags.output ?: usual, &error) ? STATUS_OK : command_fail(error);
}
