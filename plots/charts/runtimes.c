#include "plots/charts/runtimes.h"

#include "results/base/text.h"

#include <string.h>

const char MODELS_NOTE[] =
    "A collector whose name ends in -model is gcstress's own C code, set up like the design that "
    "papers describe for that product. It shares no code with the product, and its figures say "
    "nothing of the product's speed.";

const char MODELS_CAPTION[] = "A -model is our model of a design, not that product.";

bool collector_is_model(const char *gc) {
    g_autofree char *name = g_strndup(gc, strcspn(gc, ":"));
    return g_str_has_suffix(name, "-model");
}

GPtrArray *runtimes_to_note(const GPtrArray *configurations) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < configurations->len; i++) {
        const Configuration *each = configurations->pdata[i];
        if (each->ok->len && trial_text(each->settings, FIELD(workload)) &&
            !trial_json(each->settings, FIELD(command)))
            text_add_once(names, trial_text(each->settings, FIELD(runtime)));
    }
    GPtrArray *noted = g_ptr_array_new();
    for (guint i = 0; names->len > 1 && i < names->len; i++) {
        const Runtime *runtime = runtime_find(names->pdata[i]);
        if (runtime->note && !g_ptr_array_find(noted, runtime, NULL))
            g_ptr_array_add(noted, (gpointer)runtime);
    }
    return noted;
}
