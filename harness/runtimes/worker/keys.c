#include "harness/runtimes/worker/keys.h"

#include <string.h>

#include "harness/plan/workers.h"

#define C_WORKER "gcstress-worker-malloc"
enum { C_WORKER_TIMEOUT_S = 60 };

static const char *value_in(const char *word, const char *key) {
    return g_str_has_prefix(word, key) && word[strlen(key)] == '=' ? word + strlen(key) + 1 : NULL;
}

const char *keys_text(char *const *words, const char *key) {
    for (; *words; words++)
        if (value_in(*words, key))
            return value_in(*words, key);
    return NULL;
}

uint64_t keys_number(char *const *words, const char *key) {
    const char *text = keys_text(words, key);
    return text ? g_ascii_strtoull(text, NULL, 10) : 0;
}

uint64_t keys_heap_bytes(char *const *words) {
    return keys_number(words, "heap_default") ? 0 : keys_number(words, "heap_max");
}

GArray *keys_cpus(char *const *words, const char *key) {
    g_auto(GStrv) numbers = g_strsplit(keys_text(words, key) ?: "", ",", -1);
    GArray *cpus = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (char **number = numbers; *number; number++) {
        unsigned cpu = (unsigned)g_ascii_strtoull(*number, NULL, 10);
        g_array_append_val(cpus, cpu);
    }
    return cpus;
}

GStrv keys_all(char *const *words, const char *key) {
    g_autoptr(GStrvBuilder) values = g_strv_builder_new();
    for (; *words; words++)
        if (value_in(*words, key))
            g_strv_builder_add(values, value_in(*words, key));
    return g_strv_builder_end(values);
}

json_t *keys_describe_option(const char *name, const char *type, const char *help) {
    return json_pack("{s:s, s:s, s:s, s:b, s:n}", "name", name, "type", type, "help", help,
                     "required", false, "default");
}

char *path_beside_worker(const char *name) {
    g_autoptr(GError) error = NULL;
    g_autofree char *self = g_file_read_link("/proc/self/exe", &error);
    if (!self)
        reply_crash("%s", error->message);
    g_autofree char *folder = g_path_get_dirname(self);
    return g_build_filename(folder, name, NULL);
}

json_t *keys_ask_c_worker(const char *verb, const GPtrArray *arguments) {
    g_autofree char *path = path_beside_worker(C_WORKER);
    g_autoptr(GError) error = NULL;
    json_t *answer =
        worker_ask(&(Worker){.path = path}, verb, arguments, C_WORKER_TIMEOUT_S, &error);
    if (answer_is(answer, "skipped") || answer_is(answer, "refused"))
        reply(answer);
    if (!answer_is(answer, "ok"))
        reply_crash("%s: %s", path, error ? error->message : member_text(answer, "reason"));
    return answer;
}
