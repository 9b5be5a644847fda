#include "harness/runtimes/jvm/worker/request.h"

JvmRequest jvm_request_parse(char **words) {
    return (JvmRequest){words, jvm_collector(keys_text(words, "gc"))};
}

json_t *jvm_request_ask_c_worker(const JvmRequest *request, const char *verb) {
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    for (char **word = request->words; *word; word++)
        if (!g_str_has_prefix(*word, "gc"))
            g_ptr_array_add(arguments, *word);
    return keys_ask_c_worker(verb, arguments);
}
