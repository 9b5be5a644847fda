/* A workload of your own: an editor's open documents. An iteration parses a document into a list of
 * paragraphs, and closes a random one of those that are open to make room for it. */
#include "workloads/api.h"

enum { PARAGRAPH_NEXT, PARAGRAPH_TEXT, PARAGRAPH_SLOTS };
enum { SITE_TABLE, SITE_PARAGRAPH, SITE_TEXT }; /* the places that allocate */
enum { MOST_WORDS = 15, MEAN_WORDS = 8 };
enum { OPTION_PARAGRAPHS };

static const gc_option options[] = {
    [OPTION_PARAGRAPHS] = {.name = "paragraphs",
                           .type = GC_OPTION_COUNT,
                           .help = "Paragraphs in a document",
                           .min = 1,
                           .max = 1000000,
                           .preset = 20},
    {0},
};

/* Each thread has one of these, zeroed, in its runner. */
typedef struct state {
    gc_handle open; /* an array of documents */
    gc_handle parsed, text;
} state;

static uint64_t paragraphs_of(const work *w) {
    return w->options[OPTION_PARAGRAPHS].number;
}

static uint64_t document_bytes(const work *w) {
    return paragraphs_of(w) *
           (gc_shape_size(PARAGRAPH_SLOTS, 0) + gc_shape_size(0, MEAN_WORDS * GC_WORD_BYTES));
}

static size_t documents_of(const work *w) {
    return gc_min(GC_MAX_LENGTH, 1 + work_live_share(w) / (document_bytes(w) + GC_WORD_BYTES));
}

/* These estimates for one thread give --heap 3x its size, and the plan its length. */
static work_size size(const work *w) {
    uint64_t live_bytes = documents_of(w) * (document_bytes(w) + GC_WORD_BYTES);
    return (work_size){
        .peak_live_bytes = live_bytes + document_bytes(w),
        .setup_bytes = live_bytes,
        .setup_objects = documents_of(w) * 2 * paragraphs_of(w),
        .iteration_bytes = document_bytes(w),
        .iteration_objects = 2 * paragraphs_of(w),
        .iteration_releases = 1,
        .iteration_ns = 20 * paragraphs_of(w),
    };
}

/* Any allocation may move objects, so what must outlast one is kept in a handle. */
static gc_ref parse(runner *self) {
    const state *s = (state *)self->state;
    gc_mutator *mutator = self->mutator;
    gc_open_scope(mutator, GC_NULL); /* under `region`, a document is freed as a whole */
    gc_set(s->parsed, GC_NULL);
    for (uint64_t i = 0; i < paragraphs_of(self->work); i++) {
        size_t words = 1 + random_below(&self->random, MOST_WORDS);
        gc_set(s->text, gc_alloc(mutator, SITE_TEXT, 0, words * GC_WORD_BYTES));
        for (size_t word = 0; word < words; word++)
            gc_store_word(gc_get(s->text), word, random_next(&self->random));
        gc_ref paragraph = gc_alloc(mutator, SITE_PARAGRAPH, PARAGRAPH_SLOTS, 0);
        gc_init(mutator, paragraph, PARAGRAPH_NEXT, gc_get(s->parsed));
        gc_init(mutator, paragraph, PARAGRAPH_TEXT, gc_get(s->text));
        gc_set(s->parsed, paragraph);
    }
    self->objects += 2 * paragraphs_of(self->work);
    return gc_get(s->parsed);
}

/* The checksum must not depend on addresses or timing. */
static void note_paragraph(runner *self, gc_ref paragraph) {
    runner_note(self, gc_load_word(gc_load(paragraph, PARAGRAPH_TEXT), 0));
}

/* Only allocators that free explicitly run this. */
static void release_document(runner *self, gc_ref paragraph) {
    while (!gc_is_null(paragraph)) {
        gc_ref next = gc_load(paragraph, PARAGRAPH_NEXT);
        gc_release(self->mutator, gc_load(paragraph, PARAGRAPH_TEXT));
        gc_release(self->mutator, paragraph);
        paragraph = next;
    }
}

static void iterate(runner *self, uint64_t iterations) {
    const state *s = (state *)self->state;
    for (uint64_t i = 0; i < iterations; i++) {
        gc_ref document = parse(self), open = gc_get(s->open);
        size_t place = random_below(&self->random, gc_slot_count(open));
        gc_ref closed = gc_load_owned(open, place);
        gc_store_owned(self->mutator, open, place, document);
        note_paragraph(self, closed);
        release_whole(self, closed, release_document);
    }
}

static void begin(runner *self) {
    state *s = (state *)self->state;
    gc_mutator *mutator = self->mutator;
    s->open = gc_push(mutator, gc_alloc(mutator, SITE_TABLE, documents_of(self->work), 0));
    s->parsed = gc_push(mutator, GC_NULL);
    s->text = gc_push(mutator, GC_NULL);
    for (size_t place = 0; place < documents_of(self->work); place++) {
        gc_ref document = parse(self);
        gc_store_owned(mutator, gc_get(s->open), place, document);
    }
}

static void finish(runner *self) {
    gc_ref open = gc_get(((state *)self->state)->open);
    for (size_t place = 0; place < gc_slot_count(open); place++)
        for (gc_ref at = gc_load_owned(open, place); !gc_is_null(at);
             at = gc_load(at, PARAGRAPH_NEXT))
            note_paragraph(self, at);
}

static const workload documents = {
    .name = "documents",
    .version = 1,
    .help = "Documents that are parsed, kept open for a while, and closed",
    .options = options,
    .default_counts = {200000},
    .default_live_bytes = 16 * GC_MIB,
    .size = size,
    .begin = begin,
    .iterate = iterate,
    .finish = finish,
};

WORKLOADS(&documents);
