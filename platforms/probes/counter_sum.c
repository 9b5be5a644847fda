/* From raw readings to counts that can be published: scaled where the PMU was shared, and unknown
 * where scaling would be a guess. */
#include "platforms/probes/counter_thread.h"
#include "platforms/probes/json_text.h"

#include <errno.h>
#include <inttypes.h>

typedef struct {
    double count, enabled_ns, running_ns;
} tally;

static const char *open_failure(int error) {
    switch (error) {
    case ENOENT:
    case ENODEV:
    case EOPNOTSUPP:
        return "not offered by this CPU, kernel or virtual machine";
    case EACCES:
    case EPERM:
        return "no permission to use perf events";
    case ENOSYS:
        return "the kernel has no perf events";
    case EMFILE:
    case ENFILE:
        return "too many open files";
    case EINVAL:
        return "the kernel rejects this event";
    case EBUSY:
        return "another program has the PMU to itself";
    case ESRCH:
        return "a thread ended before it could be counted";
    default:
        return "the kernel could not open this event";
    }
}

static uint64_t group_running_ns(const counter_group *group) {
    return group->phases[COUNTER_MUTATOR].running_ns + group->phases[COUNTER_COLLECTOR].running_ns;
}

/* On a hybrid CPU each kind's group is enabled all the time, but runs only while the thread is on
 * that kind. So running times add up, and the enabled time is taken once. */
static tally tally_phase(const counter_places *event, size_t phase) {
    tally sum = {0};
    const counter_group *busiest = event->places[0].group;
    for (size_t i = 0; i < event->count; i++) {
        const counter_group *group = event->places[i].group;
        sum.count += (double)group->phases[phase].counts[event->places[i].member];
        sum.running_ns += (double)(int64_t)group->phases[phase].running_ns;
        if (group_running_ns(group) > group_running_ns(busiest))
            busiest = group;
    }
    sum.enabled_ns = (double)(int64_t)busiest->phases[phase].enabled_ns;
    return sum;
}

static counter_value scale(tally raw) {
    if (raw.running_ns >= raw.enabled_ns)
        return (counter_value){true, (uint64_t)raw.count};
    if (raw.running_ns <= 0)
        return (counter_value){0};
    return (counter_value){true, (uint64_t)(raw.count * raw.enabled_ns / raw.running_ns + 0.5)};
}

/* Whether each kind of core either counts the event, or shows by its idle groups that the thread
 * was never there. */
static bool covers_kinds_used(const counter_thread *thread, const counter_places *event) {
    unsigned counted = 0, watched = 0, used = 0;
    for (size_t i = 0; i < event->count; i++)
        counted |= 1U << event->places[i].group->kind;
    for (size_t i = 0; i < thread->group_count; i++) {
        const counter_group *group = &thread->groups[i];
        watched |= 1U << group->kind;
        if (group->failed || group_running_ns(group) > 0)
            used |= 1U << group->kind;
    }
    unsigned every_kind = (2U << thread->plan->kinds) - 2;
    return (counted & 1) || (every_kind & ~(counted | (watched & ~used))) == 0;
}

static counter_value add(counter_value left, counter_value right) {
    bool known = left.known && right.known;
    return (counter_value){known, known ? left.value + right.value : 0};
}

static counter_sum sum_perf_event(const counter_thread *thread, const counter_places *event) {
    if (event->count == 0)
        return (counter_sum){.reason = open_failure(event->error), .error = event->error};
    for (size_t i = 0; i < event->count; i++)
        if (event->places[i].group->failed)
            return (counter_sum){.reason = "the kernel would not read this event"};

    counter_sum sum = {0};
    tally whole = {0};
    for (size_t phase = 0; phase < COUNTER_PHASES; phase++) {
        tally part = tally_phase(event, phase);
        sum.phases[phase] = scale(part);
        whole.count += part.count;
        whole.enabled_ns += part.enabled_ns;
        whole.running_ns += part.running_ns;
    }
    sum.share = whole.running_ns < whole.enabled_ns ? whole.running_ns / whole.enabled_ns : 1;
    if (sum.share < 1 && !covers_kinds_used(thread, event))
        return (counter_sum){.reason = "not counted on every kind of core that a thread may have "
                                       "run on",
                             .error = EXDEV};
    sum.total = add(sum.phases[COUNTER_MUTATOR], sum.phases[COUNTER_COLLECTOR]);
    if (!sum.total.known) {
        sum.total = scale(whole);
        sum.reason = sum.total.known ? "the PMU was shared, and had no counter free in this phase"
                                     : "the PMU never had a counter free";
        sum.error = EBUSY;
    }
    return sum;
}

static counter_sum sum_usage(const counter_thread *thread, counter_usage_field field) {
    if (thread->usage_failed)
        return (counter_sum){.reason = "a thread's resource usage could not be read"};
    counter_sum sum = {.share = 1};
    for (size_t phase = 0; phase < COUNTER_PHASES; phase++)
        sum.phases[phase] = (counter_value){true, thread->usage[phase].fields[field]};
    sum.total = add(sum.phases[COUNTER_MUTATOR], sum.phases[COUNTER_COLLECTOR]);
    return sum;
}

static counter_sum sum_thread(const counter_thread *thread, size_t event) {
    if (!thread || !thread->started || thread->counting)
        return (counter_sum){.reason = "a thread was not counted from start to end"};
    const counter_event *planned = &thread->plan->events[event];
    return planned->encoding_count == 0 ? sum_usage(thread, planned->usage_field)
                                        : sum_perf_event(thread, &thread->events[event]);
}

counter_sum counters_sum(size_t event, counter_thread *const *threads, size_t count) {
    if (count == 0)
        return (counter_sum){.reason = "no thread was counted"};
    const counter_value zero = {.known = true};
    counter_sum sum = {.phases = {zero, zero}, .total = zero};
    double cpu_ns = 0, counted_ns = 0;
    for (size_t i = 0; i < count; i++) {
        counter_sum part = sum_thread(threads[i], event);
        if (!part.total.known)
            return (counter_sum){.reason = part.reason, .error = part.error};
        for (size_t phase = 0; phase < COUNTER_PHASES; phase++) {
            sum.phases[phase] = add(sum.phases[phase], part.phases[phase]);
            double phase_ns = (double)counter_thread_cpu_ns(threads[i], (counter_phase)phase);
            cpu_ns += phase_ns;
            counted_ns += phase_ns * part.share;
        }
        sum.total = add(sum.total, part.total);
        if (part.reason) {
            sum.reason = part.reason;
            sum.error = part.error;
        }
    }
    sum.share = cpu_ns > 0 ? counted_ns / cpu_ns : 1;
    return sum;
}

static void write_value(FILE *out, const char *key, counter_value value) {
    if (value.known)
        fprintf(out, "\"%s\":%" PRIu64 ",", key, value.value);
    else
        fprintf(out, "\"%s\":null,", key);
}

static void write_sum(FILE *out, counter_sum sum, bool split, bool with_reason) {
    if (!split && sum.total.known) {
        sum.phases[COUNTER_MUTATOR] = sum.total;
        sum.phases[COUNTER_COLLECTOR].known = false;
        sum.reason = "the allocator's work is not separate from the mutator's";
    }
    fputc('{', out);
    write_value(out, "mutator", sum.phases[COUNTER_MUTATOR]);
    write_value(out, "collector", sum.phases[COUNTER_COLLECTOR]);
    write_value(out, "total", sum.total);
    if (sum.total.known)
        fprintf(out, "\"share\":%.4f", sum.share);
    else
        fputs("\"share\":null", out);
    if (with_reason && sum.reason) {
        fputs(",\"reason\":", out);
        json_text_write(out, sum.reason);
    }
    fputc('}', out);
}

static void write_events(FILE *out, const counter_plan *plan, counter_thread *const *threads,
                         size_t count, bool split, bool with_reasons) {
    fputc('{', out);
    for (size_t event = 0; event < plan->event_count; event++) {
        fputs(event ? "," : "", out);
        json_text_write(out, plan->events[event].name);
        fputc(':', out);
        write_sum(out, counters_sum(event, threads, count), split, with_reasons);
    }
    fputc('}', out);
}

void counters_write_json(FILE *out, const counter_plan *plan, counter_thread *const *threads,
                         size_t count, bool split) {
    fputs("\"counters\":", out);
    write_events(out, plan, threads, count, split, true);
    fputs(",\"counters_by_thread\":[", out);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? "," : "", out);
        write_events(out, plan, &threads[i], 1, split, false);
    }
    fputc(']', out);
}
