/* Documentation/power/powercap/powercap.rst describes the zones, and
 * Documentation/ABI/testing/sysfs-bus-event_source-devices-events the PMU's files. */
#include "platforms/probes/energy.h"

#include <fcntl.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "platforms/probes/clock.h"
#include "platforms/probes/kernel_file.h"
#include "platforms/probes/turn.h"

/* The counters move about once a millisecond. */
#define SHORTEST_NS (NS_PER_S / 50)

static bool add_domain(energy_meter *meter, energy_domain domain) {
    if (domain.file >= 0 && meter->count == ENERGY_MOST_DOMAINS)
        close(domain.file);
    if (domain.file < 0 || meter->count == ENERGY_MOST_DOMAINS)
        return false;
    meter->domains[meter->count++] = domain;
    return true;
}

/* A CPU that lacks the event is no failure, since only servers count DRAM. */
static bool open_events(energy_meter *meter, const char *pmu, const char *name, bool is_dram) {
    char text[KERNEL_LINE_BYTES], scale_path[NAME_MAX];
    uint64_t type = 0;
    if (!kernel_file_number(pmu, "/type", "", 0, &type) || !kernel_file_text(pmu, name, "", text) ||
        strncmp(text, "event=", strlen("event=")) != 0)
        return true;
    struct perf_event_attr event = {.size = sizeof event,
                                    .type = (uint32_t)type,
                                    .config = strtoull(text + strlen("event="), NULL, 0)};
    snprintf(scale_path, sizeof scale_path, "%s.scale", name);
    double scale = kernel_file_text(pmu, scale_path, "", text) ? strtod(text, NULL) : 0;
    if (scale <= 0 || !kernel_file_text(pmu, "/cpumask", "", text))
        return true;
    /* The mask lists one CPU of each package, as in "0,28" or "0-1". */
    unsigned package = 0;
    for (char *at = text; *at >= '0' && *at <= '9'; at += *at == ',') {
        long cpu = strtol(at, &at, 10), last = *at == '-' ? strtol(at + 1, &at, 10) : cpu;
        for (; cpu <= last; cpu++) {
            int file =
                (int)syscall(SYS_perf_event_open, &event, -1, (int)cpu, -1, PERF_FLAG_FD_CLOEXEC);
            if (!add_domain(meter, (energy_domain){.file = file,
                                                   .is_dram = is_dram,
                                                   .package = package++,
                                                   .joules_per_count = scale}))
                return false;
        }
    }
    return true;
}

static bool open_zone(energy_meter *meter, const char *zone, unsigned package, bool is_dram) {
    char path[PATH_MAX + NAME_MAX];
    uint64_t range = 0;
    snprintf(path, sizeof path, "%s/energy_uj", zone);
    return kernel_file_number(zone, "/max_energy_range_uj", "", 0, &range) && range > 0 &&
           add_domain(meter, (energy_domain){.file = open(path, O_RDONLY | O_CLOEXEC),
                                             .is_dram = is_dram,
                                             .package = package,
                                             .joules_per_count = 1e-6,
                                             .range = range});
}

/* The zones `core` and `uncore` are parts of their package, and `psys` includes the packages. DRAM
 * is a zone within its package's, but is not counted in that. */
static bool open_zones(energy_meter *meter, const char *root) {
    char zone[PATH_MAX], name[KERNEL_LINE_BYTES];
    for (unsigned index = 0, package = 0;; index++) {
        snprintf(zone, sizeof zone, "%s/sys/class/powercap/intel-rapl:%u", root, index);
        if (!kernel_file_text(zone, "/name", "", name))
            return true;
        if (strncmp(name, "package", strlen("package")) != 0)
            continue;
        if (!open_zone(meter, zone, package, false))
            return false;
        for (unsigned part = 0;; part++) {
            snprintf(zone, sizeof zone, "%s/sys/class/powercap/intel-rapl:%u:%u", root, index,
                     part);
            if (!kernel_file_text(zone, "/name", "", name))
                break;
            if (strcmp(name, "dram") == 0 && !open_zone(meter, zone, package, true))
                return false;
        }
        package++;
    }
}

void energy_open(energy_meter *meter) {
    *meter = (energy_meter){.source = "the power PMU"};
    if (getenv(TURN_STOPPED_VARIABLE)) {
        meter->reason = "a package's energy would include the rivals' turns; use --no-turns";
        return;
    }
    const char *root = getenv(ENERGY_ROOT_VARIABLE) ?: "";
    char pmu[PATH_MAX];
    snprintf(pmu, sizeof pmu, "%s/sys/bus/event_source/devices/power", root);
    bool pmu_opens = open_events(meter, pmu, "/events/energy-pkg", false) &&
                     (meter->count == 0 || open_events(meter, pmu, "/events/energy-ram", true));
    if (pmu_opens && meter->count > 0)
        return;
    energy_close(meter);
    meter->source = "powercap";
    bool zones_open = open_zones(meter, root);
    if (zones_open && meter->count > 0)
        return;
    energy_close(meter);
    meter->reason = pmu_opens && zones_open
                        ? "this machine exposes no RAPL counters; use bare metal, with the module "
                          "intel_rapl_msr or rapl"
                        : "only root may read RAPL here; allow it with sudo sysctl "
                          "kernel.perf_event_paranoid=0, or "
                          "sudo chmod a+r /sys/class/powercap/intel-rapl:*/energy_uj";
}

void energy_close(energy_meter *meter) {
    while (meter->count > 0)
        close(meter->domains[--meter->count].file);
}

static bool read_count(const energy_domain *domain, uint64_t *count) {
    if (domain->range == 0)
        return read(domain->file, count, sizeof *count) == sizeof *count;
    char text[sizeof "18446744073709551615\n"] = "";
    return pread(domain->file, text, sizeof text - 1, 0) > 0 && kernel_text_number(text, 0, count);
}

void energy_poll(energy_meter *meter) {
    for (energy_domain *domain = meter->domains; domain < meter->domains + meter->count; domain++) {
        uint64_t count = 0;
        if (!read_count(domain, &count))
            meter->reason = "a RAPL counter could not be read";
        domain->sum += count - domain->last + (count < domain->last ? domain->range : 0);
        domain->last = count;
    }
    meter->polled_ns = clock_now_ns();
}

void energy_poll_if_due(energy_meter *meter) {
    if (meter->count > 0 && clock_now_ns() - meter->polled_ns >= ENERGY_POLL_S * NS_PER_S / 2)
        energy_poll(meter);
}

void energy_start(energy_meter *meter) {
    energy_poll(meter);
    for (unsigned i = 0; i < meter->count; i++)
        meter->domains[i].sum = 0;
    meter->start_ns = clock_now_ns();
}

void energy_stop(energy_meter *meter) {
    energy_poll(meter);
    meter->length_ns = clock_now_ns() - meter->start_ns;
    if (!meter->reason && meter->length_ns < SHORTEST_NS)
        meter->reason = "RAPL is too coarse for an interval under 20 ms";
    if (!meter->reason && !(energy_joules(meter, false) > 0))
        meter->reason = "the RAPL counters stood still, as in a virtual machine";
}

/* A CPU without DRAM counters may still have the zone, which then stays at zero. */
double energy_joules(const energy_meter *meter, bool of_dram) {
    double joules = 0;
    for (const energy_domain *domain = meter->domains; domain < meter->domains + meter->count;
         domain++)
        joules += domain->is_dram == of_dram ? (double)domain->sum * domain->joules_per_count : 0;
    return meter->reason || joules == 0 ? NAN : joules;
}

void energy_write_json(FILE *out, const energy_meter *meter) {
    fputc('[', out);
    for (const energy_domain *domain = meter->domains; domain < meter->domains + meter->count;
         domain++)
        fprintf(out, "%s{\"package\":%u,\"domain\":\"%s\",\"energy_j\":%.6f}",
                domain > meter->domains ? "," : "", domain->package,
                domain->is_dram ? "dram" : "package",
                (double)domain->sum * domain->joules_per_count);
    fputc(']', out);
}
