/* An LRU cache: a hash table whose entries are also in a list by last use. An iteration is one
 * request, which looks up a skewed key, loads the value on a miss, evicts what no longer fits, and
 * makes a short-lived reply. Each thread has a cache of its own, as a shard would. */
#include "workloads/apps/parts.h"

enum { ENTRY_CHAIN, ENTRY_OLDER, ENTRY_NEWER, ENTRY_VALUE, ENTRY_SLOTS, ENTRY_KEY = ENTRY_SLOTS };
enum {
    /* Values are from 32 bytes to 2K, as many in each doubling of size. */
    LEAST_VALUE_WORDS = 4,
    VALUE_DOUBLINGS = 6,
    MEAN_VALUE_WORDS = 63,
    /* A key has from LEAST_KEY_BITS to this many more bits than the table's size, each as likely.
     * Popularity then falls as in Zipf's law, and about a third of the requests miss. */
    LEAST_KEY_BITS = 4,
    SPARE_KEY_BITS = 5,
    REQUESTS_PER_MISS = 3,
    REPLY_PARTS = 3,
    REPLY_PART_WORDS = 4,
};
#define ENTRY_BYTES gc_shape_size(ENTRY_SLOTS, GC_WORD_BYTES)
#define REPLY_BYTES (gc_shape_size(REPLY_PARTS, 0) + REPLY_PARTS * blob_size(REPLY_PART_WORDS))

typedef struct state {
    gc_handle table;
    gc_handle anchor; /* of the circular list: it is newer than the newest entry */
    unsigned table_bits;
    uint64_t used_bytes, most_bytes, evictions;
} state;

static unsigned table_bits_of(const work *w) {
    const unsigned most_bits = 27;
    uint64_t entries = work_live_share(w) / (ENTRY_BYTES + blob_size(MEAN_VALUE_WORDS));
    return (unsigned)gc_min(most_bits, 64 - (size_t)__builtin_clzll(entries | 1));
}

static work_size size(const work *w) {
    uint64_t entry_bytes = ENTRY_BYTES + blob_size(MEAN_VALUE_WORDS);
    uint64_t largest_bytes = ENTRY_BYTES + blob_size(LEAST_VALUE_WORDS << VALUE_DOUBLINGS);
    uint64_t live_bytes =
        gc_max(work_live_share(w), largest_bytes + gc_shape_size((size_t)1 << table_bits_of(w), 0));
    return (work_size){
        .peak_live_bytes = live_bytes + largest_bytes + ENTRY_BYTES + REPLY_BYTES,
        .setup_bytes = live_bytes + largest_bytes,
        .setup_objects = 2 * live_bytes / entry_bytes,
        .iteration_bytes = REPLY_BYTES + entry_bytes / (REQUESTS_PER_MISS - 1),
        .iteration_objects = 2 + REPLY_PARTS,
        .iteration_releases = 1,
        .iteration_ns = 120,
    };
}

static size_t bucket_of(const state *s, uint64_t key) {
    return key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - s->table_bits);
}

static size_t value_words(uint64_t key) {
    uint64_t bits = random_scramble(key);
    size_t least = (size_t)LEAST_VALUE_WORDS << ((bits >> 32) * VALUE_DOUBLINGS >> 32);
    return gc_max(least + (bits & (least - 1)), LEAST_VALUE_WORDS);
}

GC_INLINE void unlist(gc_mutator *mutator, gc_ref entry) {
    gc_ref older = gc_load(entry, ENTRY_OLDER), newer = gc_load(entry, ENTRY_NEWER);
    gc_store(mutator, older, ENTRY_NEWER, newer);
    gc_store(mutator, newer, ENTRY_OLDER, older);
}

GC_INLINE void list_as_newest(gc_mutator *mutator, gc_ref anchor, gc_ref entry) {
    gc_ref newest = gc_load(anchor, ENTRY_OLDER);
    gc_store(mutator, entry, ENTRY_OLDER, newest);
    gc_store(mutator, entry, ENTRY_NEWER, anchor);
    gc_store(mutator, newest, ENTRY_NEWER, entry);
    gc_store(mutator, anchor, ENTRY_OLDER, entry);
}

static void release_entry(runner *self, gc_ref entry) {
    gc_release(self->mutator, gc_load(entry, ENTRY_VALUE));
    gc_release(self->mutator, entry);
}

static void evict_oldest(runner *self, state *s) {
    gc_ref victim = gc_load(gc_get(s->anchor), ENTRY_NEWER), holder = gc_get(s->table);
    uint64_t key = gc_load_word(victim, ENTRY_KEY);
    size_t slot = bucket_of(s, key);
    for (; !gc_same(gc_load(holder, slot), victim); slot = ENTRY_CHAIN)
        holder = gc_load(holder, slot);
    gc_store(self->mutator, holder, slot, gc_load(victim, ENTRY_CHAIN));
    unlist(self->mutator, victim);
    s->used_bytes -= ENTRY_BYTES + blob_size(value_words(key));
    s->evictions++;
    runner_note(self, key);
    release(self, victim, release_entry);
}

static gc_ref load_entry(runner *self, state *s, uint64_t key) {
    gc_mutator *mutator = self->mutator;
    size_t words = value_words(key), bucket = bucket_of(s, key);
    s->used_bytes += ENTRY_BYTES + blob_size(words);
    while (s->used_bytes > s->most_bytes &&
           !gc_same(gc_load(gc_get(s->anchor), ENTRY_NEWER), gc_get(s->anchor)))
        evict_oldest(self, s);
    gc_push(mutator, blob_create(self, SITE_CACHE_VALUE, words, key));
    gc_ref entry = gc_alloc(mutator, SITE_CACHE_ENTRY, ENTRY_SLOTS, GC_WORD_BYTES);
    gc_store_word(entry, ENTRY_KEY, key);
    gc_init(mutator, entry, ENTRY_VALUE, gc_pop(mutator));
    gc_init(mutator, entry, ENTRY_CHAIN, gc_load(gc_get(s->table), bucket));
    gc_store(mutator, gc_get(s->table), bucket, entry);
    self->objects++;
    return entry;
}

/* Returns a word of a random key's value. */
static uint64_t look_up(runner *self, state *s) {
    uint64_t bits = LEAST_KEY_BITS + random_below(&self->random, s->table_bits + SPARE_KEY_BITS -
                                                                     LEAST_KEY_BITS + 1);
    uint64_t key = random_next(&self->random) >> (64 - bits);
    gc_ref entry = gc_load(gc_get(s->table), bucket_of(s, key));
    while (!gc_is_null(entry) && gc_load_word(entry, ENTRY_KEY) != key)
        entry = gc_load(entry, ENTRY_CHAIN);
    if (gc_is_null(entry))
        entry = load_entry(self, s, key);
    else
        unlist(self->mutator, entry);
    list_as_newest(self->mutator, gc_get(s->anchor), entry);
    return gc_load_word(gc_load(entry, ENTRY_VALUE), 1);
}

static void release_reply(runner *self, gc_ref reply) {
    for (size_t part = 0; part < REPLY_PARTS; part++)
        gc_release(self->mutator, gc_load(reply, part));
    gc_release(self->mutator, reply);
}

static void iterate(runner *self, uint64_t iterations) {
    gc_mutator *mutator = self->mutator;
    for (uint64_t i = 0; i < iterations; i++) {
        uint64_t found = look_up(self, (state *)self->state);
        gc_handle held = gc_push(mutator, gc_alloc(mutator, SITE_ARRAY, REPLY_PARTS, 0));
        self->objects++;
        for (size_t part = 0; part < REPLY_PARTS; part++) {
            gc_ref blob = blob_create(self, SITE_REPLY, REPLY_PART_WORDS, found + part);
            gc_store(mutator, gc_get(held), part, blob);
        }
        gc_ref reply = gc_pop(mutator);
        runner_note(self, blob_last(gc_load(reply, REPLY_PARTS - 1)));
        release(self, reply, release_reply);
    }
}

static void begin(runner *self) {
    state *s = (state *)self->state;
    gc_mutator *mutator = self->mutator;
    s->table_bits = table_bits_of(self->work);
    s->most_bytes = work_live_share(self->work);
    s->used_bytes = gc_shape_size((size_t)1 << s->table_bits, 0);
    s->table = gc_push(mutator, gc_alloc(mutator, SITE_LARGE, (size_t)1 << s->table_bits, 0));
    gc_ref anchor = gc_alloc(mutator, SITE_CACHE_ENTRY, ENTRY_SLOTS, 0);
    gc_init(mutator, anchor, ENTRY_OLDER, anchor);
    gc_init(mutator, anchor, ENTRY_NEWER, anchor);
    s->anchor = gc_push(mutator, anchor);
    while (s->evictions == 0)
        look_up(self, s);
}

static void finish(runner *self) {
    gc_ref anchor = gc_get(((state *)self->state)->anchor);
    for (gc_ref entry = gc_load(anchor, ENTRY_NEWER); !gc_same(entry, anchor);
         entry = gc_load(entry, ENTRY_NEWER))
        blob_digest(self, gc_load(entry, ENTRY_VALUE));
}

const workload workload_cache = {
    .name = "cache",
    .version = 1,
    .help = "An LRU cache with skewed keys, and values of many sizes",
    .default_counts = {2000000},
    .default_live_bytes = APP_LIVE_BYTES,
    .why_unscoped = app_why_unscoped,
    .size = size,
    .begin = begin,
    .iterate = iterate,
    .finish = finish,
};
