#include "harness/runtimes/worker/jvm_flags.h"

#include <inttypes.h>

#include "harness/runtimes/jvm/jvms.h"
#include "platforms/huge_pages.h"
#include "results/base/values.h"

/* These would contradict the trial's settings. */
static void check_user_flag(const char *flag) {
    static const struct {
        const char *pattern, *remedy;
    } reserved[] = {
        {"^[^-]", "flags start with a dash"},
        {HEAP_FLAG, "use --heap"},
        {"^-XX:[-+]AlwaysPreTouch$", "use --pretouch"},
        {"^-XX:ActiveProcessorCount", "use --gc-cpus"},
        {COLLECTOR_FLAG, "use --gc"},
        {"^-Xlog:disable|^-Xverbosegclog", "pauses are read from the log; use --verbose-gc"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(reserved); i++)
        if (g_regex_match_simple(reserved[i].pattern, flag, G_REGEX_RAW, 0))
            reply_status("skipped", "%s can't be among the flags (%s)", flag, reserved[i].remedy);
}

GStrv jvm_flags_of_user(char *const *words, bool is_command) {
    const char *text = keys_text(words, "gc.flags");
    GStrv flags = NULL;
    g_autoptr(GError) error = NULL;
    if (!text)
        return g_new0(char *, 1);
    if (!g_shell_parse_argv(text, NULL, &flags, &error))
        reply_status("skipped", "the flags can't be read: %s", error->message);
    for (char **flag = flags; *flag; flag++)
        if (!is_command || !g_str_has_suffix(*flag, "AlwaysPreTouch"))
            check_user_flag(*flag);
    return flags;
}

static void add_size(GPtrArray *flags, const char *flag, uint64_t bytes) {
    const uint64_t kib = 1024;
    g_autofree char *size = value_format_size((bytes + kib - 1) / kib * kib);
    arguments_add(flags, "%s%s", flag, size);
}

bool jvm_flags_add_memory(GPtrArray *flags, char *const *words) {
    if (g_strcmp0(keys_text(words, "huge-pages"), "on") == 0) {
        if (g_strcmp0(keys_text(words, "gc"), "jvm-zgc") == 0 && !huge_pages_serve_shared_memory())
            reply_status("skipped", "ZGC's heap is shared memory, which gets no huge pages here "
                                    "(see shmem_enabled in " HUGE_PAGES_FOLDER ")");
        arguments_add(flags, "-XX:+UseTransparentHugePages");
    }
    uint64_t min_bytes = keys_number(words, "heap_min"), max_bytes = keys_heap_bytes(words);
    if (max_bytes == 0)
        return false;
    add_size(flags, "-Xms", min_bytes);
    add_size(flags, "-Xmx", max_bytes);
    return min_bytes == max_bytes;
}
