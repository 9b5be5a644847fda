#!/usr/bin/env bats
# A real worker, $WORKER, under ThreadSanitizer: each of its collectors runs several workloads on
# three threads, with helpers. The tests call it directly, which spares building the driver.

load ../cli/helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    nm --dynamic "$WORKER" | grep -qw __tsan_init
    # ThreadSanitizer would sleep for a second at each exit, where only idle helpers are left.
    export TSAN_OPTIONS='halt_on_error=1 atexit_sleep_ms=0'
    mapfile -t DESIGNS < <(designs)
    ((${#DESIGNS[@]} > 0))
}

# Prints the arguments of each collector to be run, on a line.
designs() {
    case ${WORKER##*/gcstress-worker-} in
    bump) printf '%s\n' gc=semispace gc=markcompact gc=immix ;;
    sizeclass) echo gc=marksweep ;;
    generational) echo gc=gen gc.gc-threads=5 ;;
    snapshot) echo gc=concurrent ;;
    ranked) echo gc=beltway ;;
    counting) echo gc=refcount ;;
    rc_immix) echo gc=rc-immix ;;
    arraylets) echo gc=metronome ;;
    trapping) echo gc=baker ;;
    esac
}

# survives HEAP_MIB ARGUMENT...: each collector does this work without a race. The work allocates
# more than the heap holds, so each must also collect.
survives() {
    local design
    for design in "${DESIGNS[@]}"; do
        echo "$WORKER run $design ${*:2}"
        # shellcheck disable=SC2086 # the design is several words
        "$WORKER" run $design "${@:2}" threads=3 spares=2 live=393216 heap_max=$(($1 << 20)) \
            pretouch=0 dir="$PWD" >answer
        same "$(jq -c '[.status, .reason, .collections > 0]' answer)" '["ok",null,true]'
    done
}

@test "a worker has no race while structures are finalized, and die in random order" {
    survives 8 workload=paper structure=treemap count=400 workload.deaths=random \
        workload.finalizable=20
}

@test "a worker has no race while threads hand structures to each other" {
    survives 8 workload=handoff count=10000
}

@test "a worker has no race while old objects are changed on a schedule" {
    survives 8 workload=mutate count=4000 rate=100000 deadline=1000000
}

@test "a worker has no race while threads build trees" {
    survives 8 workload=gcbench count=3
}

@test "a worker has no race while threads allocate large objects" {
    survives 160 workload=large count=90
}

@test "a worker has no race while the heap is fragmented" {
    survives 8 workload=fragment count=450
}

@test "a worker has no race while threads change one graph" {
    survives 8 workload=graph count=30000
}
