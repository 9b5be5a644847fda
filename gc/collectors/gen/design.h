/* The options of gen, and the design that they come to. */
#pragma once

#include "gc/collector.h"

enum {
    GEN_NURSERY,
    GEN_BYPASS,
    GEN_NEW_RATIO,
    GEN_PROMOTION,
    GEN_TENURE,
    GEN_SURVIVORS,
    GEN_SURVIVOR_RATIO,
    GEN_SURVIVOR_TARGET,
    GEN_REMSET,
    GEN_OLD,
    GEN_LARGE,
    GEN_LARGE_OBJECTS,
    GEN_PRETENURE,
    GEN_PRETENURE_ABOVE,
    GEN_GC_THREADS,
};

enum { GEN_BYPASS_AUTO, GEN_BYPASS_OFF };
enum { GEN_EN_MASSE, GEN_AGING, GEN_AGE, GEN_BUCKETS, GEN_PROMOTION_AUTO };
enum { GEN_SURVIVORS_AUTO, GEN_SURVIVORS_NONE, GEN_SURVIVORS_APART, GEN_SURVIVORS_IN_HALVES };
enum { GEN_SLOTS, GEN_CARDS, GEN_OBJECTS, GEN_ENTRY_TABLE };
enum { GEN_LINES, GEN_MARK_SWEEP, GEN_MARK_COMPACT };
enum { GEN_LARGE_YOUNG, GEN_LARGE_TENURED };

/* A preset is a collector's `variant`. It gives values to the options that are left automatic. */
typedef struct gen_preset {
    uint64_t new_ratio, tenure, survivors, survivor_target;
} gen_preset;

extern const gc_option gen_options[], gen_hotspot_options[], gen_jrockit_options[],
    gen_j9_options[];
extern const gen_preset gen_plain_preset, gen_hotspot_preset, gen_jrockit_preset, gen_j9_preset;

const char *gen_configure(gc_config *config);
const char *gen_why_ignored(const gc_config *config, unsigned option);

/* The young generation is eden and two survivor spaces, or two halves that start with survivors. */
typedef struct gen_layout {
    size_t slice_bytes, eden_bytes, survivor_bytes, young_bytes;
} gen_layout;

/* Computes the layout, and fills in the options that depend on the heap and its threads. */
gen_layout gen_lay_out(gc_heap *heap);

GC_INLINE uint64_t gen_option(const gc_heap *heap, unsigned option) {
    return heap->config.options[option].number;
}
