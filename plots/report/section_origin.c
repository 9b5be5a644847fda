#include "platforms/hardware/hardware.h"
#include "plots/draw/label.h"
#include "plots/report/sections.h"

#include <math.h>
#include <string.h>

static json_t *manifest_part(const Results *results, guint folder, const char *part) {
    json_t *manifest = ((Folder *)results->folders->pdata[folder])->manifest;
    return part ? json_object_get(manifest, part) : manifest;
}

static char *value_text(const char *key, const json_t *value);

/* Gives "flags: -O2; workers: gcc 12". Of many members that only repeat a few values, it gives
 * those. */
static char *members_text(const json_t *container) {
    const size_t most_named = 12;
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    const char *key = "";
    json_t *member;
    size_t index;
    json_array_foreach(container, index, member) g_ptr_array_add(parts, value_text(key, member));
    json_object_foreach((json_t *)container, key, member) {
        g_autofree char *text = value_text(key, member);
        bool is_named =
            json_object_size(container) <= most_named || !g_str_has_prefix(key, "gcstress-worker");
        if (is_named ||
            (*text && !g_ptr_array_find_with_equal_func(parts, text, g_str_equal, NULL)))
            g_ptr_array_add(parts,
                            is_named ? g_strconcat(key, ": ", text, NULL) : g_steal_pointer(&text));
    }
    return parts->len ? text_join(parts, json_is_array(container) ? "\n" : "; ") : g_strdup("none");
}

static char *value_text(const char *key, const json_t *value) {
    if (json_is_string(value))
        return g_strdup(json_string_value(value));
    if (json_is_object(value) || json_is_array(value))
        return members_text(value);
    if (json_is_boolean(value))
        return g_strdup(json_is_true(value) ? "yes" : "no");
    if (json_is_number(value) && g_str_has_suffix(key, "_bytes"))
        return label_quantity(json_number_value(value), UNIT_BYTES);
    const size_t digits = 6;
    g_autofree char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(digits));
    return g_strdup(text);
}

static void add_value(Html *html, const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    if (value && !json_is_null(value)) {
        g_autofree char *text = value_text(key, value);
        g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
        html_add(html, "<td>");
        for (char **line = lines; *line; line++)
            html_add(html, line == lines ? "%s" : "<hr>%s", *line);
        return;
    }
    const char *why =
        json_string_value(json_object_get(json_object_get(object, "null_reasons"), key));
    html_add(html, "<td class=\"na\">n/a%s%s", why ? ": " : "", why ? why : "");
}

static void add_row(Html *html, const Results *results, const char *part, const char *key) {
    g_autofree char *words = g_strdelimit(g_strdup(key), "_", ' ');
    html_row(html);
    html_cell(html, words);
    for (guint f = 0; f < results->folders->len; f++)
        add_value(html, manifest_part(results, f, part), key);
}

/* Begins a table with a row for each member of an object in the manifests. */
static void add_members(Html *html, const Results *results, const char *part) {
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    for (guint f = 0; f < results->folders->len; f++) {
        json_t *object = manifest_part(results, f, part);
        for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
            if (!g_str_equal(json_object_iter_key(at), "null_reasons"))
                text_add_once(keys, json_object_iter_key(at));
    }
    g_auto(GStrv) headings = html_folder_headings(results, part);
    html_table_begin(html, (const char *const *)headings);
    for (guint i = 0; i < keys->len; i++)
        add_row(html, results, part, keys->pdata[i]);
}

/* A row for each collector that is another's product, in each version that a folder has. */
static void add_versions(Html *html, const Summary *summary) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < summary->configurations->len; i++) {
        const Configuration *configuration = summary->configurations->pdata[i];
        const json_t *product = trial_json(configuration->settings, FIELD(jvm))
                                    ?: trial_json(configuration->settings, FIELD(library));
        const char *name =
            json_string_value(json_object_get(product, "name") ?: json_object_get(product, "path"));
        const char *version = json_string_value(json_object_get(product, "version"));
        if (!version || !g_hash_table_add(seen, g_strjoin("\n", configuration->machine,
                                                          configuration->gc, version, NULL)))
            continue;
        if (g_hash_table_size(seen) == 1)
            html_table_begin(html, (const char *const[]){"machine", "collector", "provided by",
                                                         "version", NULL});
        html_row(html);
        html_cell(html, configuration->machine);
        html_collector_cell(html, configuration->gc);
        html_cell(html, name);
        html_cell(html, version);
    }
    if (g_hash_table_size(seen))
        html_table_end(html);
}

static void add_probe(Html *html, const Results *results, ProbeId id) {
    bool is_known = false;
    for (guint f = 0; f < results->folders->len; f++)
        is_known |= !isnan(hardware_figure(manifest_part(results, f, "probes"), id));
    if (!is_known)
        return;
    html_row(html);
    html_cell(html, PROBE_KINDS[id].title);
    for (guint f = 0; f < results->folders->len; f++) {
        g_autofree char *text = hardware_figure_text(manifest_part(results, f, "probes"), id);
        html_cell(html, text);
    }
}

void section_machines(Html *html, const Summary *summary) {
    const Results *results = summary->results;
    html_fold(html, "machine", results->folders->len > 1 ? "Machines" : "Machine",
              "The hardware, the system, the build and the libraries.");
    add_members(html, results, "machine");
    add_row(html, results, NULL, "version");
    add_row(html, results, NULL, "build");
    add_row(html, results, NULL, "environment");
    for (ProbeId id = 0; id < PROBE_COUNT; id++)
        add_probe(html, results, id);
    html_table_end(html);
    add_versions(html, summary);
    html_fold_end(html);
}

static void add_command(Html *html, const char *const *arguments) {
    g_autofree char *line = text_shell_words(arguments);
    html_add(html, "<pre>gcstress %s</pre>\n", line);
}

/* Without its folder, which a run would refuse to overwrite. */
static void add_run_command(Html *html, const json_t *argv) {
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    size_t i = 1;
    for (; i < json_array_size(argv); i++) {
        const char *argument = json_string_value(json_array_get(argv, i)) ?: "";
        if (g_str_equal(argument, "--"))
            break;
        if (g_str_equal(argument, "-o") || g_str_equal(argument, "--output"))
            i++;
        else if (!g_str_has_prefix(argument, "--output="))
            g_ptr_array_add(kept, (gpointer)argument);
    }
    g_ptr_array_add(kept, "-o");
    g_ptr_array_add(kept, "again");
    for (; i < json_array_size(argv); i++)
        g_ptr_array_add(kept, (gpointer)(json_string_value(json_array_get(argv, i)) ?: ""));
    g_ptr_array_add(kept, NULL);
    add_command(html, (const char *const *)kept->pdata);
}

void section_reproduce(Html *html, const Results *results, const char *const *command) {
    html_fold(html, "reproduce", "Reproduce",
              "The commands that make these results and this page again.");
    for (guint f = 0; f < results->folders->len; f++) {
        const Folder *folder = results->folders->pdata[f];
        const json_t *argv = json_object_get(folder->manifest, "command");
        if (json_array_size(argv) < 2) {
            html_add(html, "<p>The command for %s was not recorded.</p>", folder->name);
            continue;
        }
        html_add(html, "<p>To make %s again, into a new folder:</p>", folder->name);
        add_run_command(html, argv);
        const json_t *notes = json_object_get(folder->manifest, "notes");
        for (size_t i = 0; i < json_array_size(notes); i++)
            html_add(html, "<p class=\"aside\">Noted by the run: %s</p>",
                     json_string_value(json_array_get(notes, i)) ?: "");
    }
    if (command) {
        html_add(html, "<p>This report was made with:</p>");
        add_command(html, command);
    }
    html_add(html, "<details><summary>The plan, with every setting</summary>");
    add_members(html, results, "plan");
    html_table_end(html);
    html_add(html, "</details>");
    html_fold_end(html);
}
