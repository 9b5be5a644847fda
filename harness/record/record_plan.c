#include "harness/record/record_plan.h"
#include "results/traces/forecast.h"

#include <string.h>

#define USUAL_DURATION_S 30.0
#define LEAST_INTERVAL_S 0.001

typedef bool ItemReader(RecordPlan *self, const char *text, GPtrArray *into, GError **error);

static bool read_list(RecordPlan *self, const Section *options, RecordOption id, ItemReader *read,
                      GPtrArray *into, GError **error) {
    const Setting *setting = options->settings[id];
    for (guint i = 0; setting && i < setting->values->len; i++)
        if (!read(self, setting_at(setting, i)->text, into, error))
            return setting_blame(setting, error);
    return true;
}

static void program_free(Program *program) {
    g_free(program->text);
    g_clear_pointer(&program->parameters, g_hash_table_unref);
    g_strfreev(program->arguments);
    g_free(program);
}

static bool read_program(RecordPlan *self, const char *text, GPtrArray *into, GError **error) {
    g_autoptr(ValueSpec) spec = value_parse_spec(text, error);
    const Entry *entry = spec ? registry_find(self->registry, spec->name, false, error) : NULL;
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

static bool read_jvm(RecordPlan *self, const char *text, GPtrArray *into, GError **error) {
    if (strchr(text, '/')) {
        add_jvm(into, text, text, NULL);
        return true;
    }
    const Entry *entry = registry_find(self->registry, text, true, error);
    if (!entry)
        return false;
    const char *java = entry_text(entry, "java");
    g_autofree char *folder = g_file_get_path(entry->folder);
    g_autofree char *path =
        strchr(java, '/') ? g_canonicalize_filename(java, folder) : g_strdup(java);
    add_jvm(into, entry->name, path, entry_text(entry, "flags"));
    return true;
}

static bool read_collector(RecordPlan *self, const char *text, GPtrArray *into, GError **error) {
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

static bool read_heaps(RecordPlan *self, const Setting *setting, GError **error) {
    for (guint i = 0; setting && i < setting->values->len; i++) {
        const OptionValue *value = setting_at(setting, i);
        if (value->heap.multiple > 0)
            return value_error(error,
                               "%s: a program's live size is not known in advance, so \"%s\" is no "
                               "size (try 400M)",
                               setting->origin, value->text);
        g_array_append_vals(self->heaps, &value->heap, 1);
    }
    return true;
}

/* A user's flag would override ours, and the trial would not be what its record says. */
static bool check_flag(const Section *options, const char *flag, GError **error) {
    if (section_text(options, RECORD_GC) &&
        g_regex_match_simple(COLLECTOR_FLAG, flag, G_REGEX_RAW, 0))
        return value_error(error, "%s and --gc both choose the collector; leave one out", flag);
    if (section_text(options, RECORD_HEAP) && g_regex_match_simple(HEAP_FLAG, flag, G_REGEX_RAW, 0))
        return value_error(error, "%s and --heap both size the heap; leave one out", flag);
    if (g_regex_match_simple("^-Xlog:disable|^-Xverbosegclog", flag, G_REGEX_RAW, 0))
        return value_error(error, "%s would take away the log that the trace is read from", flag);
    return true;
}

static bool check_flags(const Section *options, const char *text, GError **error) {
    g_auto(GStrv) flags = NULL;
    if (text)
        g_shell_parse_argv(text, NULL, &flags, NULL);
    for (char **flag = flags; flags && *flag; flag++)
        if (!check_flag(options, *flag, error))
            return false;
    return true;
}

static bool check_entries(const RecordPlan *self, const Section *options, GError **error) {
    bool ok = check_flags(options, section_text(options, RECORD_FLAGS), error);
    for (guint i = 0; ok && i < self->jvms->len; i++)
        ok = check_flags(options, ((const Jvm *)self->jvms->pdata[i])->flags, error);
    for (guint i = 0; ok && i < self->programs->len; i++) {
        const Entry *entry = ((const Program *)self->programs->pdata[i])->entry;
        ok = !entry || (check_flags(options, entry_text(entry, "flags"), error) &&
                        check_flags(options, entry_text(entry, "command"), error));
    }
    return ok;
}

/* The program is named after the class or jar, which is the first word after the JVM's flags. */
static bool read_command(RecordPlan *self, const Section *options, GStrv words, GError **error) {
    static const char TAKES_A_WORD[] =
        "^(-cp|-classpath|-p|--(class-path|module-path|upgrade-module-path|"
        "add-[a-z]+|limit-modules|patch-module|source|enable-native-access))$";
    g_autofree char *first = g_path_get_basename(*words ?: "");
    if (!g_str_has_prefix(first, "java") || g_str_has_prefix(first, "javac") || !words[1])
        return value_error(error, "after -- comes java and its arguments (a [jvm] entry of a "
                                  "programs file can name a wrapper)");
    char **word = words + 1;
    for (; word[1] && (**word == '-' || **word == '@'); word++) {
        if (!check_flag(options, *word, error))
            return false;
        word += word[2] && g_regex_match_simple(TAKES_A_WORD, *word, G_REGEX_RAW, 0);
    }
    Program program = {g_filename_display_basename(*word), NULL, NULL, g_strdupv(words + 1)};
    g_ptr_array_add(self->programs, g_memdup2(&program, sizeof program));
    return true;
}

static bool read_scalars(RecordPlan *self, const Section *options, GError **error) {
    const OptionValue *duration = section_value(options, RECORD_DURATION),
                      *interval = section_value(options, RECORD_INTERVAL);
    if (interval->seconds < LEAST_INTERVAL_S || !strpbrk(interval->text, "smhSMH"))
        return value_error(error, "--interval: give 1ms or more, with its unit");
    const char *flags = section_text(options, RECORD_FLAGS);
    g_autoptr(GError) cause = NULL;
    if (flags && !g_shell_parse_argv(flags, NULL, &self->flags, &cause))
        return value_error(error, "--flags: %s", cause->message);
    self->duration_s = duration ? duration->seconds : 0;
    self->interval_s = interval->seconds;
    self->explicit_gc = section_number(options, RECORD_EXPLICIT_GC);
    self->dry_run = section_number(options, RECORD_DRY_RUN);
    self->window = section_number(options, RECORD_FORECAST)
                       ? (guint)section_number(options, RECORD_WINDOW) ?: WINDOW_AUTO
                       : 0;
    self->label = g_strdup(section_text(options, RECORD_LABEL));
    self->output = g_strdup(section_text(options, RECORD_OUTPUT));
    return true;
}

static bool expand(RecordPlan *self, const GPtrArray *collectors, uint64_t reps, GError **error) {
    guint gcs = MAX(collectors->len, 1), heaps = MAX(self->heaps->len, 1);
    double size = (double)self->programs->len * self->jvms->len * gcs * heaps;
    if (size * (double)reps > MAX_TRIALS)
        return value_error(error, "that is %.0f recordings, and the limit is 100,000",
                           size * (double)reps);
    for (guint i = 0; i < (guint)size * reps; i++) {
        guint n = i % (guint)size;
        const HeapSpec *heap =
            self->heaps->len ? &g_array_index(self->heaps, HeapSpec, n % heaps) : NULL;
        RecordJob job = {self->programs->pdata[n / heaps / gcs / self->jvms->len],
                         self->jvms->pdata[n / heaps / gcs % self->jvms->len],
                         collectors->len ? collectors->pdata[n / heaps % gcs] : NULL,
                         heap,
                         n + 1,
                         i / (guint)size + 1};
        g_array_append_val(self->jobs, job);
    }
    return true;
}

static bool read_plan(RecordPlan *self, const Section *options, GStrv command, GError **error) {
    g_auto(GStrv) files = section_text(options, RECORD_KNOWLEDGE)
                              ? value_split_list(section_text(options, RECORD_KNOWLEDGE), error)
                              : NULL;
    if ((section_text(options, RECORD_KNOWLEDGE) && !files) ||
        !read_scalars(self, options, error) ||
        !(self->registry = registry_load((const char *const *)files, error)) ||
        (command
             ? !read_command(self, options, command, error)
             : !read_list(self, options, RECORD_PROGRAM, read_program, self->programs, error)) ||
        !read_list(self, options, RECORD_JVM, read_jvm, self->jvms, error))
        return false;
    if (self->programs->len == 0)
        return value_error(error, "say what to record: --program NAME, the suite " RECORD_SUITE
                                  ", or -- java ...");
    if (self->jvms->len == 0)
        add_jvm(self->jvms, NULL, command ? *command : NULL, NULL);
    g_autoptr(GPtrArray) collectors = g_ptr_array_new();
    return check_entries(self, options, error) &&
           read_list(self, options, RECORD_GC, read_collector, collectors, error) &&
           read_heaps(self, options->settings[RECORD_HEAP], error) &&
           expand(self, collectors, section_number(options, RECORD_REPS), error);
}

RecordPlan *record_plan_parse(int argc, char **argv, GError **error) {
    g_autoptr(RecordPlan) self = g_new0(RecordPlan, 1);
    self->programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_free);
    self->jvms = g_ptr_array_new_with_free_func((GDestroyNotify)jvm_free);
    self->heaps = g_array_new(FALSE, FALSE, sizeof(HeapSpec));
    self->jobs = g_array_new(FALSE, FALSE, sizeof(RecordJob));
    GStrv command = NULL;
    g_autoptr(Request) request = record_request_parse(argc, argv, &command, error);
    return request && read_plan(self, request_run(request), command, error) ? g_steal_pointer(&self)
                                                                            : NULL;
}

void record_plan_free(RecordPlan *self) {
    g_ptr_array_unref(self->programs);
    g_ptr_array_unref(self->jvms);
    g_array_unref(self->heaps);
    g_array_unref(self->jobs);
    g_clear_pointer(&self->registry, registry_free);
    g_strfreev(self->flags);
    g_free(self->label);
    g_free(self->output);
    g_free(self);
}

double record_plan_duration_s(const RecordPlan *self, const RecordJob *job) {
    return self->duration_s == 0 && job->program->entry ? USUAL_DURATION_S : self->duration_s;
}

char *record_job_title(const RecordJob *job) {
    GString *title = g_string_new(job->program->text);
    g_autofree char *heap = job->heap ? value_format_heap(job->heap) : NULL;
    if (job->collector)
        g_string_append_printf(title, " on %s", job->collector->name);
    if (job->jvm->name)
        g_string_append_printf(title, " of %s", job->jvm->name);
    if (heap)
        g_string_append_printf(title, " at %s", heap);
    return g_string_free(title, FALSE);
}
