#include "platforms/pmu.h"

#include "platforms/probes/kernel_file.h"

#include <perfmon/pfmlib_perf_event.h>

static void clear_core(gpointer core) {
    g_free(((pmu_core *)core)->name);
}

static int compare_types(gconstpointer left, gconstpointer right) {
    uint32_t a = ((const pmu_core *)left)->type, b = ((const pmu_core *)right)->type;
    return (a > b) - (a < b);
}

GArray *pmu_list_cores(const char *root) {
    GArray *cores = g_array_new(FALSE, FALSE, sizeof(pmu_core));
    g_array_set_clear_func(cores, clear_core);
    g_autofree char *devices = g_strconcat(root, "/sys/bus/event_source/devices", NULL);
    g_autoptr(GDir) folder = g_dir_open(devices, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *device = g_build_filename(devices, name, NULL);
        /* A core PMU that serves only some CPUs lists them in "cpus"; others have a "cpumask". */
        g_autofree char *cpus = g_build_filename(device, "cpus", NULL);
        uint64_t type;
        if ((g_str_equal(name, "cpu") || g_file_test(cpus, G_FILE_TEST_EXISTS)) &&
            kernel_file_number(device, "/type", "", 0, &type)) {
            pmu_core core = {g_strdup(name), (uint32_t)type};
            g_array_append_val(cores, core);
        }
    }
    g_array_sort(cores, compare_types);
    return cores;
}

const char *pmu_encode(const char *name, struct perf_event_attr *attributes) {
    *attributes = (struct perf_event_attr){.size = sizeof *attributes};
    pfm_perf_encode_arg_t request = {.attr = attributes, .size = sizeof request};
    pfm_err_t status = pfm_initialize();
    /* PFM_OS_PERF_EVENT_EXT is not needed, since its extra modifiers are for sampling. */
    if (status == PFM_SUCCESS)
        status = pfm_get_os_event_encoding(name, PFM_PLM3, PFM_OS_PERF_EVENT, &request);
    return status == PFM_SUCCESS ? NULL : pfm_strerror(status);
}

static void clear_event(gpointer event) {
    g_free(((pmu_event *)event)->name);
}

static void list_event(GArray *events, const char *pmu, int index) {
    pfm_event_info_t info = {.size = sizeof info};
    if (pfm_get_event_info(index, PFM_OS_PERF_EVENT, &info) != PFM_SUCCESS)
        return;
    guint before = events->len;
    for (int i = 0; i < info.nattrs; i++) {
        pfm_event_attr_info_t mask = {.size = sizeof mask};
        if (pfm_get_event_attr_info(index, i, PFM_OS_PERF_EVENT, &mask) == PFM_SUCCESS &&
            mask.type == PFM_ATTR_UMASK) {
            pmu_event event = {g_strconcat(info.name, ":", mask.name, NULL), pmu, mask.desc};
            g_array_append_val(events, event);
        }
    }
    if (events->len == before) {
        pmu_event event = {g_strdup(info.name), pmu, info.desc};
        g_array_append_val(events, event);
    }
}

GArray *pmu_list_events(void) {
    GArray *events = g_array_new(FALSE, FALSE, sizeof(pmu_event));
    g_array_set_clear_func(events, clear_event);
    if (pfm_initialize() != PFM_SUCCESS)
        return events;
    for (pfm_pmu_t id = PFM_PMU_NONE; id < PFM_PMU_MAX; id++) {
        pfm_pmu_info_t pmu = {.size = sizeof pmu};
        if (pfm_get_pmu_info(id, &pmu) != PFM_SUCCESS || !pmu.is_present ||
            pmu.type != PFM_PMU_TYPE_CORE)
            continue;
        for (int index = pmu.first_event; index != -1; index = pfm_get_event_next(index))
            list_event(events, pmu.name, index);
    }
    return events;
}
