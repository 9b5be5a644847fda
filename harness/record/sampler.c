#include "harness/record/sampler.h"

#include "harness/runtimes/jvm/memory.h"
#include "platforms/probes/clock.h"
#include "platforms/probes/readings.h"

#include <glib/gstdio.h>
#include <stdio.h>
#include <unistd.h>

/* HotSpot's hsperfdata file has this prologue, then counters, in the machine's byte order. */
typedef struct {
    guint8 magic[4], byte_order, major_version, minor_version, accessible;
    gint32 used, overflow;
    gint64 modified;
    guint32 first_entry, entries;
} Prologue;

typedef struct {
    guint32 length, name_offset, vector_length;
    char type; /* 'J' for a 64-bit integer */
    guint8 flags, units, variability;
    guint32 data_offset;
} Counter;

enum { GENERATIONS = 2, SPACES = 3, VERSION = 2 };

typedef struct {
    double used[SPACES], capacity[SPACES], max_bytes;
    bool seen;
} Generation;

static void note_counter(Generation generations[GENERATIONS], const char *name, double value) {
    static const char PREFIX[] = "sun.gc.generation.", SPACE[] = ".space.";
    if (!g_str_has_prefix(name, PREFIX))
        return;
    name += strlen(PREFIX);
    if (*name != '0' && *name != '1')
        return;
    Generation *generation = &generations[*name++ - '0'];
    if (g_str_equal(name, ".maxCapacity"))
        generation->max_bytes = value;
    if (!g_str_has_prefix(name, SPACE))
        return;
    name += strlen(SPACE);
    int space = *name++ - '0';
    if (space < 0 || space >= SPACES)
        return;
    generation->seen = true;
    if (g_str_equal(name, ".used"))
        generation->used[space] = value;
    else if (g_str_equal(name, ".capacity"))
        generation->capacity[space] = value;
}

static void read_counters(const char *path, Generation generations[GENERATIONS]) {
    g_autofree char *bytes = NULL;
    gsize size = 0;
    Prologue head;
    if (!g_file_get_contents(path, &bytes, &size, NULL) || size < sizeof head)
        return;
    memcpy(&head, bytes, sizeof head);
    if (memcmp(head.magic, "\xca\xfe\xc0\xc0", 4) != 0 || head.major_version != VERSION ||
        !head.accessible)
        return;
    Counter counter;
    gint64 value;
    for (gsize at = head.first_entry; head.entries-- > 0 && at + sizeof counter <= size;
         at += counter.length) {
        memcpy(&counter, bytes + at, sizeof counter);
        if (counter.length == 0 || at + counter.name_offset >= size ||
            at + counter.data_offset + sizeof value > size)
            return;
        memcpy(&value, bytes + at + counter.data_offset, sizeof value);
        if (counter.type == 'J')
            note_counter(generations, bytes + at + counter.name_offset, (double)value);
    }
}

/* As in the log, only one survivor space is committed. Rounding drops G1's word of padding. */
static TraceSpace space_of(const Generation *g) {
    const double unit = 1024;
    if (!g->seen)
        return (TraceSpace){NAN, NAN, NAN, NAN};
    return (TraceSpace){NAN, g->used[0] + g->used[1] + g->used[2],
                        floor((g->capacity[0] + fmax(g->capacity[1], g->capacity[2])) / unit) *
                            unit,
                        floor(g->max_bytes / unit) * unit};
}

/* HotSpot always uses /tmp. Behind a wrapper script, the JVM is another process of the group. */
static void find_jvm(Sampler *self, GPid group) {
    g_autofree char *folder = g_strconcat("/tmp/hsperfdata_", g_get_user_name(), NULL);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && !self->counters_path && (name = g_dir_read_name(dir));) {
        guint64 id = 0;
        if (g_ascii_string_to_unsigned(name, 10, 1, G_MAXINT, &id, NULL) &&
            getpgid((GPid)id) == group) {
            self->counters_path = g_build_filename(folder, name, NULL);
            self->jvm = (GPid)id;
        }
    }
}

static double read_rss_bytes(Sampler *self, GPid process) {
    g_autofree char *folder = g_strdup_printf("/proc/%d", process);
    uint64_t shared_bytes = 0, bytes = 0, peak_bytes = 0;
    reading_status_bytes(folder, "RssShmem", &shared_bytes);
    if (shared_bytes > 0 && !self->heap_file)
        self->heap_file = jvm_heap_file(folder);
    if (!jvm_rss_bytes(folder, self->heap_file, &bytes))
        return NAN;
    if (!self->heap_file)
        reading_status_bytes(folder, "VmHWM", &peak_bytes);
    self->peak_rss_bytes = fmax(self->peak_rss_bytes, (double)MAX(bytes, peak_bytes));
    return (double)bytes;
}

TracePoint sampler_read(Sampler *self, GPid group) {
    if (!self->counters_path)
        find_jvm(self, group);
    Generation generations[GENERATIONS] = {0};
    TracePoint point = {.time_ns = (gint64)clock_now_ns(), .event = "sample"};
    if (self->counters_path)
        read_counters(self->counters_path, generations);
    point.young = space_of(&generations[0]);
    point.heap = point.old = space_of(&generations[1]);
    if (generations[0].seen) {
        point.heap.used_bytes += point.young.used_bytes;
        point.heap.committed_bytes += point.young.committed_bytes;
    } else {
        point.old = point.young;
    }
    point.rss_bytes = read_rss_bytes(self, self->jvm ?: group);
    return point;
}

void sampler_finish(Sampler *self) {
    if (self->counters_path)
        g_unlink(self->counters_path);
    g_clear_pointer(&self->counters_path, g_free);
    g_clear_pointer(&self->heap_file, g_free);
}
