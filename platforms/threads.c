#include "platforms/threads.h"

#include <string.h>

#include "platforms/probes/kernel_file.h"

/* A thread's own id serves for its process's. */
static bool read_line(pid_t id, const char *file, char text[KERNEL_LINE_BYTES]) {
    g_autofree char *folder = g_strdup_printf("/proc/%d/task/%d", id, id);
    return kernel_file_text(folder, file, "", text);
}

GArray *threads_of(pid_t process) {
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(pid_t));
    g_autofree char *path = g_strdup_printf("/proc/%d/task", process);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        pid_t id = (pid_t)g_ascii_strtoll(name, NULL, 10);
        g_array_append_val(ids, id);
    }
    return ids;
}

void thread_add_children(pid_t id, GArray *processes) {
    char text[KERNEL_LINE_BYTES] = "";
    read_line(id, "/children", text);
    uint64_t child = 0;
    for (unsigned i = 0; kernel_text_number(text, i, &child); i++)
        g_array_append_val(processes, (pid_t){(pid_t)child});
}

char *thread_name(pid_t id) {
    char name[KERNEL_LINE_BYTES];
    return g_strdup(read_line(id, "/comm", name) ? name : "");
}

/* With its statistics off the kernel writes zeros, even for the count of turns on a CPU. */
static bool read_schedstat(pid_t id, unsigned word, uint64_t *value) {
    char text[KERNEL_LINE_BYTES];
    uint64_t turns = 0;
    return read_line(id, "/schedstat", text) && kernel_text_number(text, 2, &turns) && turns > 0 &&
           kernel_text_number(text, word, value);
}

bool thread_cpu_ns(pid_t id, uint64_t *ns) {
    return read_schedstat(id, 0, ns);
}

bool thread_run_delay_ns(pid_t id, uint64_t *ns) {
    return read_schedstat(id, 1, ns);
}

/* From the bracket that ends the thread's name, which may hold spaces; NULL if it has gone. */
static const char *read_stat(pid_t id, char text[KERNEL_LINE_BYTES]) {
    return read_line(id, "/stat", text) ? strrchr(text, ')') : NULL;
}

bool thread_last_cpu(pid_t id, uint64_t *cpu) {
    enum { PROCESSOR_WORD = 37 };
    char text[KERNEL_LINE_BYTES];
    const char *fields = read_stat(id, text);
    return fields && kernel_text_number(fields, PROCESSOR_WORD, cpu);
}

bool thread_is_runnable(pid_t id) {
    char text[KERNEL_LINE_BYTES];
    const char *fields = read_stat(id, text);
    return fields && g_str_has_prefix(fields, ") R");
}
