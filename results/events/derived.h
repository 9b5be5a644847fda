/* This derives the computed columns of trace.csv for each collection. It needs only libc, so that
 * workers use the same code. An unknown value is NAN. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { DERIVED_COUNT = 6 };

typedef enum {
    EVENT_SAMPLE,
    EVENT_MINOR,
    EVENT_MIXED,  /* a minor collection that takes in part of the old space */
    EVENT_MAJOR,  /* has reclaimed the old space by its end */
    EVENT_MARKED, /* a major one whose garbage is reclaimed later */
    EVENT_STEP,   /* any other pause of a cycle */
} EventClass;

typedef union {
    struct {
        double allocated_bytes, young_allocated_bytes, old_allocated_bytes; /* since the last GC */
        double promoted_bytes, since_minor_ns, minors_per_major;
    };
    double all[DERIVED_COUNT];
} Derived;

typedef struct {
    double heap, young, old;
} DerivedBytes;

typedef struct {
    DerivedBytes last; /* after the last collection */
    double minor_ns, minors;
    bool has_remarks;
} Derivation;

#define DERIVATION_START ((Derivation){{NAN, NAN, NAN}, NAN, NAN, false})
#define NOTHING_DERIVED ((Derived){.all = {NAN, NAN, NAN, NAN, NAN, NAN}})

static inline bool event_is_minor(EventClass kind) {
    return kind == EVENT_MINOR || kind == EVENT_MIXED;
}

static inline bool event_is_major(EventClass kind) {
    return kind == EVENT_MAJOR || kind == EVENT_MARKED;
}

/* A cycle of G1 counts at its remark, or at its cleanup in logs that give no sizes for remarks. */
static inline EventClass derivation_classify(Derivation *self, const char *event) {
    static const struct {
        const char *name;
        EventClass kind;
    } known[] = {
        {"minor", EVENT_MINOR},     {"sample", EVENT_SAMPLE},     {"mixed", EVENT_MIXED},
        {"full", EVENT_MAJOR},      {"major", EVENT_MAJOR},       {"compact", EVENT_MAJOR},
        {"cycle", EVENT_MAJOR},     {"degenerated", EVENT_MAJOR}, {"last-quantum", EVENT_MAJOR},
        {"release", EVENT_MAJOR},   {"fallback", EVENT_MAJOR},    {"remark", EVENT_MARKED},
        {"increment", EVENT_MIXED}, {"count", EVENT_MIXED},
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (strcmp(event, known[i].name) == 0) {
            self->has_remarks |= known[i].kind == EVENT_MARKED;
            return known[i].kind;
        }
    }
    return !self->has_remarks && strcmp(event, "cleanup") == 0 ? EVENT_MARKED : EVENT_STEP;
}

/* A fall counts as 0: logs round their sizes, and concurrent sweeps free between collections. */
static inline double derived_growth(double from, double to) {
    return to < from ? 0 : to - from;
}

/* Logs give generations' sizes more precisely than the heap's, so those are used if present. A
 * pause that gives only the heap's size is then counted with the next collection that has them. */
static inline Derived derive(Derivation *self, EventClass kind, double time_ns, DerivedBytes before,
                             DerivedBytes after) {
    Derived row = NOTHING_DERIVED;
    if (kind == EVENT_SAMPLE)
        return row;
    if (event_is_minor(kind)) {
        row.since_minor_ns = time_ns - self->minor_ns;
        self->minor_ns = time_ns;
        self->minors++;
    } else if (event_is_major(kind)) {
        row.minors_per_major = isnan(self->minor_ns) ? NAN : self->minors;
        self->minors = 0;
    }
    if (!isnan(before.young + before.old + after.young + after.old)) {
        row.young_allocated_bytes = derived_growth(self->last.young, before.young);
        row.old_allocated_bytes = derived_growth(self->last.old, before.old);
        row.allocated_bytes = isnan(self->last.old)
                                  ? derived_growth(self->last.heap, before.heap)
                                  : row.young_allocated_bytes + row.old_allocated_bytes;
        row.promoted_bytes = kind == EVENT_MINOR ? derived_growth(before.old, after.old) : NAN;
        self->last = (DerivedBytes){after.young + after.old, after.young, after.old};
    } else if (!isnan(before.heap + after.heap) && !isnan(self->last.old) &&
               (kind == EVENT_MARKED || kind == EVENT_STEP)) {
        self->last.old = derived_growth(derived_growth(after.heap, before.heap), self->last.old);
    } else if (!isnan(before.heap + after.heap)) {
        row.allocated_bytes = derived_growth(self->last.heap, before.heap);
        self->last = (DerivedBytes){after.heap, NAN, NAN};
    }
    return row;
}
