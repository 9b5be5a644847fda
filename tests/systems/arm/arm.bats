#!/usr/bin/env bats
# The cross build in $ARM_BUILD, on an emulated machine whose kernel has the real PMU driver.
# shellcheck disable=SC2016 # the variables in filters are jq's

load ../../cli/helpers

boot() {
    "$BATS_TEST_DIRNAME/boot.sh" "$ARM_BUILD/sysroot" "$ARM_BUILD" "$BATS_TEST_DIRNAME/$1.sh" \
        "$BATS_FILE_TMPDIR/$1" "${@:2}"
}

setup_file() {
    boot counters -icount shift=0,sleep=off
    boot collectors
}

setup() {
    cd "$BATS_FILE_TMPDIR/counters" || return
}

# near ACTUAL EXPECTED SHARE: the two differ by no more than that share.
near() {
    jq --null-input --exit-status "($1) / ($2) - 1 | fabs <= $3" >/dev/null || {
        echo "$1 is not within $3 of $2"
        return 1
    }
}

# instructions DIR COLLECTOR PART
instructions() {
    trials "$1" ".[] | select(.gc == \"$2\").counters.instructions.$3"
}

@test "the cross build leaves no man page, rather than a bad one" {
    [ -e "$ARM_BUILD/gcstress" ]
    [ ! -e "$ARM_BUILD/gcstress.1" ]
}

@test "the machine is described, with its CPU's name" {
    same "$(jq -c '.machine | [.cpu, .architecture, .packages, .numa_nodes, .cores, .pmu]' spread.json)" \
        '["Arm Neoverse N1","aarch64",2,2,4,"armv8_pmuv3"]'
}

@test "cores fills a node first, spread takes both, and threads stay where they are put" {
    same "$(jq -c '[.placement, .placement_nodes]' cores.json)" '[[0,1],[0,0]]'
    same "$(jq -c '[.placement, .placement_nodes]' spread.json)" '[[0,2],[0,1]]'
    same "$(trials pinned '.[0] | [.status, .cpus]')" '["ok",[[0],[2]]]'
}

@test "a default event that the CPU lacks is null with a reason, and the others count" {
    same "$(trials pinned '.[0].counters | [.cycles.total > 0, (.["llc-misses"] | .total, .reason != null)]')" \
        '[true,null,true]'
}

# The emulated clock moves by a nanosecond for each instruction, so time gives the true counts.
@test "instructions are split between the mutator and the collector as the time is" {
    near "$(instructions split semispace collector)" "$(trials split '.[] | select(.gc == "semispace").pause_total_ms * 1e6')" 0.03
    near "$(instructions split semispace mutator)" "$(instructions split nogc total)" 0.05
    near "$(instructions split glibc total)" "$(trials split '.[] | select(.gc == "glibc").cpu_s * 1e9')" 0.03
    same "$(instructions split nogc collector) $(instructions split glibc collector)" '0 null'
}

@test "a collector's helper threads are counted" {
    same "$(trials helpers 'map(.counters.instructions | [.share, .collector > .total / 10]) | unique')" '[[1,true]]'
}

@test "more events than counters take turns, and are scaled to the true counts" {
    same "$(trials multiplexed '.[0].counters | [length, (map(.share > 0.4 and .share < 0.6) | all)]')" '[12,true]'
    for part in mutator collector; do
        for count in $(trials multiplexed ".[0].counters[].$part"); do
            near "$count" "$(instructions split semispace $part)" 0.03
        done
    done
}

@test "every collector passes the verifier, with the checksums that it has on this machine" {
    use_real_workers
    sh "$BATS_TEST_DIRNAME/collectors.sh"
    outcomes='map([.gc, .workload, .status, .checksum] | tojson) | sort[]'
    diff <(trials verified "$outcomes") <(trials "$BATS_FILE_TMPDIR/collectors/verified" "$outcomes")
    same "$(trials "$BATS_FILE_TMPDIR/collectors/verified" 'map(select(.status != "ok") | [.gc, .status]) | unique')" \
        '[["region","skipped"]]'
    same "$(trials "$BATS_FILE_TMPDIR/collectors/verified" 'map(select(.verifications > 0).gc) | unique | length > 10')" true
}
