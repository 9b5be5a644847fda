/* glibc's malloc, counting its calls in the first eight bytes of the file that MALLOC_CALLS names.
 */
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);

static uint64_t early_calls, *calls = &early_calls;

static __attribute__((constructor)) void map_counter(void) {
    const char *path = getenv("MALLOC_CALLS");
    int file = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    calls = mmap(NULL, sizeof *calls, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (calls == MAP_FAILED)
        abort();
    *calls = 0;
}

/* Relaxed: it is read after the process has ended. */
static void *counted(void *block) {
    __atomic_fetch_add(calls, 1, __ATOMIC_RELAXED);
    return block;
}

void *malloc(size_t size) {
    return counted(__libc_malloc(size));
}

void *calloc(size_t nmemb, size_t size) {
    return counted(__libc_calloc(nmemb, size));
}

void *realloc(void *ptr, size_t size) {
    return counted(__libc_realloc(ptr, size));
}

void free(void *ptr) {
    __libc_free(ptr);
}
