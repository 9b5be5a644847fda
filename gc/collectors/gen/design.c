#include "gc/collectors/gen/design.h"

#include "gc/core/world.h"
#include "gc/families/generational_allocation.h"
#include "gc/mechanisms/nursery.h"

#define MIN_SLICE_BYTES (2 * GC_MAX_MEDIUM_BYTES)
enum {
    /* No object in the nursery is larger than this fraction of a slice, unless it is medium. */
    LARGEST_OBJECT_FRACTION = 8,
    DEFAULT_SURVIVOR_RATIO = 8,
    AUTO_SURVIVOR_RATIO = 4,
    /* Survivors may fill at most this fraction of a semispace, which leaves the rest for eden. */
    LEAST_RATIO_IN_HALVES = 2,
    DEFAULT_PRETENURE_PERCENT = 80,
};

static const char *const bypass_modes[] = {"auto", "off", NULL};
static const char *const promotions[] = {"en-masse", "aging", "age", "buckets", "auto", NULL};
static const char *const survivor_places[] = {"auto", "none", "apart", "halves", NULL};
static const char *const remsets[] = {"slots", "cards", "objects", "entry-table", NULL};
static const char *const old_spaces[] = {"lines", "mark-sweep", "mark-compact", NULL};
static const char *const large_places[] = {"young", "tenured", NULL};
static const char *const switches[] = {"off", "on", NULL};

#define CHOICE(title, words, chosen, about)                                                        \
    {                                                                                              \
        .name = (title), .type = GC_OPTION_CHOICE, .choices = (words), .preset = (chosen),         \
        .help = (about)                                                                            \
    }
#define AUTOMATIC(title, most, about)                                                              \
    {                                                                                              \
        .name = (title), .type = GC_OPTION_COUNT, .min = 1, .max = (most), .automatic = true,      \
        .help = (about)                                                                            \
    }

#define OPTIONS(promotion, remset, old, large_bytes, large_objects)                                \
    {                                                                                              \
        [GEN_NURSERY] = {.name = "nursery",                                                        \
                         .type = GC_OPTION_SIZE,                                                   \
                         .help = "Eden's size for each thread (gen's default: the L2 cache, from " \
                                 "512K to 1M, and at most an eighth of the heap in all)",          \
                         .min = MIN_SLICE_BYTES,                                                   \
                         .max = 64 * GC_KIB * GC_MIB,                                              \
                         .automatic = true},                                                       \
        [GEN_BYPASS] = CHOICE(                                                                     \
            "bypass", bypass_modes, GEN_BYPASS_AUTO,                                               \
            "Whether gen's default design may skip the nursery while many objects survive it"),    \
        [GEN_NEW_RATIO] =                                                                          \
            AUTOMATIC("new-ratio", 1000,                                                           \
                      "In place of nursery: the old generation's size over the young one's"),      \
        [GEN_PROMOTION] = CHOICE("promotion", promotions, promotion,                               \
                                 "When survivors leave the young generation"),                     \
        [GEN_TENURE] =                                                                             \
            AUTOMATIC("tenure", GC_MAX_AGE,                                                        \
                      "Minor collections until an object is promoted, or until all move on"),      \
        [GEN_SURVIVORS] = CHOICE(                                                                  \
            "survivors", survivor_places, GEN_SURVIVORS_AUTO,                                      \
            "Survivors wait in two spaces apart from eden, or in two halves that swap with it"),   \
        [GEN_SURVIVOR_RATIO] =                                                                     \
            AUTOMATIC("survivor-ratio", 1000, "Eden's size over the room for survivors"),          \
        [GEN_SURVIVOR_TARGET] =                                                                    \
            AUTOMATIC("survivor-target", 100,                                                      \
                      "Percent of that room above which promotion=age lowers its tenure"),         \
        [GEN_REMSET] = CHOICE("remset", remsets, remset,                                           \
                              "How references from old objects to young ones are found"),          \
        [GEN_OLD] = CHOICE("old", old_spaces, old, "How the old generation is collected"),         \
        [GEN_LARGE] = {.name = "large",                                                            \
                       .type = GC_OPTION_SIZE,                                                     \
                       .help = "Larger objects never enter the nursery",                           \
                       .min = GC_ALWAYS_SMALL_BYTES,                                               \
                       .max = GC_KIB * GC_MIB,                                                     \
                       .preset = (large_bytes)},                                                   \
        [GEN_LARGE_OBJECTS] =                                                                      \
            CHOICE("large-objects", large_places, large_objects,                                   \
                   "Whether a minor collection can free those of them that are over 8K"),          \
        [GEN_PRETENURE] = CHOICE(                                                                  \
            "pretenure", switches, 0,                                                              \
            "Whether sites whose objects are seen to be promoted allocate in the old generation"), \
        [GEN_PRETENURE_ABOVE] = AUTOMATIC(                                                         \
            "pretenure-above", 100, "Percent of a site's bytes that must be promoted for that"),   \
        [GEN_GC_THREADS] = AUTOMATIC("gc-threads", 1024,                                           \
                                     "Threads that work in a pause (default: one on each CPU)"),   \
        {0},                                                                                       \
    }

const gc_option gen_options[] =
    OPTIONS(GEN_PROMOTION_AUTO, GEN_SLOTS, GEN_LINES, GC_MAX_MEDIUM_BYTES, GEN_LARGE_YOUNG);
const gen_preset gen_plain_preset = {.tenure = 3};

const gc_option gen_hotspot_options[] =
    OPTIONS(GEN_AGE, GEN_CARDS, GEN_MARK_COMPACT, GC_MAX_MEDIUM_BYTES, GEN_LARGE_YOUNG);
const gen_preset gen_hotspot_preset = {
    .new_ratio = 3, .tenure = GC_MAX_AGE, .survivors = GEN_SURVIVORS_APART, .survivor_target = 50};

const gc_option gen_jrockit_options[] =
    OPTIONS(GEN_EN_MASSE, GEN_CARDS, GEN_MARK_SWEEP, 2 * GC_KIB, GEN_LARGE_TENURED);
const gen_preset gen_jrockit_preset = {.new_ratio = 3, .tenure = 3};

const gc_option gen_j9_options[] =
    OPTIONS(GEN_AGE, GEN_OBJECTS, GEN_LINES, GC_MAX_MEDIUM_BYTES, GEN_LARGE_YOUNG);
const gen_preset gen_j9_preset = {
    .new_ratio = 3, .tenure = 10, .survivors = GEN_SURVIVORS_IN_HALVES, .survivor_target = 50};

static void choose(gc_setting *setting, uint64_t value) {
    if (setting->number == 0)
        setting->number = value;
}

/* An option that would change nothing is refused, so that no result is labelled with it. */
static const char *configure_promotion(gc_setting *options, const gen_preset *preset) {
    uint64_t promotion = options[GEN_PROMOTION].number;
    if (promotion != GEN_AGE && options[GEN_SURVIVOR_TARGET].number)
        return "survivor-target needs promotion=age";
    if (promotion == GEN_PROMOTION_AUTO) {
        options[GEN_SURVIVORS].number = GEN_SURVIVORS_APART;
        options[GEN_TENURE].number = 2;
        options[GEN_SURVIVOR_RATIO].number = AUTO_SURVIVOR_RATIO;
        return NULL;
    }
    if (promotion == GEN_EN_MASSE) {
        choose(&options[GEN_SURVIVORS], GEN_SURVIVORS_NONE);
        if (options[GEN_TENURE].number || options[GEN_SURVIVOR_RATIO].number ||
            options[GEN_SURVIVORS].number != GEN_SURVIVORS_NONE)
            return "promotion=en-masse keeps no survivors young, so tenure, survivors and "
                   "survivor-ratio need promotion=aging, age or buckets";
        return NULL;
    }
    if (options[GEN_SURVIVORS].number == GEN_SURVIVORS_NONE)
        return "survivors=none needs promotion=en-masse";
    choose(&options[GEN_TENURE], preset->tenure);
    choose(&options[GEN_SURVIVORS], preset->survivors);
    choose(&options[GEN_SURVIVORS],
           promotion == GEN_AGING ? GEN_SURVIVORS_IN_HALVES : GEN_SURVIVORS_APART);
    /* The target never lowers the tenure below 2. */
    if (options[GEN_TENURE].number <= 2 && options[GEN_SURVIVOR_TARGET].number)
        return "survivor-target needs a tenure of at least 3";
    if (promotion == GEN_AGE && options[GEN_TENURE].number > 2)
        choose(&options[GEN_SURVIVOR_TARGET], preset->survivor_target);
    bool in_halves = options[GEN_SURVIVORS].number == GEN_SURVIVORS_IN_HALVES;
    choose(&options[GEN_SURVIVOR_RATIO],
           in_halves ? LEAST_RATIO_IN_HALVES : DEFAULT_SURVIVOR_RATIO);
    if (in_halves && options[GEN_SURVIVOR_RATIO].number < LEAST_RATIO_IN_HALVES)
        return "survivor-ratio must be at least 2 where survivors share a half with eden";
    return NULL;
}

/* Only the default design may bypass the nursery: a bypass would hide the part under test. */
static bool is_default_design(const gc_setting *options) {
    static const unsigned parts[] = {GEN_REMSET, GEN_OLD, GEN_LARGE, GEN_LARGE_OBJECTS,
                                     GEN_PRETENURE};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (options[parts[i]].number != gen_options[parts[i]].preset)
            return false;
    return options[GEN_PROMOTION].number == GEN_PROMOTION_AUTO ||
           options[GEN_PROMOTION].number == GEN_EN_MASSE;
}

/* promotion=auto sizes its own survivor spaces. A config that it has filled in is configured again
 * when its heap is created. */
static bool leaves_survivors_open(const gc_setting *options) {
    return (!options[GEN_TENURE].number && !options[GEN_SURVIVORS].number &&
            !options[GEN_SURVIVOR_RATIO].number) ||
           (options[GEN_TENURE].number == 2 &&
            options[GEN_SURVIVORS].number == GEN_SURVIVORS_APART &&
            options[GEN_SURVIVOR_RATIO].number == AUTO_SURVIVOR_RATIO);
}

const char *gen_configure(gc_config *config) {
    static const char *const families[][2] = {
        [GEN_SLOTS] = {"generational", "generational-pretenuring"},
        [GEN_CARDS] = {"cards", "cards-pretenuring"},
        [GEN_OBJECTS] = {"objects", "objects-pretenuring"},
        [GEN_ENTRY_TABLE] = {"entries", "entries-pretenuring"},
    };
    const gen_preset *preset = config->collector->variant;
    gc_setting *options = config->options;
    if (options[GEN_NURSERY].number && options[GEN_NEW_RATIO].number)
        return "nursery and new-ratio both set the young generation's size: give one";
    if (!options[GEN_NURSERY].number)
        choose(&options[GEN_NEW_RATIO], preset->new_ratio);
    if (options[GEN_PRETENURE].number)
        choose(&options[GEN_PRETENURE_ABOVE], DEFAULT_PRETENURE_PERCENT);
    else if (options[GEN_PRETENURE_ABOVE].number)
        return "pretenure-above needs pretenure=on";
    if (!is_default_design(options))
        options[GEN_BYPASS].number = GEN_BYPASS_OFF;
    if (options[GEN_PROMOTION].number == GEN_PROMOTION_AUTO &&
        (options[GEN_BYPASS].number == GEN_BYPASS_OFF || !leaves_survivors_open(options)))
        options[GEN_PROMOTION].number = GEN_EN_MASSE;
    config->family = families[options[GEN_REMSET].number][options[GEN_PRETENURE].number];
    config->gc_threads = (unsigned)options[GEN_GC_THREADS].number;
    return configure_promotion(options, preset);
}

const char *gen_why_ignored(const gc_config *config, unsigned option) {
    return option == GEN_BYPASS && !is_default_design(config->options)
               ? "only gen's default design ever skips its nursery"
               : NULL;
}

static size_t eden_share(const gc_heap *heap, size_t young_bytes) {
    uint64_t ratio = gen_option(heap, GEN_SURVIVOR_RATIO);
    if (gen_option(heap, GEN_SURVIVORS) == GEN_SURVIVORS_APART)
        return young_bytes / (ratio + 2) * ratio;
    return gen_option(heap, GEN_SURVIVORS) == GEN_SURVIVORS_NONE ? young_bytes : young_bytes / 2;
}

static size_t choose_slice_bytes(const gc_heap *heap) {
    const gc_config *config = &heap->config;
    size_t bytes = gen_option(heap, GEN_NURSERY);
    if (gen_option(heap, GEN_NEW_RATIO)) {
        size_t young_bytes = config->min_bytes / (gen_option(heap, GEN_NEW_RATIO) + 1);
        bytes = eden_share(heap, young_bytes) / config->threads;
    } else if (bytes == 0) {
        bytes = gc_nursery_default_slice(config);
    }
    return gc_round_up(gc_max(bytes, MIN_SLICE_BYTES), heap->page_bytes);
}

gen_layout gen_lay_out(gc_heap *heap) {
    gc_setting *options = heap->config.options;
    gen_layout layout = {.slice_bytes = choose_slice_bytes(heap)};
    layout.young_bytes = layout.eden_bytes = layout.slice_bytes * heap->config.threads;
    if (gen_option(heap, GEN_SURVIVORS) != GEN_SURVIVORS_NONE) {
        bool apart = gen_option(heap, GEN_SURVIVORS) == GEN_SURVIVORS_APART;
        layout.survivor_bytes = gc_round_up(layout.eden_bytes / options[GEN_SURVIVOR_RATIO].number,
                                            2 * GC_CACHE_LINE_BYTES);
        layout.young_bytes +=
            apart ? gc_round_up(2 * layout.survivor_bytes, heap->page_bytes) : layout.eden_bytes;
    }
    options[GEN_NURSERY].number = layout.slice_bytes;
    options[GEN_LARGE].number =
        gc_min(options[GEN_LARGE].number,
               gc_max(GC_MAX_MEDIUM_BYTES, layout.slice_bytes / LARGEST_OBJECT_FRACTION));
    options[GEN_GC_THREADS].number = gc_world_workers(heap);
    return layout;
}
