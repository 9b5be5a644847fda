#include "harness/record/record_plan.h"

#include "harness/request/options.h"

#include <string.h>

#define USUAL_DURATION_S 30.0
#define LEAST_INTERVAL_S 0.001

typedef bool ItemReader(Wishes *self, const char *text, GPtrArray *into, GError **error);

static bool read_list(Wishes *self, const Given *given, int key, ItemReader *read, GPtrArray *into,
                      GError **error) {
    if (!given->text[key])
        return true;
    g_auto(GStrv) items = value_split_list(given->text[key], error);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **item = items; items && *item; item++)
        if (g_hash_table_add(seen, *item) && !read(self, *item, into, error))
            return given_blame(key, error);
    return items || given_blame(key, error);
}

static void program_free(Program *program) {
    g_free(program->text);
    g_clear_pointer(&program->parameters, g_hash_table_unref);
    g_strfreev(program->arguments);
    g_free(program);
}

static bool read_program(Wishes *self, const char *text, GPtrArray *into, GError **error) {
    g_autoptr(ValueSpec) spec = value_parse_spec(text, error);
    const Entry *entry = spec ? knowledge_find(self->knowledge, spec->name, false, error) : NULL;
    GHashTable *parameters = entry ? entry_parameters(entry, spec, error) : NULL;
    if (!parameters)
        return false;
    Program program = {g_strconcat(entry->name, strchr(text, ':'), NULL), entry, parameters, NULL};
    g_ptr_array_add(into, g_memdup2(&program, sizeof program));
    return true;
}

static void jvm_free(Jvm *jvm) {
    g_free(jvm->name);
    g_free(jvm->java);
    g_free(jvm);
}

static void add_jvm(GPtrArray *jvms, const char *name, const char *java, const char *flags) {
    g_autofree char *found = jvm_find(java);
    Jvm jvm = {g_strdup(name), found ? g_canonicalize_filename(found, NULL) : NULL, flags};
    g_ptr_array_add(jvms, g_memdup2(&jvm, sizeof jvm));
}

static bool read_jvm(Wishes *self, const char *text, GPtrArray *into, GError **error) {
    if (strchr(text, '/')) {
        add_jvm(into, text, text, NULL);
        return true;
    }
    const Entry *entry = knowledge_find(self->knowledge, text, true, error);
    if (!entry)
        return false;
    const char *java = entry_text(entry, "java");
    g_autofree char *folder = g_file_get_path(entry->folder);
    g_autofree char *path =
        strchr(java, '/') ? g_canonicalize_filename(java, folder) : g_strdup(java);
    add_jvm(into, entry->name, path, entry_text(entry, "flags"));
    return true;
}

static bool read_collector(Wishes *self, const char *text, GPtrArray *into, GError **error) {
    g_autofree char *name = value_canonical_name(text);
    const char *bare = name + (g_str_has_prefix(name, "jvm-") ? strlen("jvm-") : 0);
    const char *java = ((const Jvm *)self->jvms->pdata[0])->java;
    const Flavour *usual = java && jvm_flavour(java) == &OPENJ9 ? &OPENJ9 : &HOTSPOT;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    bool found = false;
    for (const Collector *each = COLLECTORS; each->name; each++) {
        g_ptr_array_add(names, (gpointer)(each->name + strlen("jvm-")));
        if (g_str_equal(each->name + strlen("jvm-"), bare) ||
            (g_str_equal(bare, "jvm") && each->flavour == usual)) {
            found = true;
            if (!g_ptr_array_find(into, each, NULL))
                g_ptr_array_add(into, (gpointer)each);
        }
    }
    g_ptr_array_add(names, NULL);
    return found || value_unknown(error, "collector", text, (const char *const *)names->pdata);
}

static bool read_heap(Wishes *self, const char *text, GPtrArray *into G_GNUC_UNUSED,
                      GError **error) {
    HeapSpec heap;
    if (!value_parse_heap(text, &heap, error))
        return false;
    g_array_append_val(self->heaps, heap);
    return heap.multiple == 0 ||
           value_error(
               error,
               "a program's live size is not known in advance, so \"%s\" is no size (try 400M)",
               text);
}

/* A later flag would win over ours, and the trial would not be what its record says. */
static bool check_flag(const Given *given, const char *flag, GError **error) {
    if (given->text[GIVEN_GC] && g_regex_match_simple(COLLECTOR_FLAG, flag, G_REGEX_RAW, 0))
        return value_error(error, "%s and --gc both choose the collector; leave one out", flag);
    if (given->text[GIVEN_HEAP] && g_regex_match_simple(HEAP_FLAG, flag, G_REGEX_RAW, 0))
        return value_error(error, "%s and --heap both size the heap; leave one out", flag);
    if (g_regex_match_simple("^-Xlog:disable|^-Xverbosegclog", flag, G_REGEX_RAW, 0))
        return value_error(error, "%s would take away the log that the trace is read from", flag);
    return true;
}

static bool check_flags(const Given *given, const char *text, GError **error) {
    g_auto(GStrv) flags = NULL;
    if (text)
        g_shell_parse_argv(text, NULL, &flags, NULL);
    for (char **flag = flags; flags && *flag; flag++)
        if (!check_flag(given, *flag, error))
            return false;
    return true;
}

static bool check_entries(const Wishes *self, const Given *given, GError **error) {
    bool ok = check_flags(given, given->text[GIVEN_FLAGS], error);
    for (guint i = 0; ok && i < self->jvms->len; i++)
        ok = check_flags(given, ((const Jvm *)self->jvms->pdata[i])->flags, error);
    for (guint i = 0; ok && i < self->programs->len; i++) {
        const Entry *entry = ((const Program *)self->programs->pdata[i])->entry;
        ok = !entry || (check_flags(given, entry_text(entry, "flags"), error) &&
                        check_flags(given, entry_text(entry, "command"), error));
    }
    return ok;
}

/* The class or the jar names the program. Flags for the JVM come before it. */
static bool read_command(Wishes *self, const Given *given, GError **error) {
    static const char TAKES_A_WORD[] =
        "^(-cp|-classpath|-p|--(class-path|module-path|upgrade-module-path|"
        "add-[a-z]+|limit-modules|patch-module|source|enable-native-access))$";
    GStrv words = given->command;
    g_autofree char *first = g_path_get_basename(*words ?: "");
    if (!g_str_has_prefix(first, "java") || g_str_has_prefix(first, "javac") || !words[1])
        return value_error(error, "after -- comes java and its arguments (a [jvm] entry of the "
                                  "knowledge base can name a wrapper)");
    char **word = words + 1;
    for (; word[1] && (**word == '-' || **word == '@'); word++) {
        if (!check_flag(given, *word, error))
            return false;
        word += word[2] && g_regex_match_simple(TAKES_A_WORD, *word, G_REGEX_RAW, 0);
    }
    Program program = {g_filename_display_basename(*word), NULL, NULL, g_strdupv(words + 1)};
    g_ptr_array_add(self->programs, g_memdup2(&program, sizeof program));
    return true;
}

static bool read_scalars(Wishes *self, const Given *given, uint64_t *reps, GError **error) {
    char *const *text = given->text;
    bool forecasts = false;
    uint64_t window = 0;
    g_autoptr(GError) cause = NULL;
    if (text[GIVEN_DURATION] &&
        !value_parse_duration(text[GIVEN_DURATION], &self->duration_s, error))
        return given_blame(GIVEN_DURATION, error);
    if (!value_parse_duration(text[GIVEN_INTERVAL], &self->interval_s, error))
        return given_blame(GIVEN_INTERVAL, error);
    if (self->interval_s < LEAST_INTERVAL_S || !strpbrk(text[GIVEN_INTERVAL], "smhSMH"))
        return value_error(error, "--interval: give 1ms or more, with its unit");
    if (!value_parse_switch(text[GIVEN_EXPLICIT_GC], &self->explicit_gc, error))
        return given_blame(GIVEN_EXPLICIT_GC, error);
    if (!value_parse_switch(text[GIVEN_FORECAST], &forecasts, error))
        return given_blame(GIVEN_FORECAST, error);
    if (!value_parse_switch(text[GIVEN_DRY_RUN], &self->dry_run, error))
        return given_blame(GIVEN_DRY_RUN, error);
    if (!value_parse_count(text[GIVEN_WINDOW], 2, G_MAXINT32, &window, error))
        return given_blame(GIVEN_WINDOW, error);
    if (!value_parse_count(text[GIVEN_REPS], 1, MAX_TRIALS, reps, error))
        return given_blame(GIVEN_REPS, error);
    if (text[GIVEN_FLAGS] && !g_shell_parse_argv(text[GIVEN_FLAGS], NULL, &self->flags, &cause))
        return value_error(error, "--flags: %s", cause->message);
    self->window = forecasts ? (guint)window : 0;
    self->label = g_strdup(text[GIVEN_LABEL]);
    self->output = g_strdup(text[GIVEN_OUTPUT]);
    return true;
}

static bool expand(Wishes *self, const GPtrArray *collectors, uint64_t reps, GError **error) {
    guint gcs = MAX(collectors->len, 1), heaps = MAX(self->heaps->len, 1);
    double size = (double)self->programs->len * self->jvms->len * gcs * heaps;
    if (size * (double)reps > MAX_TRIALS)
        return value_error(error, "that is %.0f recordings, and the limit is 100,000",
                           size * (double)reps);
    for (guint i = 0; i < (guint)size * reps; i++) {
        guint n = i % (guint)size;
        const HeapSpec *heap =
            self->heaps->len ? &g_array_index(self->heaps, HeapSpec, n % heaps) : NULL;
        Take take = {self->programs->pdata[n / heaps / gcs / self->jvms->len],
                     self->jvms->pdata[n / heaps / gcs % self->jvms->len],
                     collectors->len ? collectors->pdata[n / heaps % gcs] : NULL,
                     heap,
                     n + 1,
                     i / (guint)size + 1};
        g_array_append_val(self->takes, take);
    }
    return true;
}

static bool read_wishes(Wishes *self, const Given *given, GError **error) {
    uint64_t reps = 0;
    g_auto(GStrv) files =
        given->text[GIVEN_KNOWLEDGE] ? value_split_list(given->text[GIVEN_KNOWLEDGE], error) : NULL;
    if ((given->text[GIVEN_KNOWLEDGE] && !files) || !read_scalars(self, given, &reps, error) ||
        !(self->knowledge = knowledge_load((const char *const *)files, error)) ||
        (given->command
             ? !read_command(self, given, error)
             : !read_list(self, given, GIVEN_PROGRAM, read_program, self->programs, error)) ||
        !read_list(self, given, GIVEN_JVM, read_jvm, self->jvms, error))
        return false;
    if (self->programs->len == 0)
        return value_error(error, "say what to record: --program NAME, the suite " RECORD_SUITE
                                  ", or -- java ...");
    if (self->jvms->len == 0)
        add_jvm(self->jvms, NULL, given->command ? *given->command : NULL, NULL);
    g_autoptr(GPtrArray) collectors = g_ptr_array_new();
    return check_entries(self, given, error) &&
           read_list(self, given, GIVEN_GC, read_collector, collectors, error) &&
           read_list(self, given, GIVEN_HEAP, read_heap, NULL, error) &&
           expand(self, collectors, reps, error);
}

Wishes *wishes_parse(int argc, char **argv, GError **error) {
    g_autoptr(Wishes) self = g_new0(Wishes, 1);
    self->programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_free);
    self->jvms = g_ptr_array_new_with_free_func((GDestroyNotify)jvm_free);
    self->heaps = g_array_new(FALSE, FALSE, sizeof(HeapSpec));
    self->takes = g_array_new(FALSE, FALSE, sizeof(Take));
    g_auto(Given) given = {0};
    return given_read(&given, argc, argv, error) && read_wishes(self, &given, error)
               ? g_steal_pointer(&self)
               : NULL;
}

void wishes_free(Wishes *self) {
    g_ptr_array_unref(self->programs);
    g_ptr_array_unref(self->jvms);
    g_array_unref(self->heaps);
    g_array_unref(self->takes);
    g_clear_pointer(&self->knowledge, knowledge_free);
    g_strfreev(self->flags);
    g_free(self->label);
    g_free(self->output);
    g_free(self);
}

double wishes_duration_s(const Wishes *self, const Take *take) {
    return self->duration_s == 0 && take->program->entry ? USUAL_DURATION_S : self->duration_s;
}

char *take_title(const Take *take) {
    GString *title = g_string_new(take->program->text);
    g_autofree char *heap = take->heap ? value_format_heap(take->heap) : NULL;
    if (take->collector)
        g_string_append_printf(title, " on %s", take->collector->name);
    if (take->jvm->name)
        g_string_append_printf(title, " of %s", take->jvm->name);
    if (heap)
        g_string_append_printf(title, " at %s", heap);
    return g_string_free(title, FALSE);
}
