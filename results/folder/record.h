/* Reading and writing the fields of a trial's record, or of a worker's answer, as a JSON object. */
#pragma once

#include "results/folder/fields.h"

#include <jansson.h>

/* The value, borrowed; NULL where it is null. */
json_t *record_get(const json_t *record, const Field *field);
/* NAN where it is null. */
double record_number(const json_t *record, const Field *field);
bool record_text_is(const json_t *record, const Field *field, const char *text);

/* Takes the value, which may be NULL for null. A value replaces any reason for having none. */
void record_put(json_t *record, const Field *field, json_t *value);
/* Writes counts and sizes as integers, and leaves out a number that is not finite. */
void record_put_number(json_t *record, const Field *field, double value);
/* Makes the field null for this reason, whatever it was. */
void record_put_null(json_t *record, const Field *field, const char *reason);

/* Makes one event null in an object such as `counters`, if it is there. */
void record_drop_count(json_t *counters, const char *event, const char *reason);

/* The three below never overrule a value or an earlier reason, since a worker or a log's parser
 * knows best what its own files lack. A NULL reason does nothing. */
void record_explain(json_t *record, const Field *field, const char *reason);
/* Explains every field that needs any of these. */
void record_lacks(json_t *record, Needs needs, const char *reason);
/* Puts a derived number, or the reason where it is not finite. */
void record_derive(json_t *record, const Field *field, double value, const char *reason_if_unknown);
