/* Threads that change one object graph at random, and a model of it in plain memory. */
#pragma once

#include "gc/heap.h"

typedef struct graph_play {
    uint64_t seed;
    unsigned threads;     /* at a time, beside the caller */
    unsigned generations; /* how often they are all replaced by new ones */
    unsigned steps;       /* of each */
    size_t live_bytes;    /* past this, parts of the graph are dropped */
} graph_play;

/* Exits where the heap and the model differ. Returns how many objects were compared. */
uint64_t play_random_graph(gc_heap *heap, graph_play play);
