/* One section of a request as a product of axes: checked, counted, and walked point by point. */
#pragma once

#include "harness/plan/choice.h"
#include "harness/request/request.h"
#include "platforms/topology.h"

/* One combination. An axis that does not apply to it, or is left to the worker, is unset. */
typedef struct {
    const Section *section;
    const Choice *gc, *workload;
    const char *structure;    /* NULL: unset, and items too */
    uint64_t items, count;    /* 0: unset */
    const OptionValue *live;  /* NULL: unset */
    const HeapSpec *heap;     /* NULL for an unbounded collector */
    const char *threads_word; /* "cores" or "all" where threads came from one, or NULL */
    unsigned threads, gc_cpus;
    bool all_gc_cpus;   /* the planner then fills in gc_cpus */
    uint64_t rate;      /* 0: full speed */
    bool searches_rate; /* the search then fills in `rate`, for each of its trials */
    double deadline_s;  /* 0: unset */
    const char *scaling;
    const OptionValue *pin; /* NULL under --cpus */
    const GArray *cpus;
} MatrixPoint;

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
