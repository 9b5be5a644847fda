#include "plots/report/terms.h"

#include <string.h>

#include "plots/draw/resource.h"
#include "results/base/text.h"

/* Past this many uses, the page's script finds a term's meaning in the list. */
enum { MOST_TITLES = 300 };

typedef struct {
    char *name, *meaning; /* the second as HTML */
    bool is_ordinary_word;
    guint uses;
} Term;

struct Terms {
    GPtrArray *all;
    GHashTable *by_name;
    GRegex *words;
};

static void term_free(gpointer data) {
    Term *term = data;
    g_free(term->name);
    g_free(term->meaning);
    g_free(term);
}

Terms *terms_new(void) {
    Terms *terms = g_new(Terms, 1);
    *terms = (Terms){
        g_ptr_array_new_with_free_func(term_free), g_hash_table_new(g_str_hash, g_str_equal),
        g_regex_new("(?<![\\w./=-])(p99\\.9|[\\d.]+x|[A-Za-z][\\w-]*)(?![\\w/=-]|\\.\\w)",
                    G_REGEX_OPTIMIZE, 0, NULL)};
    g_autoptr(GString) text = g_string_new(NULL);
    resource_append(text, "report/page/terms.txt");
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    for (char **line = lines; *line; line++) {
        const char *colon = strstr(*line, ": "), *name = *line + (**line == '*');
        if (!colon || **line == '#')
            continue;
        Term *term = g_new(Term, 1);
        *term = (Term){g_strndup(name, (gsize)(colon - name)), g_markup_escape_text(colon + 2, -1),
                       **line == '*', 0};
        g_ptr_array_add(terms->all, term);
        g_hash_table_insert(terms->by_name, term->name, term);
    }
    return terms;
}

void terms_free(Terms *terms) {
    g_hash_table_unref(terms->by_name);
    g_ptr_array_unref(terms->all);
    g_regex_unref(terms->words);
    g_free(terms);
}

static void append_escaped(GString *out, const char *from, const char *to) {
    g_autofree char *escaped = g_markup_escape_text(from, to - from);
    g_string_append(out, escaped);
}

/* Any multiple, such as 2.5x, has the entry of 3x. */
void terms_append(Terms *terms, GString *out, const char *text, bool names_settings) {
    g_autofree char *printable = text_printable(text);
    g_autoptr(GMatchInfo) match = NULL;
    const char *done = printable;
    for (g_regex_match(terms->words, printable, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *word = g_match_info_fetch(match, 0);
        Term *term = g_hash_table_lookup(terms->by_name, g_ascii_isalpha(*word) ? word : "3x");
        int start = 0, end = 0;
        if (!term || (term->is_ordinary_word && !names_settings) ||
            !g_match_info_fetch_pos(match, 0, &start, &end))
            continue;
        append_escaped(out, done, printable + start);
        if (term->uses++ < MOST_TITLES)
            g_string_append_printf(out, "<abbr title=\"%s\">%s</abbr>", term->meaning, word);
        else
            g_string_append_printf(out, "<abbr>%s</abbr>", word);
        done = printable + end;
    }
    append_escaped(out, done, strchr(done, '\0'));
}

void terms_append_used(const Terms *terms, GString *out) {
    g_string_append(out, "<dl class=\"terms\">");
    for (guint i = 0; i < terms->all->len; i++) {
        const Term *term = terms->all->pdata[i];
        if (term->uses > 0)
            g_string_append_printf(out, "<div><dt>%s</dt><dd>%s</dd></div>", term->name,
                                   term->meaning);
    }
    g_string_append(out, "</dl>");
}
