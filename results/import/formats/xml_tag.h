/* These read the name and attributes of one XML tag in place. A `key` is an attribute's name with
 * the space before it and the sign after it, such as " id=". */
#pragma once

#include "results/import/parsing/scan.h"

/* The attributes run from the end of the tag's name to its '>'. */
typedef struct {
    const char *start, *end;
} XmlAttributes;

/* `at` follows the '<'. */
const char *xml_end_of_name(const char *at);

/* Returns where the attribute's value starts, or NULL. */
const char *xml_attribute(XmlAttributes all, const char *key);
bool xml_attribute_is(XmlAttributes all, const char *key, const char *text);
bool xml_attribute_ms(XmlAttributes all, const char *key, gint64 *length_ns);
bool xml_attribute_integer(XmlAttributes all, const char *key, gint64 *number);
/* Returns NAN if the attribute is missing or is not a whole number. */
double xml_attribute_bytes(XmlAttributes all, const char *key);
