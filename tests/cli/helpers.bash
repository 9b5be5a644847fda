# Shared by the command-line tests. $GCSTRESS is the driver under test.
# shellcheck disable=SC2154 # bats sets $output and $status

bats_require_minimum_version 1.5.0

# Moves to an empty folder, where `gcstress` is the driver with its real workers.
use_real_workers() {
    cd "$BATS_TEST_TMPDIR" || return
    PATH="$(dirname "$GCSTRESS"):$PATH"
    unset GCSTRESS_WORKER_PATH
}

# Moves to an empty folder, where `gcstress` has fake-worker.sh alone, which logs to ./calls.
use_fake_worker() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir bin fakes
    cp "$GCSTRESS" bin/gcstress
    cp "$BATS_TEST_DIRNAME/../cli/fake-worker.sh" fakes/gcstress-worker-fake
    PATH="$PWD/bin:$PATH"
    export GCSTRESS_WORKER_PATH="$PWD/fakes" FAKE_LOG="$PWD/calls" FAKE_PID="$PWD/pid"
}

# trials DIR FILTER: applies a jq filter to the array of a folder's records. jq 1.7 prints a number
# as it was written, such as 1.0, unless it is the result of arithmetic.
trials() {
    jq --slurp --compact-output --raw-output "($2) | walk(if type == \"number\" then . + 0 else . end)" \
        "$1/trials.jsonl"
}

# same ACTUAL EXPECTED
same() {
    [[ $1 == "$2" ]] || {
        printf 'expected: %s\nactual:   %s\n' "$2" "$1"
        return 1
    }
}

# says TEXT: the last `run` printed it. Where a sentence wraps depends on the figures in it, so a
# line that is continued counts as one.
says() {
    [[ $output == *"$1"* || ${output//$'\n'    / } == *"$1"* ]] || {
        printf 'expected to find: %s\nin: %s\n' "$1" "$output"
        return 1
    }
}

# refused TEXT ARGUMENT...: gcstress calls it bad usage, says TEXT, and runs no trial.
refused() {
    local text=$1
    shift
    : >calls
    run -2 gcstress "$@"
    says "$text"
    same "$(grep -c '^run' calls)" 0
    [ ! -e runs ]
}

# eventually COMMAND...: waits until it succeeds.
eventually() {
    for _ in {1..3000}; do
        if "$@"; then return; fi
        sleep 0.02
    done
    return 1
}

# Skips the test unless the Java twin was built and a JVM is on the PATH. Sets $WORKERS.
need_jdk() {
    WORKERS=$(dirname "$GCSTRESS")/workers
    if [ ! -e "$WORKERS/gcstress-twin.jar" ] || ! command -v java >/dev/null; then
        skip 'no JDK (package default-jdk-headless)'
    fi
}

# measure ARGUMENT...: one repetition of each trial, into ./out.
measure() {
    gcstress run --reps 1 --no-report --pretouch off -o out "$@"
}

all_ok() {
    same "$(trials out 'map(.status) | unique')" '["ok"]'
}
