#!/usr/bin/env bash
# Takes advice on the G1 logs of real programs, runs each program on every collector at the heap that
# was advised, and prints the score in docs/performance.md.
#
#   bench/advice.sh [BUILD [DIR [GOAL...]]]
#
# A GOAL is a longest pause, such as 100ms, which is the default. What DIR already holds is only read.
set -euo pipefail

gcstress=${1:-build}/gcstress
folder=${2:-runs/advice-$(date +%Y%m%d-%H%M%S)}
goals=("${3:-100ms}" "${@:4}")

# record NAME ARGUMENT...
record() {
    [[ -e $folder/$1 ]] || "$gcstress" record --duration 10s --explicit-gc off -o "$folder/$1" "${@:2}" >/dev/null
}

for program in javac h2 xalan jython; do
    record "$program" --program "$program" --gc g1 --heap 128M
    for goal in "${goals[@]}"; do
        name=$program-$goal
        [[ -e $folder/$name.json ]] ||
            "$gcstress" advise "$folder/$program/trials/0001-1/gc.log" --max-pause "$goal" \
                --format json -o "$folder/$name" >"$folder/$name.json"
        heap=$(jq '.choice.heap_bytes // empty' "$folder/$name.json")
        real=/dev/null
        if [[ $heap ]]; then
            # G1's goal, as advise sets it; the other collectors take no notice or have their own.
            record "$name-g1" --program "$program" --gc g1 --heap "$heap" \
                --flags "-XX:MaxGCPauseMillis=$((${goal%ms} * 3 / 4))"
            record "$name-others" --program "$program" --gc serial,parallel,shenandoah,zgc --heap "$heap"
            real=$folder/$name-real.jsonl
            for dir in "$folder/$name"-{g1,others}; do
                jq --compact-output '{id, gc, status, wall_s, gc_time_s}' "$dir/trials.jsonl" | while read -r trial; do
                    jq --compact-output --raw-input --slurp --argjson trial "$trial" \
                        '$trial + {wait_ms: (split("\n")[1:-1] | map(split(",")[:2] | map(tonumber) | .[1] - .[0]) | (max // 0) / 1e6)}' \
                        "$dir/trials/$(jq --raw-output .id <<<"$trial")/pauses.csv"
                done
            done >"$real"
        fi
        jq --arg program "$program" --slurpfile real "$real" "{\$program, \$real} + ." "$folder/$name.json"
    done
done | jq --slurp --raw-output --from-file "$(dirname "$0")/advice.jq"
