#include "harness/plan/matrix.h"

#include "platforms/placement.h"
#include "results/folder/title.h"

struct Matrix {
    const Section *section;
    const topology *machine;
    GPtrArray *collectors, *workloads; /* Choice */
    GPtrArray *structures;             /* names */
    GArray *cpus;
    guint heaps;
    bool is_search;
};
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matrix, matrix_free)

OptionId axis_option(AxisId axis) {
    OptionId id = 0;
    while (id < OPTION_TOTAL && !g_str_equal(run_options[id].name, AXES[axis]->option))
        id++;
    g_assert(id < OPTION_TOTAL);
    return id;
}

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

/* Adds what an item stands for that is no range of numbers. For --threads, "1..all" is "all" and
 * the powers of two below it. */
static void add_value(GArray *values, const Matrix *matrix, AxisId axis, const OptionValue *item) {
    AxisValue last = {item, item->number, item->word};
    if (axis == AXIS_threads) {
        bool cores = g_str_has_suffix(item->word, "cores");
        last.number =
            cores ? topology_core_count(matrix->machine) : topology_cpu_count(matrix->machine);
        last.word = cores ? "cores" : "all";
        for (AxisValue value = {item, 1, NULL};
             g_ascii_isdigit(*item->word) && value.number < last.number; value.number *= 2)
            g_array_append_val(values, value);
    } else if (item->word && run_options[axis_option(axis)].kind != KIND_WORD) {
        last.number = 0;
    }
    g_array_append_val(values, last);
}

/* The values of an axis, or a single unset one. A range is only counted unless `expands`, since it
 * may be far too long. */
static GArray *axis_values(const Matrix *matrix, AxisId axis, bool expands, double *count) {
    const Setting *setting = matrix->section->settings[axis_option(axis)];
    GArray *values = g_array_new(FALSE, TRUE, sizeof(AxisValue));
    double unexpanded = 0;
    for (guint i = 0; setting && i < setting->values->len; i++) {
        const OptionValue *item = setting_at(setting, i);
        if (item->range.length == 0)
            add_value(values, matrix, axis, item);
        unexpanded += expands ? 0 : (double)item->range.length;
        for (uint64_t j = 0; expands && j < item->range.length; j++) {
            AxisValue value = {item, item->range.first + j * item->range.step, NULL};
            g_array_append_val(values, value);
        }
    }
    if (!setting)
        g_array_set_size(values, 1);
    *count = unexpanded + values->len;
    return values;
}

static double axis_size(const Matrix *matrix, AxisId axis) {
    double count = 0;
    g_array_unref(axis_values(matrix, axis, false, &count));
    return count;
}

/* The other axes depend on what each collector and workload offers. */
static bool is_shared(AxisId axis) {
    return axis != AXIS_gc && axis != AXIS_heap_spec && axis != AXIS_workload &&
           axis != AXIS_structure && axis != AXIS_items;
}

static double shared_size(const Matrix *matrix) {
    double size = 1;
    for (AxisId axis = 0; axis < AXIS_TOTAL; axis++)
        size *= is_shared(axis) ? axis_size(matrix, axis) : 1;
    return size;
}

double matrix_size(const Matrix *matrix) {
    double contenders = 0, works = 0, items = axis_size(matrix, AXIS_items);
    for (guint i = 0; i < matrix->collectors->len; i++)
        contenders += is_bounded(matrix->collectors->pdata[i]) ? matrix->heaps : 1;
    for (guint i = 0; i < matrix->workloads->len; i++) {
        g_autoptr(GPtrArray) structures = structures_of(matrix, matrix->workloads->pdata[i]);
        for (guint j = 0; j < structures->len; j++)
            works += structures->pdata[j] ? items : 1;
    }
    return contenders * works * shared_size(matrix);
}

/* A command can have none of our own collectors, so `all` stands for the allocators. */
static bool resolve_commands(Matrix *matrix, const Workers *workers, const char *directory,
                             GError **error) {
    const Setting *heap = matrix->section->settings[OPTION_HEAP];
    if (!workers->command)
        return value_error(error, "the worker for commands is not in %s (run make)",
                           workers->folder);
    for (guint i = 0; heap->level > LEVEL_DEFAULT && i < heap->values->len; i++)
        if (setting_at(heap, i)->heap.multiple > 0)
            return value_error(
                error,
                "%s: a command's live size is not known, so give a size such as 512M, "
                "or jvm-default",
                heap->origin);
    for (guint i = matrix->collectors->len; i-- > 0;) {
        const Choice *gc = matrix->collectors->pdata[i];
        if (gc->is_from_group && g_str_equal(offer_runtime(gc->offer), "c") &&
            !g_str_equal(member_text(gc->offer->description, "kind"), "malloc"))
            g_ptr_array_remove_index(matrix->collectors, i);
    }
    matrix->workloads = choices_of_commands(matrix->section, workers->command, directory);
    return true;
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
    matrix->is_search = one_heap;
    if (settings[OPTION_COMMAND])
        resolve_commands(matrix, workers, directory, error);
    else
        matrix->workloads = choices_resolve(settings[OPTION_WORKLOAD], workers->workloads,
                                            "workload", directory, error);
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
    GArray *values[AXIS_TOTAL]; /* of AxisValue, for the shared axes and the items */
    MatrixVisitor *visit;
    void *data;
} Walk;

/* Without --heap, a command's runtime sizes its own heap, and a search starts from a usual size. */
static const HeapSpec *heap_at(const Matrix *matrix, const MatrixPoint *point, guint index) {
    static const HeapSpec SEARCH_START = {.min_bytes = 256 << 20, .max_bytes = 256 << 20};
    const Setting *heaps = matrix->section->settings[OPTION_HEAP];
    if (!is_bounded(point->gc))
        return NULL;
    if (point_is_command(point) && heaps->level == LEVEL_DEFAULT)
        return matrix->is_search ? &SEARCH_START : NULL;
    return &setting_at(heaps, index)->heap;
}

static bool walk_contenders(const Walk *walk, MatrixPoint *point, GError **error) {
    const Matrix *matrix = walk->matrix;
    const Offer *workload = point->workload->offer;
    for (guint i = 0; i < matrix->collectors->len; i++) {
        point->gc = matrix->collectors->pdata[i];
        point->worker = point_is_command(point) ? workload->worker
                                                : offer_worker(point->gc->offer, workload->name);
        for (guint j = 0; j < (is_bounded(point->gc) ? matrix->heaps : 1); j++) {
            point->heap = heap_at(matrix, point, j);
            if (!walk->visit(point, walk->data, error))
                return false;
        }
    }
    return true;
}

/* Without --threads, a command gets the CPUs of --cpus, or all. A server leaves a quarter of the
 * cores to its load, and fills the others, so that the two share no core. */
static void choose_command_cpus(const Matrix *matrix, MatrixPoint *point) {
    const Setting *const *settings = matrix->section->settings;
    unsigned cpus = topology_cpu_count(matrix->machine),
             cores = topology_core_count(matrix->machine);
    if (settings[OPTION_THREADS]->level > LEVEL_DEFAULT)
        return;
    if (matrix->cpus) {
        point->values[AXIS_threads].word = NULL;
        point->threads = matrix->cpus->len;
    } else if (settings[OPTION_LOAD] && cores > 1) {
        point->threads = cpus * (cores - MAX(cores / 4, 1)) / cores;
        if (settings[OPTION_PIN]->level == LEVEL_DEFAULT && cpus > cores)
            point->values[AXIS_pin] =
                (AxisValue){point->values[AXIS_pin].from, PIN_SMT, pin_policy_names[PIN_SMT]};
    }
}

/* A deadline says nothing of work at full speed, which has no intended start. */
static bool set_pace(MatrixPoint *point, GError **error) {
    AxisValue rate = point->values[AXIS_rate];
    const OptionValue *deadline = point->values[AXIS_deadline_ms].from;
    const Setting *given = point->section->settings[OPTION_RATE];
    point->rate = rate.number;
    point->searches_rate = given ? g_strcmp0(rate.word, "max") == 0 : deadline != NULL;
    point->deadline_s = deadline && (point->rate || point->searches_rate) ? deadline->seconds : 0;
    return !given || deadline || !point->searches_rate ||
           value_error(error, "%s: max needs a deadline to meet (try --deadline 5ms)",
                       given->origin);
}

/* A point's number has a digit for each axis, so the first axis here changes fastest. */
static void choose_values(const Walk *walk, MatrixPoint *point, guint number) {
    static const guint FASTEST[] = {AXIS_rate,       AXIS_deadline_ms, AXIS_gc_cpus, AXIS_pin,
                                    AXIS_live_bytes, AXIS_count,       AXIS_threads, AXIS_scaling};
    guint order[AXIS_TOTAL];
    title_order(FASTEST, G_N_ELEMENTS(FASTEST), order, AXIS_TOTAL);
    for (guint i = 0; i < AXIS_TOTAL; i++) {
        const GArray *values =
            order[i] != AXIS_items || point->structure ? walk->values[order[i]] : NULL;
        point->values[order[i]] =
            values ? g_array_index(values, AxisValue, number % values->len) : (AxisValue){0};
        number /= values ? values->len : 1;
    }
    point->threads = (unsigned)point->values[AXIS_threads].number;
    point->gc_cpus = (unsigned)point->values[AXIS_gc_cpus].number;
}

static bool walk_structure(const Walk *walk, MatrixPoint *point, GError **error) {
    guint total =
        (point->structure ? walk->values[AXIS_items]->len : 1) * (guint)shared_size(walk->matrix);
    for (guint i = 0; i < total; i++) {
        choose_values(walk, point, i);
        if (point_is_command(point))
            choose_command_cpus(walk->matrix, point);
        if (point->threads > VALUE_MAX_THREADS)
            return value_error(error, "%s: %s is %u here, and the limit is %d threads",
                               point->section->settings[OPTION_THREADS]->origin,
                               point->values[AXIS_threads].word, point->threads, VALUE_MAX_THREADS);
        if (!set_pace(point, error) || !walk_contenders(walk, point, error))
            return false;
    }
    return true;
}

static void walk_clear(Walk *walk) {
    for (AxisId axis = 0; axis < AXIS_TOTAL; axis++)
        g_clear_pointer(&walk->values[axis], g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walk, walk_clear)

bool matrix_walk(const Matrix *matrix, MatrixVisitor *visit, void *data, GError **error) {
    if (matrix_size(matrix) == 0)
        return true;
    g_auto(Walk) walk = {.matrix = matrix, .visit = visit, .data = data};
    double count = 0;
    for (AxisId axis = 0; axis < AXIS_TOTAL; axis++)
        if (is_shared(axis))
            walk.values[axis] = axis_values(matrix, axis, true, &count);
    MatrixPoint point = {.section = matrix->section, .cpus = matrix->cpus};
    for (guint i = 0; i < matrix->workloads->len; i++) {
        point.workload = matrix->workloads->pdata[i];
        g_autoptr(GPtrArray) structures = structures_of(matrix, point.workload);
        for (guint j = 0; j < structures->len; j++) {
            point.structure = structures->pdata[j];
            /* Only the items of a plan that has structures are known to be few enough to expand. */
            if (point.structure && !walk.values[AXIS_items])
                walk.values[AXIS_items] = axis_values(matrix, AXIS_items, true, &count);
            if (!walk_structure(&walk, &point, error))
                return false;
        }
    }
    return true;
}
