/* Which setting to give each of the user's commands, with the lines to copy. */
#include "plots/report/sections.h"
#include "results/output/decision_text.h"

static void add_decision(Html *html, const Summary *summary, const Decision *decision) {
    g_autofree char *title = decision_title(summary, decision);
    g_autoptr(GArray) picks = decision_picks(summary, decision);
    html_add(html, "<h3>Decision for <code>%s</code></h3><div class=\"findings\">", title);
    for (guint i = 0; i < picks->len; i++) {
        const Pick *pick = &g_array_index(picks, Pick, i);
        html_add(html, "<div class=\"finding\"><h4>%s</h4>", pick->topic);
        if (pick->choice) {
            html_add(html, "<div class=\"leaders\">");
            html_collector(html, pick->choice->gc);
            html_add(html, "</div>");
        }
        html_add(html, "<p>%s</p>", pick->text);
        if (pick->shell_line)
            html_add(html, "<p>In a shell:</p><pre>%s</pre><p>In a systemd unit:</p><pre>%s</pre>",
                     pick->shell_line, pick->unit_line);
        html_add(html, "</div>");
    }
    html_add(html, "</div>");
}

bool section_decisions(Html *html, const Summary *summary, const char *machine) {
    g_autoptr(GPtrArray) decisions = decisions_new(summary, machine);
    for (guint i = 0; i < decisions->len; i++)
        add_decision(html, summary, decisions->pdata[i]);
    return decisions->len > 0;
}
