#include "harness/base/answer.h"
#include "harness/commands/commands.h"
#include "harness/commands/selection.h"
#include "plots/report/report.h"
#include "results/analysis/naming.h"
#include "results/base/text.h"
#include "results/base/values.h"
#include "results/folder/files.h"
#include "results/output/columns.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char SUMMARY[] =
    "Compares each result folder with the first, configuration by configuration.\n\n"
    "  gcstress compare core xeon -o core-vs-xeon\n"
    "  gcstress compare before after --metric pause_max_ms --fail-above 5";

typedef struct {
    char *metric, *fail_above, *format, *output, *plots, *size, *columns;
    GStrv matches;
    gboolean reference;
} CompareFlags;

static void compare_flags_clear(CompareFlags *flags) {
    g_free(flags->metric);
    g_free(flags->fail_above);
    g_free(flags->format);
    g_free(flags->output);
    g_free(flags->plots);
    g_free(flags->size);
    g_free(flags->columns);
    g_strfreev(flags->matches);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CompareFlags, compare_flags_clear)

typedef struct {
    const Field *metric; /* NULL for the usual one */
    double percent;      /* NAN without a gate */
    guint format;
    const char *columns; /* NULL for the usual output */
} CompareOptions;

static bool check_output(const CompareFlags *flags, GError **error) {
    if (!flags->output && !flags->plots && !flags->size)
        return true;
    if (!flags->output || !*flags->output)
        return value_error(error, "say where the report goes, with -o DIR");
    g_autofree char *manifest = g_build_filename(flags->output, MANIFEST_FILE, NULL);
    return !g_file_test(manifest, G_FILE_TEST_EXISTS) ||
           value_error(error, "-o: %s is a result folder, with a report of its own; name another",
                       flags->output);
}

static bool parse_flags(const CompareFlags *flags, GStrv paths, CompareOptions *options,
                        GError **error) {
    *options = (CompareOptions){NULL, NAN, FORMAT_TABLE, flags->columns};
    if (g_strv_length(paths) < (flags->reference ? 1 : 2))
        return value_error(error, "name at least two result folders; the first is the reference");
    return (!flags->metric || metric_parse(flags->metric, &options->metric, error) ||
            command_blame("--metric", error)) &&
           (!flags->fail_above ||
            value_parse_percent(flags->fail_above, &options->percent, error) ||
            command_blame("--fail-above", error)) &&
           (!flags->format ||
            value_parse_choice(flags->format, "format", FORMAT_NAMES, &options->format, error)) &&
           check_output(flags, error);
}

/* Collectors have = in their options too, so each = is tried as the one between the two. */
static bool add_renaming(const char *text, const GPtrArray *before, const GPtrArray *after,
                         GHashTable *renamed, GError **error) {
    for (const char *sign = text; (sign = strchr(sign, '=')); sign++) {
        g_autofree char *old_text = g_strstrip(g_strndup(text, (gsize)(sign - text)));
        g_autofree char *new_text = g_strstrip(g_strdup(sign + 1));
        const char *old = collector_find(old_text, before, NULL);
        const char *new = old ? collector_find(new_text, after, NULL) : NULL;
        if (new)
            return g_hash_table_insert(renamed, (gpointer) new, (gpointer)old) ||
                   value_error(error, "--match: %s is paired twice", new);
    }
    g_autofree char *olds = text_join(before, ", "), *news = text_join(after, ", ");
    return value_error(error,
                       "--match: \"%s\" is not OLD=NEW, with OLD one of %s, and NEW one of %s",
                       text, olds, news);
}

static GHashTable *parse_matches(GStrv lists, const Results *results, GError **error) {
    g_autoptr(GHashTable) renamed = g_hash_table_new(g_str_hash, g_str_equal);
    if (!lists)
        return g_steal_pointer(&renamed);
    g_autoptr(GPtrArray) before = collectors_in(results, 0, 1);
    g_autoptr(GPtrArray) after = collectors_in(results, 1, results->folders->len);
    g_autofree char *list = g_strjoinv(",", lists);
    g_auto(GStrv) items = value_split_list(list, error);
    if (!items) {
        command_blame("--match", error);
        return NULL;
    }
    for (char **item = items; *item; item++)
        if (!add_renaming(*item, before, after, renamed, error))
            return NULL;
    return g_steal_pointer(&renamed);
}

static int by_path(gconstpointer left, gconstpointer right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* Adds the stored scores that are of the first folder's version. */
static bool add_references(GStrv *paths, GError **error) {
    g_autoptr(json_t) manifest = manifest_read(**paths, error);
    g_autofree char *driver = manifest ? g_file_read_link("/proc/self/exe", error) : NULL;
    if (!driver)
        return false;
    json_int_t version =
        json_integer_value(json_object_get(json_object_get(manifest, "score"), "version"));
    if (version == 0)
        return value_error(
            error, "--reference: %s holds no score (make one with gcstress run score)", **paths);
    g_autofree char *beside = g_path_get_dirname(driver);
    g_autofree char *stored = g_strdup_printf("%s/scores/%" JSON_INTEGER_FORMAT, beside, version);
    g_autoptr(GDir) folders = g_dir_open(stored, 0, NULL);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    for (const char *name; folders && (name = g_dir_read_name(folders));)
        g_ptr_array_add(found, g_build_filename(stored, name, NULL));
    g_ptr_array_sort(found, by_path);
    guint own = g_strv_length(*paths);
    *paths = g_renew(char *, *paths, own + found->len + 1);
    for (guint i = 0; i <= found->len; i++)
        (*paths)[own + i] = i < found->len ? found->pdata[i] : NULL;
    return found->len > 0 ||
           value_error(error, "--reference: there is no score of that version in %s", stored);
}

/* The gate comes first, since it marks the regressions, and its verdict is said last. */
static int print_and_judge(Comparison *comparison, const CompareOptions *options) {
    g_autoptr(GError) doubt = NULL;
    bool gated = !isnan(options->percent);
    guint regressions = gated ? comparison_gate(comparison, options->percent, &doubt) : 0;
    g_autoptr(GError) error = NULL;
    g_autofree char *text = options->columns ? columns_of_comparison(comparison, options->columns,
                                                                     options->format, &error)
                                             : comparison_render(comparison, options->format);
    if (!text && !command_blame("--columns", &error))
        return command_fail(error);
    fputs(text, stdout);
    fflush(stdout);
    if (doubt)
        return command_fail(doubt);
    if (gated)
        command_message("%u of %u matching configurations regressed by over %g%% in %s; "
                        "%u unmatched",
                        regressions, comparison->matches->len, options->percent,
                        comparison->metric->name, comparison->unmatched->len);
    return regressions ? STATUS_REGRESSION : STATUS_OK;
}

int command_compare(int argc, char **argv) {
    g_auto(CompareFlags) flags = {0};
    const GOptionEntry own[] = {
        {"metric", 0, 0, G_OPTION_ARG_FILENAME, &flags.metric,
         "wall_s (the default), another measure, lbo_wall, or per_object.EVENT", "M"},
        {"fail-above", 0, 0, G_OPTION_ARG_FILENAME, &flags.fail_above,
         "Exit with 3 if something broke, or is this much worse beyond the noise", "PERCENT"},
        {"reference", 0, 0, G_OPTION_ARG_NONE, &flags.reference,
         "Also compare a score with those that come with gcstress", NULL},
        {"match", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags.matches,
         "Compare collector NEW with OLD of the first folder", "OLD=NEW"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &flags.format,
         "table (the default), csv, json, markdown or latex", "FORMAT"},
        {"columns", 0, 0, G_OPTION_ARG_FILENAME, &flags.columns,
         "Print one table, with these columns of the CSV; or filled", "LIST"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &flags.output,
         "Write report.html and plots/ in this folder", "DIR"},
        {"plots", 0, 0, G_OPTION_ARG_STRING, &flags.plots, "With -o, draw only these", "LIST"},
        {"size", 0, 0, G_OPTION_ARG_STRING, &flags.size,
         "With -o, the size of a figure, as for `report`", "WxH"},
        {0},
    };
    g_autoptr(Selection) selection = selection_new();
    g_autofree GOptionEntry *entries = selection_entries_after(selection, own);
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) paths = command_parse(argc, argv, "DIR DIR...", SUMMARY, entries, &error);
    CompareOptions options;
    if (!paths || !parse_flags(&flags, paths, &options, &error) ||
        (flags.reference && !add_references(&paths, &error)))
        return command_fail(error);
    g_autoptr(ReportRequest) request = report_request_parse(flags.plots, flags.size, true, &error);
    g_autoptr(Results) results =
        request ? selection_load(selection, (const char *const *)paths, &error) : NULL;
    g_autoptr(GHashTable) renamed = results ? parse_matches(flags.matches, results, &error) : NULL;
    if (!renamed)
        return command_fail(error);

    g_autoptr(Comparison) comparison =
        comparison_new(results, options.metric, selection_baseline(selection), renamed);
    if (!summary_check_metric(comparison->summary, comparison->metric, &error))
        return command_fail(error);
    int status = print_and_judge(comparison, &options);
    if (!flags.output || status == STATUS_USAGE)
        return status;
    request->warn = command_message;
    g_autofree char *page = report_write_comparison(comparison, request, (const char *const *)argv,
                                                    flags.output, &error);
    if (!page) {
        command_message("%s", error->message);
        return status == STATUS_OK ? STATUS_FAILED : status;
    }
    command_message("report: %s", page);
    return status;
}
