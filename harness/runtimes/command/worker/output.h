/* Reads what a process wrote to a file from child_file(). A pattern of NULL matches no line. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Returns the lines that match the pattern, or with `wanted` false the others. Only the last
 * `most_bytes` of them are sure to be kept. */
char *output_pick(int file, const char *pattern, bool wanted, size_t most_bytes);
/* Returns the SHA-256 of the lines that don't match the pattern. */
char *output_digest(int file, const char *ignored);
