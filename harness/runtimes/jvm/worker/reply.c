#include "harness/runtimes/jvm/worker/reply.h"

#include <stdio.h>
#include <unistd.h>

void reply(const json_t *answer) {
    json_dumpf(answer, stdout, JSON_COMPACT);
    putchar('\n');
    _exit(fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

void reply_status(const char *status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    reply(answer_new(status, "%s", reason));
}

void reply_crash(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _exit(EXIT_FAILURE);
}

void put_count(json_t *object, const char *key, uint64_t count) {
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

void put_seconds(json_t *object, const char *key, uint64_t ns) {
    json_object_set_new(object, key, json_real((double)ns / 1e9));
}

void put_null(json_t *answer, const char *key, const char *reason) {
    json_object_set_new(answer, key, json_null());
    json_object_update_missing_new(answer, json_pack("{s:{}}", "null_reasons"));
    json_object_set_new(json_object_get(answer, "null_reasons"), key, json_string(reason));
}
