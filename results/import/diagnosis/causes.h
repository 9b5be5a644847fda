/* This sorts the causes of pauses, as each runtime names them. */
#pragma once

#include <stdbool.h>

typedef enum {
    CAUSE_OTHER,
    CAUSE_EXPLICIT,
    CAUSE_METASPACE,
    CAUSE_HUMONGOUS,
    CAUSE_TOOL
} CauseClass;

/* `cause` may be NULL. */
CauseClass cause_classify(const char *cause);

/* Returns whether a collection with this cause says nothing of how full the heap was. */
bool cause_is_forced(const char *cause);
