/* A log that may grow without bound during a trial. It passes through one small buffer into a file
 * in memory, so it adds nothing to the resident size and takes no page faults. */
#pragma once

#include <stddef.h>

typedef struct spool {
    int fd;
    size_t buffered_bytes, written_bytes;
    char buffer[16384];
} spool;

/* Each answers `error` if the system refuses. */
void spool_open(spool *log);
void spool_append(spool *log, const void *entry, size_t bytes);
/* Everything that was appended. */
void *spool_contents(spool *log, size_t *bytes);
