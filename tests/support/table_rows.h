/* Small result folders that are written as rows, and checks of the rows that come out. */
#pragma once

#include <jansson.h>

/* Writes a folder with three equal repetitions of each row, or one for each of its "walls". A row
 * holds what differs from a plain trial. With "in_rounds", each repetition has its `rep`. `rows`
 * ends with NULL. */
void write_rows(const char *path, const char *const *rows);
#define FOLDER(path, ...) write_rows(path, (const char *[]){__VA_ARGS__, NULL})

/* The values of the space-separated `keys` in each row: "a 1; b null". */
void assert_rows(const json_t *rows, const char *keys, const char *expected);
