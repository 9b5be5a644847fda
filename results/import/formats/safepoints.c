#include "results/import/formats/safepoints.h"

static bool read_named(Builder *builder, const char *at, Stop *stop) {
    stop->operation = builder_name(builder, at, strcspn(at, "\""));
    return (at = find_after(at, "Reaching safepoint: ")) && scan_decimal(&at, 1, &stop->reach_ns) &&
           (at = find_after(at, "Total: ")) && scan_decimal(&at, 1, &stop->length_ns) &&
           starts_with(at, " ns");
}

bool safepoints_read_stop(Builder *builder, const char *text, Stop *stop) {
    *stop = (Stop){.reach_ns = NO_TIME};
    if (scan_text(&text, "Safepoint \""))
        return read_named(builder, text, stop);
    if (!scan_text(&text, "Total time for which application threads were stopped: ") ||
        !scan_decimal(&text, NS_PER_S, &stop->length_ns) || !scan_text(&text, " seconds"))
        return false;
    if (scan_text(&text, ", Stopping threads took: "))
        scan_decimal(&text, NS_PER_S, &stop->reach_ns);
    return true;
}

static bool is_collection(const char *operation) {
    static const Naming OPERATIONS[] = {{"G1", ""},         {"GenCollect", ""}, {"Parallel", ""},
                                        {"Serial", ""},     {"CMS_", ""},       {"CGC_", ""},
                                        {"Z", ""},          {"X", ""},          {"Shenandoah", ""},
                                        {"CollectFor", ""}, {NULL, NULL}};
    return name_by_prefix(OPERATIONS, operation) != NULL;
}

/* A stop without a name is a collection's if a pause was logged since the last stop. A heap dump
 * or histogram may collect first, and then only the rest of the stop is its own. */
void safepoints_add(Piece *piece, gint64 end_ns, Stop stop) {
    const GArray *pauses = piece->run.pauses;
    gint64 paused_ns = 0;
    for (guint i = piece->pauses_at_last_stop; i < pauses->len; i++) {
        const Pause *pause = &g_array_index(pauses, Pause, i);
        paused_ns = pause->stall ? paused_ns : pause->end_ns - pause->start_ns;
    }
    stop.is_collection =
        stop.operation ? is_collection(stop.operation) : pauses->len > piece->pauses_at_last_stop;
    piece->pauses_at_last_stop = pauses->len;
    if (stop.operation && strstr(stop.operation, "Heap") && paused_ns <= stop.length_ns)
        stop.length_ns -= paused_ns;
    stop.time_ns = end_ns;
    GArray *stops = piece->run.stops;
    const Stop *last = stops->len ? &g_array_index(stops, Stop, stops->len - 1) : NULL;
    if (!last || last->time_ns != end_ns || last->length_ns != stop.length_ns ||
        last->reach_ns != stop.reach_ns)
        g_array_append_val(stops, stop);
}

static bool scan_seconds(const char **cursor, const char *const keys[2], gint64 *length_ns) {
    *cursor += strspn(*cursor, " ,");
    if (!(scan_text(cursor, keys[0]) || scan_text(cursor, keys[1])) ||
        !scan_decimal(cursor, NS_PER_S, length_ns))
        return false;
    scan_text(cursor, "s");
    return true;
}

bool safepoints_read_cpu(Piece *piece, const char *text) {
    static const char *const KEYS[][2] = {{"User=", "user="}, {"Sys=", "sys="}, {"Real=", "real="}};
    CpuTime cpu;
    if (!scan_seconds(&text, KEYS[0], &cpu.user_ns) ||
        !scan_seconds(&text, KEYS[1], &cpu.system_ns) ||
        !scan_seconds(&text, KEYS[2], &cpu.real_ns))
        return false;
    piece_add_cpu(piece, cpu);
    return true;
}
