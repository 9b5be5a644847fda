#include "results/output/latex.h"

#include <stdbool.h>
#include <string.h>

/* Brackets and stars could be taken as arguments of the \\ before them, and two dashes or commas
 * would become one sign. */
static const char ESCAPED[] = "#$%&_{}", GROUPED[] = "[]*-,";

static const struct {
    gunichar character;
    const char *command;
} COMMANDS[] = {
    {'\\', "\\textbackslash{}"},
    {'^', "\\textasciicircum{}"},
    {'~', "\\textasciitilde{}"},
    {'<', "\\textless{}"},
    {'>', "\\textgreater{}"},
    {'|', "\\textbar{}"},
    {'`', "\\textasciigrave{}"},
    {'\'', "\\textquotesingle{}"},
    {'"', "\\texttt{\\char34}"},
    {0xd7, "$\\times$"},
    {0xb7, "$\\cdot$"},
    {0xb5, "\\textmu{}"},
    {0x2013, "--"},
    {0x2026, "\\dots{}"},
};

/* pdfLaTeX stops at a letter that its default fonts lack, so any beyond the accented Latin ones is
 * given by its number. */
static void append_character(GString *out, gunichar character, char next) {
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        if (COMMANDS[i].character == character) {
            g_string_append(out, COMMANDS[i].command);
            return;
        }
    }
    bool is_accented = character >= 0xc0 && character <= 0xff && (character | 0x20) != 0xf0 &&
                       (character | 0x20) != 0xfe;
    if (character >= 0x80 && !is_accented)
        g_string_append_printf(out, "\\textless{}U+%04X\\textgreater{}", character);
    else if (character < 0x80 && strchr(ESCAPED, (char)character))
        g_string_append_printf(out, "\\%c", (char)character);
    else if (character < 0x80 && strchr(GROUPED, (char)character) &&
             (strchr("[]*", (char)character) || next == (char)character))
        g_string_append_printf(out, "{%c}", (char)character);
    else
        g_string_append_unichar(out, character);
}

void latex_append(GString *out, const char *text) {
    for (; *text; text = g_utf8_next_char(text))
        append_character(out, g_utf8_get_char(text), *g_utf8_next_char(text));
}
