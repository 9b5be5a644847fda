/* The text of a string: "string-" and ten random digits, made by table, since formatting by any
 * other means would take longer than allocating and hide the differences that we measure. */
#pragma once

#include "workloads/core/random.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "characters are packed into words");

enum { TEXT_BYTES = 17, TEXT_WORDS = 3 };

typedef struct text {
    uint64_t words[TEXT_WORDS];
} text;

/* The three characters of each number below 1000. */
extern const uint32_t text_digit_triples[1000];

/* Multiplies a binary fraction, and takes the whole part off it. */
static inline __attribute__((always_inline)) uint64_t text_next_digits(uint64_t *fraction,
                                                                       uint64_t scale) {
    unsigned __int128 product = (unsigned __int128)*fraction * scale;
    *fraction = (uint64_t)product;
    return (uint64_t)(product >> 64);
}

/* The digits are the first ten decimals of a binary fraction: the number's high 54 bits. */
static inline __attribute__((always_inline)) text text_from(uint64_t random) {
    const uint64_t prefix = UINT64_C(0x302d676e69727473); /* "string-0" */
    uint64_t fraction = random & ~UINT64_C(0x3ff);
    uint64_t first = text_next_digits(&fraction, 10);
    uint64_t second = text_digit_triples[text_next_digits(&fraction, 1000)];
    uint64_t third = text_digit_triples[text_next_digits(&fraction, 1000)];
    uint64_t last = text_digit_triples[text_next_digits(&fraction, 1000)];
    return (text){{prefix + (first << 56), second | third << 24 | last << 48, last >> 16}};
}

static inline __attribute__((always_inline)) unsigned __int128 text_head(text t) {
    return (unsigned __int128)__builtin_bswap64(t.words[0]) << 64 | __builtin_bswap64(t.words[1]);
}

/* Compares lexicographically, sixteen characters at once, since a branch predictor can't guess
 * where random keys first differ. */
static inline __attribute__((always_inline)) int text_compare(text a, text b) {
    if (__builtin_expect(((a.words[0] ^ b.words[0]) | (a.words[1] ^ b.words[1])) == 0, 0))
        return (a.words[2] > b.words[2]) - (a.words[2] < b.words[2]);
    return text_head(a) < text_head(b) ? -1 : 1;
}

static inline uint64_t text_hash(text t) {
    return t.words[0] + t.words[1] * 31 + t.words[2] * 961;
}
