/* A small malloc: each thread has a free list for each power of two, and nothing goes back to the
 * system. It defines all that glibc's manual asks of a replacement.
 *
 *   cc -O2 -shared -fPIC -fno-builtin bins.c -o libbins.so */
#include <errno.h>
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LEAST_BIN = 5, BINS = 47, CHUNK_BYTES = 1 << 20 };

/* A header lies just before each block's usable bytes. */
typedef struct header {
    size_t bin, offset; /* from the block's start to those bytes */
} header;

static _Thread_local void *free_lists[BINS] __attribute__((tls_model("initial-exec")));

static void push(size_t bin, void *block) {
    *(void **)block = free_lists[bin];
    free_lists[bin] = block;
}

static void refill(size_t bin) {
    size_t size = (size_t)1 << bin, bytes = size > CHUNK_BYTES ? size : CHUNK_BYTES;
    char *chunk = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (size_t end = bytes; chunk != MAP_FAILED && end > 0; end -= size)
        push(bin, chunk + end - size);
}

void *memalign(size_t alignment, size_t size) {
    const size_t most = (size_t)1 << (BINS - 2);
    alignment = alignment > sizeof(header) ? alignment : sizeof(header);
    size_t bin = size > most || alignment > most ? BINS : LEAST_BIN;
    while (bin < BINS && (size_t)1 << bin < size + alignment)
        bin++;
    if (bin < BINS && !free_lists[bin])
        refill(bin);
    char *block = bin < BINS ? free_lists[bin] : NULL;
    if (!block) {
        errno = ENOMEM;
        return NULL;
    }
    free_lists[bin] = *(void **)block;
    size_t offset = alignment - ((uintptr_t)block & (alignment - 1));
    ((header *)(block + offset))[-1] = (header){bin, offset};
    return block + offset;
}

void free(void *ptr) {
    if (ptr)
        push(((header *)ptr)[-1].bin, (char *)ptr - ((header *)ptr)[-1].offset);
}

/* gcstress uses this function to count bytes, if the library defines it. */
size_t malloc_usable_size(void *ptr) {
    return ptr ? ((size_t)1 << ((header *)ptr)[-1].bin) - ((header *)ptr)[-1].offset : 0;
}

void *malloc(size_t size) {
    return memalign(sizeof(header), size);
}

void *calloc(size_t nmemb, size_t size) {
    size_t bytes;
    void *block =
        memalign(sizeof(header), __builtin_mul_overflow(nmemb, size, &bytes) ? SIZE_MAX : bytes);
    return block ? memset(block, 0, bytes) : NULL;
}

void *realloc(void *ptr, size_t size) {
    size_t old_size = malloc_usable_size(ptr);
    if (ptr && size <= old_size)
        return ptr;
    void *block = memalign(sizeof(header), size);
    if (block && ptr) {
        memcpy(block, ptr, old_size);
        free(ptr);
    }
    return block;
}

void *aligned_alloc(size_t alignment, size_t size) {
    return memalign(alignment, size);
}

int posix_memalign(void **memptr, size_t alignment, size_t size) {
    void *block = memalign(alignment, size);
    *memptr = block ? block : *memptr;
    return block ? 0 : ENOMEM;
}

void *valloc(size_t size) {
    return memalign((size_t)getpagesize(), size);
}

void *pvalloc(size_t size) {
    size_t page = (size_t)getpagesize();
    return memalign(page, size > SIZE_MAX - page ? size : (size + page - 1) / page * page);
}
