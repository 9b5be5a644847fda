#include "harness/runtimes/jvm/worker/launch.h"

#include <stdlib.h>
#include <string.h>

#include "harness/runtimes/worker/jvm_flags.h"
#include "results/base/json_text.h"

#define TWIN_CLASS "gcstress.Main"

static const char *const flag_variables[] = {
    "JAVA_TOOL_OPTIONS",   "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS",
    "OPENJ9_JAVA_OPTIONS", "IBM_JAVA_OPTIONS", NULL,
};

void launch_refuse_flavour(const Launch *launch) {
    reply_status("skipped", "%s is not %s (%s; name it with :java=PATH)", launch->java,
                 launch->flavour->name, launch->flavour->where);
}

static _Noreturn void refuse_missing_java(const char *named, const Flavour *flavour) {
    const char *home = g_getenv("JAVA_HOME");
    if (named)
        reply_status("skipped", "%s is neither a program nor a JVM's home folder", named);
    if (home && *home)
        reply_status("skipped", "JAVA_HOME is %s, which has no bin/java", home);
    reply_status("skipped", "no %s JVM is installed (%s)", flavour->name, flavour->where);
}

Launch *launch_new(const JvmRequest *request, const char *verb) {
    const char *named = keys_text(request->words, "gc.java");
    Launch *launch = g_new(Launch, 1);
    *launch = (Launch){
        .flavour = request->collector->flavour,
        .java = jvm_find(named),
        .jar = path_beside_worker(TWIN_JAR),
        .flags = g_ptr_array_new_with_free_func(g_free),
        .user_flags = jvm_flags_of_user(request->words, false),
        .arguments = g_ptr_array_new_with_free_func(g_free),
        .cpus = g_array_new(FALSE, FALSE, sizeof(unsigned)),
    };
    if (!g_file_test(launch->jar, G_FILE_TEST_EXISTS))
        reply_status("skipped", "gcstress was built without a JDK of version 11 or later (package "
                                "default-jdk-headless; then run make again)");
    if (!launch->java)
        refuse_missing_java(named, launch->flavour);
    const Flavour *found = jvm_flavour(launch->java);
    if (found && found != launch->flavour)
        launch_refuse_flavour(launch);
    /* The direct memory is for the latency histograms. */
    launch_add_flags(launch, "-XX:+ExitOnOutOfMemoryError -XX:MaxDirectMemorySize=128m");
    launch_add_flags(launch, launch->flavour->flags);
    if (launch->flavour == &HOTSPOT)
        g_ptr_array_add(launch->flags,
                        jvm_error_file_flag(keys_text(request->words, "dir") ?: g_get_tmp_dir()));
    for (char **flag = launch->user_flags; *flag; flag++)
        g_ptr_array_add(launch->flags, g_strdup(*flag));
    arguments_add(launch->arguments, "%s", verb);
    return launch;
}

void launch_add_flags(Launch *launch, const char *flags) {
    g_auto(GStrv) words = g_strsplit(flags, " ", -1);
    for (char **word = words; *word; word++)
        g_ptr_array_add(launch->flags, g_strdup(*word));
}

/* A factor goes in millionths. */
static void add_member(Launch *launch, const char *prefix, const char *key, const json_t *value) {
    if (json_is_string(value))
        arguments_add(launch->arguments, "%s%s=%s", prefix, key, json_string_value(value));
    else if (json_is_real(value))
        arguments_add(launch->arguments, "%s%s=%.0f", prefix, key, json_real_value(value) * 1e6);
    else
        arguments_add(launch->arguments, "%s%s=%lld", prefix, key, json_integer_value(value));
}

void launch_add_work(Launch *launch, const JvmRequest *request, const json_t *size) {
    static const char *const as_given[] = {"workload", "structure", "items", "threads",
                                           "scaling",  "seed",      "rate",  "deadline"};
    for (size_t i = 0; i < G_N_ELEMENTS(as_given); i++)
        if (keys_text(request->words, as_given[i]))
            arguments_add(launch->arguments, "%s=%s", as_given[i],
                          keys_text(request->words, as_given[i]));
    add_member(launch, "", "count", json_object_get(size, "count"));
    add_member(launch, "", "warmup", json_object_get(size, "warmup"));
    add_member(launch, "", "live", json_object_get(size, "live_bytes"));
    add_member(launch, "", "batch", json_object_get(size, "latency_batch"));
    json_t *options = json_object_get(size, "workload_options");
    for (void *at = json_object_iter(options); at; at = json_object_iter_next(options, at))
        add_member(launch, "workload.", json_object_iter_key(at), json_object_iter_value(at));
}

GStrv launch_command(const Launch *launch) {
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add(command, launch->java);
    for (guint i = 0; i < launch->flags->len; i++)
        g_strv_builder_add(command, launch->flags->pdata[i]);
    g_strv_builder_add(command, "-cp");
    g_strv_builder_add(command, launch->jar);
    g_strv_builder_add(command, TWIN_CLASS);
    for (guint i = 0; i < launch->arguments->len; i++)
        g_strv_builder_add(command, launch->arguments->pdata[i]);
    return g_strv_builder_end(command);
}

GStrv launch_environment(void) {
    GStrv environment = g_get_environ();
    for (const char *const *name = flag_variables; *name; name++)
        environment = g_environ_unsetenv(environment, *name);
    /* OpenJ9's log has local times with no zone. */
    return g_environ_setenv(environment, "TZ", "UTC", TRUE);
}

json_t *launch_ignored_variables(void) {
    json_t *names = json_array();
    for (const char *const *name = flag_variables; *name; name++)
        if (g_getenv(*name))
            json_array_append_new(names, json_string(*name));
    return names;
}

json_t *launch_files(const Launch *launch) {
    json_t *files = json_pack("{s:o}", TWIN_JAR, json_from_text(launch->jar));
    g_autofree char *library = jvm_library(launch->java, launch->flavour);
    const char *jvm = library ? library : launch->java;
    json_object_set_new(files, jvm, json_from_text(jvm));
    return files;
}
