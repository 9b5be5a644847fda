#include "harness/plan/matrix.h"

#include "platforms/placement.h"

struct Matrix {
    const Section *section;
    const topology *machine;
    GPtrArray *collectors, *workloads; /* Choice */
    GPtrArray *structures;             /* names */
    GArray *cpus;
    guint heaps;
};
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matrix, matrix_free)

typedef struct {
    uint64_t number;
    const char *word;
} Step;

static bool is_bounded(const Choice *gc) {
    return json_is_true(json_object_get(gc->offer->description, "bounded"));
}

static void add_structures(GPtrArray *names, const Offer *workload) {
    const json_t *offered = json_object_get(workload->description, "structures");
    for (size_t i = 0; i < json_array_size(offered); i++) {
        const char *name = json_string_value(json_array_get(offered, i));
        if (name && !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, (char *)name);
    }
}

static GPtrArray *resolve_structures(const Setting *setting, const Workers *workers,
                                     GError **error) {
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (guint i = 0; i < workers->workloads->len; i++)
        add_structures(known, workers->workloads->pdata[i]);
    guint count = known->len;
    g_ptr_array_add(known, NULL);

    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (guint i = 0; i < setting->values->len; i++) {
        const OptionValue *value = setting_at(setting, i);
        guint index = 0;
        if (!value->word && !value_parse_choice(value->text, "structure",
                                                (const char *const *)known->pdata, &index, error)) {
            setting_blame(setting, error);
            return NULL;
        }
        for (guint j = 0; j < count; j++)
            if ((value->word || j == index) && !g_ptr_array_find(chosen, known->pdata[j], NULL))
                g_ptr_array_add(chosen, known->pdata[j]);
    }
    return g_steal_pointer(&chosen);
}

/* The chosen structures that the workload has, or a single NULL for a workload without any. */
static GPtrArray *structures_of(const Matrix *matrix, const Choice *workload) {
    g_autoptr(GPtrArray) offered = g_ptr_array_new();
    add_structures(offered, workload->offer);
    GPtrArray *structures = g_ptr_array_new();
    if (offered->len == 0)
        g_ptr_array_add(structures, NULL);
    for (guint i = 0; i < matrix->structures->len; i++)
        if (g_ptr_array_find_with_equal_func(offered, matrix->structures->pdata[i], g_str_equal,
                                             NULL))
            g_ptr_array_add(structures, matrix->structures->pdata[i]);
    return structures;
}

/* What a word of --threads stands for: "all", or for "1..all" the powers of two below it too. */
static void add_thread_steps(GArray *steps, const char *word, const topology *machine) {
    bool doubles = g_ascii_isdigit(*word), cores = g_str_has_suffix(word, "cores");
    Step last = {cores ? topology_core_count(machine) : topology_cpu_count(machine),
                 cores ? "cores" : "all"};
    for (Step step = {1, NULL}; doubles && step.number < last.number; step.number *= 2)
        g_array_append_val(steps, step);
    g_array_append_val(steps, last);
}

static void add_named_steps(GArray *steps, const Matrix *matrix, OptionId id, const char *word) {
    if (id == OPTION_THREADS)
        add_thread_steps(steps, word, matrix->machine);
    else
        g_array_append_val(steps, ((Step){0, word}));
}

/* The numbers of an option of KIND_RANGE, or a single 0 where it is unset or does not apply. */
static GArray *expand(const Matrix *matrix, OptionId id, bool applies) {
    const Setting *setting = applies ? matrix->section->settings[id] : NULL;
    GArray *steps = g_array_new(FALSE, TRUE, sizeof(Step));
    if (!setting)
        return g_array_set_size(steps, 1);
    for (guint i = 0; i < setting->values->len; i++) {
        const OptionValue *value = setting_at(setting, i);
        if (value->word)
            add_named_steps(steps, matrix, id, value->word);
        for (uint64_t j = 0; j < value->range.length; j++) {
            Step step = {value->range.first + j * value->range.step, NULL};
            g_array_append_val(steps, step);
        }
    }
    return steps;
}

static double axis_size(const Matrix *matrix, OptionId id) {
    const Setting *setting = matrix->section->settings[id];
    if (!setting || run_options[id].kind != KIND_RANGE)
        return setting ? setting->values->len : 1;
    g_autoptr(GArray) named = g_array_new(FALSE, FALSE, sizeof(Step));
    double numbers = 0;
    for (guint i = 0; i < setting->values->len; i++) {
        const OptionValue *value = setting_at(setting, i);
        if (value->word)
            add_named_steps(named, matrix, id, value->word);
        numbers += (double)value->range.length;
    }
    return numbers + named->len;
}

/* The axes that apply to every collector and workload. */
static const OptionId shared_axes[] = {OPTION_SCALING, OPTION_THREADS, OPTION_COUNT,
                                       OPTION_LIVE,    OPTION_PIN,     OPTION_GC_CPUS,
                                       OPTION_RATE,    OPTION_DEADLINE};

static double shared_size(const Matrix *matrix) {
    double size = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(shared_axes); i++)
        size *= axis_size(matrix, shared_axes[i]);
    return size;
}

double matrix_size(const Matrix *matrix) {
    double contenders = 0, works = 0, items = axis_size(matrix, OPTION_ITEMS);
    for (guint i = 0; i < matrix->collectors->len; i++)
        contenders += is_bounded(matrix->collectors->pdata[i]) ? matrix->heaps : 1;
    for (guint i = 0; i < matrix->workloads->len; i++) {
        g_autoptr(GPtrArray) structures = structures_of(matrix, matrix->workloads->pdata[i]);
        for (guint j = 0; j < structures->len; j++)
            works += structures->pdata[j] ? items : 1;
    }
    return contenders * works * shared_size(matrix);
}

Matrix *matrix_new(const Section *section, const Workers *workers, const topology *machine,
                   const char *directory, bool one_heap, GError **error) {
    const Setting *const *settings = section->settings;
    g_autoptr(Matrix) matrix = g_new0(Matrix, 1);
    matrix->section = section;
    matrix->machine = machine;
    matrix->heaps = one_heap ? 1 : settings[OPTION_HEAP]->values->len;
    matrix->collectors =
        choices_resolve(settings[OPTION_GC], workers->collectors, "gc", directory, error);
    if (!matrix->collectors)
        return NULL;
    matrix->workloads = choices_resolve(settings[OPTION_WORKLOAD], workers->workloads, "workload",
                                        directory, error);
    if (!matrix->workloads)
        return NULL;
    matrix->structures = resolve_structures(settings[OPTION_STRUCTURE], workers, error);
    if (!matrix->structures)
        return NULL;
    if (settings[OPTION_CPUS]) {
        matrix->cpus = placement_parse_cpus(machine, settings[OPTION_CPUS]->text, error);
        if (!matrix->cpus) {
            setting_blame(settings[OPTION_CPUS], error);
            return NULL;
        }
    }
    return g_steal_pointer(&matrix);
}

void matrix_free(Matrix *matrix) {
    g_clear_pointer(&matrix->collectors, g_ptr_array_unref);
    g_clear_pointer(&matrix->workloads, g_ptr_array_unref);
    g_clear_pointer(&matrix->structures, g_ptr_array_unref);
    g_clear_pointer(&matrix->cpus, g_array_unref);
    g_free(matrix);
}

/* Walking */

typedef struct {
    const Matrix *matrix;
    const GArray *threads, *counts, *gc_cpus, *rates;
    MatrixVisitor *visit;
    void *data;
} Walk;

/* Takes the lowest digit, in base `length`, off a point's number. */
static guint next_digit(guint *number, guint length) {
    guint digit = *number % length;
    *number /= length;
    return digit;
}

static Step next_step(guint *number, const GArray *steps) {
    return g_array_index(steps, Step, next_digit(number, steps->len));
}

static const OptionValue *next_value(guint *number, const Setting *setting) {
    return setting ? setting_at(setting, next_digit(number, setting->values->len)) : NULL;
}

static bool walk_contenders(const Walk *walk, MatrixPoint *point, GError **error) {
    const Matrix *matrix = walk->matrix;
    for (guint i = 0; i < matrix->collectors->len; i++) {
        point->gc = matrix->collectors->pdata[i];
        bool bounded = is_bounded(point->gc);
        for (guint j = 0; j < (bounded ? matrix->heaps : 1); j++) {
            point->heap =
                bounded ? &setting_at(matrix->section->settings[OPTION_HEAP], j)->heap : NULL;
            if (!walk->visit(point, walk->data, error))
                return false;
        }
    }
    return true;
}

/* A deadline says nothing of work at full speed, which has no intended start. */
static bool set_pace(MatrixPoint *point, Step rate, const OptionValue *deadline, GError **error) {
    const Setting *given = point->section->settings[OPTION_RATE];
    point->rate = rate.number;
    point->searches_rate = given ? g_strcmp0(rate.word, "max") == 0 : deadline != NULL;
    point->deadline_s = deadline && (point->rate || point->searches_rate) ? deadline->seconds : 0;
    return !given || deadline || !point->searches_rate ||
           value_error(error, "%s: max needs a deadline to meet (try --deadline 5ms)",
                       given->origin);
}

static bool walk_structure(const Walk *walk, MatrixPoint *point, GError **error) {
    const Setting *const *settings = point->section->settings;
    g_autoptr(GArray) items = expand(walk->matrix, OPTION_ITEMS, point->structure != NULL);
    guint total = items->len * (guint)shared_size(walk->matrix);
    for (guint i = 0; i < total; i++) {
        guint number = i;
        Step rate = next_step(&number, walk->rates);
        if (!set_pace(point, rate, next_value(&number, settings[OPTION_DEADLINE]), error))
            return false;
        Step gc_cpus = next_step(&number, walk->gc_cpus);
        point->gc_cpus = (unsigned)gc_cpus.number;
        point->all_gc_cpus = gc_cpus.word != NULL;
        point->pin = next_value(&number, settings[OPTION_PIN]);
        point->live = next_value(&number, settings[OPTION_LIVE]);
        point->count = next_step(&number, walk->counts).number;
        Step threads = next_step(&number, walk->threads);
        point->threads = (unsigned)threads.number;
        point->threads_word = threads.word;
        point->scaling = next_value(&number, settings[OPTION_SCALING])->word;
        point->items = next_step(&number, items).number;
        if (point->threads > VALUE_MAX_THREADS)
            return value_error(error, "%s: %s is %u here, and the limit is %d threads",
                               settings[OPTION_THREADS]->origin, threads.word, point->threads,
                               VALUE_MAX_THREADS);
        if (!walk_contenders(walk, point, error))
            return false;
    }
    return true;
}

bool matrix_walk(const Matrix *matrix, MatrixVisitor *visit, void *data, GError **error) {
    if (matrix_size(matrix) == 0)
        return true;
    g_autoptr(GArray) threads = expand(matrix, OPTION_THREADS, true);
    g_autoptr(GArray) counts = expand(matrix, OPTION_COUNT, true);
    g_autoptr(GArray) gc_cpus = expand(matrix, OPTION_GC_CPUS, true);
    g_autoptr(GArray) rates = expand(matrix, OPTION_RATE, true);
    Walk walk = {matrix, threads, counts, gc_cpus, rates, visit, data};
    MatrixPoint point = {.section = matrix->section, .cpus = matrix->cpus};
    for (guint i = 0; i < matrix->workloads->len; i++) {
        point.workload = matrix->workloads->pdata[i];
        g_autoptr(GPtrArray) structures = structures_of(matrix, point.workload);
        for (guint j = 0; j < structures->len; j++) {
            point.structure = structures->pdata[j];
            if (!walk_structure(&walk, &point, error))
                return false;
        }
    }
    return true;
}
