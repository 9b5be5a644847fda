#!/usr/bin/env bash
# Records real programs, replays each trace on the same JVM, collector and heap, and prints the
# errors in docs/performance.md.
#
#   bench/replay.sh [BUILD [DIR]]
#
# What DIR already holds is only read.
set -euo pipefail

gcstress=${1:-build}/gcstress
folder=${2:-runs/replay-$(date +%Y%m%d-%H%M%S)}
here=$(dirname "$0")

[[ -e $folder/programs ]] ||
    "$gcstress" record --program javac,h2,xalan,fop,jython --gc serial,parallel,g1 --heap 128M \
        --duration 15s --explicit-gc off -o "$folder/programs" >/dev/null

jq --raw-output 'select(.status == "ok") | [.id, .source, .gc, .heap_spec] | @tsv' \
    "$folder/programs/trials.jsonl" |
    while IFS=$'\t' read -r id program gc heap; do
        trace=$folder/programs/trials/$id/trace.csv
        [[ -e $folder/replays/$id ]] ||
            "$gcstress" run --workload "replay:trace=$trace" --gc "$gc" --heap "$heap" --gc-cpus all \
                --reps 1 --no-report -o "$folder/replays/$id" >/dev/null </dev/null
        jq --null-input --arg program "$program" --arg gc "$gc" --rawfile recorded "$trace" \
            --rawfile replayed "$folder/replays/$id/trials/0001-1/trace.csv" "\$ARGS.named"
    done | jq --slurp --raw-output --from-file "$here/replay.jq"
