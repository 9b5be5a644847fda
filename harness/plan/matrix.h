/* One section of a request as a product of axes: checked, counted, and walked point by point. */
#pragma once

#include "harness/plan/choice.h"
#include "harness/request/run_options.h"
#include "platforms/topology.h"
#include "results/folder/fields.h"

/* One value of an axis. All is zero where the axis is not set. */
typedef struct {
    const OptionValue *from; /* the item of the option's list that it comes from */
    uint64_t number;
    const char *word; /* one of the option's words, such as "all", or NULL */
} AxisValue;

/* One combination. An axis that does not apply to it, or is left to the worker, is unset. */
typedef struct {
    const Section *section;
    const Choice *gc, *workload;
    const Worker *worker;  /* runs that workload on that collector */
    const char *structure; /* NULL where the workload has none, and then items is unset too */
    const HeapSpec *heap;  /* NULL for an unbounded collector */
    AxisValue values[AXIS_TOTAL]; /* of the other axes, as they were asked for */

    unsigned threads;
    unsigned gc_cpus;   /* for "all", the planner fills this in */
    uint64_t rate;      /* 0 for full speed */
    bool searches_rate; /* the search then fills in `rate`, for each of its trials */
    double deadline_s;  /* 0 where there is none */
    const GArray *cpus;
} MatrixPoint;

/* Whether it runs a user's command, which then stands in `workload`. */
static inline bool point_is_command(const MatrixPoint *point) {
    return point->section->settings[OPTION_COMMAND] != NULL;
}

/* The option of `run` that sets an axis. */
OptionId axis_option(AxisId axis);

typedef struct Matrix Matrix;

/* Checks every name in the section, and expands nothing. With `one_heap`, only the first --heap
 * counts. */
Matrix *matrix_new(const Section *section, const Workers *workers, const topology *machine,
                   const char *directory, bool one_heap, GError **error);
void matrix_free(Matrix *matrix);

double matrix_size(const Matrix *matrix);

/* Calls `visit` for each point, until it fails. The point's pointers live as long as the matrix. */
typedef bool MatrixVisitor(const MatrixPoint *point, void *data, GError **error);
bool matrix_walk(const Matrix *matrix, MatrixVisitor *visit, void *data, GError **error);
