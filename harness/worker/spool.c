#include "harness/worker/spool.h"

#include "harness/worker/json.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static _Noreturn void fail(void) {
    answer_status("crash", "the trial's events could not be kept: %m");
}

void spool_open(spool *log) {
    memset(log, 0, sizeof *log);
    if ((log->fd = memfd_create("events", MFD_CLOEXEC)) < 0)
        fail();
}

static void flush(spool *log) {
    if (write(log->fd, log->buffer, log->buffered_bytes) != (ssize_t)log->buffered_bytes)
        fail();
    log->written_bytes += log->buffered_bytes;
    log->buffered_bytes = 0;
}

void spool_append(spool *log, const void *entry, size_t bytes) {
    if (log->buffered_bytes + bytes > sizeof log->buffer)
        flush(log);
    memcpy(log->buffer + log->buffered_bytes, entry, bytes);
    log->buffered_bytes += bytes;
}

void *spool_contents(spool *log, size_t *bytes) {
    flush(log);
    *bytes = log->written_bytes;
    if (*bytes == 0)
        return log->buffer;
    void *contents = mmap(NULL, *bytes, PROT_READ | PROT_WRITE, MAP_SHARED, log->fd, 0);
    if (contents == MAP_FAILED)
        fail();
    return contents;
}
