#!/usr/bin/env bats

bats_require_minimum_version 1.5.0

DUAL_XEON='pack:2 [numa] l3:1(size=8MiB) l2:4(size=256KiB) l1d:1(size=32KiB) core:1 pu:2(indexes=2*8:1*2)'

on_xeon() {
    HWLOC_SYNTHETIC=$DUAL_XEON "$GCSTRESS" platform "$@"
}

# refused WORDS COMMAND...
refused() {
    local words=$1 status=0
    shift
    "$@" >"$BATS_TEST_TMPDIR/out" 2>"$BATS_TEST_TMPDIR/err" || status=$?
    [ "$status" -eq 2 ]
    [ ! -s "$BATS_TEST_TMPDIR/out" ]
    grep -F -- "$words" "$BATS_TEST_TMPDIR/err"
}

@test "platform describes this machine, inside the affinity mask" {
    cpu=$(awk '/^Cpus_allowed_list/ { print $2 }' /proc/self/status | grep -o '[0-9]*$')
    taskset -c "$cpu" "$GCSTRESS" platform --threads 2 --json | jq -e --argjson cpu "$cpu" '
        .placement == [$cpu, $cpu] and .oversubscribed and .machine.hardware_threads == 1
        and .noise.cpu == $cpu and .noise.duration_s >= 1
        and (.counters | length == 7 and all(.available != (.reason != null)))
        and (.counters[] | select(.name == "context-switches") | .available)'
}

@test "platform prints each section for people, and libpfm4's names with --events" {
    [ "$(uname -m)" = x86_64 ] || skip "libpfm4 is built without Nehalem"
    LIBPFM_FORCE_PMU=nhm run -0 "$GCSTRESS" platform --events
    [[ $output == Machine*Placement*Counters*"an empty loop on CPU"*"cycles *"* ]]
    [[ $output == *"PMU nhm"*MEM_LOAD_RETIRED:L3_MISS* ]]
}

@test "platform places threads on a described machine, and measures nothing" {
    on_xeon --json | jq -e '.placement == [0, 1, 2, 3, 4, 5, 6, 7] and .pin == "cores"
        and .noise == null and .null_reasons.noise and .counters == null and .machine.host == null'
    on_xeon --json --threads 4 --pin Spread |
        jq -e '.placement == [0, 4, 1, 5] and .placement_nodes == [0, 1, 0, 1]'
    on_xeon --json --threads all --pin smt | jq -e '.threads == 16 and .placement[:2] == [0, 8]'
    on_xeon --json --cpus 9,4-5 | jq -e '.placement == [9, 4, 5] and .pin == null'
    on_xeon --threads 2 --pin smt | grep -E '^ +1 +8 +0 +0 +0$'
}

@test "platform says why there is no placement" {
    on_xeon --json --pin ecores |
        jq -e '.placement == null and (.null_reasons.placement | test("no efficiency cores"))'
    on_xeon --pin none | grep -F 'n/a (threads are not pinned)'
}

@test "platform refuses bad options" {
    refused 'did you mean spread?' on_xeon --pin spred
    refused 'did you mean cores?' on_xeon --threads core
    refused '--threads' on_xeon --threads 0
    refused '1024' on_xeon --threads 1025
    refused '--cpus: CPU 16 is not one' on_xeon --cpus 16
    refused 'not both' on_xeon --cpus 0 --pin smt
}

@test "platform refuses a bad description instead of showing this machine" {
    echo '<topology version="3.0"/>' >"$BATS_TEST_TMPDIR/new.xml"
    refused 'not a synthetic topology' env HWLOC_SYNTHETIC=pack:two "$GCSTRESS" platform
    refused 'limit of 8192 CPUs' env HWLOC_SYNTHETIC='pack:999 core:999 pu:99' "$GCSTRESS" platform
    refused 'No such file' env HWLOC_XMLFILE="$BATS_TEST_TMPDIR/none.xml" "$GCSTRESS" platform
    refused 'is not a topology' env HWLOC_XMLFILE="$BATS_TEST_TMPDIR/new.xml" "$GCSTRESS" platform
}

@test "the manual names every fact and every short event" {
    on_xeon --json --events |
        jq -r '(.machine | keys[]), keys[], (.events[] | select(.pmu == null) | .name)' \
            >"$BATS_TEST_TMPDIR/names"
    grep -q cycles "$BATS_TEST_TMPDIR/names"
    while read -r name; do
        grep -qF "\`$name\`" "$BATS_TEST_DIRNAME/../../docs/platforms.md" || {
            echo "missing: $name"
            false
        }
    done <"$BATS_TEST_TMPDIR/names"
}
