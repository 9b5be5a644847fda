/* Text as LaTeX prints it. */
#pragma once

#include <glib.h>

/* `text` is valid UTF-8 on one line. */
void latex_append(GString *out, const char *text);
