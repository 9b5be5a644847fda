/* cmocka, and what the tests of results/ add to it. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "tests/support/synthetic.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

/* Unlike assert_float_equal, this keeps a double's precision and fails on NAN. */
#define assert_near(actual, expected, tolerance)                                                   \
    do {                                                                                           \
        double actual_ = (actual), expected_ = (expected);                                         \
        if (!(fabs(actual_ - expected_) <= (tolerance)))                                           \
            fail_msg("%s is %.12g, not %.12g", #actual, actual_, expected_);                       \
    } while (0)

#define assert_holds(text, part)                                                                   \
    do {                                                                                           \
        const char *text_ = (text);                                                                \
        if (!text_ || !strstr(text_, part))                                                        \
            fail_msg("no \"%s\" in: %s", part, text_);                                             \
    } while (0)

#define assert_error(error, part)                                                                  \
    do {                                                                                           \
        assert_holds((error) ? (error)->message : NULL, part);                                     \
        g_clear_error(&(error));                                                                   \
    } while (0)

/* A test that runs in an empty folder of its own. */
#define scratch_test(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

static inline int enter_scratch(void **state) {
    *state = g_get_current_dir();
    g_autofree char *scratch = scratch_new();
    return chdir(scratch);
}

static inline int leave_scratch(void **state) {
    g_autofree char *scratch = g_get_current_dir();
    g_autofree char *origin = *state;
    int status = chdir(origin);
    scratch_remove(scratch);
    return status;
}

static inline void write_text(const char *path, const char *text) {
    assert_true(g_file_set_contents(path, text, -1, NULL));
}

static inline char *read_text(const char *path) {
    char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

/* JSON written with ' for ". */
static inline json_t *parse_json(const char *text) {
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
    json_t *value = json_loads(quoted, 0, NULL);
    assert_non_null(value);
    return value;
}
