/* The parts of the workloads and the worker that equal checksums can't vouch for, since every
 * collector would get them wrong alike. */
#include "gc/mechanisms/size_classes.h"
#include "harness/worker/histogram.h"
#include "tests/seed.h"
#include "workloads/catalog.h"
#include "workloads/lifetimes.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static uint64_t seed;

static gc_heap *endless_heap(void) {
    return gc_heap_create(&(gc_config){.collector = &gc_nogc,
                                       .min_bytes = 1024 << 20,
                                       .max_bytes = 1024 << 20,
                                       .threads = 1,
                                       .cpus = 1});
}

static void text_is_the_prefix_and_ten_digits(void **state) {
    uint64_t random = seed;
    for (int i = 0; i < 100000; i++) {
        uint64_t bits = i == 0 ? 0 : i == 1 ? UINT64_MAX : random_next(&random);
        char expected[sizeof(text)] = {0};
        snprintf(expected, sizeof expected, "string-%010" PRIu64,
                 (uint64_t)((unsigned __int128)(bits >> 10) * 10000000000 >> 54));
        text made = text_from(bits), other = text_from(bits + (random_next(&random) >> i % 64));
        assert_memory_equal(&made, expected, sizeof made);
        int order = memcmp(&made, &other, TEXT_BYTES);
        assert_int_equal(text_compare(made, other), (order > 0) - (order < 0));
    }
}

/* Returns the number of black nodes on every path. */
static int check_subtree(gc_ref node, gc_ref parent, text *previous, uint64_t *count) {
    if (gc_is_null(node))
        return 0;
    bool red = gc_load_word(node, NODE_RED);
    assert_true(gc_same(gc_load(node, NODE_PARENT), parent));
    assert_false(red && (gc_is_null(parent) || gc_load_word(parent, NODE_RED)));
    int blacks = check_subtree(gc_load(node, NODE_LEFT), node, previous, count);
    text key = string_text(gc_load(node, NODE_KEY));
    assert_true(memcmp(previous, &key, TEXT_BYTES) < 0);
    *previous = key;
    ++*count;
    assert_int_equal(check_subtree(gc_load(node, NODE_RIGHT), node, previous, count), blacks);
    return blacks + !red;
}

static void treemap_is_a_red_black_tree_without_repeated_keys(void **state) {
    gc_heap *heap = endless_heap();
    work w = {.workload = workloads[0], .threads = 1, .items = 1, .seed = seed};
    runner self;
    runner_init(&self, &w, 0, gc_attach(heap));
    for (uint64_t items = 0; items < 5000; items += 1 + items / 4) {
        gc_handle map = gc_push(self.mutator, treemap_create(&self, items));
        uint64_t random = self.random, count = 0;
        treemap_fill(&self, map, items);
        uint64_t length = gc_load_word(gc_get(map), TREEMAP_LENGTH);
        assert_in_range(length, items - gc_min(items, 2), items);
        self.random = random;
        treemap_fill(&self, map, items);
        check_subtree(gc_load(gc_get(map), TREEMAP_ROOT), GC_NULL, &(text){0}, &count);
        assert_int_equal(count, length);
        assert_int_equal(gc_load_word(gc_pop(self.mutator), TREEMAP_LENGTH), length);
    }
    gc_detach(self.mutator);
    gc_heap_destroy(heap);
}

/* --heap 3x and --live rest on these sizes. */
static void structures_allocate_the_sizes_that_they_declare(void **state) {
    for (structure_kind kind = 0; kind < STRUCTURE_KINDS; kind++) {
        gc_heap *heap = endless_heap();
        work w = {.workload = workloads[0], .threads = 1, .items = 1, .seed = seed};
        runner self;
        runner_init(&self, &w, 0, gc_attach(heap));
        for (uint64_t items = 0; items < 200; items++) {
            uint64_t bytes = gc_heap_totals(heap).allocated_bytes, objects = self.objects;
            gc_handle made = gc_push(self.mutator, structures[kind]->create(&self, items));
            structures[kind]->fill(&self, made, items);
            gc_pop(self.mutator);
            structure_size declared = structures[kind]->size(items);
            assert_int_equal(gc_heap_totals(heap).allocated_bytes - bytes, declared.bytes);
            assert_int_equal(self.objects - objects, declared.objects);
        }
        gc_detach(self.mutator);
        gc_heap_destroy(heap);
    }
}

static void an_interrupted_sample_does_not_swamp_the_release_estimate(void **state) {
    const int64_t usual_ns = 10, interrupted_ns = 40000;
    for (int interrupted = 0; interrupted < 1000; interrupted += 333) {
        work w = {.workload = workloads[0],
                  .structure = STRUCTURE_ARRAY,
                  .threads = 1,
                  .items = 1,
                  .seed = seed};
        runner self = {.work = &w};
        release_sample_restart(&self);
        uint64_t releases = 0, estimate_ns;
        for (int i = 0; i < 1000; i++) {
            releases += self.releases.countdown;
            release_sample_add(&self.releases, i == interrupted ? interrupted_ns : usual_ns);
        }
        assert_true(release_estimate_ns(&self, &estimate_ns));
        assert_int_equal(estimate_ns, (releases - 1) * usual_ns + interrupted_ns);
    }
}

static void each_size_gets_the_least_class_that_holds_it(void **state) {
    for (size_t size = GC_WORD_BYTES; size <= GC_MAX_CELL_BYTES; size += GC_WORD_BYTES) {
        size_t size_class = gc_size_class(size);
        assert_in_range(size_class, 0, GC_CLASS_COUNT - 1);
        assert_int_equal(gc_class_cell_size(size_class), gc_cell_size(size));
        assert_in_range(gc_cell_size(size), size, size + size / 4);
        assert_true(size_class == 0 || gc_class_cell_size(size_class - 1) < size);
    }
}

static void a_time_falls_inside_its_bucket_to_one_percent(void **state) {
    uint64_t random = seed;
    for (int i = 0; i < 100000; i++) {
        uint64_t ns = random_next(&random) >> (1 + i % 63);
        size_t bucket = histogram_bucket(ns);
        uint64_t low_ns = histogram_low_ns(bucket), high_ns = histogram_low_ns(bucket + 1) - 1;
        assert_in_range(bucket, 0, HISTOGRAM_BUCKETS - 1);
        assert_in_range(ns, low_ns, high_ns);
        assert_true(high_ns - low_ns <= low_ns / 100);
    }
}

int main(void) {
    seed = test_seed();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_the_prefix_and_ten_digits),
        cmocka_unit_test(treemap_is_a_red_black_tree_without_repeated_keys),
        cmocka_unit_test(structures_allocate_the_sizes_that_they_declare),
        cmocka_unit_test(an_interrupted_sample_does_not_swamp_the_release_estimate),
        cmocka_unit_test(each_size_gets_the_least_class_that_holds_it),
        cmocka_unit_test(a_time_falls_inside_its_bucket_to_one_percent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
