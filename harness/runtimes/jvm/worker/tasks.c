#include "harness/runtimes/jvm/worker/tasks.h"

#include <string.h>

#include "platforms/probes/kernel_file.h"

/* A thread's own id serves for its process's. */
static char *folder_of(pid_t id) {
    return g_strdup_printf("/proc/%d/task/%d", id, id);
}

static void task_clear(gpointer task) {
    g_free(((Task *)task)->name);
}

static void add_task(GArray *tasks, pid_t id, bool is_mutator) {
    g_autofree char *folder = folder_of(id);
    char name[KERNEL_LINE_BYTES];
    if (!kernel_file_text(folder, "/comm", "", name))
        *name = '\0';
    Task task = {id, is_mutator ? THREAD_MUTATOR : thread_role(name), g_strdup(name)};
    g_array_append_val(tasks, task);
}

GArray *tasks_list(pid_t process, const GArray *mutators) {
    GArray *tasks = g_array_new(FALSE, FALSE, sizeof(Task));
    g_array_set_clear_func(tasks, task_clear);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < mutators->len; i++) {
        add_task(tasks, g_array_index(mutators, pid_t, i), true);
        g_hash_table_add(seen, GINT_TO_POINTER(g_array_index(mutators, pid_t, i)));
    }
    g_autofree char *path = g_strdup_printf("/proc/%d/task", process);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        pid_t id = (pid_t)g_ascii_strtoll(name, NULL, 10);
        if (!g_hash_table_contains(seen, GINT_TO_POINTER(id)))
            add_task(tasks, id, false);
    }
    return tasks;
}

/* With its statistics off the kernel writes zeros, even for the count of turns on a CPU. */
static bool read_schedstat(pid_t id, unsigned word, uint64_t *value) {
    g_autofree char *folder = folder_of(id);
    char text[KERNEL_LINE_BYTES];
    uint64_t turns = 0;
    return kernel_file_text(folder, "/schedstat", "", text) &&
           kernel_text_number(text, 2, &turns) && turns > 0 &&
           kernel_text_number(text, word, value);
}

bool task_cpu_ns(pid_t id, uint64_t *ns) {
    return read_schedstat(id, 0, ns);
}

bool task_run_delay_ns(pid_t id, uint64_t *ns) {
    return read_schedstat(id, 1, ns);
}

/* From the bracket that ends the thread's name, which may hold spaces; NULL if it has gone. */
static const char *read_stat(pid_t id, char text[KERNEL_LINE_BYTES]) {
    g_autofree char *folder = folder_of(id);
    return kernel_file_text(folder, "/stat", "", text) ? strrchr(text, ')') : NULL;
}

bool task_last_cpu(pid_t id, uint64_t *cpu) {
    enum { PROCESSOR_WORD = 37 };
    char text[KERNEL_LINE_BYTES];
    const char *fields = read_stat(id, text);
    return fields && kernel_text_number(fields, PROCESSOR_WORD, cpu);
}

bool task_is_runnable(pid_t id) {
    char text[KERNEL_LINE_BYTES];
    const char *fields = read_stat(id, text);
    return fields && g_str_has_prefix(fields, ") R");
}
