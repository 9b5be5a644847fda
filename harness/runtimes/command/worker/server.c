#include "harness/runtimes/command/worker/server.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "platforms/probes/clock.h"
#include "platforms/probes/kernel_file.h"
#include "platforms/threads.h"

#define POLL_NS (NS_PER_S / 200)

typedef struct {
    GHashTable *sockets; /* the inodes of the server's, as text */
    unsigned state_word, inode_word;
    const char *listening; /* the text of that state */
    bool is_found;
} Table;

static bool find_listener(char *line, void *data) {
    Table *table = data;
    g_auto(GStrv) words = g_regex_split_simple(" +", g_strchug(line), G_REGEX_RAW, 0);
    table->is_found = g_strv_length(words) > table->inode_word &&
                      g_str_equal(words[table->state_word], table->listening) &&
                      g_hash_table_contains(table->sockets, words[table->inode_word]);
    return !table->is_found;
}

static void add_sockets(pid_t process, GHashTable *sockets) {
    static const char PREFIX[] = "socket:[";
    g_autofree char *path = g_strdup_printf("/proc/%d/fd", process);
    g_autoptr(GDir) files = g_dir_open(path, 0, NULL);
    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *link = g_build_filename(path, name, NULL),
                        *target = g_file_read_link(link, NULL);
        if (target && g_str_has_prefix(target, PREFIX))
            g_hash_table_add(
                sockets, g_strndup(target + strlen(PREFIX), strlen(target) - strlen(PREFIX) - 1));
    }
}

/* proc_net(5) describes the tables. A UDP socket that is bound and not connected has the state 07,
 * and a listening Unix socket the flags 00010000. */
static bool is_listening(void) {
    static const struct {
        const char *file, *listening;
        unsigned inode_word;
    } TABLES[] = {{"/tcp", "0A", 9},
                  {"/tcp6", "0A", 9},
                  {"/udp", "07", 9},
                  {"/udp6", "07", 9},
                  {"/unix", "00010000", 6}};
    g_autoptr(GHashTable) sockets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) processes = process_descendants(getpid(), children_helpers());
    for (guint i = 0; i < processes->len; i++)
        add_sockets(g_array_index(processes, pid_t, i), sockets);
    for (size_t i = 0; g_hash_table_size(sockets) > 0 && i < G_N_ELEMENTS(TABLES); i++) {
        Table table = {sockets, 3, TABLES[i].inode_word, TABLES[i].listening, false};
        kernel_file_lines("/proc/net", TABLES[i].file, find_listener, &table);
        if (table.is_found)
            return true;
    }
    return false;
}

bool server_is_running(const Child *server) {
    return !server->has_ended ||
           (server->status == 0 && process_signal_descendants(getpid(), children_helpers(), 0) > 0);
}

bool server_await_listening(const Child *server, Watch *watch) {
    uint64_t deadline_ns = clock_now_ns() + SERVER_PATIENCE_S * NS_PER_S;
    while (server_is_running(server) && clock_now_ns() < deadline_ns) {
        if (is_listening())
            return true;
        watch_await(watch, clock_now_ns() + POLL_NS);
    }
    return false;
}

static uint64_t read_cpu_ns(void) {
    uint64_t sum_ns = 0;
    g_autoptr(GArray) processes = process_descendants(getpid(), children_helpers());
    for (guint i = 0; i < processes->len; i++) {
        ProcessUsage usage = {0};
        process_read_usage(g_array_index(processes, pid_t, i), &usage);
        sum_ns += usage.cpu_ns + usage.children_cpu_ns;
    }
    return sum_ns;
}

/* A server that polls is never calm, so the wait has a limit. */
void server_await_calm(Watch *watch) {
    enum { MOST_WINDOWS = 300, CALM_SHARE = 10 };
    const uint64_t window_ns = NS_PER_S / 10;
    for (int window = 0; window < MOST_WINDOWS; window++) {
        uint64_t before_ns = read_cpu_ns(), end_ns = clock_now_ns() + window_ns;
        while (clock_now_ns() < end_ns)
            watch_await(watch, end_ns);
        if (read_cpu_ns() < before_ns + window_ns / CALM_SHARE)
            return;
    }
}

void server_stop(void) {
    const uint64_t grace_ns = 10 * NS_PER_S;
    uint64_t deadline_ns = clock_now_ns() + grace_ns;
    for (int signal_number = SIGTERM;
         process_signal_descendants(getpid(), children_helpers(), signal_number) > 0 &&
         clock_now_ns() < deadline_ns;
         signal_number = 0)
        children_await(POLL_NS);
}
