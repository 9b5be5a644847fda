/* Output for programs: JSON objects of the same shape, as a JSON array or as CSV. */
#pragma once

#include "results/analysis/configuration.h"
#include "results/analysis/judgement.h"

#include <jansson.h>

/* Null for NAN and infinity, and an integer where the number is whole. */
json_t *rows_number(double value);
/* Null for NULL. */
json_t *rows_string(const char *text);

/* Sets NAME, NAME_low and NAME_high. */
void rows_set_estimate(json_t *row, const char *name, Estimate estimate);

/* Sets verdict and more_reps. */
void rows_set_judgement(json_t *row, Judgement judgement);

/* A new row with the settings that were asked for. */
json_t *rows_request_of(const Configuration *configuration);

/* In ASCII, so that it is safe on a terminal. */
void rows_append_json(GString *out, const json_t *value, size_t flags);

/* Whole. For CSV, `rows` is an array of flat objects. */
char *rows_render(const json_t *rows, gboolean csv);

/* A line of the row's keys, or of its values. The members of an object named in `spread` become
 * columns of their own, with dotted names; other objects and arrays are written as JSON. */
void rows_append_csv(GString *out, json_t *row, const char *const *spread, gboolean header);
