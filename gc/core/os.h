/* Every call that gc/ makes to the operating system. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

/* Returns zeroed memory that costs nothing until it is touched, or null on failure. */
void *gc_os_map(size_t bytes);
void gc_os_unmap(void *memory, size_t bytes);
/* This is only advice, which a kernel without transparent huge pages refuses. */
void gc_os_prefer_huge_pages(void *memory, size_t bytes);
size_t gc_os_page_bytes(void);
uint64_t gc_os_now_ns(void);
uint64_t gc_os_thread_cpu_ns(pthread_t thread);

/* Returns at once if the word no longer holds `seen`, and may return for no reason. */
void gc_os_sleep(_Atomic uint32_t *word, uint32_t seen);
void gc_os_wake(_Atomic uint32_t *word, unsigned threads);

/* Does one turn of a busy wait. After many turns it yields, since the awaited thread may need this
 * CPU. */
void gc_os_spin(unsigned *turns);
