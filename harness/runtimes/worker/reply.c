#include "harness/runtimes/worker/reply.h"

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

void put_count(json_t *answer, const Field *field, uint64_t count) {
    record_put(answer, field, json_integer((json_int_t)count));
}

void put_seconds(json_t *answer, const Field *field, uint64_t ns) {
    record_put(answer, field, json_real((double)ns / 1e9));
}

void put_counters(json_t *answer, const counter_plan *plan, counter_thread *const *threads,
                  size_t count, bool split) {
    g_autofree char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    fputc('{', out);
    counters_write_json(out, plan, threads, count, split);
    fputc('}', out);
    fclose(out);
    json_object_update_new(answer, json_loads(text, 0, NULL));
}

void put_energy(json_t *answer, const energy_meter *meter) {
    if (meter->reason) {
        record_put_null(answer, FIELD(energy_by_domain), meter->reason);
        return;
    }
    g_autofree char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    energy_write_json(out, meter);
    fclose(out);
    record_put(answer, FIELD(energy_by_domain), json_loads(text, 0, NULL));
}
