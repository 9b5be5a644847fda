#include "results/folder/fields.h"

#include <string.h>

const char *const PART_NAMES[PART_COUNT] = {"mutator", "collector", "total"};

/* Each macro passes on the title, the help and any named members. */
#define TRIAL(name, unit_, ...) {#name, __VA_ARGS__, .role = ROLE_TRIAL, .unit = UNIT_##unit_},
#define SETTING(name, role_, unit_, key_, ...)                                                     \
    {#name, __VA_ARGS__, .role = ROLE_##role_, .unit = UNIT_##unit_, .key = KEY_##key_},
#define AXIS(name, option_, ...)                                                                   \
    SETTING(name, __VA_ARGS__, .option = (option_), .axis = AXIS_##name)
#define MEASURE(name, unit_, better_, ...)                                                         \
    {#name, __VA_ARGS__, .role = ROLE_MEASURE, .unit = UNIT_##unit_, .better = BETTER_##better_},
#define OVERHEAD(name, title) MEASURE(name, NUMBER, LOWER, title, NULL)
const Field FIELDS[] = {
#include "results/folder/fields.def"
};
#undef TRIAL
#undef SETTING
#undef AXIS
#undef MEASURE

#define TRIAL(...)
#define SETTING(...)
#define AXIS(name, ...) FIELD(name),
#define MEASURE(...)
const Field *const AXES[AXIS_TOTAL] = {
#include "results/folder/fields.def"
};

bool field_is_setting(const Field *field) {
    return field->role == ROLE_WORK || field->role == ROLE_CONTENDER;
}

bool field_is_number(const Field *field) {
    return field->unit >= UNIT_COUNT;
}

const Field *axis_of_option(const char *option) {
    for (AxisId axis = 0; axis < AXIS_TOTAL; axis++)
        if (g_str_equal(AXES[axis]->option, option))
            return AXES[axis];
    return NULL;
}

/* Returns the one lasting copy of the metric. Only the main thread analyses results. */
static const Field *member_metric(const Field *parent, const char *member, Field metric) {
    static GHashTable *by_name;
    if (!by_name)
        by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *name =
        g_strjoin(".", parent->name, member,
                  parent == FIELD(counters) ? PART_NAMES[metric.part] : NULL, NULL);
    Field *known = g_hash_table_lookup(by_name, name);
    if (known)
        return known;
    metric.name = g_intern_string(name);
    metric.role = ROLE_MEASURE;
    metric.parent = parent;
    metric.member = g_intern_string(member);
    known = g_memdup2(&metric, sizeof metric);
    g_hash_table_insert(by_name, (gpointer)known->name, known);
    return known;
}

const Field *metric_of_counter(const char *event, Part part) {
    return member_metric(
        FIELD(counters), event,
        (Field){.title = "events", .unit = UNIT_COUNT, .better = BETTER_LOWER, .part = part});
}

const Field *metric_per_object(const char *event) {
    return member_metric(FIELD(per_object), event,
                         (Field){.title = "events per object",
                                 .unit = UNIT_NUMBER,
                                 .better = BETTER_LOWER,
                                 .part = PART_TOTAL});
}

const Field *metric_of_statistic(const char *name) {
    Unit unit = g_str_has_suffix(name, "_bytes") ? UNIT_BYTES : UNIT_COUNT;
    return member_metric(FIELD(gc_stats), name, (Field){.title = "statistic", .unit = unit});
}

/* An event's name may have dots of its own. */
const Field *metric_find(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(FIELDS); i++)
        if (FIELDS[i].role == ROLE_MEASURE && g_str_equal(FIELDS[i].name, name))
            return &FIELDS[i];
    const char *dot = strchr(name, '.'), *last_dot = strrchr(name, '.');
    if (g_pattern_match_simple("gc_stats.?*", name))
        return metric_of_statistic(dot + 1);
    if (g_pattern_match_simple("per_object.?*", name))
        return metric_per_object(dot + 1);
    for (Part part = 0; g_pattern_match_simple("counters.?*.*", name) && part < PART_COUNT;
         part++) {
        g_autofree char *event = g_strndup(dot + 1, (gsize)(last_dot - dot - 1));
        if (g_str_equal(last_dot + 1, PART_NAMES[part]))
            return metric_of_counter(event, part);
    }
    return NULL;
}

const char **metric_names(void) {
    const char **names = g_new0(const char *, G_N_ELEMENTS(FIELDS) + 1);
    for (size_t i = 0, count = 0; i < G_N_ELEMENTS(FIELDS); i++)
        if (FIELDS[i].role == ROLE_MEASURE)
            names[count++] = FIELDS[i].name;
    return names;
}

const char *metric_event(const Field *metric) {
    return metric->parent == FIELD(gc_stats) ? NULL : metric->member;
}

bool metric_is_overhead(const Field *metric) {
    return !metric->parent && metric >= FIELDS + FIELD_COUNT;
}

const char *metric_title(const Field *metric) {
    return metric->parent ? metric->name : metric->title;
}

/* In kilobytes, these two would run to ten digits. */
ShownUnit metric_shown_unit(const Field *metric) {
    if (metric == FIELD(gcr))
        return (ShownUnit){UNIT_BYTES, 1024, "·it/s"};
    return metric == FIELD(reclaim_kb_per_s) ? (ShownUnit){UNIT_BYTES, 1024, "/s"}
                                             : (ShownUnit){metric->unit, 1, ""};
}
