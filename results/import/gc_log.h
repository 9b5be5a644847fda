/* A GcLog reads the logs of HotSpot, J9, JRockit, Go and V8.
 *
 *     g_autoptr(GcLog) log = gc_log_new();
 *     if (gc_log_read_file(log, path, &error))    // once for each file, in any order
 *         runs = gc_log_runs(log);
 */
#pragma once

#include "results/import/parsing/jvm_run.h"

typedef struct GcLog GcLog;

GcLog *gc_log_new(void);
void gc_log_free(GcLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GcLog, gc_log_free)

/* Streams a file, an archive or a folder; "-" is standard input. Fails if it can't be read, passes
 * a limit, or mixes processes that can't be told apart. A file that holds no GC log adds no run. */
gboolean gc_log_read_file(GcLog *log, const char *path, GError **error);

/* Reads a file's contents, as gc_log_read_file() would. */
gboolean gc_log_read_bytes(GcLog *log, const char *name, const void *bytes, size_t size,
                           GError **error);

/* Ends the reading: joins the files of each JVM run, and returns the JvmRuns, which the log owns.
 * A JVM that started and never collected is a run without events. */
const GPtrArray *gc_log_runs(GcLog *log);

/* Ends the reading, and returns the names of the files that gave no run, or with `events` no run
 * that has events. The newest file of a rotated log is often empty, so it counts with the others.
 */
GPtrArray *gc_log_files_without(GcLog *log, bool events);

/* Returns messages for the user, such as that a gzip file ends early. Runs list unread pauses. */
const GPtrArray *gc_log_warnings(const GcLog *log);
