/* What a request comes to on this machine. */
#pragma once

#include "harness/plan/plan.h"

typedef struct {
    topology *machine;
    char *events; /* the counter plan; "" for none */
    Workers *workers;
    Plan *plan;
} Setup;

/* `setup` starts zeroed. `earlier` is the manifest of the run that is being resumed, or NULL. */
bool setup_make(Setup *setup, const Request *request, PlanPurpose purpose, const json_t *earlier,
                GError **error);
/* Tells the user what can't be counted or run. Fails under --require-counters. */
bool setup_review(const Setup *setup, const Request *request, GError **error);
void setup_clear(Setup *setup);
