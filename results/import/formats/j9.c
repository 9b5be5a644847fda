/* This parses the XML of IBM's J9 and of OpenJ9, in three dialects:
 *
 *   current    <exclusive-start> ... <exclusive-end timestamp=END durationms=LENGTH>, with a
 *              <mem-info> in each <gc-start> and <gc-end> between them
 *   old        <af>, <sys> or <con event="collection"> with timestamp=START, closed by
 *              <time totalms=LENGTH>; <nursery> and <tenured> before and inside each <gc>
 *   Metronome  heartbeats that sum up many short pauses, and synchronous collections
 *
 * Real logs are seldom well-formed: they stop anywhere, repeat their root, and on stderr share
 * their lines with the application. So this reads tags, and needs no element to be closed. */
#include "results/import/formats/xml_tag.h"
#include "results/import/parsing/parser.h"

static const LogFormat FORMAT = {.name = "j9", .runtime = "jvm"};

#define XML_MAX_DEPTH 64

typedef enum { SIDE_NEITHER, SIDE_BEFORE, SIDE_AFTER } Side;

typedef struct {
    guint64 line; /* where it began; 0 if no pause is open */
    gint64 start_ns;
    const char *kind, *cause, *failure;
    gint64 reach_ns; /* until all threads had stopped; NO_TIME where unknown */
    CpuTime cpu;
    Occupancy heap;
    Generations generations;
    Side side; /* what the sizes being read describe */
    bool has_before, marks_only, ends_cycle;
} OpenPause;

typedef struct {
    bool recognised;
    int depth;
    GString *split_tag; /* the start of a tag that continues on the next line */
    OpenPause pause;
    gint64 heartbeat_ns;
    gint64 quantum_count; /* of the old heartbeat being read */
} J9;

typedef struct {
    J9 *state;
    Builder *builder;
    const char *name;
    XmlAttributes attributes;
} Tag;

static JvmRun *run_of(const Tag *tag) {
    return &builder_piece(tag->builder, &FORMAT)->run;
}

static gint64 note_time(const Tag *tag, bool of_pause) {
    Stamp stamp = NO_STAMP;
    const char *value = xml_attribute(tag->attributes, " timestamp=");
    bool coarse =
        value && !scan_iso_date(&value, &stamp.date_ns) && scan_ctime_date(&value, &stamp.date_ns);
    gint64 time_ns = builder_time(tag->builder, &FORMAT, stamp, of_pause);
    if (coarse)
        run_of(tag)->timeline_unknown = "the log's timestamps are whole seconds";
    return time_ns;
}

/* Ids only rise within one JVM, so one that does not rise starts a new piece. */
static void note_sequence(const Tag *tag, const char *key) {
    gint64 sequence;
    if (!xml_attribute_integer(tag->attributes, key, &sequence))
        return;
    if (sequence <= builder_piece(tag->builder, &FORMAT)->numbering.last)
        builder_new_piece(tag->builder, &FORMAT);
    numbering_note_start(&tag->builder->piece->numbering, sequence);
}

static void abandon_pause(J9 *state, Builder *builder, bool at_edge) {
    if (state->pause.line)
        builder_unread(builder, &FORMAT, state->pause.line, NEVER_ENDS, at_edge);
    state->pause.line = 0;
}

static void reset_pause(J9 *state, guint64 line) {
    state->pause = (OpenPause){.line = line,
                               .kind = "other",
                               .reach_ns = NO_TIME,
                               .heap = NO_OCCUPANCY,
                               .generations = NO_GENERATIONS};
}

static void begin_pause(const Tag *tag) {
    abandon_pause(tag->state, tag->builder, false);
    reset_pause(tag->state, tag->builder->line);
}

static void end_pause(const Tag *tag, gint64 start_ns, gint64 length_ns) {
    OpenPause *pause = &tag->state->pause;
    Piece *piece = builder_piece(tag->builder, &FORMAT);
    piece_add_pause(piece, start_ns, length_ns, pause->kind, pause->cause,
                    pause->marks_only ? NO_OCCUPANCY : pause->heap);
    if (pause->failure)
        piece_add_failure(piece, pause->failure);
    if (pause->cpu.real_ns > 0)
        piece_add_cpu(piece, pause->cpu);
    Stop stop = {start_ns + length_ns, length_ns + MAX(pause->reach_ns, 0), pause->reach_ns, NULL,
                 true};
    if (pause->reach_ns != NO_TIME)
        g_array_append_val(piece->run.stops, stop);
    piece->run.lists_only_gc_stops = TRUE;
    piece_add_heap(piece, start_ns + length_ns, pause->kind, pause->heap, &pause->generations,
                   pause->ends_cycle);
    reset_pause(tag->state, 0);
}

static void fail_pause(const Tag *tag, const char *problem) {
    builder_unread(tag->builder, &FORMAT, tag->builder->line, problem, false);
    reset_pause(tag->state, 0);
}

static void set_size(const OpenPause *pause, Occupancy *sizes, double free_bytes,
                     double total_bytes) {
    double used_bytes = free_bytes <= total_bytes ? total_bytes - free_bytes : NAN;
    if (pause->side == SIDE_BEFORE) {
        sizes->before_bytes = used_bytes;
    } else if (pause->side == SIDE_AFTER) {
        sizes->after_bytes = used_bytes;
        sizes->committed_bytes = total_bytes;
    }
}

/* A pause with several collections is named after the largest. */
static void note_collection_type(const Tag *tag) {
    static const Naming KINDS[] = {{"scavenge", "minor"},
                                   {"partial gc", "minor"},
                                   {"global mark", "mark"},
                                   {"global", "full"},
                                   {NULL, "other"}};
    OpenPause *pause = &tag->state->pause;
    const char *type = xml_attribute(tag->attributes, " type=") ?: "";
    const char *kind = name_by_prefix(KINDS, type);
    bool first = g_str_equal(pause->kind, "other");
    pause->marks_only = g_str_equal(kind, "mark") && (first || pause->marks_only);
    if (first || g_str_equal(pause->kind, "mark") || g_str_equal(kind, "full"))
        pause->kind = kind;
    if (starts_with(type, "scavenge"))
        run_of(tag)->collector = "gencon";
    else if (starts_with(type, "partial gc") || starts_with(type, "global mark") ||
             starts_with(type, "global garbage"))
        run_of(tag)->collector = "balanced";
}

static void on_root(const Tag *tag) {
    abandon_pause(tag->state, tag->builder, true);
    tag->state->depth = 0;
}

/* Each rotated file repeats <initialized> with a higher id, so only a low id means a new JVM. */
static void on_initialized(const Tag *tag) {
    gint64 id;
    if (xml_attribute_integer(tag->attributes, " id=", &id) && id <= 1)
        builder_start_jvm(tag->builder, &FORMAT);
    if (builder_piece(tag->builder, &FORMAT)->starts_jvm)
        note_time(tag, false);
}

static void on_attribute(const Tag *tag) {
    static const Naming POLICIES[] = {{"-Xgcpolicy:gencon", "gencon"},
                                      {"-Xgcpolicy:balanced", "balanced"},
                                      {"-Xgcpolicy:metronome", "metronome"},
                                      {"-Xgcpolicy:optthruput", "optthruput"},
                                      {"-Xgcpolicy:optavgpause", "optavgpause"},
                                      {"-Xgcpolicy:nogc", "nogc"},
                                      {NULL, NULL}};
    const char *value = xml_attribute(tag->attributes, " value=");
    if (value && xml_attribute_is(tag->attributes, " name=", "gcPolicy"))
        run_of(tag)->collector = name_by_prefix(POLICIES, value);
    else if (value && xml_attribute_is(tag->attributes, " name=", "maxHeapSize"))
        run_of(tag)->heap_max_bytes =
            (double)(g_ascii_strtoull(value, NULL, 0) & (G_MAXUINT64 >> 11));
}

static void on_exclusive_start(const Tag *tag) {
    begin_pause(tag);
    note_sequence(tag, " id=");
    note_time(tag, false);
}

static void on_exclusive_end(const Tag *tag) {
    gint64 length_ns;
    note_sequence(tag, " id=");
    gint64 end_ns = note_time(tag, true);
    if (xml_attribute_ms(tag->attributes, " durationms=", &length_ns))
        end_pause(tag, end_ns - length_ns, length_ns);
    else
        fail_pause(tag, "<exclusive-end> has no durationms");
}

static void on_gc_start(const Tag *tag) {
    OpenPause *pause = &tag->state->pause;
    note_collection_type(tag);
    pause->side = pause->has_before ? SIDE_NEITHER : SIDE_BEFORE;
    pause->has_before = true;
}

static void on_gc_end(const Tag *tag) {
    note_collection_type(tag);
    tag->state->pause.side = SIDE_AFTER;
    CpuTime part, *cpu = &tag->state->pause.cpu;
    if (xml_attribute_ms(tag->attributes, " usertimems=", &part.user_ns) &&
        xml_attribute_ms(tag->attributes, " systemtimems=", &part.system_ns) &&
        xml_attribute_ms(tag->attributes, " durationms=", &part.real_ns))
        *cpu = (CpuTime){.user_ns = MIN(cpu->user_ns + part.user_ns, SCAN_TIME_MAX_NS),
                         .system_ns = MIN(cpu->system_ns + part.system_ns, SCAN_TIME_MAX_NS),
                         .real_ns = MIN(cpu->real_ns + part.real_ns, SCAN_TIME_MAX_NS)};
}

static void on_response(const Tag *tag) {
    xml_attribute_ms(tag->attributes, " timems=", &tag->state->pause.reach_ns);
}

static void on_system_start(const Tag *tag) {
    const char *reason = xml_attribute(tag->attributes, " reason=") ?: "explicit";
    tag->state->pause.cause = builder_name(tag->builder, reason, strcspn(reason, "\"'"));
}

static void on_allocation_failure(const Tag *tag) {
    tag->state->pause.cause = "allocation failure";
}

/* A scavenge percolates to a global collection when the old space can't take its survivors. */
static void on_percolate(const Tag *tag) {
    tag->state->pause.failure = "percolated scavenge";
}

static void on_other_sizes(const Tag *tag) {
    tag->state->pause.side = SIDE_NEITHER;
}

static void on_mem_info(const Tag *tag) {
    OpenPause *pause = &tag->state->pause;
    set_size(pause, &pause->heap, xml_attribute_bytes(tag->attributes, " free="),
             xml_attribute_bytes(tag->attributes, " total="));
}

static void on_mem(const Tag *tag) {
    OpenPause *pause = &tag->state->pause;
    const char *type = xml_attribute(tag->attributes, " type=") ?: "";
    bool young = starts_with(type, "nursery") || starts_with(type, "eden");
    if (young || starts_with(type, "tenure"))
        set_size(pause, young ? &pause->generations.young : &pause->generations.old,
                 xml_attribute_bytes(tag->attributes, " free="),
                 xml_attribute_bytes(tag->attributes, " total="));
}

static void on_cycle_end(const Tag *tag) {
    if (tag->state->pause.line) {
        tag->state->pause.ends_cycle = true;
    } else {
        gint64 time_ns = note_time(tag, false);
        piece_add_heap(tag->builder->piece, time_ns, "cycle", NO_OCCUPANCY, NULL, true);
    }
}

static void on_old_pause(const Tag *tag) {
    begin_pause(tag);
    tag->state->pause.side = SIDE_BEFORE;
    tag->state->pause.cause = *tag->name == 's'   ? "explicit"
                              : *tag->name == 'a' ? "allocation failure"
                                                  : NULL;
    /* The time is noted only after the inner <gc>, whose number tells whether the JVM is new. */
    const char *value = xml_attribute(tag->attributes, " timestamp=");
    if (!value || !scan_ctime_date(&value, &tag->state->pause.start_ns))
        tag->state->pause.start_ns = NO_TIME;
}

static void on_old_concurrent(const Tag *tag) {
    if (xml_attribute_is(tag->attributes, " event=", "collection"))
        on_old_pause(tag);
}

static void on_old_space(const Tag *tag, Occupancy *sizes) {
    set_size(&tag->state->pause, sizes, xml_attribute_bytes(tag->attributes, " freebytes="),
             xml_attribute_bytes(tag->attributes, " totalbytes="));
}

static void on_old_nursery(const Tag *tag) {
    on_old_space(tag, &tag->state->pause.generations.young);
}

static void on_old_tenured(const Tag *tag) {
    on_old_space(tag, &tag->state->pause.generations.old);
}

static void on_old_time(const Tag *tag) {
    OpenPause *pause = &tag->state->pause;
    gint64 length_ns;
    if (!xml_attribute(tag->attributes, " totalms="))
        return;
    if (!xml_attribute_ms(tag->attributes, " totalms=", &length_ns)) {
        fail_pause(tag, "totalms is not a number");
        return;
    }
    Occupancy young = pause->generations.young;
    pause->heap = pause->generations.old;
    if (!isnan(young.before_bytes) || !isnan(young.after_bytes)) {
        pause->heap.before_bytes += young.before_bytes;
        pause->heap.after_bytes += young.after_bytes;
        pause->heap.committed_bytes += young.committed_bytes;
    }
    Stamp stamp = {pause->line ? pause->start_ns : NO_TIME, NO_TIME, NO_TIME};
    if (stamp.date_ns == NO_TIME && !jvm_run_has_events(run_of(tag))) {
        builder_unread(tag->builder, &FORMAT, tag->builder->line, "the pause's start is missing",
                       true);
        reset_pause(tag->state, 0);
        return;
    }
    gint64 start_ns = builder_time(tag->builder, &FORMAT, stamp, true);
    run_of(tag)->timeline_unknown = "the log's timestamps are whole seconds";
    end_pause(tag, start_ns, length_ns);
}

static void note_metronome(const Tag *tag) {
    /* The old dialect numbers each type of event separately, so its ids are not used. */
    if (!starts_with(tag->name, "gc "))
        note_sequence(tag, " id=");
    tag->state->heartbeat_ns = note_time(tag, false);
    run_of(tag)->collector = "metronome";
    run_of(tag)->collected_unknown = "Metronome does not log what each cycle frees";
}

static void end_synchronous(const Tag *tag, gint64 length_ns) {
    tag->state->pause.kind = "full";
    end_pause(tag, tag->state->heartbeat_ns - length_ns, length_ns);
}

static void on_gc_op(const Tag *tag) {
    const char *type = xml_attribute(tag->attributes, " type=") ?: "";
    gint64 length_ns;
    if (starts_with(type, "heartbeat")) {
        note_metronome(tag);
    } else if (starts_with(type, "syncgc")) {
        note_metronome(tag);
        if (xml_attribute_ms(tag->attributes, " timems=", &length_ns))
            end_synchronous(tag, length_ns);
        else
            fail_pause(tag, "the synchronous collection has no timems");
    }
}

/* Metronome gives only what is free, so the heap's size must be known. */
static void on_free_memory(const Tag *tag) {
    JvmRun *run = run_of(tag);
    double total_bytes = run->heap_max_bytes;
    double free_bytes = xml_attribute_bytes(
        tag->attributes,
        xml_attribute(tag->attributes, " bytesAfter=") ? " bytesAfter=" : " meanBytes=");
    if (xml_attribute_is(tag->attributes, " type=", "heap") && free_bytes <= total_bytes)
        piece_add_heap(tag->builder->piece, tag->state->heartbeat_ns, "sample",
                       (Occupancy){NAN, total_bytes - free_bytes, total_bytes}, NULL, false);
}

static void add_quanta(const Tag *tag, gint64 count, const char *mean_key, const char *max_key) {
    PauseSum sum = {.time_ns = tag->state->heartbeat_ns, .thread = PAUSE_ALL_THREADS};
    gint64 mean_ns;
    if (count <= 0 || count > G_MAXINT32 ||
        !xml_attribute_ms(tag->attributes, mean_key, &mean_ns) ||
        !xml_attribute_ms(tag->attributes, max_key, &sum.max_ns) ||
        mean_ns > SCAN_TIME_MAX_NS / count) {
        fail_pause(tag, "the heartbeat lacks the count, mean or maximum of its quanta");
        return;
    }
    sum.count = (gint32)count;
    sum.total_ns = count * mean_ns;
    g_array_append_val(run_of(tag)->pause_sums, sum);
}

static void on_quanta(const Tag *tag) {
    gint64 count = 0;
    xml_attribute_integer(tag->attributes, " quantumCount=", &count);
    add_quanta(tag, count, " meanTimeMs=", " maxTimeMs=");
}

static void on_old_summary(const Tag *tag) {
    xml_attribute_integer(tag->attributes, " quantumcount=", &tag->state->quantum_count);
}

static void on_old_quantum(const Tag *tag) {
    add_quanta(tag, tag->state->quantum_count, " meanms=", " maxms=");
    tag->state->quantum_count = 0;
}

static void on_old_duration(const Tag *tag) {
    gint64 length_ns;
    if (tag->state->pause.line && xml_attribute_ms(tag->attributes, " timems=", &length_ns))
        end_synchronous(tag, length_ns);
}

static void on_old_gc(const Tag *tag) {
    if (xml_attribute_is(tag->attributes, " type=", "heartbeat")) {
        note_metronome(tag);
    } else if (xml_attribute_is(tag->attributes, " type=", "synchgc")) {
        begin_pause(tag);
        note_metronome(tag);
        tag->state->pause.ends_cycle = true;
    } else if (xml_attribute_is(tag->attributes, " type=", "trigger end")) {
        note_metronome(tag);
        on_cycle_end(tag);
    } else if (xml_attribute(tag->attributes, " totalid=")) {
        note_sequence(tag, " totalid=");
        note_collection_type(tag);
        tag->state->pause.side = SIDE_AFTER;
        tag->state->pause.ends_cycle = true;
    }
}

typedef struct {
    const char *name;
    size_t length;
    void (*read)(const Tag *tag);
    bool proves_format; /* no application would print it */
    bool outermost;     /* directly inside the root */
} Element;

#define ELEMENT(name, read, proves_format, outermost)                                              \
    { name, sizeof(name) - 1, read, proves_format, outermost }

static const Element ELEMENTS[] = {
    ELEMENT("mem", on_mem, false, false),
    ELEMENT("mem-info", on_mem_info, false, false),
    ELEMENT("gc-op", on_gc_op, true, true),
    ELEMENT("gc-start", on_gc_start, true, true),
    ELEMENT("gc-end", on_gc_end, true, true),
    ELEMENT("/gc-start", on_other_sizes, false, false),
    ELEMENT("/gc-end", on_other_sizes, false, false),
    ELEMENT("exclusive-start", on_exclusive_start, true, true),
    ELEMENT("exclusive-end", on_exclusive_end, true, true),
    ELEMENT("cycle-end", on_cycle_end, true, true),
    ELEMENT("response-info", on_response, false, false),
    ELEMENT("sys-start", on_system_start, false, false),
    ELEMENT("af-start", on_allocation_failure, false, false),
    ELEMENT("percolate-collect", on_percolate, false, false),
    ELEMENT("trigger-start", note_metronome, true, true),
    ELEMENT("quanta", on_quanta, true, false),
    ELEMENT("free-mem", on_free_memory, false, false),
    ELEMENT("free-mem-delta", on_free_memory, false, false),
    ELEMENT("verbosegc", on_root, true, false),
    ELEMENT("initialized", on_initialized, false, true),
    ELEMENT("attribute", on_attribute, false, false),
    ELEMENT("af", on_old_pause, true, true),
    ELEMENT("sys", on_old_pause, true, true),
    ELEMENT("con", on_old_concurrent, true, true),
    ELEMENT("gc", on_old_gc, true, false),
    ELEMENT("/gc", on_other_sizes, false, false),
    ELEMENT("nursery", on_old_nursery, false, false),
    ELEMENT("tenured", on_old_tenured, false, false),
    ELEMENT("time", on_old_time, false, false),
    ELEMENT("summary", on_old_summary, false, false),
    ELEMENT("quantum", on_old_quantum, false, false),
    ELEMENT("duration", on_old_duration, false, false),
};

static const Element *find_element(const char *name, size_t length) {
    for (const Element *element = ELEMENTS; element < ELEMENTS + G_N_ELEMENTS(ELEMENTS); element++)
        if (element->length == length && starts_with(name, element->name))
            return element;
    return NULL;
}

static bool proves_format(const Element *element, const Tag *tag) {
    return element && element->proves_format &&
           (element->read == on_root || element->read == on_quanta ||
            xml_attribute(tag->attributes, " id="));
}

/* `name` follows the '<', and `end` is the '>'. */
static void read_tag(J9 *state, Builder *builder, const char *name, const char *end) {
    Tag tag = {state, builder, name, {xml_end_of_name(name), end}};
    const Element *element = find_element(name, (size_t)(tag.attributes.start - name));
    if (!state->recognised) {
        if (!proves_format(element, &tag))
            return;
        state->recognised = true;
        reset_pause(state, 0);
    }
    /* The depth is reset, so that elements left open by a cut or the application don't add up. */
    if (element && element->outermost)
        state->depth = 1;
    /* A tag of the same name in the application's output has no id. */
    if (element && (!element->outermost || xml_attribute(tag.attributes, " id=") ||
                    xml_attribute(tag.attributes, " durationms=")))
        element->read(&tag);
    if (*name == '/')
        state->depth -= state->depth > 0;
    else if (end[-1] != '/' && ++state->depth > XML_MAX_DEPTH)
        builder->refusal = "the XML is nested deeper than the limit of 64 levels";
}

/* Reads a tag that another '<' or the file's end cut short, since what is left may be enough. */
static void read_cut_tag(J9 *state, Builder *builder, const char *name, const char *end) {
    if (starts_with(name, "exclusive-") || starts_with(name, "quanta ") || starts_with(name, "af "))
        read_tag(state, builder, name, end);
}

/* Returns where the line goes on after the tag that began on an earlier one. */
static const char *continue_tag(J9 *state, Builder *builder, const char *line) {
    GString *tag = state->split_tag;
    size_t length = strcspn(line, "<>");
    g_string_append_len(g_string_append_c(tag, ' '), line, (gssize)length);
    if (tag->len > RECORD_MAX_BYTES)
        builder->refusal = "the tag is longer than the limit of 1 MiB for one log record";
    if (line[length]) {
        (line[length] == '>' ? read_tag : read_cut_tag)(state, builder, tag->str,
                                                        tag->str + tag->len);
        g_string_free(g_steal_pointer(&state->split_tag), TRUE);
    }
    return line + length;
}

static bool read_line(void *data, Builder *builder, const char *line, size_t length G_GNUC_UNUSED) {
    J9 *state = data;
    const char *at = state->split_tag ? continue_tag(state, builder, line) : line;
    bool has_tag = false;
    while (!builder->refusal && (at = strchr(at, '<'))) {
        const char *name = ++at;
        if (!g_ascii_islower(name[*name == '/']))
            continue;
        has_tag = true;
        at += strcspn(at, "<>");
        if (*at == '>')
            read_tag(state, builder, name, at);
        else if (*at)
            read_cut_tag(state, builder, name, at);
        else if (find_element(name, (size_t)(xml_end_of_name(name) - name)))
            state->split_tag = g_string_new(name);
    }
    return has_tag && state->recognised;
}

static void finish(void *data, Builder *builder) {
    J9 *state = data;
    if (state->split_tag) {
        GString *tag = state->split_tag;
        builder->text = tag->str;
        read_cut_tag(state, builder, tag->str, tag->str + tag->len);
        builder->text = "";
        g_string_free(tag, TRUE);
    }
    abandon_pause(state, builder, true);
}

const Parser J9_PARSER = {sizeof(J9), read_line, finish};
