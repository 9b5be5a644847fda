#include "harness/runtimes/jvm/worker/tasks.h"

static void task_clear(gpointer task) {
    g_free(((Task *)task)->name);
}

static void add_task(GArray *tasks, pid_t id, bool is_mutator) {
    char *name = thread_name(id);
    Task task = {id, is_mutator ? THREAD_MUTATOR : thread_role(name), name};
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
    g_autoptr(GArray) ids = threads_of(process);
    for (guint i = 0; i < ids->len; i++)
        if (!g_hash_table_contains(seen, GINT_TO_POINTER(g_array_index(ids, pid_t, i))))
            add_task(tasks, g_array_index(ids, pid_t, i), false);
    return tasks;
}
