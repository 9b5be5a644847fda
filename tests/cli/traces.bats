#!/usr/bin/env bats
# What is made of traces: replays, forecasts, principal components and advice.

load helpers

setup() { use_real_workers; }

# made_trace MINORS [PERIOD_MS]: 1M a period is allocated, of which 128K grows old. The old space is
# collected at 4M, down to 2M.
made_trace() {
    awk -v minors="$1" -v period="${2:-10}" 'BEGIN {
        print "time_ns,event,young_before_bytes,young_used_bytes,old_before_bytes,old_used_bytes,old_committed_bytes"
        M = 2 ^ 20
        for (old = 2 * M; i++ < minors;) {
            printf "%.0f,minor,%d,0,%d,%d,%d\n", i * period * 1e6, M, old, old + M / 8, 4 * M
            if ((old += M / 8) == 4 * M) {
                printf "%.0f,full,0,0,%d,%d,%d\n", i * period * 1e6, old, 2 * M, 4 * M
                old = 2 * M
            }
        }
    }'
}

@test "a replay has one checksum on every collector and allocator" {
    made_trace 21 >t.csv
    measure --gc all --workload replay:trace=t.csv:deaths=random --threads 2 --rate full --heap 64M --verify
    same "$(trials out 'map(select(.status != "skipped")) | [length > 15, (map(.status) | unique), (map(.checksum) | unique | length)]')" \
        '[true,["ok"],1]'
}

@test "the Java twin replays the same objects" {
    need_jdk
    made_trace 41 | awk -F, -v OFS=, '$2 == "minor" { $4 = 400000 } 1' >t.csv
    measure --gc glibc,jvm-serial:jit=cold --threads 1,3 --rate full --heap 64M \
        --workload replay:trace=t.csv,replay:trace=t.csv:deaths=random:object=100:time=0.7:size=1.3:from=50ms:collect=on
    all_ok
    same "$(trials out 'group_by([.workload_options, .threads]) | map(map([.checksum, .objects]) | unique | length)')" '[1,1,1,1]'
}

@test "a replay follows the trace's volume, survival and live size, as scaled" {
    made_trace 101 >t.csv
    for scale in "1 1" "2 0.5"; do
        read -r size time <<<"$scale"
        rm -rf out
        measure --gc markcompact,gen:nursery=1M:bypass=off --workload "replay:trace=t.csv:size=$size:time=$time" --rate full --heap 16M
        same "$(trials out "map([.iterations == 1000 * $time, (.allocated_bytes / 1048576 | round)]) | unique")" '[[true,100]]'
        awk -F, -v live=$((size << 21)) '$2 == "full" { n++; bad += $5 < live || $5 > 1.05 * live } END { exit !n || bad }' \
            "out/trials/$(trials out '.[] | select(.gc == "markcompact").id')/trace.csv"
        awk -F, 'NR > 1 { sum += $19 } END { print sum; exit sum < 11.5 * 2^20 || sum > 13.5 * 2^20 }' \
            "out/trials/$(trials out '.[] | select(.gc != "markcompact").id')/trace.csv"
    done
}

@test "a replay keeps the trace's pace by default" {
    made_trace 11 >t.csv
    measure --gc gen --workload replay:trace=t.csv
    same "$(trials out 'map([.rate, .count])')" '[[1000,100]]'
}

@test "a trace reads the same after a spreadsheet" {
    made_trace 100 >clean.csv
    {
        printf '\xef\xbb\xbfMy trace;;\r\n;;\r\n'
        awk -F, '{ printf "\"%s\";%s;%s;%s;%s;%s;%s\r\n%s", toupper($2), $7, $6, $5, $4, $3, $1, NR % 9 ? "" : ";;;\r\n" }' clean.csv
    } >saved.csv
    for name in clean saved; do
        gcstress forecast $name.csv --window 8 --each --format json | jq -c 'map(del(.trace, .name))' >$name.json
    done
    same "$(jq -c '[length, (.[0].forecast_s * 1000 | round)]' clean.json)" '[6,320]'
    cmp clean.json saved.json
}

@test "a trace that can't be used is refused with the cause" {
    made_trace 2 >brief.csv
    made_trace 9 | sed '4s/1048576/lots/' >wordy.csv
    made_trace 9 >t.csv
    sed 's/minor/minor./' t.csv >dotted.csv
    echo hello >notes.txt
    refused 'event: "minor." is not a word' run --workload replay:trace=dotted.csv
    refused 'fewer than 3 collections' run --workload replay:trace=brief.csv
    refused 'young_before_bytes' run --workload replay:trace=wordy.csv
    refused 'neither a GC log nor a trace' run --workload replay:trace=notes.txt
    refused 'nowhere.csv' run --workload replay:trace=nowhere.csv
    refused trace run --workload replay
    refused '--each needs one window' forecast t.csv --each --window 10,20
    refused 'the limit is' forecast t.csv --window 2:999999999:1
    refused 'need 3 traces' diversity t.csv
}

@test "forecast sweeps the window, beside the naive forecast" {
    made_trace 200 >t.csv
    gcstress forecast t.csv --format json -o out >scores.json
    same "$(jq -c 'group_by(.method) | map([.[0].method, length, .[0].forecasts, (map(.mean_absolute_error_percent) | max < 0.01)])' scores.json)" \
        '[["auto",1,11,true],["naive",1,10,true],["regression",300,11,true]]'
    grep -q naive out/plots/forecast-error*.svg
}

@test "diversity puts a workload of ours among other traces" {
    for period in 5 10 40; do made_trace 100 $period >p$period.csv; done
    measure --gc gen --workload replay:trace=p10.csv --rate full --heap 8M
    run -0 gcstress diversity p*.csv out -o pca
    says 'variance explained'
    same "$(jq -c '[(.variance_explained | add * 1000 | round), (.scores | map(.synthetic))]' pca/diversity.json)" \
        '[1000,[false,false,false,true]]'
    grep -q p40 pca/plots/diversity.svg
}

@test "advice that a log is too thin, or that nothing fits, is an answer" {
    made_trace 5 >brief.csv
    made_trace 15 100 >early.csv
    made_trace 100 >t.csv
    same "$(gcstress advise brief.csv --format json -o out | jq -r .outcome)" too-thin
    same "$(gcstress advise early.csv --max-heap 2M --format json -o out | jq -r .outcome)" too-thin
    run -0 gcstress advise t.csv --max-heap 2M -o out
    says 'Nothing meets the goals'
    [ ! -e out ]
    run -0 gcstress advise t.csv --gc marksweep --max-pause 1us --budget 20s -o out
    same "$(jq -c '[.outcome, .choice, .candidates[-1].reason]' out/advice.json)" '["none",null,"too long a pause"]'
}

@test "advice names the smallest heap that met the goals, with its flags" {
    need_jdk
    made_trace 40 >t.csv
    run -0 gcstress advise t.csv --gc serial,glibc --max-pause 1m --max-heap 14M --max-overhead 100% \
        --budget 10m -o out
    heap=$(jq '[.candidates[] | select(.trials > 0 and .reason == null).heap_bytes] | min / 1048576' out/advice.json)
    says "-XX:+UseSerialGC -Xms${heap}M -Xmx${heap}M"
    says 'glibc is left out'
    [ -s out/advice/plots/trade-off.svg ]
    grep -q -- "-Xmx${heap}M</code>" out/report.html
    same "$(gcstress summary out --gc serial --format json | jq -c 'map(.gc) | unique')" '["jvm-serial"]'
}

@test "advice starts at the largest heap, and leaves out those below one that lacks room" {
    made_trace 100 >t.csv
    run -0 gcstress advise t.csv --gc marksweep --max-overhead 0.0001% --budget 20s -o out
    same "$(jq -c '.candidates | [.[-1].trials, (map(.reason) | unique)]' out/advice.json)" \
        '[1,["it lacked room in a larger heap","too much time paused"]]'
}
