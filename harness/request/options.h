/* The options of `run` and `minheap`. Flags, suite keys and help all follow from one table. */
#pragma once

#include "results/base/values.h"

#define MAX_TRIALS 100000
#define MAX_SPLIT 1000 /* the highest index of a job array that Slurm allows by default */

typedef enum {
    OPTION_GC,
    OPTION_WORKLOAD,
    OPTION_STRUCTURE,
    OPTION_THREADS,
    OPTION_COUNT,
    OPTION_ITEMS,
    OPTION_LIVE,
    OPTION_HEAP,
    OPTION_PIN,
    OPTION_GC_CPUS,
    OPTION_RATE,
    OPTION_DEADLINE,
    OPTION_PERCENTILE,
    OPTION_KEEP_PROMISE,
    OPTION_SCALING,
    OPTION_CPUS,
    OPTION_REPS,
    OPTION_SEED,
    OPTION_WARMUP,
    OPTION_PRETOUCH,
    OPTION_VERIFY,
    OPTION_STRESS,
    OPTION_TIMEOUT,
    OPTION_BUDGET,
    OPTION_EVENTS,
    OPTION_REQUIRE_COUNTERS,
    OPTION_LABEL,
    OPTION_OUTPUT,
    OPTION_RESUME,
    OPTION_DRY_RUN,
    OPTION_NO_REPORT,
    OPTION_VERBOSE_GC,
    OPTION_HOSTS, /* from here to the end, those of a fleet */
    OPTION_REMOTE_PATH,
    OPTION_SLURM,
    OPTION_PARTITION,
    OPTION_CONSTRAINT,
    OPTION_TIME_LIMIT,
    OPTION_SPLIT,
    OPTION_TOTAL
} OptionId;

typedef enum {
    SCOPE_MATRIX,  /* as a flag, it replaces the default suite by a matrix */
    SCOPE_SECTION, /* may differ between the sections of a suite */
    SCOPE_RUN,     /* one value for the whole run */
} OptionScope;

typedef enum {
    KIND_TEXT,
    KIND_PATH,
    KIND_WORD,
    KIND_SWITCH,
    KIND_COUNT,
    KIND_RANGE,
    KIND_SIZE,
    KIND_HEAP,
    KIND_DURATION,
    KIND_PERCENTILE,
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
} Option;

extern const Option run_options[OPTION_TOTAL];

typedef struct {
    const char *word; /* not NULL: one of the option's words, and the rest is zero */
    char *text;
    uint64_t number; /* a count, a size, 1 for on, or the index of the word */
    double seconds, percent;
    ValueRange range;
    HeapSpec heap;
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

Setting *setting_parse(OptionId id, const char *text, const char *origin, SettingLevel level,
                       GError **error);
void setting_free(Setting *setting);

static inline const OptionValue *setting_at(const Setting *setting, guint index) {
    return &g_array_index(setting->values, OptionValue, index);
}

/* Prefixes the error with the setting's origin, and returns false. */
bool setting_blame(const Setting *setting, GError **error);

/* The text of each flag that was given; NULL for the others. */
typedef struct {
    char *text[OPTION_TOTAL];
    char *suite;
} Flags;

bool flags_parse(Flags *flags, int argc, char **argv, const char *summary, GError **error);
/* Like command_parse(), for entries that have only names and descriptions. Gives each its new
 * `text`: "on" for a switch, and NULL if it is absent. A repeated flag whose argument is a LIST
 * grows; of others, the last counts. */
GStrv flags_collect(int argc, char **argv, const char *operand_names, const char *summary,
                    GOptionEntry *entries, char **text, GError **error);
/* Whether they name a suite or a matrix. */
bool flags_choose_work(const Flags *flags);
void flags_clear(Flags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)
