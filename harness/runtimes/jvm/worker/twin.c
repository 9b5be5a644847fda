#include "harness/runtimes/jvm/worker/twin.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "platforms/probes/binding.h"
#include "results/base/json_text.h"

#define EVENT_PREFIX "gcstress "
enum { CHATTER_BYTES = 1500, READ_BYTES = 65536 };

typedef struct {
    pid_t worker;
    const GArray *cpus;
} Parent;

static void set_up_child(gpointer data) {
    static const char unpinned[] = "the trial's CPUs can't be used\n";
    const Parent *parent = data;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    if (getppid() != parent->worker)
        _exit(EXIT_FAILURE);
    const GArray *cpus = parent->cpus;
    if (cpus->len > 0 && !binding_pin_thread(&g_array_index(cpus, unsigned, 0), cpus->len))
        _exit(write(STDOUT_FILENO, unpinned, sizeof unpinned - 1) > 0 ? EXIT_FAILURE : 2);
}

/* The first line of the text that has the pattern, or NULL. */
static char *find_line(const char *text, const char *pattern) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        if (g_regex_match_simple(pattern, *line, G_REGEX_RAW | G_REGEX_CASELESS, 0))
            return g_strdup(*line);
    return NULL;
}

static int reap(const Twin *twin) {
    int status = 0;
    waitpid(twin->pid, &status, 0);
    if (twin->on_end)
        twin->on_end(twin->on_end_data);
    return status;
}

static _Noreturn void explain_end(Twin *twin) {
    static const char heap_too_small[] =
        "OutOfMemoryError(?!.*(native thread|create a thread|direct buffer))|"
        "too small (maximum|initial) heap|(heap|-Xm[sx]).* too (small|low)|"
        "GC triggered before VM init|Invalid -Xm[sx] option";
    int status = reap(twin);
    char *chatter = g_strstrip(g_strconcat(twin->chatter->str, twin->unread->str, NULL));
    char *line = find_line(chatter, heap_too_small);
    if (line)
        reply_status("oom", "%s", line);
    if (twin->hello || WIFSIGNALED(status))
        reply_crash("the JVM %s %d: %s",
                    WIFSIGNALED(status) ? "died of signal" : "exited with status",
                    WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status), chatter);

    char *too_old = jvm_why_too_old(twin->launch->java);
    if (too_old)
        reply_status("skipped", "%s", too_old);
    if (find_line(chatter, "Unrecognized option: -X(dump|gcpolicy)"))
        launch_refuse_flavour(twin->launch);
    reply_status("skipped", "%s does not start like this: %s", twin->launch->java,
                 *chatter ? g_strdelimit(chatter, "\n", ' ') : "it ends without a word");
}

/* "   size_t MaxHeapSize    = 67108864    {product} {command line}" */
static bool note_setting(Twin *twin, const char *line) {
    static GRegex *pattern;
    if (!pattern)
        pattern = g_regex_new("^ *\\w+ (\\w+) += (.*?) *\\{[^{}]*\\} \\{([^{}]*)\\}$", G_REGEX_RAW,
                              0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (twin->hello || !g_regex_match(pattern, line, 0, &match))
        return g_str_equal(line, "[Global flags]");
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    if (!g_str_equal(parts[3], "default")) {
        json_t *value = json_loads(parts[2], JSON_DECODE_ANY, NULL);
        json_object_set_new(twin->settings, parts[1], value ? value : json_from_text(parts[2]));
    }
    return true;
}

static void note_chatter(Twin *twin, const char *line) {
    if (!*line || note_setting(twin, line))
        return;
    g_string_append_printf(twin->chatter, "%s\n", line);
    if (twin->chatter->len > CHATTER_BYTES)
        g_string_erase(twin->chatter, 0, (gssize)(twin->chatter->len - CHATTER_BYTES));
}

/* False at the end of the output. */
static bool read_more(Twin *twin) {
    char bytes[READ_BYTES];
    ssize_t got = read(twin->output, bytes, sizeof bytes);
    if (got > 0)
        g_string_append_len(twin->unread, bytes, got);
    return got > 0 || (got < 0 && errno == EINTR);
}

/* NULL if no whole line has come. */
static char *take_line(Twin *twin) {
    const char *end = memchr(twin->unread->str, '\n', twin->unread->len);
    if (!end)
        return NULL;
    char *line = g_strndup(twin->unread->str, (gsize)(end - twin->unread->str));
    g_string_erase(twin->unread, 0, end - twin->unread->str + 1);
    return line;
}

json_t *twin_await(Twin *twin, const char *event, int timeout_ms) {
    g_autofree char *prefix = g_strconcat(EVENT_PREFIX, event, " ", NULL);
    for (;;) {
        g_autofree char *line = take_line(twin);
        if (line && g_str_has_prefix(line, EVENT_PREFIX)) {
            json_t *members =
                g_str_has_prefix(line, prefix) ? json_loads(line + strlen(prefix), 0, NULL) : NULL;
            if (!members)
                reply_crash("the twin should have said %s, and said: %.200s", event, line);
            return members;
        }
        if (line)
            note_chatter(twin, line);
        else if (poll(&(struct pollfd){twin->output, POLLIN, 0}, 1, timeout_ms) == 0)
            return NULL;
        else if (!read_more(twin))
            explain_end(twin);
    }
}

/* A JVM that has gone is found out by the next twin_await. */
static void send_byte(const Twin *twin, char byte) {
    if (write(twin->input, &byte, 1) < 0 && errno != EPIPE)
        reply_crash("cannot write to the JVM: %s", g_strerror(errno));
}

void twin_answer(const Twin *twin, bool yes) {
    send_byte(twin, yes ? 'y' : 'n');
}

Twin *twin_start(const Launch *launch, int shared_fd) {
    Twin *twin = g_new(Twin, 1);
    *twin = (Twin){.launch = launch,
                   .unread = g_string_new(NULL),
                   .chatter = g_string_new(NULL),
                   .settings = json_object()};
    g_auto(GStrv) command = launch_command(launch), environment = launch_environment();
    g_autoptr(GError) error = NULL;
    if (!g_spawn_async_with_pipes_and_fds(
            NULL, (const char *const *)command, (const char *const *)environment,
            G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES, set_up_child,
            &(Parent){getpid(), launch->cpus}, -1, -1, -1, &shared_fd, &(int){LOG_FD},
            shared_fd < 0 ? 0 : 1, &twin->pid, &twin->input, &twin->output, NULL, &error))
        reply_status("skipped", "%s", error->message);

    /* OpenJ9 ignores HotSpot's flags, and would run its own collector under the other's name. */
    twin->hello = twin_await(twin, "hello", -1);
    if ((strstr(member_text(twin->hello, "name"), "J9") != NULL) != (launch->flavour == &OPENJ9))
        launch_refuse_flavour(launch);
    twin_answer(twin, true);
    return twin;
}

void twin_join(Twin *twin) {
    send_byte(twin, 'q');
    while (read_more(twin))
        g_string_truncate(twin->unread, 0);
    reap(twin);
}
