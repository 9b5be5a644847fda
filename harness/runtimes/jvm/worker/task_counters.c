/* Collectors start more threads as they need them. Those inherit the perf events of the thread that
 * starts them, and what /proc tells of them is added to the first of the collector's threads. */
#include "harness/runtimes/jvm/worker/task_counters.h"

#include "platforms/probes/counter_thread.h"

/* The functions of a counter_kernel take no context. */
static struct {
    counter_kernel kernel;
    const counter_plan *plan;
    const GArray *tasks;
    counter_thread **threads;
    pid_t heir;
    GArray *newborn; /* pid_t */
    GHashTable *untimed;
} set;

static int open_event(struct perf_event_attr *attributes, pid_t id, int leader) {
    attributes->inherit = 1;
    return counter_kernel_linux.open(attributes, id, leader);
}

static bool read_usage(pid_t id, counter_usage *usage) {
    bool known = counter_kernel_linux.usage(id, usage);
    for (guint i = 0; known && id == set.heir && i < set.newborn->len; i++) {
        counter_usage more = {0};
        known = counter_kernel_linux.usage(g_array_index(set.newborn, pid_t, i), &more);
        for (size_t field = 0; field < COUNTER_USAGE_FIELDS; field++)
            usage->fields[field] += more.fields[field];
    }
    return known;
}

static bool read_cpu_ns(pid_t id, uint64_t *ns) {
    if (!thread_cpu_ns(id, ns)) {
        g_hash_table_add(set.untimed, GINT_TO_POINTER(id));
        return false;
    }
    for (guint i = 0; id == set.heir && i < set.newborn->len; i++) {
        uint64_t more_ns = 0;
        if (thread_cpu_ns(g_array_index(set.newborn, pid_t, i), &more_ns))
            *ns += more_ns;
    }
    return true;
}

static const Task *task_at(guint index) {
    return &g_array_index(set.tasks, Task, index);
}

static counter_phase phase_of(const Task *task) {
    return task->role == THREAD_COLLECTOR ? COUNTER_COLLECTOR : COUNTER_MUTATOR;
}

static counter_thread *checked(counter_thread *thread) {
    if (!thread)
        reply_status("crash", "the system refused memory for the trial's counters");
    return thread;
}

void task_counters_open(const counter_plan *plan, const GArray *tasks) {
    set.kernel = counter_kernel_linux;
    set.kernel.open = open_event;
    set.kernel.usage = read_usage;
    set.kernel.cpu_ns = read_cpu_ns;
    set.plan = plan;
    set.tasks = tasks;
    set.threads = g_new(counter_thread *, tasks->len);
    set.newborn = g_array_new(FALSE, FALSE, sizeof(pid_t));
    set.untimed = g_hash_table_new(NULL, NULL);
    set.heir = task_at(tasks->len - 1)->id;
    for (guint i = tasks->len; i-- > 0;)
        if (task_at(i)->role == THREAD_COLLECTOR)
            set.heir = task_at(i)->id;
    for (guint i = 0; i < tasks->len; i++)
        set.threads[i] = checked(counter_thread_open_on(&set.kernel, plan, task_at(i)->id));
}

void task_counters_start(void) {
    for (guint i = 0; i < set.tasks->len; i++)
        counter_thread_start(set.threads[i], phase_of(task_at(i)));
}

void task_counters_stop(const GArray *tasks_now) {
    g_autoptr(GHashTable) old = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < set.tasks->len; i++)
        g_hash_table_add(old, GINT_TO_POINTER(task_at(i)->id));
    for (guint i = 0; i < tasks_now->len; i++) {
        pid_t id = g_array_index(tasks_now, Task, i).id;
        if (!g_hash_table_contains(old, GINT_TO_POINTER(id)))
            g_array_append_val(set.newborn, id);
    }
    /* Backwards, so that the mutators, which are asleep, come last. */
    for (guint i = set.tasks->len; i-- > 0;)
        counter_thread_stop(set.threads[i]);
}

bool task_counters_cpu_ns(ThreadRole role, uint64_t *ns) {
    *ns = 0;
    for (guint i = 0; i < set.tasks->len; i++) {
        if (task_at(i)->role != role)
            continue;
        if (g_hash_table_contains(set.untimed, GINT_TO_POINTER(task_at(i)->id)))
            return false;
        *ns += counter_thread_cpu_ns(set.threads[i], phase_of(task_at(i)));
    }
    return true;
}

void task_counters_put(json_t *answer, bool split) {
    put_counters(answer, set.plan, set.threads, set.tasks->len, split);
}
