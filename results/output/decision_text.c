#include "results/output/decision_text.h"

#include <math.h>
#include <string.h>

#include "results/base/text.h"
#include "results/folder/load.h"
#include "results/output/diagnosis_text.h"

enum { MOST_NAMED = 4 };

static char *name_of(const Summary *summary, const Configuration *setting) {
    const char *pages = trial_text(setting->settings, FIELD(huge_pages));
    GString *name = g_string_new(summary_label(summary, setting->gc));
    if (setting->heap_spec)
        g_string_append_printf(name, " at %s", setting->heap_spec);
    if (pages)
        g_string_append_printf(name, " with huge pages %s",
                               g_str_equal(pages, "system") ? "as they are" : pages);
    return g_string_free(name, FALSE);
}

static char *names_of(const Summary *summary, const GPtrArray *settings) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < MIN(settings->len, MOST_NAMED); i++)
        g_ptr_array_add(names, name_of(summary, settings->pdata[i]));
    if (settings->len > MOST_NAMED)
        g_ptr_array_add(names, g_strdup_printf("and %u more", settings->len - MOST_NAMED));
    return text_join(names, ", ");
}

/* Lines to copy */

/* The record writes the end of a PATH as $PATH. */
static void append_for_shell(GString *line, const char *name, const char *value) {
    bool extends_path = g_str_equal(name, "PATH") && g_str_has_suffix(value, ":$PATH");
    g_autofree char *own = g_strndup(value, strlen(value) - (extends_path ? strlen("$PATH") : 0));
    g_autofree char *quoted = text_shell_words((const char *[]){own, NULL});
    g_string_append_printf(line, "%s=%s%s ", name, quoted, extends_path ? "\"$PATH\"" : "");
}

/* systemd.exec(5) reads C's escapes within quotes, and expands % but not $. A unit has no PATH to
 * extend, so it gets JAVA_HOME alone. */
static void append_for_unit(GString *line, const char *name, const char *value) {
    if (g_str_equal(name, "PATH"))
        return;
    g_autofree char *escaped = g_strescape(value, NULL);
    g_autoptr(GString) text = g_string_new(escaped);
    g_string_replace(text, "%", "%%", 0);
    g_string_append_printf(line, "%s\"%s=%s\"", g_str_has_suffix(line->str, "=") ? "" : " ", name,
                           text->str);
}

static void add_lines(Pick *pick) {
    const Trial *trial = pick->choice->settings;
    json_t *environment = trial_json(trial, FIELD(environment));
    if (json_object_size(environment) == 0)
        return;
    GString *shell = g_string_new(NULL), *unit = g_string_new("Environment=");
    const char *name;
    json_t *value;
    json_object_foreach(environment, name, value) {
        if (!g_regex_match_simple("^\\w+\\z", name, G_REGEX_RAW, 0) || !json_is_string(value))
            continue;
        append_for_shell(shell, name, json_string_value(value));
        append_for_unit(unit, name, json_string_value(value));
    }
    g_string_append(shell, trial_text(trial, FIELD(workload)) ?: "");
    if (trial_text(trial, FIELD(input))) {
        g_autofree char *input =
            text_shell_words((const char *[]){trial_text(trial, FIELD(input)), NULL});
        g_string_append_printf(shell, " <%s", input);
    }
    pick->shell_line = g_string_free(shell, FALSE);
    pick->unit_line = g_string_free(unit, FALSE);
}

/* Sentences */

static const char *noun_of(const Lead *lead) {
    return lead->metric == FIELD(wall_s) ? "time" : "memory";
}

static void say_ratio(GString *text, const Configuration *own, const Configuration *other,
                      const Lead *lead) {
    g_autofree char *ratio = text_ratio(configuration_ratio(own, other, lead->metric).estimate);
    g_string_append_printf(text, "%s times the %s", ratio, noun_of(lead));
}

static void say_rivals(GString *text, const Summary *summary, const Decision *decision,
                       const Lead *lead) {
    g_autofree char *alike = names_of(summary, lead->alike),
                    *unknown = names_of(summary, lead->unknown);
    if (lead_is_level(decision, lead))
        g_string_append_printf(text, " No setting differs in %s by more than %g%%.", noun_of(lead),
                               100 * lead->margin);
    else if (*alike)
        g_string_append_printf(text, " Within %g%% of the least %s: %s.", 100 * lead->margin,
                               noun_of(lead), alike);
    if (*unknown)
        g_string_append_printf(text, " The noise can't tell its %s from that of %s; %s.",
                               noun_of(lead), unknown,
                               configuration_took_turns(lead->choice) ||
                                       trial_text(lead->choice->settings, FIELD(load))
                                   ? "raise --reps"
                                   : "add --turns, or raise --reps");
}

static void say_caveats(GString *text, const Pick *pick) {
    const Trial *trial = pick->choice->settings;
    const json_t *machine = json_object_get(trial_folder(trial)->manifest, "machine");
    const char *system = json_string_value(json_object_get(machine, "transparent_huge_pages"));
    if (g_strcmp0(trial_text(trial, FIELD(huge_pages)), "off") == 0 && system &&
        !g_str_equal(system, "never"))
        g_string_append_printf(
            text,
            " This system gives huge pages to %s, and no variable turns them off: set them to "
            "never, or have the program call prctl with PR_SET_THP_DISABLE.",
            g_str_equal(system, "always") ? "every program" : "a program that asks for them");
    else if (!pick->shell_line)
        g_string_append(text, " It needs no setting.");
    if (trial_has_flag(trial, "idle-turns"))
        g_string_append(text, " The command waits for part of its time, which turns hide, so check "
                              "this with --no-turns.");
}

/* `other` is the lead by the other measure. */
static Pick pick_of(const Summary *summary, const Decision *decision, const Lead *lead,
                    const Lead *other) {
    const Configuration *choice = lead->choice;
    bool is_both = choice == other->choice;
    static const char *const TOPICS[][2] = {
        {"Fastest", "Perhaps the fastest"},
        {"Smallest", "Perhaps the smallest"},
        {"Fastest and smallest", "Perhaps the fastest and smallest"}};
    bool is_unsure = lead->unknown->len > 0 || (is_both && other->unknown->len > 0);
    Pick pick = {.topic = TOPICS[is_both ? 2 : lead == &decision->memory][is_unsure],
                 .choice = choice};
    add_lines(&pick);
    g_autofree char *name = name_of(summary, choice), *rival = name_of(summary, other->choice);
    g_autofree char *time =
        text_quantity(configuration_estimate(choice, FIELD(wall_s)).value, UNIT_S);
    g_autofree char *size =
        text_quantity(configuration_estimate(choice, FIELD(peak_rss_bytes)).value, UNIT_BYTES);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s, with %s and %s.", name, time, size);
    if (!is_both) {
        g_string_append(text, " That is ");
        say_ratio(text, choice, other->choice, other);
        g_string_append_printf(text, " of %s.", rival);
    }
    if (decision->usual && decision->usual != choice && decision->usual != other->choice) {
        g_autofree char *usual = name_of(summary, decision->usual);
        g_string_append_printf(text, " Against %s, which needs no setting, it takes ", usual);
        say_ratio(text, choice, decision->usual, &decision->time);
        g_string_append(text, " and ");
        say_ratio(text, choice, decision->usual, &decision->memory);
        g_string_append_c(text, '.');
    }
    say_rivals(text, summary, decision, lead);
    if (is_both)
        say_rivals(text, summary, decision, other);
    say_caveats(text, &pick);
    pick.text = g_string_free(text, FALSE);
    return pick;
}

static void pick_clear(gpointer data) {
    Pick *pick = data;
    g_free(pick->text);
    g_free(pick->shell_line);
    g_free(pick->unit_line);
}

GArray *decision_picks(const Summary *summary, const Decision *decision) {
    GArray *picks = g_array_new(FALSE, FALSE, sizeof(Pick));
    g_array_set_clear_func(picks, pick_clear);
    const Lead *time = &decision->time, *memory = &decision->memory;
    if (lead_is_level(decision, time) && lead_is_level(decision, memory)) {
        Pick level = {.topic = "No change",
                      .text = g_strdup_printf(
                          "Nothing differs by enough to matter: all %u settings are within %g%% in "
                          "time and %g%% in memory. Keep what you have.",
                          decision->settings->len, 100 * time->margin, 100 * memory->margin)};
        return g_array_append_val(picks, level);
    }
    g_array_append_vals(picks, (Pick[]){pick_of(summary, decision, time, memory)}, 1);
    if (time->choice != memory->choice)
        g_array_append_vals(picks, (Pick[]){pick_of(summary, decision, memory, time)}, 1);
    return picks;
}

char *decision_title(const Summary *summary, const Decision *decision) {
    return summary_work_title_without(summary, decision->time.choice->settings, FIELD(huge_pages));
}

static void put_findings(Page *page, const Summary *summary, const Configuration *setting) {
    const Trial *trial = configuration_typical(setting);
    const json_t *findings = trial ? trial_json(trial, FIELD(findings)) : NULL;
    if (!json_array_size(findings) || !trial_json(trial, FIELD(command)) ||
        configuration_has_minimum_heap(setting))
        return;
    g_autofree char *name = name_of(summary, setting);
    page_heading(page, "Findings under %s, for %s", name, trial_text(trial, FIELD(workload)));
    for (size_t i = 0; i < json_array_size(findings); i++)
        diagnosis_put_finding(page, json_array_get(findings, i));
}

static void put_decision(Page *page, const Summary *summary, const Decision *decision) {
    g_autofree char *title = decision_title(summary, decision);
    g_autoptr(GArray) picks = decision_picks(summary, decision);
    if (summary->machines->len > 1)
        page_heading(page, "Decision on %s for %s", decision->time.choice->machine, title);
    else
        page_heading(page, "Decision for %s", title);
    for (guint i = 0; i < picks->len; i++) {
        const Pick *pick = &g_array_index(picks, Pick, i);
        page_item(page, "%s: %s", pick->topic, pick->text);
        if (!pick->shell_line)
            continue;
        page_code(page, "In a shell:", pick->shell_line);
        page_code(page, "In a systemd unit:", pick->unit_line);
    }
}

void decision_put_all(Page *page, const Summary *summary, const char *machine) {
    for (guint i = 0; i < summary->configurations->len; i++)
        if (g_str_equal(((const Configuration *)summary->configurations->pdata[i])->machine,
                        machine))
            put_findings(page, summary, summary->configurations->pdata[i]);
    g_autoptr(GPtrArray) decisions = decisions_new(summary, machine);
    for (guint i = 0; i < decisions->len; i++)
        put_decision(page, summary, decisions->pdata[i]);
}
