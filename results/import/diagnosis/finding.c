#include "results/import/diagnosis/finding.h"

#include "results/base/text.h"
#include "results/base/values.h"

const FaultName FAULT_NAMES[FAULT_COUNT] = {
    [FAULT_LEAK] = {"leak", "Memory is leaking"},
    [FAULT_HEAP_TOO_SMALL] = {"heap-too-small", "The heap is too small"},
    [FAULT_EXPLICIT_GC] = {"explicit-gc", "Collections are being requested"},
    [FAULT_METASPACE] = {"metaspace", "Class metadata sets off collections"},
    [FAULT_HUMONGOUS] = {"humongous", "Humongous objects set off collections"},
    [FAULT_CONCURRENT_FAILURE] = {"concurrent-failure", "The collector does not keep up"},
    [FAULT_PREMATURE_PROMOTION] = {"premature-promotion", "Objects are promoted, and then die"},
    [FAULT_CPU_STARVED] = {"cpu-starved", "The collector waits for a CPU"},
    [FAULT_SLOW_SAFEPOINTS] = {"slow-safepoints", "Threads are slow to stop"},
};

Symptom *symptom_start(Examination *self, Fault fault, double paused_ns) {
    double share = paused_ns / self->history.paused_ns;
    self->symptoms[fault] =
        (Symptom){g_string_new(NULL), json_object(), isfinite(share) ? fmin(share, 1) : NAN};
    return &self->symptoms[fault];
}

static char *figure_text(const char *name, double value) {
    const double two_minutes = 120;
    if (g_str_has_suffix(name, "_bytes") || g_str_has_suffix(name, "_bytes_per_s"))
        return text_quantity(value, UNIT_BYTES);
    if (g_str_has_suffix(name, "_s"))
        return value < two_minutes ? text_quantity(value, UNIT_S) : value_format_duration(value);
    if (g_str_has_suffix(name, "_ms"))
        return text_quantity(value, UNIT_MS);
    return g_str_has_suffix(name, "share") ? g_strdup_printf("%.0f%%", 100 * value)
                                           : g_strdup_printf("%.0f", value);
}

void symptom_say(Symptom *self, const char *format, ...) {
    va_list values;
    va_start(values, format);
    for (const char *open; (open = strchr(format, '{')); format = strchr(open, '}') + 1) {
        g_string_append_len(self->evidence, format, open - format);
        if (open[1] == '}') {
            g_string_append(self->evidence, va_arg(values, const char *));
            continue;
        }
        g_autofree char *name = g_strndup(open + 1, strcspn(open + 1, "}"));
        double value = va_arg(values, double);
        g_autofree char *text = figure_text(name, value);
        g_string_append(self->evidence, text);
        json_object_set_new(self->figures, name, isfinite(value) ? json_real(value) : json_null());
    }
    va_end(values);
    g_string_append(self->evidence, format);
}
