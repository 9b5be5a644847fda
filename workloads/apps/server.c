/* A server's requests. Each descends through a deep stack of calls, whose frames all hold objects,
 * and at the bottom records an event in a session and writes a response. Some requests end their
 * session and start another. Sessions are chosen with a skew, so their lives are of all lengths. */
#include "workloads/apps/parts.h"
#include "workloads/core/ring.h"

enum { EVENTS = 8, SESSION_USER = EVENTS, SESSION_SLOTS };
enum { FRAME_CALLER, FRAME_NAME, FRAME_SLOTS };
enum {
    EVENT_WORDS = 4, /* times the event's place in its session, from 1 */
    REQUESTS_PER_SESSION = 4,
    LEAST_DEPTH = 8,
    DEPTHS = 48,
    /* One request in this many goes as deep as a runaway framework does. */
    REQUESTS_PER_DEEP_ONE = 64,
    DEEPEST = 512,
    MEAN_DEPTH = 39,
    RESPONSE_WORDS = 64,
};
#define EVENTS_BYTES (EVENTS * blob_size(EVENT_WORDS * (EVENTS + 1) / 2))
#define SESSION_BYTES (gc_shape_size(SESSION_SLOTS, 0) + STRING_SIZE + EVENTS_BYTES)
#define FRAME_BYTES (gc_shape_size(FRAME_SLOTS, 0) + STRING_SIZE)

typedef struct state {
    ring sessions;
} state;

static size_t sessions_of(const work *w) {
    return ring_length_for(work_live_share(w), SESSION_BYTES);
}

static work_size size(const work *w) {
    uint64_t live_bytes = sessions_of(w) * SESSION_BYTES + ring_bytes(sessions_of(w));
    return (work_size){
        .peak_live_bytes = live_bytes + DEEPEST * FRAME_BYTES + SESSION_BYTES,
        .setup_bytes = live_bytes,
        .setup_objects = sessions_of(w) * (SESSION_SLOTS + 1),
        .iteration_bytes = (MEAN_DEPTH + 1) * FRAME_BYTES + blob_size(RESPONSE_WORDS) +
                           EVENTS_BYTES / EVENTS + SESSION_BYTES / REQUESTS_PER_SESSION,
        .iteration_objects = 2 * MEAN_DEPTH + 2 + (SESSION_SLOTS + 1) / REQUESTS_PER_SESSION,
        .iteration_releases = MEAN_DEPTH + 2,
        .iteration_ns = 600,
    };
}

static gc_ref event_create(runner *self, size_t place) {
    return blob_create(self, SITE_EVENT, EVENT_WORDS * (place + 1), random_next(&self->random));
}

static gc_ref session_create(runner *self) {
    gc_mutator *mutator = self->mutator;
    gc_handle session = gc_push(mutator, gc_alloc(mutator, SITE_SESSION, SESSION_SLOTS, 0));
    self->objects++;
    for (size_t slot = 0; slot < SESSION_SLOTS; slot++) {
        gc_ref part = slot == SESSION_USER ? app_string(self) : event_create(self, slot);
        gc_store(mutator, gc_get(session), slot, part);
    }
    return gc_pop(mutator);
}

static void release_session(runner *self, gc_ref session) {
    for (size_t slot = 0; slot < SESSION_SLOTS; slot++)
        gc_release(self->mutator, gc_load(session, slot));
    gc_release(self->mutator, session);
}

static void serve(runner *self) {
    const ring *sessions = &((state *)self->state)->sessions;
    size_t index = random_below(&self->random, 1 + random_below(&self->random, sessions->length));
    if (random_below(&self->random, REQUESTS_PER_SESSION) == 0) {
        gc_ref fresh = session_create(self), ended = ring_get(sessions, index);
        ring_set(self, sessions, index, fresh);
        runner_note_string(self, gc_load(ended, SESSION_USER));
        release(self, ended, release_session);
    }
    size_t place = random_below(&self->random, EVENTS);
    gc_ref event = event_create(self, place), session = ring_get(sessions, index);
    gc_ref replaced = gc_load(session, place);
    gc_store(self->mutator, session, place, event);
    uint64_t seen = gc_load_word(replaced, 0);
    release(self, replaced, release_object);

    gc_ref response = blob_create(self, SITE_REPLY, RESPONSE_WORDS, seen);
    runner_note(self, blob_last(response));
    release(self, response, release_object);
}

static void release_frame(runner *self, gc_ref frame) {
    gc_release(self->mutator, gc_load(frame, FRAME_NAME));
    gc_release(self->mutator, frame);
}

static void descend(runner *self, gc_handle caller, uint64_t depth) {
    gc_mutator *mutator = self->mutator;
    gc_handle held = gc_push(mutator, app_string(self));
    gc_ref frame = gc_alloc(mutator, SITE_FRAME, FRAME_SLOTS, 0);
    gc_init(mutator, frame, FRAME_CALLER, gc_get(caller));
    gc_init(mutator, frame, FRAME_NAME, gc_get(held));
    gc_set(held, frame);
    self->objects++;
    if (depth > 1)
        descend(self, held, depth - 1);
    else
        serve(self);
    frame = gc_pop(mutator);
    runner_note_string(self, gc_load(frame, FRAME_NAME));
    release(self, frame, release_frame);
}

static void iterate(runner *self, uint64_t iterations) {
    for (uint64_t i = 0; i < iterations; i++) {
        bool is_deep = random_below(&self->random, REQUESTS_PER_DEEP_ONE) == 0;
        descend(self, self->scratch,
                is_deep ? DEEPEST : LEAST_DEPTH + random_below(&self->random, DEPTHS));
    }
}

static void begin(runner *self) {
    ring *sessions = &((state *)self->state)->sessions;
    *sessions = ring_create(self, sessions_of(self->work));
    for (size_t i = 0; i < sessions->length; i++)
        ring_set(self, sessions, i, session_create(self));
}

static void digest_session(runner *self, gc_ref session) {
    for (size_t place = 0; place < EVENTS; place++)
        blob_digest(self, gc_load(session, place));
    runner_note_string(self, gc_load(session, SESSION_USER));
}

static void finish(runner *self) {
    ring_each(self, &((state *)self->state)->sessions, digest_session);
}

const workload workload_server = {
    .name = "server",
    .version = 1,
    .help = "Requests with short-lived garbage, sessions of middling life, and deep stacks",
    .default_counts = {500000},
    .default_live_bytes = APP_LIVE_BYTES,
    .why_unscoped = app_why_unscoped,
    .size = size,
    .begin = begin,
    .iterate = iterate,
    .finish = finish,
};
