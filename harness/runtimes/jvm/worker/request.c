#include "harness/runtimes/jvm/worker/request.h"

#include "harness/plan/workers.h"

#include <string.h>

#define C_WORKER "gcstress-worker-malloc"
enum { C_WORKER_TIMEOUT_S = 60 };

JvmRequest jvm_request_parse(char **words) {
    JvmRequest request = {words, NULL};
    const char *name = jvm_request_text(&request, "gc");
    for (const Collector *each = COLLECTORS; each->name; each++)
        if (g_strcmp0(each->name, name) == 0)
            request.collector = each;
    return request;
}

const char *jvm_request_text(const JvmRequest *request, const char *key) {
    for (char **word = request->words; *word; word++)
        if (g_str_has_prefix(*word, key) && (*word)[strlen(key)] == '=')
            return *word + strlen(key) + 1;
    return NULL;
}

uint64_t jvm_request_number(const JvmRequest *request, const char *key) {
    const char *text = jvm_request_text(request, key);
    return text ? g_ascii_strtoull(text, NULL, 10) : 0;
}

GArray *jvm_request_cpus(const JvmRequest *request, const char *key) {
    const char *text = jvm_request_text(request, key);
    g_auto(GStrv) numbers = g_strsplit(text ? text : "", ",", -1);
    GArray *cpus = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (char **number = numbers; *number; number++) {
        unsigned cpu = (unsigned)g_ascii_strtoull(*number, NULL, 10);
        g_array_append_val(cpus, cpu);
    }
    return cpus;
}

char *path_beside_worker(const char *name) {
    g_autoptr(GError) error = NULL;
    g_autofree char *self = g_file_read_link("/proc/self/exe", &error);
    if (!self)
        reply_crash("%s", error->message);
    g_autofree char *folder = g_path_get_dirname(self);
    return g_build_filename(folder, name, NULL);
}

json_t *jvm_request_ask_c_worker(const JvmRequest *request, const char *verb) {
    g_autofree char *path = path_beside_worker(C_WORKER);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    for (char **word = request->words; *word; word++)
        if (!g_str_has_prefix(*word, "gc"))
            g_ptr_array_add(arguments, *word);
    g_autoptr(GError) error = NULL;
    json_t *answer =
        worker_ask(&(Worker){.path = path}, verb, arguments, C_WORKER_TIMEOUT_S, &error);
    if (answer_is(answer, "skipped") || answer_is(answer, "refused"))
        reply(answer);
    if (!answer_is(answer, "ok"))
        reply_crash("%s: %s", path, error ? error->message : member_text(answer, "reason"));
    return answer;
}
