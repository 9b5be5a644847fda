/* Reads the text files of /proc and /sys without malloc. A file is named by a folder, which may be
 * empty, and a path that starts with a slash. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Longer lines are cut to this. */
enum { KERNEL_LINE_BYTES = 4096 };

/* Returns true to go on to the next line. */
typedef bool kernel_line_visitor(char *line, void *context);

/* Returns false if the file can't be read. */
bool kernel_file_lines(const char *folder, const char *path, kernel_line_visitor *visit,
                       void *context);

/* Copies what follows `key` and any colon and blanks, on the first line that starts with that word.
 * The empty key matches the first line. */
bool kernel_file_text(const char *folder, const char *path, const char *key,
                      char text[KERNEL_LINE_BYTES]);

/* Reads the number that starts word `index`, from 0, of the text that follows `key`. */
bool kernel_file_number(const char *folder, const char *path, const char *key, unsigned index,
                        uint64_t *number);

/* The decimal number that starts word `index` of `text`. */
bool kernel_text_number(const char *text, unsigned index, uint64_t *number);
