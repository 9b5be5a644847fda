/* Finding a JVM, and making up its command line. */
#pragma once

#include "harness/runtimes/jvm/worker/request.h"

typedef struct {
    const Flavour *flavour; /* the one that is wanted */
    char *java, *jar;
    GPtrArray *flags; /* the user's among them */
    GStrv user_flags;
    GPtrArray *arguments; /* of the twin */
    GArray *cpus;         /* to confine it to; empty for any */
} Launch;

/* Answers `skipped` where there is no such JVM, as far as files can tell. */
Launch *launch_new(const JvmRequest *request, const char *verb);

/* `flags` are separated by spaces. */
void launch_add_flags(Launch *launch, const char *flags);
/* Tells the twin the request's work, with the defaults in `size` filled in. */
void launch_add_work(Launch *launch, const JvmRequest *request, const json_t *size);

GStrv launch_command(const Launch *launch);
/* Ours, without the variables through which a JVM takes further flags. */
GStrv launch_environment(void);
/* Those of them that are set. */
json_t *launch_ignored_variables(void);

/* The files whose change makes this another contender, by title. */
json_t *launch_files(const Launch *launch);

_Noreturn void launch_refuse_flavour(const Launch *launch);
