/* These put a log's stored findings into words, for the terminal and for the report alike. */
#pragma once

#include "results/folder/trial.h"
#include "results/output/page.h"

/* Returns a title such as "Memory is leaking (leak; 41% of the paused time)". */
char *diagnosis_title(const json_t *finding);

/* Returns the sentence for one item of a trial's `unchecked`. */
char *diagnosis_unchecked(const json_t *item);

/* Returns a sentence with the rates and the stops that the log gives, or NULL if it gives none. */
char *diagnosis_rates(const Trial *trial);

/* Returns a name for the run, such as "gc.log, run 2 (web-1)". */
char *diagnosis_run_name(const Trial *trial);

void diagnosis_put_finding(Page *page, const json_t *finding);

/* Puts the findings of each run in a folder. */
void diagnosis_put_folder(Page *page, const Folder *folder);
