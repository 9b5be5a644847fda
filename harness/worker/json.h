/* Writes the worker's answer to standard output. It links no JSON library, since whatever it links
 * disturbs the allocator under test. A null key writes an element of an array. */
#pragma once

#include "gc/collector.h"

#include <stdio.h>

/* `bracket` is '{' or '['. */
void json_open(const char *key, char bracket);
void json_close(char bracket);
/* Starts a member whose value, or for a null key whose whole text, the caller writes. */
FILE *json_raw(const char *key);

void json_text(const char *key, const char *text);
void json_count(const char *key, uint64_t count);
void json_real(const char *key, double real);
void json_bool(const char *key, bool value);
void json_settings(const char *key, const gc_option *options, const gc_setting *settings);
void json_library(gc_library library);

/* Begins the answer. Of threads that fail at once, one answers and the others wait for the exit. */
void answer_begin(void);
/* Ends the answer and the process, running no exit handler that could print after it. */
_Noreturn void answer_end(void);
/* A whole answer. */
_Noreturn void answer_status(const char *status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
