/* The text of a string: "string-" and ten random digits, made by table, since formatting by any
 * other means would take longer than allocating and hide the differences that we measure. */
#pragma once

#include "workloads/random.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "characters are packed into words");

enum { TEXT_BYTES = 17, TEXT_WORDS = 3 };

typedef struct text {
    uint64_t words[TEXT_WORDS];
} text;

/* The three characters of each number below 1000. */
extern const uint32_t text_digit_triples[1000];

/* The digits are the first ten decimals of a 54-bit binary fraction. */
static inline __attribute__((always_inline)) text text_from(uint64_t random) {
    const uint64_t prefix = UINT64_C(0x302d676e69727473); /* "string-0" */
    const unsigned point = 54;
    const uint64_t fraction = (UINT64_C(1) << point) - 1;
    uint64_t first = (random >> (64 - point)) * 10;
    uint64_t second = (first & fraction) * 1000;
    uint64_t third = (second & fraction) * 1000;
    uint64_t last = text_digit_triples[(third & fraction) * 1000 >> point];
    return (text){{prefix + (first >> point << 56),
                   text_digit_triples[second >> point] |
                       (uint64_t)text_digit_triples[third >> point] << 24 | last << 48,
                   last >> 16}};
}

/* In the order of the characters. */
static inline __attribute__((always_inline)) int text_compare(text a, text b) {
    for (unsigned i = 0; i < TEXT_WORDS; i++)
        if (a.words[i] != b.words[i])
            return __builtin_bswap64(a.words[i]) < __builtin_bswap64(b.words[i]) ? -1 : 1;
    return 0;
}

static inline uint64_t text_hash(text t) {
    return t.words[0] + t.words[1] * 31 + t.words[2] * 961;
}
