/* This classifies the names that follow a '[' inside a record of HotSpot's legacy format. */
#pragma once

#include "results/import/parsing/scan.h"

typedef enum {
    BRACKET_OTHER,
    BRACKET_RECORD,
    BRACKET_INNER_RECORD, /* the young collection that CMS can run inside its remark */
    BRACKET_PHASE,
    BRACKET_YOUNG,
    BRACKET_OLD,
    BRACKET_PS_YOUNG, /* Parallel's generations have no length of their own */
    BRACKET_PS_OLD,
} Bracket;

typedef struct {
    const char *prefix;
    Bracket bracket;
    const char *collector;
} BracketName;

/* Never returns NULL: an unknown name is BRACKET_OTHER. */
const BracketName *bracket_find(const char *name);

/* Updates the run's collector from a name whose `collector` is not NULL. */
void bracket_refine_collector(JvmRun *run, const BracketName *name);
