/* A worker: one family of collectors, with the workloads compiled for its fast paths. */
#include "gc/family.h"
#include "harness/worker/describe.h"
#include "harness/worker/json.h"
#include "harness/worker/trial.h"
#include "platforms/probes/readings.h"

#include <limits.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#define MIB 1048576.0

/* Where the collector's options need other fast paths, their worker takes this one's place. Returns
 * the path of the worker that is right. */
static const char *move_to_family(request *asked, char **argv) {
    static char path[PATH_MAX + NAME_MAX];
    const char *refusal = gc_configure(&asked->gc);
    if (refusal)
        answer_status("refused", "%s", refusal);
    if (readlink("/proc/self/exe", path, PATH_MAX) < 0)
        answer_status("crash", "/proc/self/exe: %m");
    if (!asked->gc.family || strcmp(asked->gc.family, gc_family_name) == 0)
        return path;
    snprintf(strrchr(path, '/'), NAME_MAX, "/gcstress-worker-%s", asked->gc.family);
    execv(path, argv);
    answer_status("skipped", "%s: %m", path);
}

static void check_scopes(const request *asked) {
    const char *(*why_unscoped)(const work *) = asked->work.workload->why_unscoped;
    if (asked->gc.collector->reclamation == GC_SCOPED && why_unscoped && why_unscoped(&asked->work))
        answer_status("skipped", "the workload does not fit scopes: %s",
                      why_unscoped(&asked->work));
}

static gc_library load_library(const request *asked, char **argv) {
    const gc_collector *collector = asked->gc.collector;
    gc_library library = collector->load ? collector->load(&asked->gc, argv) : (gc_library){0};
    if (library.unavailable)
        answer_status("skipped", "%s", library.unavailable);
    return library;
}

/* A trial that would bring on swapping or the kernel's OOM killer measures nothing. */
static void fit_to_memory(request *asked) {
    gc_config *config = &asked->gc;
    gc_reclamation reclamation = config->collector->reclamation;
    work_totals totals = total_work(&asked->work);
    double needed_bytes = gc_is_bounded(config->collector)   ? (double)config->min_bytes
                          : reclamation == GC_NEVER_RECLAIMS ? totals.unreclaimed_bytes
                                                             : totals.malloc_bytes;
    uint64_t available_bytes = UINT64_C(1) << 46;
    reading_available_bytes(&available_bytes);
    if (needed_bytes > (double)available_bytes)
        answer_status("skipped", "it needs %.0fM of memory, and %.0fM is available",
                      needed_bytes / MIB, (double)available_bytes / MIB);
    if (reclamation == GC_NEVER_RECLAIMS) {
        config->min_bytes = (size_t)needed_bytes;
        config->max_bytes = gc_min(2 * config->min_bytes + 256 * GC_MIB, available_bytes);
    }
}

int main(int argc, char **argv) {
    static char output_buffer[BUFSIZ];
    static request asked;
    setvbuf(stdout, output_buffer, _IOFBF, sizeof output_buffer);
    signal(SIGXFSZ, SIG_IGN); /* so that a file size limit is an error to report */
    const char *verb = argc > 1 ? argv[1] : "";
    request_parse(&asked, argv + (argc > 1 ? 2 : argc));

    if (strcmp(verb, "describe") == 0)
        answer_describe();
    if (strcmp(verb, "size") == 0 && asked.work.workload)
        answer_size(&asked.work);
    if (strcmp(verb, "check") == 0 && asked.gc.collector) {
        const char *path = move_to_family(&asked, argv);
        answer_check(&asked.gc, path, load_library(&asked, argv));
    }
    if (strcmp(verb, "run") == 0 && asked.gc.collector && asked.work.workload) {
        move_to_family(&asked, argv);
        check_scopes(&asked);
        gc_library library = load_library(&asked, argv);
        fit_to_memory(&asked);
        const trial *done = trial_run(&asked, library);
        if (asked.dir)
            trial_write_files(done);
        trial_answer(done);
    }
    fputs("This is a worker, which gcstress starts. Try: gcstress run\n", stderr);
    return 2;
}
