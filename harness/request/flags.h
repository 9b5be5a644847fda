/* A command line, as the text of each option of a table. */
#pragma once

#include "harness/request/option.h"

typedef struct {
    char
        *text[MAX_OPTIONS]; /* NULL for a flag that was not given, and "on" for a switch that was */
    char *suite;
} Flags;

/* Returns the operands, as command_parse() does. A list that is given twice grows, and of any other
 * flag the last counts. */
GStrv flags_collect(Flags *flags, const OptionTable *table, int argc, char **argv,
                    const char *operand_names, const char *summary, GError **error);
void flags_clear(Flags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)
