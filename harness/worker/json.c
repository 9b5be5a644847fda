#include "harness/worker/json.h"

#include "platforms/probes/json_text.h"

#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <unistd.h>

static bool needs_comma;

FILE *json_raw(const char *key) {
    if (needs_comma)
        putchar(',');
    needs_comma = true;
    if (key)
        printf("\"%s\":", key);
    return stdout;
}

void json_open(const char *key, char bracket) {
    fputc(bracket, json_raw(key));
    needs_comma = false;
}

void json_close(char bracket) {
    putchar(bracket);
    needs_comma = true;
}

void json_text(const char *key, const char *text) {
    json_text_write(json_raw(key), text);
}

void json_count(const char *key, uint64_t count) {
    fprintf(json_raw(key), "%" PRIu64, count);
}

void json_real(const char *key, double real) {
    fprintf(json_raw(key), "%.9f", real);
}

void json_bool(const char *key, bool value) {
    fputs(value ? "true" : "false", json_raw(key));
}

void json_settings(const char *key, const gc_option *options, const gc_setting *settings) {
    json_open(key, '{');
    for (size_t i = 0; options && options[i].name; i++) {
        if (gc_option_is_text(options[i].type))
            json_text(options[i].name, settings[i].text);
        else if (options[i].automatic && settings[i].number == 0)
            json_text(options[i].name, NULL);
        else if (options[i].type == GC_OPTION_CHOICE)
            json_text(options[i].name, options[i].choices[settings[i].number]);
        else if (gc_option_is_decimal(options[i].type))
            json_real(options[i].name, (double)settings[i].number / GC_WHOLE_SHARE);
        else
            json_count(options[i].name, settings[i].number);
    }
    json_close('}');
}

void json_library(gc_library library) {
    json_open("library", '{');
    json_text("path", library.path);
    json_text("version", library.version);
    json_close('}');
}

void answer_begin(void) {
    static pthread_mutex_t only_one = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&only_one);
    /* A library under test may have left a line unfinished. */
    putchar('\n');
    json_open(NULL, '{');
}

void answer_end(void) {
    puts("}");
    _exit(fflush(stdout) == 0 ? 0 : 1);
}

void answer_status(const char *status, const char *format, ...) {
    char reason[2 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    answer_begin();
    json_text("status", status);
    json_text("reason", reason);
    answer_end();
}
