#include "platforms/probes/kernel_file.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BLANKS " \t"

static bool visit_lines(int descriptor, kernel_line_visitor *visit, void *context) {
    char block[KERNEL_LINE_BYTES], line[KERNEL_LINE_BYTES];
    size_t length = 0;
    ssize_t got;
    while ((got = TEMP_FAILURE_RETRY(read(descriptor, block, sizeof block))) > 0) {
        for (ssize_t i = 0; i < got; i++) {
            if (block[i] == '\n') {
                line[length] = '\0';
                length = 0;
                if (!visit(line, context))
                    return true;
            } else if (length < sizeof line - 1) {
                line[length++] = block[i];
            }
        }
    }
    line[length] = '\0';
    if (got == 0 && length > 0)
        visit(line, context);
    return got == 0;
}

bool kernel_file_lines(const char *folder, const char *path, kernel_line_visitor *visit,
                       void *context) {
    char name[PATH_MAX];
    if (snprintf(name, sizeof name, "%s%s", folder, path) >= (int)sizeof name)
        return false;
    int descriptor = open(name, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool readable = visit_lines(descriptor, visit, context);
    close(descriptor);
    return readable;
}

typedef struct {
    const char *key;
    char *text;
    bool found;
} key_search;

static bool look_for_key(char *line, void *context) {
    key_search *search = context;
    size_t length = strlen(search->key);
    if (strncmp(line, search->key, length) != 0)
        return true;
    size_t gap = strspn(line + length, ":" BLANKS);
    if (length > 0 && gap == 0)
        return true;
    snprintf(search->text, KERNEL_LINE_BYTES, "%s", line + length + gap);
    search->found = true;
    return false;
}

bool kernel_file_text(const char *folder, const char *path, const char *key,
                      char text[KERNEL_LINE_BYTES]) {
    key_search search = {.key = key, .text = text};
    return kernel_file_lines(folder, path, look_for_key, &search) && search.found;
}

bool kernel_file_number(const char *folder, const char *path, const char *key, unsigned index,
                        uint64_t *number) {
    char text[KERNEL_LINE_BYTES];
    return kernel_file_text(folder, path, key, text) && kernel_text_number(text, index, number);
}

bool kernel_text_number(const char *text, unsigned index, uint64_t *number) {
    text += strspn(text, BLANKS);
    for (unsigned i = 0; i < index; i++) {
        text += strcspn(text, BLANKS);
        text += strspn(text, BLANKS);
    }
    if (!isdigit((unsigned char)*text))
        return false;
    *number = strtoull(text, NULL, 10);
    return true;
}
