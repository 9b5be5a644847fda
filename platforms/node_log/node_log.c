/* A library that is preloaded into a command that runs under Node. V8 prints the lines of
 * --trace-gc to C's `stdout`, while a script writes to the descriptor itself. So this replaces that
 * stream by one that takes V8's lines to a file, and passes all else on. */
#include "platforms/node_log/node_log.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int log_fd = -1;

/* The stream has no buffer, so each call has the text of one printf. V8 starts a line with
 * "[PID:ISOLATE]", and may print the rest in further calls. */
static ssize_t route(void *cookie __attribute__((unused)), const char *text, size_t size) {
    static _Thread_local bool in_log_line;
    char start[sizeof "[-2147483648:0x"];
    size_t length = (size_t)snprintf(start, sizeof start, "[%d:0x", getpid());
    in_log_line |= size >= length && memcmp(text, start, length) == 0;
    ssize_t written = write(in_log_line ? log_fd : STDOUT_FILENO, text, size);
    in_log_line &= written <= 0 || text[written - 1] != '\n';
    return written < 0 ? 0 : written;
}

__attribute__((constructor)) static void start(void) {
    const char *folder = getenv(NODE_LOG_VARIABLE);
    if (!folder || !dlsym(RTLD_DEFAULT, "node_module_register"))
        return;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/gc-%d.log", folder, getpid());
    log_fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    FILE *router =
        log_fd < 0 ? NULL : fopencookie(NULL, "w", (cookie_io_functions_t){.write = route});
    if (router && setvbuf(router, NULL, _IONBF, 0) == 0)
        stdout = router;
}
