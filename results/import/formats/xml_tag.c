#include "results/import/formats/xml_tag.h"

const char *xml_end_of_name(const char *at) {
    at += *at == '/';
    while (g_ascii_isalnum(*at) || *at == '-' || *at == '_')
        at++;
    return at;
}

const char *xml_attribute(XmlAttributes all, const char *key) {
    for (const char *at = all.start; at < all.end && (at = memchr(at, ' ', (size_t)(all.end - at)));
         at++) {
        const char *value = at;
        if (scan_text(&value, key) && (*value == '"' || *value == '\''))
            return value + 1;
    }
    return NULL;
}

static bool ends_value(const char *at) {
    return *at == '"' || *at == '\'';
}

bool xml_attribute_is(XmlAttributes all, const char *key, const char *text) {
    const char *value = xml_attribute(all, key);
    return value && scan_text(&value, text) && ends_value(value);
}

bool xml_attribute_ms(XmlAttributes all, const char *key, gint64 *length_ns) {
    const char *value = xml_attribute(all, key);
    return value && scan_decimal(&value, NS_PER_MS, length_ns) && ends_value(value);
}

bool xml_attribute_integer(XmlAttributes all, const char *key, gint64 *number) {
    const char *value = xml_attribute(all, key);
    return value && scan_integer(&value, number) && ends_value(value);
}

double xml_attribute_bytes(XmlAttributes all, const char *key) {
    gint64 bytes;
    return xml_attribute_integer(all, key, &bytes) ? (double)bytes : NAN;
}
