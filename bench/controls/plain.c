/* `paper` as one would write it in C with malloc and free: no headers, handles or measuring. It
 * shares only the making of text with the workloads, and prints its seconds and checksum.
 *
 * Usage: plain treemap|list|array COUNT */
#include "platforms/probes/clock.h"
#include "platforms/probes/turn.h"
#include "workloads/core/text.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ITEMS = 40, INNER_ROUNDS = 10, FIRST_CAPACITY = 10 };
typedef enum { TREEMAP, LIST, ARRAY } kind;

typedef struct list {
    text **items;
    size_t length, capacity;
} list;

typedef struct node {
    struct node *child[2], *parent;
    text *key, *value;
    bool red;
} node;

typedef struct treemap {
    node *root;
    size_t length;
} treemap;

static uint64_t random_state, checksum;

static void *checked(void *memory) {
    if (!memory)
        abort();
    return memory;
}

static inline text *new_string(void) {
    text *string = checked(malloc(sizeof *string));
    *string = text_from(random_next(&random_state));
    return string;
}

static void note(uint64_t value) {
    checksum = checksum_add(checksum, value);
}

static void retire_strings(text **items, size_t length, bool in_full) {
    note(length);
    for (size_t i = in_full || length == 0 ? 0 : length - 1; i < length; i++)
        note(text_hash(*items[i]));
    for (size_t i = 0; i < length; i++)
        free(items[i]);
    free(items);
}

static inline void list_add(list *into, text *string) {
    if (into->length == into->capacity) {
        into->capacity += into->capacity / 2;
        text **larger = checked(malloc(into->capacity * sizeof(text *)));
        memcpy(larger, into->items, into->length * sizeof(text *));
        free(into->items);
        into->items = larger;
    }
    into->items[into->length++] = string;
}

static void rotate(treemap *map, node *top, int side) {
    node *child = top->child[side];
    if ((top->child[side] = child->child[!side]))
        top->child[side]->parent = top;
    if ((child->parent = top->parent))
        top->parent->child[top->parent->child[1] == top] = child;
    else
        map->root = child;
    child->child[!side] = top;
    top->parent = child;
}

static void rebalance(treemap *map, node *at) {
    for (node *parent; (parent = at->parent) && parent->red;) {
        node *grandparent = parent->parent;
        int side = grandparent->child[1] == parent;
        node *uncle = grandparent->child[!side];
        grandparent->red = true;
        if (uncle && uncle->red) {
            parent->red = uncle->red = false;
            at = grandparent;
            continue;
        }
        if (parent->child[side] != at) {
            rotate(map, parent, !side);
            parent = at;
        }
        parent->red = false;
        rotate(map, grandparent, side);
        break;
    }
    map->root->red = false;
}

static void treemap_put(treemap *map, text *key, text *value) {
    node *parent = NULL, **link = &map->root;
    while (*link) {
        parent = *link;
        int order = text_compare(*key, *parent->key);
        if (order == 0) {
            free(key);
            free(parent->value);
            parent->value = value;
            return;
        }
        link = &parent->child[order > 0];
    }
    node *fresh = *link = checked(malloc(sizeof *fresh));
    *fresh = (node){.parent = parent, .key = key, .value = value, .red = true};
    map->length++;
    rebalance(map, fresh);
}

static void free_subtree(node *at, bool in_full) {
    while (at) {
        node *right = at->child[1];
        free_subtree(at->child[0], in_full);
        if (in_full) {
            note(text_hash(*at->key));
            note(text_hash(*at->value));
        }
        free(at->key);
        free(at->value);
        free(at);
        at = right;
    }
}

static void retire_treemap(treemap *map, bool in_full) {
    note(map->length);
    const node *first = map->root;
    while (first && first->child[0])
        first = first->child[0];
    if (first && !in_full)
        note(text_hash(*first->key));
    free_subtree(map->root, in_full);
    free(map);
}

static inline void retire(kind k, void *structure, size_t items, bool in_full) {
    if (!structure)
        return;
    if (k == TREEMAP) {
        retire_treemap(structure, in_full);
    } else if (k == LIST) {
        retire_strings(((list *)structure)->items, ((list *)structure)->length, in_full);
        free(structure);
    } else {
        retire_strings(structure, items, in_full);
    }
}

static inline void renew(kind k, void **variable, size_t items) {
    retire(k, *variable, items, false);
    if (k == TREEMAP) {
        *variable = checked(malloc(sizeof(treemap)));
        *(treemap *)*variable = (treemap){0};
    } else if (k == LIST) {
        *variable = checked(malloc(sizeof(list)));
        *(list *)*variable =
            (list){checked(malloc(FIRST_CAPACITY * sizeof(text *))), 0, FIRST_CAPACITY};
    } else {
        *variable = checked(malloc((items ? items : 1) * sizeof(text *)));
    }
}

static inline void fill(kind k, void *structure, size_t items) {
    for (size_t i = 0; i < items; i++) {
        text *string = new_string();
        if (k == TREEMAP)
            treemap_put(structure, string, new_string());
        else if (k == LIST)
            list_add(structure, string);
        else
            ((text **)structure)[i] = string;
    }
}

static inline __attribute__((always_inline)) double run(kind k, uint64_t count) {
    void *boll = NULL, *soll = NULL, *bosl = NULL, *sosl = NULL;
    uint64_t warmup = count / 10, start_ns = 0;
    for (uint64_t i = 0; i < warmup + count; i++) {
        if (i == warmup) {
            turn_await_rivals();
            start_ns = clock_now_ns();
        }
        renew(k, &boll, ITEMS);
        renew(k, &soll, 0);
        fill(k, boll, ITEMS);
        for (int round = 0; round < INNER_ROUNDS; round++) {
            renew(k, &sosl, 1);
            renew(k, &bosl, ITEMS);
            fill(k, sosl, 1);
            fill(k, bosl, ITEMS);
        }
    }
    double seconds = (double)(clock_now_ns() - start_ns) / 1e9;
    turn_await_rivals();
    retire(k, boll, ITEMS, true);
    retire(k, soll, 0, true);
    retire(k, bosl, ITEMS, true);
    retire(k, sosl, 1, true);
    return seconds;
}

__attribute__((flatten)) int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    uint64_t count = strtoull(argv[2], NULL, 10);
    random_state = random_stream(1, 0);
    double seconds = strcmp(argv[1], "treemap") == 0 ? run(TREEMAP, count)
                     : strcmp(argv[1], "list") == 0  ? run(LIST, count)
                                                     : run(ARRAY, count);
    printf("%.9f %016" PRIx64 "\n", seconds, random_scramble(checksum));
    return 0;
}
