/* A score in words, as a table and as JSON. */
#pragma once

#include "results/analysis/score.h"
#include "results/output/table.h"

/* Returns the sentences that give the score, and say whether to trust it. */
char *score_sentence(const Score *score, const Folder *folder);
Table *score_table(const Score *score, const Folder *folder);
json_t *score_json(const Score *score, const Folder *folder);
/* Adds a flat object for each part, and one for the whole score. */
void score_add_rows(json_t *rows, const Score *score, const Folder *folder);

/* Puts the score of each folder that has one. */
void score_put_all(Page *page, const Summary *summary);
