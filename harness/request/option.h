/* How a command declares its options, and how one option's text is parsed. */
#pragma once

#include "results/analysis/naming.h"

#define MAX_TRIALS 100000
#define MAX_OPTIONS 64
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef enum {
    SCOPE_MATRIX,  /* as a flag, it replaces the default suite by a matrix */
    SCOPE_SECTION, /* may differ between the sections of a suite */
    SCOPE_RUN,     /* one value for the whole run */
} OptionScope;

typedef enum {
    KIND_TEXT,
    KIND_CHOICE,  /* NAME or NAME:key=value, which is checked against what the workers offer */
    KIND_SHELL,   /* shell text, which a suite gives with its quotes */
    KIND_COMMAND, /* words with a shell's quotes; on the command line, those after -- */
    KIND_PATH,
    KIND_WORD,
    KIND_SWITCH,
    KIND_COUNT,
    KIND_RANGE,
    KIND_SIZE,
    KIND_HEAP,
    KIND_DURATION,
    KIND_PERCENTILE,
    KIND_SHARE,
    KIND_PERCENT,
    KIND_METRIC,
} OptionKind;

typedef struct {
    const char *name;
    const char *argument; /* NULL for a flag that takes none */
    const char *help;
    const char *fallback; /* NULL: left to the worker, or off */
    OptionKind kind;
    OptionScope scope;
    bool is_list;
    char short_name;
    uint64_t min, max;        /* of a count, range or size */
    const char *const *words; /* accepted besides values of its kind */
    bool is_planned;          /* of an axis: the planner interprets its values */
    const char *filter_help;  /* of an axis: the help of its filter in `summary` and the like */
} Option;

typedef struct {
    const Option *options;
    guint count;
} OptionTable;

typedef struct {
    const char *word; /* not NULL: one of the option's words, and the rest is zero */
    char *text;
    uint64_t number; /* a count, a size, 1 for on, or the index of the word */
    double seconds, percent, share;
    ValueRange range;
    HeapSpec heap;
    const Field *metric;
} OptionValue;

/* Where a setting was made. A later level overrides an earlier one. */
typedef enum { LEVEL_DEFAULT, LEVEL_FILE, LEVEL_SECTION, LEVEL_FLAG } SettingLevel;

/* An option as it was given. */
typedef struct {
    char *text;
    char *origin; /* for errors: "--heap", or "suite.ini: [big] heap" */
    SettingLevel level;
    GArray *values; /* OptionValue: at least one, with no text repeated */
} Setting;

Setting *setting_parse(const Option *option, const char *text, const char *origin,
                       SettingLevel level, GError **error);
/* Moves the values of `more` to the setting, and frees it. */
void setting_absorb(Setting *setting, Setting *more);
void setting_free(Setting *setting);

static inline const OptionValue *setting_at(const Setting *setting, guint index) {
    return &g_array_index(setting->values, OptionValue, index);
}

/* Prefixes the error with the setting's origin, and returns false. */
bool setting_blame(const Setting *setting, GError **error);

/* A setting for each option of a table, or NULL where it has none. It borrows them. */
typedef struct {
    const Setting *settings[MAX_OPTIONS];
} Section;

/* The first value of an option, or NULL. */
const OptionValue *section_value(const Section *section, guint id);
/* The size, count or switch of an option, or 0 where it has none. */
uint64_t section_number(const Section *section, guint id);
/* The option as it was typed, or NULL. */
const char *section_text(const Section *section, guint id);
