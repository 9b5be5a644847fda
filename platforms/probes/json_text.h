#pragma once

#include <stdio.h>

/* Writes a JSON string, or null for NULL. Bytes that are not UTF-8 become U+FFFD. */
void json_text_write(FILE *out, const char *text);
