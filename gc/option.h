/* Options that follow a name on the command line, as in gen:nursery=2M. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define GC_MAX_OPTIONS 16
#define GC_WHOLE_SHARE 1000000

typedef enum {
    GC_OPTION_SIZE,
    GC_OPTION_COUNT,
    GC_OPTION_TIME,   /* in nanoseconds */
    GC_OPTION_SHARE,  /* written as a decimal fraction, and held in parts of GC_WHOLE_SHARE */
    GC_OPTION_FACTOR, /* like a share, but may be above 1 */
    GC_OPTION_CHOICE,
    GC_OPTION_PATH,
    GC_OPTION_TEXT,
    GC_OPTION_TRACE, /* the user names a file, and the driver passes on its phases as text */
} gc_option_type;

static inline bool gc_option_is_decimal(gc_option_type type) {
    return type == GC_OPTION_SHARE || type == GC_OPTION_FACTOR;
}

static inline bool gc_option_is_text(gc_option_type type) {
    return type == GC_OPTION_PATH || type == GC_OPTION_TEXT || type == GC_OPTION_TRACE;
}

/* A table of options ends with an entry whose name is null. */
typedef struct gc_option {
    const char *name;
    gc_option_type type;
    const char *help;
    uint64_t min, max;
    const char *const *choices; /* ends in null; the value is an index into it */
    uint64_t preset;
    const char *preset_text;
    bool automatic; /* no preset: at 0, the option's owner picks a value and writes it back */
    bool required;
} gc_option;

/* A setting holds the value of the option at the same index in the option table. */
typedef struct gc_setting {
    uint64_t number;
    const char *text; /* for a text, path or trace option */
} gc_setting;

/* Gives every option its preset. */
void gc_settings_reset(gc_setting *settings, const gc_option *options);
/* Parses NAME=VALUE, with sizes in bytes. Returns false for an unknown option or a bad value. */
bool gc_settings_parse(gc_setting *settings, const gc_option *options, const char *word);
