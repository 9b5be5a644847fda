/* Log services export each line in an envelope: a JSON object or a row of CSV, whose other fields
 * say which program wrote it. */
#pragma once

#include "results/import/unwrap/lines.h"

/* Receives the text of one envelope, which may be several lines. `origin` names its writer, and is
 * empty where the envelope does not. Returns false to stop the reading. */
typedef bool MessageVisitor(void *data, const char *origin, const char *text);

typedef enum { FIELD_OTHER, FIELD_ORIGIN, FIELD_MESSAGE } FieldUse;

/* Tells what a field or column holds, from its name. */
FieldUse envelope_field_use(const char *name);

/* Adds a field's value to the name of a writer. */
void envelope_add_origin(GString *origin, const char *value);

/* Returns whether the text starts a JSON document, rather than a log with an object on each line.
 */
bool envelope_is_json_document(const char *text);
bool envelope_read_json_document(Lines *lines, MessageVisitor *visit, void *data, GError **error);
/* Returns false, having visited nothing, if the line is not JSON. */
bool envelope_read_json_line(const char *line, MessageVisitor *visit, void *data);

/* Returns the separator of the CSV export that the text starts, or 0 if it starts none. */
char envelope_csv_separator(const char *text);
bool envelope_read_csv(Lines *lines, char separator, MessageVisitor *visit, void *data,
                       GError **error);
