/* The units of values, which say how each is checked and printed. */
#pragma once

typedef enum {
    UNIT_TEXT,
    UNIT_FLAG,
    UNIT_JSON, /* an object or an array */
    UNIT_COUNT,
    UNIT_NUMBER,
    UNIT_SHARE, /* 0 to 1 */
    UNIT_BYTES,
    UNIT_J,
    UNIT_S,
    UNIT_MS,
    UNIT_US,
    UNIT_NS,
} Unit;
