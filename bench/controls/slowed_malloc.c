/* glibc's malloc, which dawdles at every Nth call if the library's file is named slow-N.so. Under
 * any other name it runs the same code and never dawdles. It serves one thread. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void *__libc_malloc(size_t size);
void __libc_free(void *block);

enum { STEPS = 200 };

static uint64_t period = UINT64_MAX, countdown = UINT64_MAX;

static __attribute__((constructor)) void read_period(void) {
    Dl_info own;
    const char *name = dladdr(&period, &own) ? strstr(own.dli_fname, "/slow-") : NULL;
    if (name)
        period = countdown = strtoull(name + strlen("/slow-"), NULL, 10);
}

void *malloc(size_t size) {
    if (--countdown == 0) {
        countdown = period;
        for (uint64_t i = 0, product = size; i < STEPS; i++) {
            product *= product;
            __asm__ volatile("" : "+r"(product));
        }
    }
    return __libc_malloc(size);
}

void free(void *ptr) {
    __libc_free(ptr);
}
