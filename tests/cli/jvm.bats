#!/usr/bin/env bats
# The JVM worker, on the installed HotSpot.
# shellcheck disable=SC2016 # jq has variables too

load helpers

setup() {
    use_real_workers
    need_jdk
    unset JAVA_HOME
}

BRIEFLY=(--structure array --warmup 0 --reps 1 --no-report)

# spy: makes ./java, a wrapper that does not exec, and adds its arguments to ./calls.
spy() {
    printf '#!/bin/sh\necho "$*" >>"%s/calls"\n"%s" "$@"\n' "$PWD" "$(command -v java)" >java
    chmod +x java
}

@test "every HotSpot collector does the work, and its figures add up" {
    gcstress run --gc jvm --count 8000 --threads 2 --heap 32M "${BRIEFLY[@]}" -o out
    # Some vendors leave Shenandoah out.
    local shenandoah=ok
    java -XX:+UnlockExperimentalVMOptions -XX:+UseShenandoahGC -version || shenandoah=skipped
    same "$(trials out 'map("\(.gc) \(.status)") | sort | join(", ")')" \
        "jvm-g1 ok, jvm-parallel ok, jvm-serial ok, jvm-shenandoah $shenandoah, jvm-zgc ok"
    same "$(trials out 'map(select(.status == "ok") | [
        .collections > 0, .pauses >= .collections, .gc_time_s < .wall_s,
        (.allocated_bytes - .collected_bytes | fabs) < .heap_bytes,
        .peak_rss_bytes > .heap_bytes, .peak_rss_bytes < .heap_bytes + 100663296,
        (.gc_stats | .mutator_cpu_ns + .collector_cpu_ns + .jit_cpu_ns) / 1e9 / .cpu_s > 0.9,
        .mmu_upper_bound == (.gc != "jvm-serial" and .gc != "jvm-parallel"),
        (.library.version | test("VM [0-9]"))] | unique) | unique')" '[[true]]'
    same "$(awk -F, 'FNR > 1 { samples += $3 } END { print samples }' out/trials/0001-1/latency.csv)" \
        "$(trials out '.[0] | 4000 / .latency_batch | ceil * 2')"
}

@test "only the pauses of the measured interval count" {
    gcstress run --gc jvm-serial --structure array --count 5000 --warmup 20000 --heap 16M \
        --reps 1 --verbose-gc --no-report -o out
    local pauses logged
    pauses=$(trials out '.[0].pauses')
    logged=$(sed -n '/System.gc/,$p' out/trials/0001-1/gc.log | grep -c 'Pause Young')
    # After the JIT's rounds, a fifth of the work is measured.
    ((pauses > 20 && pauses >= logged / 5 - 1 && pauses <= logged / 5 + 1))
    same "$(trials out '.[0].pause_total_ms * 1000 | round')" "$(grep 'Pause Young' \
        out/trials/0001-1/gc.log | tail -n "$pauses" | awk '{ us += $NF * 1000 } END { printf "%.0f", us }')"
    same "$(trials out '.[0] | [.gc_options.jit, .gc_stats.jit_rounds > 0, .collections == .pauses]')" \
        '["warm",true,true]'
}

@test "ZGC's allocation stalls are reported, for the thread that waited" {
    gcstress run --gc jvm-zgc --workload boll --live 8M --count 20000 --heap 3x "${BRIEFLY[@]}" -o out
    same "$(trials out '.[0] | [.stalls > 0, .gc_time_s * 1000 >= .stall_total_ms - 0.001]')" '[true,true]'
    same "$(awk -F, '$3 == "stall" { print $4 }' out/trials/0001-1/pauses.csv | sort -u)" 0
}

@test "a stall inside another is part of it, and only mutators' stalls count" {
    # Adds three stalls to the log, that end when the mutator does.
    cat >stalling <<END
#!/usr/bin/env bash
"$(command -v java)" "\$@" | while IFS= read -r line; do
    if [[ \$line =~ \"end_ns\":([0-9]+) ]]; then
        printf "[\${BASH_REMATCH[1]}ns][info][gc] %s\n" 'Relocation Stall (mutator-0) 1.000ms' \\
            'Allocation Stall (mutator-0) 3.000ms' 'Allocation Stall (main) 2.000ms' >>/proc/self/fd/3
    fi
    printf '%s\n' "\$line"
done
END
    chmod +x stalling
    gcstress run --gc jvm-serial:java=./stalling --count 1000 --heap 256M --pretouch off "${BRIEFLY[@]}" -o out
    same "$(trials out '.[0] | [.stalls, .stall_total_ms]')" '[1,3]'
}

@test "a multiple is of the JVM's own live size, which is measured once" {
    spy
    gcstress run --gc gen,jvm-serial:java=./java,jvm-parallel:java=./java --workload boll \
        --live 8M --count 10,20 --heap 3x "${BRIEFLY[@]}" -o out
    same "$(grep -c 'Main weigh' calls)" 1
    # 5,101 arrays of 2,736 bytes, and under 2M of the JVM's own.
    same "$(trials out 'map(select(.runtime == "jvm") | [(.peak_live_bytes - 13956336) / 2097152,
        (.heap_bytes - 3 * .peak_live_bytes) / 2097152] | map(floor)) | unique')" '[[0,0]]'
    same "$(trials out 'map(select(.gc == "gen").heap_bytes / 1048576 | floor) | unique')" '[24]'

    sed -i '$d' out/trials.jsonl
    gcstress run --resume -o out
    gcstress run --gc jvm-serial:java=./java --live 1M --dry-run
    same "$(grep -c 'Main weigh' calls) $(trials out length)" '1 6'
}

@test "the JVM keeps to the trial's CPUs, and ignores flags in the environment" {
    local cpu
    cpu=$(gcstress platform --threads "$(nproc)" --json | jq '.placement[-1]')
    JAVA_TOOL_OPTIONS=-Xbad JDK_JAVA_OPTIONS=-Xbad _JAVA_OPTIONS=-Xbad gcstress run --cpus "$cpu" \
        --gc 'jvm-parallel:flags=-XX:NewRatio=5 -XX:SurvivorRatio=4:jit=cold' --count 3000 \
        --heap 16M "${BRIEFLY[@]}" -o out
    same "$(trials out '.[0] | [.cpus, .cpu_s < .wall_s + 0.02, (.jvm | (.ignored_variables | length),
        (.settings | .ActiveProcessorCount, .NewRatio, .SurvivorRatio, .AlwaysPreTouch))]')" \
        "[[[$cpu]],true,3,1,5,4,true]"
}

# The counters start just before the CPU time is read and stop just after, and without a JIT the JVM
# is idle at both ends. Only task-clock includes stolen time, which is known to within a 10 ms tick.
# The two treat interrupts and context switches differently, for which 5% is allowed.
@test "a JVM's task-clock is the CPU time of all its threads" {
    cc -o may_count "$BATS_TEST_DIRNAME/may_count.c"
    run ./may_count
    ((status != 77)) || skip "$output"
    same "$status" 0
    gcstress run --gc jvm-parallel:flags=-Xint --workload boll:collect-every=200 --live 4M \
        --count 2000 --heap 32M --events task-clock "${BRIEFLY[@]}" -o out
    trials out '.[0] | {cpu_s, steal_s, gc_stats, counters}'
    # The counter would be out of bounds if it left out the mutator or the collector.
    same "$(trials out '.[0] | .cpu_s as $all | .gc_stats | [.mutator_cpu_ns, .collector_cpu_ns]
        | min / 1e9 > 0.1 * $all')" true
    same "$(trials out '.[0] | (.counters["task-clock"].total / 1e9) as $counted
        | [$counted > 0.95 * .cpu_s, $counted < 1.05 * .cpu_s + .steal_s + 0.01]')" '[true,true]'
}

@test "jvm-default is the heap that HotSpot chooses" {
    gcstress run --gc jvm-serial,semispace --count 10 --heap jvm-default --pretouch off \
        "${BRIEFLY[@]}" -o out
    same "$(trials out 'map(.heap_bytes) | max / min < 1.01')" true
    same "$(trials out 'map(.jvm.flags[]? | select(test("^-Xm|PreTouch")))')" '[]'
}

@test "a heap that is too small to start with, or to finish with, gives oom" {
    printf '[start]\ngc = jvm\nheap = 1M\n[finish]\ngc = jvm-serial\nheap = 8M\n' >small.ini
    run -1 gcstress run small.ini --workload boll --live 16M --count 10 "${BRIEFLY[@]}" -o out
    says 'OutOfMemoryError'
    same "$(trials out 'map(select(.reason | test("not supported") | not).status) | unique')" '["oom"]'
}

@test "what can't run is skipped with the reason" {
    skipped() {
        rm -rf out
        run -1 gcstress run --count 10 --heap 16M "${BRIEFLY[@]}" "${@:2}" -o out
        same "$(trials out '.[0].status')" skipped
        says "$1"
    }
    skipped 'is not OpenJ9' --gc jvm-gencon
    spy
    skipped 'is not OpenJ9' --gc jvm-balanced:java=./java
    skipped 'neither a program' --gc jvm-g1:java=./missing
    skipped "Unrecognized VM option 'NoSuch'" --gc jvm-g1:flags=-XX:+NoSuch
    skipped 'use --heap' --gc jvm-g1:flags=-Xmx1g
    skipped 'built-in collectors only' --gc jvm-g1 --verify
    skipped "can't make a JVM collect" --gc jvm-g1 --stress 1M
    JAVA_HOME=$PWD skipped 'has no bin/java' --gc jvm-g1
}

@test "list, and a run without JVMs, start none" {
    spy
    PATH=$PWD:$PATH gcstress list >/dev/null
    PATH=$PWD:$PATH gcstress run --gc all --dry-run >plan
    [ ! -e calls ]
    same "$(grep -c jvm plan)" 0
}

@test "a JVM ends with the driver, even under a wrapper script" {
    spy
    local marker=$((1000000000 + RANDOM)) driver
    gcstress run --gc jvm-serial:java=./java --count $marker --heap 16M "${BRIEFLY[@]}" -o out 3>&- &
    driver=$!
    running() { pgrep -f "gcstress.Main run .*count=$marker"; }
    measuring() { for pid in $(running); do cat /proc/"$pid"/task/*/comm; done | grep -q mutator; }
    gone() { ! running; }
    eventually measuring
    kill -KILL $driver
    eventually gone
}

@test "OpenJ9 gets its own flags, and its log is matched with the interval by date" {
    export MOCK_ARGUMENTS=$PWD/arguments TZ=XXX-7
    local java=java=$BATS_TEST_DIRNAME/mock-openj9.sh
    gcstress run --gc "jvm-gencon:$java,jvm-metronome:$java,jvm-g1:$java" --count 30000 --heap 16M \
        "${BRIEFLY[@]}" -o out
    same "$(trials out 'sort_by(.gc)[] | [.status, .pauses, .pause_total_ms, .pause_max_ms, .pause_p50_ms]')" \
        '["skipped",null,null,null,null]
["ok",1,2,2,2]
["ok",3,6,2.5,null]'
    same "$(trials out 'map(.counters["page-faults"].collector)')" '[null,null,null]'
    grep -qx -- -Xgcpolicy:metronome arguments
}

@test "Java 8 is told apart from a JVM that crashes" {
    cat >java8 <<'END'
#!/bin/sh
[ "$1" != -version ] || { echo 'openjdk version "1.8.0_392"' >&2 && exit; }
echo "Unrecognized VM option 'Something'" >&2
exit 1
END
    chmod +x java8
    run -1 gcstress run --gc jvm-g1:java=./java8 --count 10 "${BRIEFLY[@]}" -o out
    says 'is Java 8, and gcstress needs Java 11'
    run -1 gcstress record -o recorded -- ./java8 Main
    says 'needs Java 11'
    same "$(trials out '.[0].status') $(trials recorded '.[0].status')" 'skipped skipped'
}
