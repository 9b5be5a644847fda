/* From bytes that a user or another program wrote, to JSON. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* A JSON string, in which bytes that are not UTF-8 have become U+FFFD; null for NULL. */
static inline json_t *json_from_text(const char *text) {
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}
