#!/usr/bin/env bats
# Rates, deadlines, real-time promises and timelines, as a user runs them.

load helpers

setup() { use_real_workers; }

@test "a rate spreads the same work over time, and times each iteration" {
    measure --gc gen,glibc,metronome --workload sosl --structure list --count 400 --threads 1,2 \
        --rate 4000,full --deadline 10s
    all_ok
    same "$(trials out 'group_by(.threads) | map(map(.checksum) | unique | length)')" '[1,1]'
    same "$(trials out 'map(select(.rate) | [.wall_s > 0.099, .latency_batch, .deadline_misses,
        .ns_per_object]) | unique')" '[[true,1,0,null]]'
    same "$(trials out 'map(select(.rate == null) | [.deadline_ms, .deadline_misses]) | unique')" '[[null,null]]'
    same "$(gcstress summary out --rate 4k --deadline 10000ms --format json | jq -c 'map(.lbo_wall) | unique')" '[null]'
    run -0 gcstress summary out
    says 'rate 4000, deadline 10000 ms'
}

# Nothing keeps up with a billion a second, so the last iteration has waited for all the others.
queues_behind_the_schedule() {
    measure --gc "$1" --structure array --count 2000 --rate 1G --deadline 1ns
    same "$(trials out 'map([.latency_max_us / .wall_s / 1e6 > 0.99, .latency_p50_us * 1000 > .latency_max_us,
        .deadline_misses, .deadline_miss_share]) | unique')" '[[true,true,2000,1]]'
}

@test "latency runs from the intended start" {
    queues_behind_the_schedule gen,glibc
}

@test "a JVM keeps the same schedule" {
    need_jdk
    queues_behind_the_schedule jvm-serial
    rm -r out
    measure --gc jvm-serial --structure array --count 200 --warmup 0 --threads 2 --rate 2000 --deadline 10s
    same "$(trials out 'map([.status, .wall_s > 0.099, .deadline_misses])')" '[["ok",true,0]]'
}

@test "the search finds the highest rate that meets the percentile" {
    use_fake_worker
    gcstress run --gc gen --structure list --deadline 5ms --percentile 99.9 --reps 2 --no-report -o out
    same "$(trials out 'map(.max_rate | . <= 3000 and . > 2930) | unique')" '[true]'
    same "$(trials out 'map([.rate, .percentile, .deadline_misses]) | unique')" '[[null,99.9,1]]'
    run -0 gcstress summary out --rate max
    says 'highest rate'
    run -0 gcstress compare out out --format json
    says '"max_rate"'
    gcstress run --gc gen --structure list --deadline 5ms --percentile 100 --reps 1 --no-report -o none
    same "$(trials none '.[0] | [.max_rate, .null_reasons.max_rate]')" \
        '[null,"no rate met the goal, down to 1/16 of the full speed"]'
}

@test "times, shares and goals that make no sense are refused" {
    refused "max needs a deadline" run --rate max
    refused "not a percentile" run --deadline 1ms --percentile 0.99
    refused 'quantum: "500" is not from 1us to 1s' run --gc metronome:quantum=500
    refused "try 0.7 or 70%" run --gc metronome:utilization=70
    refused "is not from 0.01 to 0.99" run --gc metronome:utilization=1
    refused "for gcstress minheap" run --gc metronome --keep-promise
    refused "heap alone" minheap --gc metronome --deadline 1ms
}

@test "a heap too small for the promise is reported as a miss" {
    measure --gc 'metronome:utilization=99%:quantum=0.01ms:Window=1s' --structure array --count 4000 \
        --live 8M --heap 12M
    same "$(trials out '.[0] | [.gc_options.quantum, .promised_utilization, .promised_window_ms,
        .fallbacks > 0, (.flags | contains(["promise-missed"])), .predicted_heap_bytes > .heap_bytes]')" \
        '[10000,0.99,1000,true,true,true]'
    same "$(grep -c fallback out/trials/*/pauses.csv)" "$(trials out '.[0].fallbacks')"
    run -0 gcstress summary out
    says '0 of 1'
}

# Paced by work, whether a cycle ends in time does not depend on the machine.
@test "minheap finds the smallest heap that needs no fallback, and plots it" {
    gcstress minheap --gc 'gen,metronome:pacing=work:quantum=10us:utilization=0.5' --keep-promise --reps 1 \
        --structure array --count 2000 --live 2M --heap 8M --no-report -o out
    same "$(trials out 'map([.status, .fallbacks, .heap_spec])')" '[["skipped",null,"promise"],["ok",0,"promise"]]'
    same "$(trials out '.[1] | [.min_heap_bytes > 3e6, any(.heap_search[]; .status == "fallback")]')" '[true,true]'
    gcstress report out --plots space-bound
    same "$(cut -d, -f1,6,7 out/plots/space-bound.csv | grep '^0')" \
        $'0.5,metronome:pacing=work:quantum=10us,measured\n0.5,metronome:pacing=work:quantum=10us,predicted'
}

@test "baker's scans and traps count against each thread, and have a track and a lane" {
    measure --gc baker,glibc --workload mutate --structure array --threads 2 --count 30000 --live 4M --heap 16M
    same "$(trials out 'map(select(.gc == "baker") | [.gc_stats.traps > 0, .gc_time_s > .stw_wall_s])')" '[[true,true]]'
    run -2 gcstress timeline out
    says '--trial 0001-1  baker on mutate'
    gcstress timeline out --gc baker --window 100us --from 0 -o figure
    same "$(jq -c '[.traceEvents[] | select(.name == "thread_name") | .args.name] | sort' figure/trace.json)" \
        '["all threads","mutator 0","mutator 1"]'
    same "$(jq '[.traceEvents[] | select(.name == "traps" or .name == "scan")] | length' figure/trace.json)" \
        "$(grep -cE 'traps|scan' out/trials/0001-1/pauses.csv)"
    grep -q 'Utilisation of the last 100' figure/plots/timeline.svg
    gcstress timeline out --trial 0002-1
    grep -q 'no pauses to observe' out/timelines/0002-1/plots/timeline.svg
}

# shellcheck disable=SC2016 # the backquotes are to stay text
@test "a timeline's lowest utilisation is the trial's MMU, and a log's text stays text" {
    gcstress import "$BATS_TEST_DIRNAME/../fixtures/logs/unified-g1.log" -o out
    trials out '.[0] | .gc = "`touch made` \"@x"' >edited && mv edited out/trials.jsonl
    gcstress timeline out --target 50% -o figure
    same "$(grep '^utilization' figure/plots/timeline.csv | cut -d, -f3 | sort -g | head -1 | jq '. * 1e6 | round')" \
        "$(trials out '.[0].mmu_10ms * 1e6 | round')"
    grep -q '`touch made`' figure/plots/timeline.svg
    same "$(find . -name made)" ''
    touch out/report.html
    run -2 gcstress timeline out -o out
    says 'holds a report'
    run -2 gcstress timeline out --from 1h
    says 'lasts only'
}

@test "paced work has no overall ranking, and no excuse for that" {
    run -0 measure --gc gen,glibc --structure array --count 200 --rate 20k,50k
    all_ok
    [[ $output != *verall* ]]
}
