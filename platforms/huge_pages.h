/* What the kernel allows of transparent huge pages. Documentation/admin-guide/mm/transhuge.rst
 * describes its settings. */
#pragma once

#include <stdbool.h>

#define HUGE_PAGES_FOLDER "/sys/kernel/mm/transparent_hugepage"

/* Each returns whether a process that asks for huge pages can get them. */
bool huge_pages_serve_private_memory(void);
bool huge_pages_serve_shared_memory(void);
