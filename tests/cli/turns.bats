#!/usr/bin/env bats
# run --turns and the gate, on the real workers.

load helpers

setup() { use_real_workers; }

teardown() {
    if [ -n "${driver:-}" ]; then kill -KILL "$driver" || true; fi
}

OPTIONS=(--structure list --pretouch off --no-report -o out)

in_turns() { gcstress run --turns "${OPTIONS[@]}" "$@"; }

gate() { gcstress run --count 200 --events none "${OPTIONS[@]}" "$@"; }

descendants() {
    local child
    for child in $(pgrep --parent "$1"); do
        echo "$child"
        descendants "$child"
    done
}

is_gone() { ! grep -qsE '^State:\s+[^Z[:space:]]' "/proc/$1/status"; }

has_stopped_descendants() {
    mapfile -t family < <(descendants "$driver")
    ((${#family[@]} >= $1)) && ps -o state= -p "${family[*]}" | grep -q T
}

@test "collectors and mallocs with several threads are timed in their own turns" {
    start=$EPOCHREALTIME
    in_turns --gc gen,metronome,concurrent,boehm,glibc --threads 2 --count 20000 --heap 16M --reps 1 \
        --events context-switches,page-faults
    all_ok
    same "$(trials out "map(.wall_s) | add < $EPOCHREALTIME - $start")" true
    same "$(trials out 'map(.turn_group) | unique | length')" 1
    same "$(trials out 'map(.turns > 0 and (.pause_total_ms // 0) <= .wall_s * 2000) | all')" true
    same "$(trials out 'map([.latency_p999_us, .steal_s, .counters["context-switches"].total]) | unique')" \
        '[[null,null,null]]'
    same "$(trials out 'map(.null_reasons | has("latency_p999_us") and has("steal_s")) | all')" true
    same "$(trials out 'map(.latency_p99_us > 0) | all')" true
}

@test "a trial is flagged if its turns were short" {
    in_turns --gc glibc,semispace --count 3000 --heap 1M --reps 3 --events none
    same "$(trials out 'map((.turns > 1 and .wall_s / .turns < 0.008) == (.flags | index("shared-cache") != null)) | all')" true
}

@test "a JVM takes turns, and its pauses lie within its own time" {
    need_jdk
    in_turns --gc jvm-serial:jit=cold,glibc --count 20000 --heap 16M --reps 1 --events none
    all_ok
    same "$(trials out 'map(select(.runtime == "jvm"))[0] | .turns > 1 and .pauses > 0 and .gc_time_s < .wall_s')" true
}

@test "a clock that runs on between turns is a crash, and never a figure" {
    mkdir -p copy/workers
    cp "$GCSTRESS" copy
    cp "$(dirname "$GCSTRESS")"/workers/gcstress-worker-{malloc,bump} copy/workers
    cc -shared -x c /dev/null -o copy/workers/gcstress-turn-clock.so
    run -1 copy/gcstress run --turns --gc semispace,glibc --count 100000 --reps 1 "${OPTIONS[@]}"
    says 'its clock did not stand still'
    same "$(trials out 'map(select(.gc == "glibc").wall_s)')" '[null]'
}

@test "too many for one group share the baseline, and a failure leaves the rest" {
    in_turns --gc "$(echo gen:nursery={1..9}00K, | tr -d ' ')glibc,semispace" --baseline glibc --count 100 \
        --live 3M --heap 6M --reps 2 --format json >summary.json
    same "$(trials out 'map(select(.gc == "glibc").id)')" '["0010-1","0010-1-2","0010-2","0010-2-2"]'
    same "$(trials out 'map(select(.gc == "semispace").status)')" '["oom","oom"]'
    same "$(trials out 'map(select(.rep == 2 and .status == "ok").turn_group) | group_by(.) | map(length)')" '[8,3]'
    same "$(jq -c 'map(select(.gc | startswith("gen")).paired) | unique' summary.json)" '[true]'
}

@test "contenders that do not fit in memory together go in smaller groups" {
    heap=$(awk '/^MemAvailable/ { print int($2 * 0.3) "K" }' /proc/meminfo)
    in_turns --gc gen:nursery=1M,gen:nursery=2M,gen:nursery=3M --heap "$heap" --count 100 --reps 1
    same "$(trials out 'map(select(.turn_group)) | group_by(.turn_group) | map(length == 2) | all')" true
    same "$(trials out 'map(.gc) | unique | length')" 3
}

@test "a kill leaves no stopped process behind, not even a JVM under a script" {
    need_jdk
    printf '#!/bin/bash\njava "$@"\nexit\n' >wrapper
    chmod +x wrapper
    for signal in KILL INT; do
        rm -rf out
        set -m
        gcstress run --turns --gc jvm-serial:jit=cold:java=./wrapper,glibc --heap 16M --warmup 0 \
            --count 1e9 "${OPTIONS[@]}" >log 2>&1 3>&- &
        driver=$!
        set +m
        eventually has_stopped_descendants 4
        kill "-$signal" "$driver"
        wait "$driver" || true
        driver=
        for process in "${family[@]}"; do eventually is_gone "$process"; done
    done
}

@test "--resume gives the rest of a cut round a baseline of its own" {
    in_turns --gc gen,marksweep,glibc --count 100 --reps 2
    sed -i '6d' out/trials.jsonl
    run -0 gcstress summary out
    says 'unfinished'
    gcstress run --resume -o out
    same "$(trials out '.[5:] | map([.id, .turn_group])')" '[["0003-2-2","0003-2-2"],["0002-2","0003-2-2"]]'
    run -2 gcstress run --resume --no-turns -o out
    says 'another plan'
}

@test "a schedule is refused in turns, but overrides the turns of a suite" {
    refused "can't take turns at a --rate" run --gc gen,glibc --turns --rate 1000
    refused "can't take turns at a --rate" run --gc gen,glibc --turns --deadline 5ms
    refused 'this is for gcstress run' minheap --gc gen --turns
    run -0 gcstress run quick --dry-run
    says 'in turns'
    for flags in '--rate=1000' --no-turns --verify; do
        run -0 gcstress run quick --dry-run "$flags"
        [[ $output != *'in turns'* ]]
    done
    gcstress minheap quick --dry-run
}

@test "a worker that cannot take turns runs alone, with a note" {
    use_fake_worker
    run -0 in_turns --gc gen,glibc --reps 1 --events none
    says "gen runs alone, since its worker can't take turns"
    same "$(trials out 'map(.turn_group) | unique')" '[null]'
}

@test "a gate exits with 0, 3 or 4" {
    run -3 gate --gc semispace,glibc --baseline semispace --metric allocated_bytes --fail-above 5 \
        --format markdown
    says 'Regression: '
    says '| regression |'
    same "$(trials out 'map(.turns > 0) | all')" true
    rm -r out
    run -0 --separate-stderr gate --gc glibc,semispace --metric allocated_bytes --fail-above 1000 \
        --baseline glibc --format json
    same "$(jq -c '[.outcome, .comparisons[].rounds]' <<<"$output")" '["passed",4]'
    rm -r out
    run -4 gate --gc glibc,semispace --baseline glibc --fail-above 5 --budget 1ms
    says 'Inconclusive: '
    same "$(trials out length)" 6
}

@test "a gate fails on what broke, and does not pass what it could not measure" {
    run -3 gate --gc glibc,semispace --baseline glibc --fail-above 5 --live 8M --heap 4M
    says 'semispace ended as oom'
    rm -r out
    run -1 gate --gc glibc,semispace --baseline glibc --fail-above 5 --metric pause_max_ms
    says 'Not measured'
    refused 'a gate needs two collectors' run --gc gen,glibc --fail-above 5
    refused 'a gate needs two collectors' run --gc gen --baseline gen --fail-above 5
    refused '--baseline: no trial has "jemalloc"' run --gc gen,glibc --baseline jemalloc
    refused 'not a percentage' run --gc gen,glibc --baseline gen --fail-above five
    refused 'for a run on one machine' run --gc gen,glibc --baseline gen --fail-above 5 --slurm
}

@test "compare names a renamed library first, does not pass without it, and pairs it on request" {
    use_fake_worker
    for side in old new; do
        touch "lib$side.so"
        gcstress run --gc "glibc,malloc:lib=./lib$side.so" --structure list --no-report -o "$side"
    done
    jq -c 'if .gc != "glibc" then .wall_s *= 1.6 else . end' new/trials.jsonl >slower
    mv slower new/trials.jsonl
    run -1 gcstress compare old new --fail-above 5
    [[ ${output%%B against A*} == *Unmatched*libold.so*libnew.so* ]]
    says "--match 'libold.so=libnew.so'"
    for pair in libold.so=libnew.so malloc:lib=./libold.so=malloc:lib=./libnew.so; do
        run -3 gcstress compare old new --fail-above 5 --match "$pair"
        says 'libold.so = libnew.so'
        says 'slower: REGRESSION'
    done
    run -0 gcstress compare old new --fail-above 5 --gc glibc
    run -2 gcstress compare old new --match libnew.so=libold.so
    says 'is not OLD=NEW'
}

@test "summary ranks by --metric" {
    in_turns --gc gen,glibc --count 100 --heap 64M --pretouch on --reps 3
    same "$(gcstress summary out --metric PEAK_RSS_BYTES --format json | jq -c 'map([.gc, .rank, .verdict, .ranked_by])')" \
        '[["gen",2,"worse","peak_rss_bytes"],["glibc",1,null,"peak_rss_bytes"]]'
    run -0 gcstress summary out --metric peak_rss_bytes
    says 'A ratio is of peak RSS'
    run -2 gcstress summary out --metric objects
    says 'neither a cost nor a gain'
}
