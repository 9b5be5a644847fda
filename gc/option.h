/* Options that follow a name on the command line, as in gen:nursery=2M. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define GC_MAX_OPTIONS 8

typedef enum { GC_OPTION_SIZE, GC_OPTION_COUNT, GC_OPTION_CHOICE, GC_OPTION_PATH } gc_option_type;

/* Tables of these end at a null name. */
typedef struct gc_option {
    const char *name;
    gc_option_type type;
    const char *help;
    uint64_t min, max;
    const char *const *choices; /* ends in null; the value is an index into it */
    uint64_t preset;
    bool automatic; /* no preset: 0 asks the owner to choose, and to write its choice back */
    bool required;
} gc_option;

/* The value of the option at the same index of the table. */
typedef struct gc_setting {
    uint64_t number;
    const char *path;
} gc_setting;
