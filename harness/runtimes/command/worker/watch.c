#include "harness/runtimes/command/worker/watch.h"

#include <string.h>
#include <unistd.h>

#include "harness/runtimes/command/worker/child.h"
#include "harness/runtimes/jvm/memory.h"
#include "platforms/probes/clock.h"
#include "platforms/probes/kernel_file.h"
#include "platforms/probes/readings.h"
#include "platforms/threads.h"
#include "results/events/trace.h"

/* Samples start dense, so that a short command is seen, and thin out as the run goes on. They never
 * take more than one part in COST_RATIO of the time. */
enum {
    FIRST_PERIOD_NS = 2 * 1000 * 1000,
    USUAL_PERIOD_NS = 10 * 1000 * 1000,
    COST_RATIO = 200,
    SAMPLES_PER_DOUBLING = 1000
};

/* Loading a small program takes less CPU time than this. */
enum { START_CPU_NS = 5 * 1000 * 1000 };

typedef struct {
    const Executable *program;
    uint64_t first_cpu_ns, cpu_ns; /* when it was first, and last, seen to run that program */
    char *heap_file;
} Seen;

/* A busy machine can hold a process amid its exec, or in the dynamic linker, for any number of
 * samples. Only CPU time shows that it has got past them. */
static bool has_run(const Seen *seen) {
    return seen->cpu_ns > seen->first_cpu_ns + START_CPU_NS;
}

static void seen_free(gpointer seen) {
    g_free(((Seen *)seen)->heap_file);
    g_free(seen);
}

void watch_start(Watch *self, pid_t command) {
    self->command = command;
    self->samples = g_array_new(FALSE, FALSE, sizeof(TracePoint));
    self->executables = g_hash_table_new(g_str_hash, g_str_equal);
    self->processes = g_hash_table_new_full(NULL, NULL, NULL, seen_free);
    self->huge_page_bytes = NAN;
    self->started_ns = clock_now_ns();
    self->due_ns = self->started_ns + FIRST_PERIOD_NS;
}

/* A list of mappings is cut short if its process ends meanwhile. This one follows the libraries. */
static const char STACK[] = "[stack]";

static bool add_library(char *line, void *libraries) {
    const char *path = strchr(line, '/') ?: strstr(line, STACK);
    if (path)
        g_hash_table_add(libraries, g_strdup(path));
    return true;
}

static gboolean is_libc(gpointer path, gpointer value G_GNUC_UNUSED, gpointer data G_GNUC_UNUSED) {
    return g_regex_match_simple("/(libc[.-]|ld-musl)[^/]*$", path, G_REGEX_RAW, 0);
}

/* The dynamic linker maps libc after whatever is preloaded, and may map others after that. */
static void note_libraries(Executable *executable, const char *folder, const Seen *seen,
                           bool is_asleep) {
    if (executable->is_linked)
        return;
    g_autoptr(GHashTable) libraries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    kernel_file_lines(folder, "/maps", add_library, libraries);
    if (!g_hash_table_remove(libraries, STACK))
        return;
    bool has_libc = g_hash_table_find(libraries, is_libc, NULL) != NULL;
    executable->is_linked = has_run(seen) || (has_libc && is_asleep);
    if (!has_libc)
        return;
    g_clear_pointer(&executable->libraries, g_hash_table_unref);
    executable->libraries = g_steal_pointer(&libraries);
}

/* One program may start another copy of itself with other settings, as npm does. */
static void note_startup(Executable *executable, pid_t process, const char *folder,
                         const Seen *seen) {
    enum { LOOKS = 2 };
    if (executable->busiest != process) {
        if (executable->busiest && seen->cpu_ns <= executable->busiest_cpu_ns)
            return;
        startup_clear(&executable->startup);
        executable->busiest = process;
        executable->busiest_looks = 0;
    }
    executable->busiest_cpu_ns = seen->cpu_ns;
    if (executable->busiest_looks == LOOKS)
        return;
    startup_read(&executable->startup, folder);
    executable->busiest_looks += has_run(seen);
}

/* Returns NULL if the process has ended, or hides its program, as one that is set-user-ID does. */
static Executable *find_program(Watch *self, const char *folder) {
    g_autofree char *link = g_strconcat(folder, "/exe", NULL), *path = g_file_read_link(link, NULL);
    if (!path)
        return NULL;
    Executable *executable = g_hash_table_lookup(self->executables, path);
    if (!executable) {
        executable = g_new0(Executable, 1);
        executable->path = g_steal_pointer(&path);
        executable->unseen_ns = self->sampled_ns;
        g_hash_table_insert(self->executables, executable->path, executable);
    }
    return executable;
}

static void note_program(Watch *self, pid_t process, const char *folder, Seen *seen,
                         const ProcessUsage *usage) {
    Executable *executable = find_program(self, folder);
    uint64_t new_cpu_ns = usage->cpu_ns - MIN(seen->cpu_ns, usage->cpu_ns);
    /* At a first sighting, `usage` may be from before the exec. */
    bool is_first = seen->program != executable;
    seen->program = executable;
    seen->first_cpu_ns = is_first ? usage->cpu_ns : seen->first_cpu_ns;
    seen->cpu_ns = usage->cpu_ns;
    if (!executable)
        return;
    executable->cpu_ns += new_cpu_ns;
    note_libraries(executable, folder, seen, usage->is_asleep && !is_first);
    note_startup(executable, process, folder, seen);
}

typedef struct {
    uint64_t resident_kib, peak_kib, shared_kib, private_kib;
} Memory;

static bool read_size(char *line, void *data) {
    Memory *memory = data;
    uint64_t kib = 0;
    uint64_t *sum = g_str_has_prefix(line, "VmRSS:")      ? &memory->resident_kib
                    : g_str_has_prefix(line, "VmHWM:")    ? &memory->peak_kib
                    : g_str_has_prefix(line, "RssShmem:") ? &memory->shared_kib
                    : g_str_has_prefix(line, "Private_")  ? &memory->private_kib
                                                          : NULL;
    if (sum && kernel_text_number(line, 1, &kib))
        *sum += kib;
    return true;
}

/* A fork counts only the pages that are its own, since its parent counts the rest. One that is new
 * may be about to call exec, and until then can have its parent's very address space. */
static uint64_t read_memory(Watch *self, const char *folder, Seen *seen, bool is_fork,
                            bool is_new) {
    Memory memory = {0};
    if (is_fork) {
        if (!is_new)
            kernel_file_lines(folder, "/smaps_rollup", read_size, &memory);
        return memory.private_kib * 1024;
    }
    kernel_file_lines(folder, "/status", read_size, &memory);
    if (memory.shared_kib > 0 && !seen->heap_file)
        seen->heap_file = jvm_heap_file(folder);
    uint64_t bytes = memory.resident_kib * 1024;
    self->maps_heap_thrice |= seen->heap_file != NULL;
    if (seen->heap_file)
        jvm_rss_bytes(folder, seen->heap_file, &bytes);
    else
        self->peak_bytes = MAX(self->peak_bytes, memory.peak_kib * 1024);
    return bytes;
}

static void note_huge_pages(Watch *self, const GArray *processes) {
    uint64_t start_ns = clock_now_ns(), cpu_before_ns = clock_read_ns(CLOCK_THREAD_CPUTIME_ID);
    for (guint i = 0; i < processes->len; i++) {
        g_autofree char *folder = g_strdup_printf("/proc/%d", g_array_index(processes, pid_t, i));
        uint64_t bytes = 0;
        if (reading_huge_page_bytes(folder, &bytes))
            self->huge_page_bytes = fmax(self->huge_page_bytes, (double)bytes);
    }
    uint64_t cost_ns = clock_read_ns(CLOCK_THREAD_CPUTIME_ID) - cpu_before_ns;
    self->huge_pages_due_ns = start_ns + MIN(cost_ns * COST_RATIO, start_ns - self->started_ns);
}

static void plan_next(Watch *self, uint64_t now_ns, uint64_t cost_ns) {
    self->sampled_ns = now_ns;
    uint64_t age_ns = now_ns - self->started_ns;
    uint64_t period_ns =
        MAX(MAX(USUAL_PERIOD_NS, cost_ns * COST_RATIO), age_ns / SAMPLES_PER_DOUBLING);
    self->due_ns = now_ns + MIN(period_ns, MAX(age_ns, FIRST_PERIOD_NS));
}

uint64_t watch_sample(Watch *self) {
    uint64_t now_ns = clock_now_ns(), cpu_before_ns = clock_read_ns(CLOCK_THREAD_CPUTIME_ID),
             bytes = 0;
    g_autoptr(GArray) processes = process_descendants(getpid(), children_helpers());
    for (guint i = 0; i < processes->len; i++) {
        pid_t process = g_array_index(processes, pid_t, i);
        g_autofree char *folder = g_strdup_printf("/proc/%d", process);
        ProcessUsage usage;
        /* Until its exec, the command's process is a copy of this worker. */
        if (!process_read_usage(process, &usage) || (usage.is_fork && process == self->command))
            continue;
        Seen *seen = g_hash_table_lookup(self->processes, GINT_TO_POINTER(process));
        bool is_new = !seen;
        if (is_new)
            g_hash_table_insert(self->processes, GINT_TO_POINTER(process), seen = g_new0(Seen, 1));
        bytes += read_memory(self, folder, seen, usage.is_fork, is_new);
        if (usage.is_fork && is_new)
            continue;
        note_program(self, process, folder, seen, &usage);
        self->saw_past_start |= usage.is_asleep || has_run(seen);
    }
    const TraceSpace unknown = {NAN, NAN, NAN, NAN};
    TracePoint sample = {(gint64)now_ns, "sample", (double)bytes, unknown, unknown, unknown};
    if (bytes > 0)
        g_array_append_val(self->samples, sample);
    self->peak_bytes = MAX(self->peak_bytes, bytes);
    plan_next(self, now_ns, clock_read_ns(CLOCK_THREAD_CPUTIME_ID) - cpu_before_ns);
    if (self->reads_huge_pages && now_ns >= self->huge_pages_due_ns)
        note_huge_pages(self, processes);
    return bytes;
}

void watch_await(Watch *self, uint64_t deadline_ns) {
    uint64_t now_ns = clock_now_ns();
    if (now_ns >= self->due_ns)
        watch_sample(self);
    now_ns = clock_now_ns();
    children_await(MAX(MIN(self->due_ns, deadline_ns), now_ns) - now_ns);
}

const Executable *watch_main_program(const Watch *self) {
    const Executable *main = NULL;
    GHashTableIter each;
    g_hash_table_iter_init(&each, self->executables);
    for (gpointer other; g_hash_table_iter_next(&each, NULL, &other);)
        if (!main || ((const Executable *)other)->cpu_ns > main->cpu_ns)
            main = other;
    return main;
}
