/* Writes pauses.csv and trace.csv, a row at a time. */
#pragma once

#include "results/events/pauses.h"
#include "results/events/trace.h"

typedef struct EventWriter EventWriter;

/* Makes both files in a trial's folder, with their headers. */
EventWriter *event_writer_open(const char *trial_dir, GError **error);

void event_writer_add_pause(EventWriter *writer, const Pause *pause);
void event_writer_add_point(EventWriter *writer, const TracePoint *point);

/* Frees the writer. Fails if any row could not be written. */
gboolean event_writer_close(EventWriter *writer, GError **error);
