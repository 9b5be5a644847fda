#!/usr/bin/env bash
# Usage: skips.sh LOG
# Fails if LOG, the output of bats and cmocka, has a test that was skipped and never passed, unless
# allowed-skips.txt lists it. A test may be skipped in one build and pass in another.
set -euo pipefail

awk '
    FILENAME != ARGV[2] { if (/^  /) allowed[substr($0, 3)]; next }
    sub(/^ok [0-9]+ /, "") { if (sub(/ # skip.*/, "")) skipped[$0]; else passed[$0] }
    sub(/^\[  SKIPPED \] /, "") && !/ listed below:$/ { skipped[$0] }
    sub(/^\[       OK \] /, "") { passed[$0] }
    END {
        for (name in skipped) {
            if (name in passed || name in allowed) continue
            print "This test was skipped, and tests/allowed-skips.txt does not list it: " name
            status = 1
        }
        exit status
    }
' "$(dirname "$0")/allowed-skips.txt" "$1" >&2
