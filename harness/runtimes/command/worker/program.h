/* What an executable's own file tells of how it gets its memory. */
#pragma once

#include <stdbool.h>

typedef struct {
    bool is_elf;
    bool is_static; /* no dynamic linker runs, so nothing can be preloaded */
    bool is_go;
    bool calls_new;         /* C++'s operator new, from a library */
    const char *own_malloc; /* names an allocator that is linked into it, or is NULL */
} Program;

/* Returns the path of a command's program, or NULL if there is none. */
char *program_find(const char *name, const char *directory);

Program program_inspect(const char *path);
