#!/usr/bin/env bats
# tests/skips.sh, which makes a skipped test fail in CI.

load helpers

check() {
    printf '%s\n' "$@" >"$BATS_TEST_TMPDIR/log"
    "$BATS_TEST_DIRNAME/../skips.sh" "$BATS_TEST_TMPDIR/log"
}

@test "a test that never ran is named, whether it is of bats or of cmocka" {
    run -1 check 'ok 1 first' 'ok 2 the second # skip no JDK' '[  SKIPPED ] 1 test(s), listed below:' '[  SKIPPED ] third'
    same "$(grep -o '[^:]*$' <<<"$output" | sort | xargs)" 'the second third'
}

@test "a skip is allowed if it is listed, or if the test passed in another build" {
    run -0 check '[  SKIPPED ] dual_epyc_7451' '[  SKIPPED ] third' '[       OK ] third' 'ok 1 a # skip' 'ok 4 a'
}
