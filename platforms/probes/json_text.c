#include "platforms/probes/json_text.h"

#include <stddef.h>

/* The length of the well-formed multi-byte sequence at `text`, by RFC 3629; 0 if there is none. */
static size_t sequence_length(const unsigned char *text) {
    unsigned lead = text[0];
    if (lead < 0xC2 || lead > 0xF4)
        return 0;
    unsigned low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    unsigned high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (text[1] < low || text[1] > high)
        return 0;
    size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    for (size_t i = 2; i < length; i++)
        if ((text[i] & 0xC0) != 0x80)
            return 0;
    return length;
}

/* Returns how many bytes it took. */
static size_t write_character(FILE *out, const unsigned char *text) {
    size_t length = *text < 0x80 ? 1 : sequence_length(text);
    if (length == 0) {
        fputs("\\ufffd", out);
        return 1;
    }
    if (*text == '"' || *text == '\\')
        fprintf(out, "\\%c", *text);
    else if (*text < ' ')
        fprintf(out, "\\u%04x", *text);
    else
        fwrite(text, 1, length, out);
    return length;
}

void json_text_write(FILE *out, const char *text) {
    if (!text) {
        fputs("null", out);
        return;
    }
    fputc('"', out);
    for (const unsigned char *next = (const unsigned char *)text; *next;)
        next += write_character(out, next);
    fputc('"', out);
}
