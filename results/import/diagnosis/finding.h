/* These are the faults that a log can show, and what the rules that look for them share. */
#pragma once

#include "results/import/diagnosis/growth.h"

#include <jansson.h>

typedef enum {
    FAULT_LEAK,
    FAULT_HEAP_TOO_SMALL,
    FAULT_EXPLICIT_GC,
    FAULT_METASPACE,
    FAULT_HUMONGOUS,
    FAULT_CONCURRENT_FAILURE,
    FAULT_PREMATURE_PROMOTION,
    FAULT_CPU_STARVED,
    FAULT_SLOW_SAFEPOINTS,
    FAULT_COUNT,
} Fault;

typedef struct {
    const char *id, *title;
} FaultName;
extern const FaultName FAULT_NAMES[FAULT_COUNT];

/* A Symptom is what a rule found. It has no evidence if the rule found nothing. */
typedef struct {
    GString *evidence; /* sentences */
    json_t *figures;   /* the numbers in them, by name */
    double share;      /* of the time in pauses and stalls */
} Symptom;

typedef struct {
    History history;
    Growth growth;
    Symptom symptoms[FAULT_COUNT];
} Examination;

/* Marks the fault as found, with `paused_ns` of the paused time as its share. */
Symptom *symptom_start(Examination *self, Fault fault, double paused_ns);

/* Adds to the evidence. In `format`, each {NAME} takes a double, which is also kept as the figure
 * of that name, and whose unit the name's ending gives. Each {} takes a string. */
void symptom_say(Symptom *self, const char *format, ...);
