/* Times `gcstress report` on 10,000 made-up trials, against the target of 30 s and 500 MB.
 *
 *     report-scale GCSTRESS
 *
 * Exits 1 if the target is missed. Needs about 1.5 GB in the temporary folder. */

#include "tests/support/synthetic.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const double TARGET_S = 30, TARGET_MB = 500;

/* 10 collectors × 5 workloads × 2 structures × 2 thread counts × 2 counts × 5 heaps × 5. */
static const Synthetic SPEC = {
    .collectors = "a,b,c,d,e,f,g,h,i,j",
    .workloads = "paper,bosl,boll,sosl,soll",
    .structures = "array,treemap",
    .threads = "1,2",
    .counts = "50000,100000",
    .heaps = "32,48,64,96,128",
    .reps = 5,
    .counters = TRUE,
    .pauses = 1000,
};

static bool await(pid_t child, struct rusage *usage) {
    int status;
    return child > 0 && wait4(child, &status, 0, usage) == child && status == 0;
}

/* In a child, so that the report does not inherit the generator's footprint. */
static bool generate(const char *folder) {
    pid_t child = fork();
    if (child == 0) {
        synthetic_write(folder, &SPEC);
        _exit(EXIT_SUCCESS);
    }
    return await(child, NULL);
}

static bool report(const char *gcstress, const char *folder, struct rusage *usage) {
    pid_t child = fork();
    if (child == 0) {
        execl(gcstress, gcstress, "report", folder, (char *)NULL);
        perror(gcstress);
        _exit(EXIT_FAILURE);
    }
    return await(child, usage);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: report-scale GCSTRESS\n", stderr);
        return 2;
    }
    g_autofree char *folder = scratch_new();
    struct rusage usage;
    bool done = generate(folder);
    gint64 start_us = g_get_monotonic_time();
    done = done && report(argv[1], folder, &usage);
    double seconds = (double)(g_get_monotonic_time() - start_us) / G_USEC_PER_SEC;
    scratch_remove(folder);
    if (!done) {
        fputs("report-scale: no report was made\n", stderr);
        return EXIT_FAILURE;
    }
    /* Of the largest process: the driver, or a gnuplot. */
    double megabytes = (double)usage.ru_maxrss * 1024 / 1e6;
    bool met = seconds < TARGET_S && megabytes < TARGET_MB;
    printf("report on 10,000 trials of %u pauses: %.1f s (target %.0f), peak RSS %.0f MB "
           "(target %.0f): %s\n",
           SPEC.pauses, seconds, TARGET_S, megabytes, TARGET_MB, met ? "met" : "MISSED");
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
