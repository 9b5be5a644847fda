#include "harness/worker/request.h"

#include "gc/collector.h"
#include "gc/family.h"
#include "workloads/catalog.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_ITEMS = 40, COUNT_PER_WARMUP_ITERATION = 10 };

static _Noreturn void refuse(const char *key, const char *value) {
    fprintf(stderr, "worker: can't use %s=%s\n", key, value ? value : "");
    exit(2);
}

/* The value of the word PREFIXKEY=VALUE, or null. */
static const char *find_prefixed(char **words, const char *prefix, const char *key) {
    size_t skip = strlen(prefix), length = strlen(key);
    for (; *words; words++)
        if (strncmp(*words, prefix, skip) == 0 && strncmp(*words + skip, key, length) == 0 &&
            (*words)[skip + length] == '=')
            return *words + skip + length + 1;
    return NULL;
}

static const char *find(char **words, const char *key) {
    return find_prefixed(words, "", key);
}

static uint64_t to_number(const char *key, const char *text, uint64_t min, uint64_t max) {
    char *end;
    errno = 0;
    uint64_t value = strtoull(text, &end, 10);
    if (errno || end == text || *end || value < min || value > max)
        refuse(key, text);
    return value;
}

static uint64_t number(char **words, const char *key, uint64_t preset, uint64_t min, uint64_t max) {
    const char *text = find(words, key);
    return text ? to_number(key, text, min, max) : preset;
}

static uint64_t to_choice(const char *key, const char *text, const char *const *choices) {
    for (uint64_t i = 0; text && choices[i]; i++)
        if (strcmp(choices[i], text) == 0)
            return i;
    refuse(key, text);
}

static void parse_options(char **words, const char *prefix, const gc_option *options,
                          gc_setting *settings) {
    gc_settings_reset(settings, options);
    for (size_t i = 0; options && options[i].name; i++) {
        const char *name = options[i].name, *text = find_prefixed(words, prefix, name);
        if (text ? !gc_settings_parse(settings, options, text - strlen(name) - 1)
                 : options[i].required)
            refuse(name, text);
    }
}

static void parse_cpus(char **words, const char *key, cpu_list *list) {
    const char *text = find(words, key);
    for (const char *at = text; at && *at;) {
        char *end;
        unsigned long cpu = strtoul(at, &end, 10);
        if (end == at || list->count == MAX_THREADS)
            refuse(key, text);
        list->cpus[list->count++] = (unsigned)cpu;
        at = end + (*end == ',');
    }
}

static void parse_collector(gc_config *config, char **words) {
    const char *name = find(words, "gc");
    if (!name)
        return;
    for (const gc_collector *const *each = gc_family_collectors; *each; each++)
        if (strcmp((*each)->name, name) == 0)
            config->collector = *each;
    if (!config->collector)
        refuse("gc", name);
    parse_options(words, "gc.", config->collector->options, config->options);
    config->max_bytes = number(words, "heap_max", 0, 1, SIZE_MAX);
    config->min_bytes = number(words, "heap_min", config->max_bytes, 1, config->max_bytes);
    config->spare_cpus = (unsigned)number(words, "spares", 0, 0, MAX_THREADS);
    config->verify = number(words, "verify", 0, 0, 1);
    config->stress_bytes = number(words, "stress", 0, 0, SIZE_MAX);
}

static void parse_work(work *w, char **words) {
    const char *name = find(words, "workload");
    if (!name)
        return;
    for (const workload *const *each = workloads; *each; each++)
        if (strcmp((*each)->name, name) == 0)
            w->workload = *each;
    if (!w->workload)
        refuse("workload", name);
    parse_options(words, "workload.", w->workload->options, w->options);
    if (w->workload->has_structures)
        w->structure =
            (structure_kind)to_choice("structure", find(words, "structure"), structure_names);
    const char *scaling = find(words, "scaling");
    w->weak = scaling && strcmp(scaling, "weak") == 0;
    w->threads = (unsigned)number(words, "threads", 1, 1, MAX_THREADS);
    w->items = number(words, "items", DEFAULT_ITEMS, 0, UINT64_MAX);
    uint64_t usual_count = w->workload->natural_count ? w->workload->natural_count(w)
                                                      : w->workload->default_counts[w->structure];
    w->count = number(words, "count", usual_count, 1, UINT64_MAX);
    w->warmup = number(words, "warmup", w->count / COUNT_PER_WARMUP_ITERATION, 0, UINT64_MAX);
    w->live_bytes = number(words, "live", w->workload->default_live_bytes, 0, UINT64_MAX);
    w->rate = number(words, "rate", 0, 0, UINT64_MAX);
    w->seed = number(words, "seed", 1, 0, UINT64_MAX);
}

void request_parse(request *into, char **words) {
    parse_collector(&into->gc, words);
    parse_work(&into->work, words);
    into->gc.threads = into->work.threads;
    into->dir = find(words, "dir");
    into->deadline_ns = number(words, "deadline", UINT64_MAX, 1, UINT64_MAX);
    const char *pages = find(words, "huge-pages");
    into->huge_pages = pages && strcmp(pages, "on") == 0;
    into->pretouch = number(words, "pretouch", 1, 0, 1);
    parse_cpus(words, "cpus", &into->cpus);
    parse_cpus(words, "spare_cpus", &into->spare_cpus);
    if (into->cpus.count > 0 && into->cpus.count != into->work.threads)
        refuse("cpus", find(words, "cpus"));
    const char *events = find(words, "events");
    if (events && !counter_plan_parse(&into->events, events))
        refuse("events", events);
}
