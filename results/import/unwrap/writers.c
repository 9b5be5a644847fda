/* Unified logging prints a pid and a thread id alike, as a bare number. So a number that is new
 * belongs to a known JVM, as another of its threads, unless its line can't be from that JVM. */
#include "results/import/unwrap/writers.h"

#include "results/import/formats/decorations.h"
#include "results/import/formats/v8.h"

/* Threads take their timestamps before they take the log's lock. */
#define THREAD_DISORDER_NS NS_PER_S
#define THREAD_BIRTH_JITTER_NS (5 * NS_PER_MS)
/* Only this many of an origin's latest JVMs are tried, which keeps the search linear. */
enum { JVMS_TRIED = 64, SEQUENCE_STEP = 2 };

typedef struct {
    guint number;
    char *origin, *tag; /* `tag` is NULL until a line has a pid or an isolate */
    bool has_siblings;
    gint64 birth_ns, uptime_ns, sequence;
    bool has_started;
    char *pausing_tag; /* of the one thread that logs young and full collections */
} Writer;

/* A Group is the writers that have one origin. */
typedef struct {
    GPtrArray *writers;
    GHashTable *by_tag;
    Writer *latest;
} Group;

struct Writers {
    GPtrArray *all;
    GHashTable *groups; /* by origin */
    Group *group;       /* of the last line */
    GString *tag;
};

static void writer_free(gpointer data) {
    Writer *writer = data;
    g_free(writer->origin);
    g_free(writer->tag);
    g_free(writer->pausing_tag);
    g_free(writer);
}

static void group_free(gpointer data) {
    Group *group = data;
    g_ptr_array_unref(group->writers);
    g_hash_table_unref(group->by_tag);
    g_free(group);
}

Writers *writers_new(void) {
    Writers *self = g_new(Writers, 1);
    *self = (Writers){g_ptr_array_new_with_free_func(writer_free),
                      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, group_free), NULL,
                      g_string_new(NULL)};
    return self;
}

void writers_free(Writers *self) {
    g_hash_table_unref(self->groups);
    g_ptr_array_unref(self->all);
    g_string_free(self->tag, TRUE);
    g_free(self);
}

static Writer *add_writer(Writers *self, Group *group, const char *origin) {
    Writer *writer = g_new(Writer, 1);
    *writer = (Writer){self->all->len, g_strdup(origin), .birth_ns = NO_TIME, .uptime_ns = NO_TIME,
                       .sequence = NO_SEQUENCE};
    g_ptr_array_add(self->all, writer);
    g_ptr_array_add(group->writers, writer);
    if (group->latest)
        group->latest->has_siblings = writer->has_siblings = true;
    return group->latest = writer;
}

static Group *group_of(Writers *self, const char *origin) {
    if (self->group && strcmp(self->group->latest->origin, origin) == 0)
        return self->group;
    if (!(self->group = g_hash_table_lookup(self->groups, origin))) {
        self->group = g_new(Group, 1);
        *self->group = (Group){g_ptr_array_new(),
                               g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), NULL};
        g_hash_table_insert(self->groups, add_writer(self, self->group, origin)->origin,
                            self->group);
    }
    return self->group;
}

/* A Clue is what one line says of its JVM. */
typedef struct {
    gint64 birth_ns, uptime_ns, sequence;
    bool starts_jvm, stops_world;
} Clue;

static Clue read_clue(const char *line) {
    Decorations found = {.stamp = NO_STAMP};
    const char *text = decorations_read(line, &found) ?: "";
    Clue clue = {stamp_birth_ns(found.stamp), found.stamp.uptime_ns, NO_SEQUENCE,
                 decorations_announced_collector(text) && starts_with(text, "Using"), false};
    if (decorations_scan_sequence(&text, &clue.sequence))
        clue.stops_world =
            starts_with(text, "Pause Young") || (starts_with(text, "Pause Full (") && found.tags &&
                                                 !decorations_have_tag(&found, "ergo"));
    return clue;
}

static bool could_write(const Writer *writer, Clue clue, const char *tag) {
    if (clue.birth_ns != NO_TIME && writer->birth_ns != NO_TIME &&
        ABS(clue.birth_ns - writer->birth_ns) > THREAD_BIRTH_JITTER_NS &&
        (clue.sequence == NO_SEQUENCE ? clue.starts_jvm
                                      : !survey_is_same_birth(clue.birth_ns, writer->birth_ns)))
        return false;
    if (clue.uptime_ns != NO_TIME && clue.uptime_ns + THREAD_DISORDER_NS < writer->uptime_ns)
        return false;
    if (clue.starts_jvm)
        return !writer->has_started && writer->sequence == NO_SEQUENCE;
    if (clue.stops_world && writer->pausing_tag && !g_str_equal(writer->pausing_tag, tag))
        return false;
    return writer->sequence == NO_SEQUENCE || clue.sequence <= writer->sequence + SEQUENCE_STEP;
}

static void note_clue(Writer *writer, Clue clue, const char *tag) {
    writer->birth_ns = clue.birth_ns;
    writer->uptime_ns = clue.uptime_ns;
    writer->sequence = MAX(writer->sequence, clue.sequence);
    writer->has_started |= clue.starts_jvm;
    if (clue.stops_world && !writer->pausing_tag)
        writer->pausing_tag = g_strdup(tag);
}

static gint64 birth_distance_ns(const Writer *writer, gint64 birth_ns) {
    return writer->birth_ns == NO_TIME || birth_ns == NO_TIME ? 0
                                                              : ABS(birth_ns - writer->birth_ns);
}

static void bind_tag(Group *group, Writer *writer, const char *tag) {
    g_hash_table_insert(group->by_tag, g_strdup(tag), writer);
    writer->tag = writer->tag ?: g_strdup(tag);
}

/* Only a JVM's first line or a collection's line settles whose the number is. */
static Writer *find_by_number(Writers *self, Group *group, const char *line) {
    const char *tag = self->tag->str;
    Clue clue = read_clue(line);
    Writer *found = g_hash_table_lookup(group->by_tag, tag);
    if (!found) {
        for (guint i = group->writers->len; i > 0 && group->writers->len - i < JVMS_TRIED; i--) {
            Writer *each = group->writers->pdata[i - 1];
            if (could_write(each, clue, tag) &&
                (!found ||
                 birth_distance_ns(each, clue.birth_ns) < birth_distance_ns(found, clue.birth_ns)))
                found = each;
        }
        found = found ?: add_writer(self, group, group->latest->origin);
        if (!clue.starts_jvm && clue.sequence == NO_SEQUENCE)
            return found;
        bind_tag(group, found, tag);
    }
    note_clue(found, clue, tag);
    return found;
}

static Writer *find_by_isolate(Writers *self, Group *group) {
    Writer *found = g_hash_table_lookup(group->by_tag, self->tag->str);
    if (!found) {
        found = group->latest->tag ? add_writer(self, group, group->latest->origin) : group->latest;
        bind_tag(group, found, self->tag->str);
    }
    return found;
}

/* A line without both stamps goes on with the record before it. */
static Writer *find_by_birth(Writers *self, Group *group, const char *line) {
    gint64 birth_ns = stamp_birth_ns(survey_stamp(line));
    if (birth_ns == NO_TIME)
        return group->latest;
    Writer *found = NULL;
    for (guint i = group->writers->len; i > 0 && group->writers->len - i < JVMS_TRIED; i--) {
        Writer *each = group->writers->pdata[i - 1];
        if (each->birth_ns == NO_TIME || survey_is_same_birth(each->birth_ns, birth_ns))
            found = each;
    }
    found = found ?: add_writer(self, group, group->latest->origin);
    found->birth_ns = birth_ns;
    return found;
}

guint writers_find(Writers *self, const LogLine *line, bool by_birth) {
    Group *group = group_of(self, line->origin);
    const char *text = line->text;
    if (*text == '[' && decorations_read_process(text, self->tag))
        group->latest = find_by_number(self, group, text);
    else if (*text == '[' && v8_read_isolate(text, self->tag))
        group->latest = find_by_isolate(self, group);
    else if (by_birth)
        group->latest = find_by_birth(self, group, text);
    return group->latest->number;
}

const char *writers_name(const Writers *self, guint number) {
    const Writer *writer = self->all->pdata[number];
    const char *tag = writer->has_siblings ? writer->tag : NULL;
    g_autofree char *name =
        g_strconcat(writer->origin, *writer->origin && tag ? " " : "", tag, NULL);
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    return *valid ? g_intern_string(valid) : NULL;
}
