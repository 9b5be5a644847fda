#include "plots/report/facets.h"

#include <string.h>

#include "results/base/text.h"

struct Facets {
    GHashTable *numbers; /* from the bytes of an Origin's facets, to its number plus 1 */
    GArray *origins;
};

Facets *facets_new(void) {
    Facets *facets = g_new(Facets, 1);
    *facets = (Facets){
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
        g_array_new(FALSE, FALSE, sizeof(Origin))};
    return facets;
}

void facets_free(Facets *facets) {
    g_hash_table_unref(facets->numbers);
    g_array_unref(facets->origins);
    g_free(facets);
}

guint facets_number(Facets *facets, const Origin *origin) {
    GBytes *key = g_bytes_new(origin->facets, sizeof origin->facets);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(facets->numbers, key))
                       ?: g_array_append_vals(facets->origins, origin, 1)->len;
    g_hash_table_insert(facets->numbers, key, GUINT_TO_POINTER(number));
    return number - 1;
}

static int by_version(gconstpointer left, gconstpointer right) {
    return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

/* Each origin's value is given as the place of its box, or as -1 where it has none. */
static void append_control(const Facets *facets, Facet facet, GString *out) {
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (guint i = 0; i < facets->origins->len; i++) {
        gpointer value = (gpointer)g_array_index(facets->origins, Origin, i).facets[facet];
        if (value && g_hash_table_add(places, value))
            g_ptr_array_add(values, value);
    }
    if (values->len < 2)
        return;
    g_ptr_array_sort(values, by_version);
    for (guint i = 0; i < values->len; i++)
        g_hash_table_insert(places, values->pdata[i], GUINT_TO_POINTER(i + 1));
    g_string_append_printf(
        out, "<details class=\"filter\" name=\"filter\" data-facet=\"%s\" data-places=\"",
        FACET_NAMES[facet]);
    for (guint i = 0; i < facets->origins->len; i++)
        g_string_append_printf(
            out, "%s%d", i ? " " : "",
            GPOINTER_TO_INT(g_hash_table_lookup(
                places, g_array_index(facets->origins, Origin, i).facets[facet])) -
                1);
    g_string_append_printf(out, "\"><summary>%s<b></b></summary><div>", FACET_NAMES[facet]);
    for (guint i = 0; i < values->len; i++) {
        g_autofree char *printable = text_printable(values->pdata[i]),
                        *text = g_markup_escape_text(printable, -1);
        g_string_append_printf(out, "<label><input type=\"checkbox\" value=\"%s\">%s</label>", text,
                               text);
    }
    g_string_append(out, "</div></details>");
}

void facets_append_form(const Facets *facets, GString *out) {
    g_string_append(out, "<form id=\"filters\" aria-label=\"Filters for the figures and tables\" "
                         "hidden><span>Show only</span>");
    for (Facet facet = 0; facet < FACET_COUNT; facet++)
        append_control(facets, facet, out);
    g_string_append(out, "<button type=\"reset\" hidden>Show all</button></form>");
}
