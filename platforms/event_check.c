#include "platforms/event_check.h"

#include "platforms/events.h"
#include "platforms/pmu.h"
#include "platforms/probes/counter_thread.h"
#include "platforms/probes/kernel_file.h"

#include <errno.h>
#include <inttypes.h>

/* The kernel gives the next group its turn at each timer tick, at worst 10 ms apart. */
enum { ROTATION_NS = 10 * 1000 * 1000 };

static void free_check(gpointer pointer) {
    event_check *check = pointer;
    g_free(check->name);
    g_free(check->reason);
    g_free(check->remedy);
    g_free(check);
}

static char *permission_remedy(const char *root, const counter_event *event) {
    uint64_t needed = event->encodings[0].excluded & COUNTER_EXCLUDE_KERNEL ? 2 : 1, level;
    if (kernel_file_number(root, "/proc/sys/kernel/perf_event_paranoid", "", 0, &level) &&
        level > needed)
        return g_strdup_printf("run `sudo sysctl kernel.perf_event_paranoid=%" PRIu64
                               "` (it is %" PRIu64 ")",
                               needed, level);
    return g_strdup("a container or security policy forbids perf_event_open: with Docker, add "
                    "`--cap-add PERFMON`");
}

static void explain(event_check *check, const char *root, const counter_event *event,
                    counter_sum sum) {
    g_autoptr(GArray) cores = pmu_list_cores(root);
    bool hardware = event->encoding_count > 0 && event->encodings[0].kind != 0;
    bool forbidden = sum.error == EACCES || sum.error == EPERM;
    /* Without a PMU, no permission would help, so report that first. */
    if (hardware && cores->len == 0) {
        check->reason = g_strdup("this machine exposes no hardware PMU");
        check->remedy = g_strdup("use bare metal, or turn on the hypervisor's virtual PMU");
        return;
    }
    check->reason = g_strdup(sum.reason);
    check->cpu_lacks_it = sum.error == ENOENT || sum.error == EINVAL || sum.error == EOPNOTSUPP;
    if (forbidden)
        check->remedy = permission_remedy(root, event);
    else if (sum.error == EBUSY)
        check->remedy = g_strdup("stop other profilers, ask for fewer events, or free a counter "
                                 "with `sudo sysctl kernel.nmi_watchdog=0`");
    else if (sum.error == EMFILE)
        check->remedy = g_strdup("raise the hard limit on open files (`ulimit -Hn`)");
    else if (check->cpu_lacks_it)
        check->remedy = g_strdup("choose another from `gcstress platform --events`");
}

static bool waits_for_turn(counter_thread *thread) {
    for (size_t i = 0; i < thread->plan->event_count; i++) {
        counter_sum sum = counters_sum(i, &thread, 1);
        if (!sum.total.known && sum.error == EBUSY)
            return true;
    }
    return false;
}

static void count_for(counter_thread *thread, uint64_t cpu_ns) {
    uint64_t start_ns = 0, now_ns = 0;
    counter_thread_start(thread, COUNTER_MUTATOR);
    thread->kernel->cpu_ns(0, &start_ns);
    while (thread->kernel->cpu_ns(0, &now_ns) && now_ns - start_ns < cpu_ns)
        continue;
    counter_thread_stop(thread);
}

GPtrArray *event_check_plan_on(const counter_kernel *kernel, const char *root, const char *plan) {
    GPtrArray *checks = g_ptr_array_new_with_free_func(free_check);
    g_autofree counter_plan *parsed = g_new(counter_plan, 1);
    counter_thread *thread =
        counter_plan_parse(parsed, plan) ? counter_thread_open_on(kernel, parsed, 0) : NULL;
    if (!thread)
        g_error("cannot try the counter plan %s", plan);
    count_for(thread, ROTATION_NS / 100);
    if (waits_for_turn(thread))
        count_for(thread, (thread->group_count + 1) * ROTATION_NS);

    for (size_t i = 0; i < parsed->event_count; i++) {
        event_check *check = g_new0(event_check, 1);
        check->name = g_strdup(parsed->events[i].name);
        counter_sum sum = counters_sum(i, &thread, 1);
        /* EXDEV means that only some kinds of core count it, which may do for a trial's CPUs. */
        if (!sum.total.known && sum.error != EXDEV)
            explain(check, root, &parsed->events[i], sum);
        g_ptr_array_add(checks, check);
    }
    counter_thread_close(thread);
    return checks;
}

GPtrArray *event_check_plan(const char *plan) {
    return event_check_plan_on(&counter_kernel_linux, "", plan);
}

void event_check_excuse_defaults(GPtrArray *checks, const char *list) {
    bool pmu_works = false;
    for (guint i = 0; i < checks->len; i++) {
        const event_check *check = checks->pdata[i];
        pmu_works |= g_str_equal(check->name, "cycles") && !check->reason;
    }
    for (guint i = checks->len; pmu_works && i-- > 0;) {
        const event_check *check = checks->pdata[i];
        if (check->cpu_lacks_it && !events_list_names(list, check->name))
            g_ptr_array_remove_index(checks, i);
    }
}

static bool fail_alike(const event_check *a, const event_check *b) {
    return g_strcmp0(a->reason, b->reason) == 0 && g_strcmp0(a->remedy, b->remedy) == 0;
}

char *event_check_problems(const GPtrArray *checks) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree bool *told = g_new0(bool, checks->len);
    for (guint i = 0; i < checks->len; i++) {
        const event_check *first = checks->pdata[i];
        if (!first->reason || told[i])
            continue;
        g_string_append_printf(text, "%scan't count %s", text->len ? "\n" : "", first->name);
        for (guint j = i + 1; j < checks->len; j++) {
            const event_check *other = checks->pdata[j];
            if (fail_alike(first, other)) {
                g_string_append_printf(text, ", %s", other->name);
                told[j] = true;
            }
        }
        g_string_append_printf(text, ": %s", first->reason);
        if (first->remedy)
            g_string_append_printf(text, "; %s", first->remedy);
    }
    return text->len ? g_strdup(text->str) : NULL;
}
