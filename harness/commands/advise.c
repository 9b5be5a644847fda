#include "harness/advice/first_run.h"
#include "harness/advice/verdict.h"
#include "harness/commands/commands.h"
#include "harness/run/rounds.h"
#include "plots/draw/gallery.h"
#include "results/base/text.h"
#include "results/output/rows.h"

#include <stdio.h>

/* Fewer collections, or a shorter time, are a start-up and no pattern. */
enum { LEAST_COLLECTIONS = 10 };
#define LEAST_LOG_S 0.2

static const char SUMMARY[] =
    "Replays a GC log or a trace on several collectors and heaps, and names the smallest heap, "
    "with\n"
    "its collector, that meets the goals. For rotated logs, name the folder that `import` made.\n"
    "With a COMMAND on Java or Node, it runs that in place of the replays, and needs no log.\n\n"
    "  gcstress advise gc.log --max-pause 20ms --max-heap 4G -o runs/advice";

enum {
    MAX_PAUSE,
    MAX_HEAP,
    MAX_OVERHEAD,
    BUDGET,
    COLLECTORS_TO_TRY,
    THREADS,
    COMMAND,
    INPUT,
    PREPARE,
    LOAD,
    FORMAT,
    OUTPUT,
    ADVISE_OPTIONS
};

static const Option OPTIONS[ADVISE_OPTIONS] = {
    [MAX_PAUSE] = {"max-pause", "TIME", "The longest pause or stall (default: any)",
                   .kind = KIND_DURATION},
    [MAX_HEAP] = {"max-heap", "SIZE", "The largest heap (default: any)", .kind = KIND_SIZE},
    [MAX_OVERHEAD] = {"max-overhead", "SHARE", "The most time in pauses and stalls", "10%",
                      .kind = KIND_SHARE},
    [BUDGET] = {"budget", "TIME", "How long to take", "2m", .kind = KIND_DURATION},
    [COLLECTORS_TO_TRY] = {"gc", "LIST", "Collectors to try, as for run", "jvm",
                           .kind = KIND_CHOICE, .is_list = true},
    [THREADS] = {"threads", "N", "Threads that share the allocation, or a command's CPUs", "1",
                 .kind = KIND_COUNT, .min = 1, .max = VALUE_MAX_THREADS},
    [COMMAND] = {"command", "TEXT", "The program itself; or put it after --", .kind = KIND_COMMAND},
    [INPUT] = {"input", "FILE", "The command's standard input", .kind = KIND_PATH},
    [PREPARE] = {"prepare", "SHELL", "Run this before each run of the command", .kind = KIND_SHELL},
    [LOAD] = {"load", "SHELL", "The command is a server, and this is its load", .kind = KIND_SHELL},
    [FORMAT] = {"format", "FORMAT", "table or json", "table", .kind = KIND_WORD,
                .words = WORDS("table", "json")},
    [OUTPUT] = {"output", "DIR", "The result folder to make", .kind = KIND_PATH, .short_name = 'o'},
};
static const OptionTable TABLE = {OPTIONS, ADVISE_OPTIONS};

static bool read_question(const Section *options, GStrv paths, Question *question, GError **error) {
    question->command = section_text(options, COMMAND);
    question->input = section_text(options, INPUT);
    question->prepare = section_text(options, PREPARE);
    question->load = section_text(options, LOAD);
    if (!question->command && (question->input || question->prepare || question->load))
        return value_error(error,
                           "--input, --prepare and --load are for a command, which goes after --");
    if (g_strv_length(paths) > 1 || (!*paths && !question->command))
        return value_error(
            error,
            "name one log or trace (gcstress import joins rotated files, and its folder will do)");
    if (g_strcmp0(*paths, "-") == 0 ||
        (*paths && g_file_test(*paths, G_FILE_TEST_EXISTS) &&
         !g_file_test(*paths, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR)))
        return value_error(error, "the log is read more than once, so save it to a file first");
    const OptionValue *pause = section_value(options, MAX_PAUSE),
                      *heap = section_value(options, MAX_HEAP);
    if (pause && !strpbrk(pause->text, "smhSMH"))
        return value_error(error, "--max-pause: give its unit, as in 20ms");
    question->goals =
        (Goals){pause ? pause->seconds : INFINITY, heap ? (double)heap->number : INFINITY,
                section_value(options, MAX_OVERHEAD)->share};
    question->budget_s = section_value(options, BUDGET)->seconds;
    question->as_json = g_str_equal(section_value(options, FORMAT)->word, "json");
    question->path = *paths;
    question->collectors = section_text(options, COLLECTORS_TO_TRY);
    if (!question->command || options->settings[THREADS]->level > LEVEL_DEFAULT)
        question->threads = section_text(options, THREADS);
    question->output = section_text(options, OUTPUT);
    return command_check_new_folder(question->output, error);
}

static void print_verdict(const Question *question, const json_t *verdict) {
    g_autofree char *text = question->as_json ? rows_render(verdict, FALSE) : verdict_text(verdict);
    fputs(text, stdout);
    fflush(stdout);
}

static int answer_at_once(const Question *question, const Trace *trace, const char *outcome,
                          char *answer) {
    g_autoptr(json_t) verdict = verdict_without_trials(question, trace, outcome, answer);
    print_verdict(question, verdict);
    g_free(answer);
    return STATUS_OK;
}

static int answer_no_room(const Question *question, const Trace *trace, const Phases *phases) {
    g_autofree char *live = text_quantity(phases->peak_live_bytes, UNIT_BYTES);
    if (phases->peak_live_bytes < question->goals.heap_bytes - (2 << 20))
        return answer_at_once(
            question, trace, "none",
            g_strdup_printf("This machine has too little memory to replay a live size of %s.",
                            live));
    if (phases->live_is_bound)
        return answer_at_once(
            question, trace, "too-thin",
            g_strdup_printf("The log is too thin to tell: up to %s may be alive, which is more "
                            "than --max-heap, and "
                            "it has no finished major collection to show how much is.",
                            live));
    return answer_at_once(
        question, trace, "none",
        g_strdup_printf(
            "Nothing meets the goals: the live size reaches %s, which --max-heap can't hold.",
            live));
}

static int conclude(const Summary *summary G_GNUC_UNUSED, const char *dir, void *data) {
    const Search *search = data;
    g_autoptr(json_t) verdict = verdict_new(search);
    print_verdict(search->experiment->question, verdict);
    g_autofree char *path = g_build_filename(dir, "advice.json", NULL),
                    *text = rows_render(verdict, FALSE);
    g_autofree char *plots = g_build_filename(dir, "advice", NULL);
    g_autoptr(GPtrArray) figures = verdict_figures(verdict);
    FigureSize size = figure_size_default();
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents(path, text, -1, &error))
        return command_fail(error);
    if (figures->len > 0 && gallery_draw(plots, figures, &size, &error))
        command_message("the trade-off is plotted in %s/plots", plots);
    else if (error)
        command_message("%s", error->message);
    if (search->crashes > 0)
        command_message("%u trials crashed or were invalid", search->crashes);
    return search->crashes > 0 ? STATUS_FAILED : STATUS_OK;
}

/* A JVM's collectors are no advice for another runtime. Returns what to do if nothing can be tried.
 */
static const char *leave_jvms(Question *question, const Trace *trace) {
    const char *gc = trace->gc ?: "";
    if (g_str_equal(gc, "go") || g_str_has_prefix(gc, "go:"))
        return "Go has no heap to size. To try its settings on the program, use gcstress run --gc "
               "go:gogc=100,go:gogc=400 -- COMMAND.";
    if (!g_str_equal(gc, "v8") && !g_str_has_prefix(gc, "node"))
        return NULL;
    question->collectors = "node";
    return question->command ? NULL
                             : "A log can't be replayed on Node. To size its heap, add the program "
                               "itself after --.";
}

static int advise(char **argv, Question *question) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Trace) trace =
        question->path ? trace_load_one(question->path, &error) : first_run_trace(question, &error);
    if (!trace)
        return command_fail(error);
    const char *no_jvm =
        g_strcmp0(question->collectors, "jvm") == 0 ? leave_jvms(question, trace) : NULL;
    if (no_jvm)
        return answer_at_once(question, trace, "none", g_strdup(no_jvm));
    g_autoptr(Phases) phases = phases_new(trace, &error);
    if (!phases)
        return answer_at_once(question, trace, "too-thin",
                              g_strdup_printf("The log is too thin to tell: %s.", error->message));
    double covered_s = (phases->whole.end_ns - phases->whole.start_ns) / 1e9;
    if (!question->command &&
        (phases->steps->len + 1 < LEAST_COLLECTIONS || covered_s < LEAST_LOG_S))
        return answer_at_once(question, trace, "too-thin",
                              g_strdup_printf("The log is too thin to tell: it has %u collections "
                                              "in %.3g s, and advice needs %d, over %g s or more.",
                                              phases->steps->len + 1, covered_s, LEAST_COLLECTIONS,
                                              LEAST_LOG_S));
    g_autoptr(Experiment) experiment = experiment_new(question, trace, phases, &error);
    if (!experiment)
        return command_fail(error);
    if (experiment->heaps->len == 0)
        return answer_no_room(question, trace, phases);
    g_auto(Flags) flags = {0};
    g_auto(Search) search = {.experiment = experiment};
    experiment_fill_flags(experiment, &flags);
    Request *request = request_new(&flags, &error);
    if (!request)
        return command_fail(error);
    return campaign_run(
        argv, &flags, request,
        &(Method){SUMMARY, PLAN_MEASURE, rounds_estimate_s, search_run, conclude, &search});
}

int command_advise(int argc, char **argv) {
    Question question = {.start_us = g_get_monotonic_time()};
    g_autoptr(GError) error = NULL;
    g_auto(Flags) flags = {0};
    g_auto(GStrv) paths =
        flags_collect(&flags, &TABLE, argc, argv, "[LOG|TRACE] [-- COMMAND...]", SUMMARY, &error);
    g_autoptr(Request) request = paths ? request_merge(&TABLE, &flags, NULL, NULL, &error) : NULL;
    if (!request || !read_question(request_run(request), paths, &question, &error))
        return command_fail(error);
    return advise(argv, &question);
}
