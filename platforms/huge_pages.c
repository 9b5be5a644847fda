#include "platforms/huge_pages.h"

#include <string.h>

#include "platforms/probes/kernel_file.h"

/* Each file lists the choices, with the one in force in brackets. */
static bool allows(const char *file) {
    char text[KERNEL_LINE_BYTES];
    return kernel_file_text(HUGE_PAGES_FOLDER, file, "", text) && !strstr(text, "[never]") &&
           !strstr(text, "[deny]");
}

bool huge_pages_serve_private_memory(void) {
    return allows("/enabled");
}

bool huge_pages_serve_shared_memory(void) {
    return allows("/shmem_enabled");
}
