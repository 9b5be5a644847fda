#!/usr/bin/env bash
# Measures metronome against its targets, and prints the real-time tables in docs/performance.md.
#
#   bench/realtime.sh [BUILD [DIR]]
#
# A DIR that holds a finished run is only read.
set -euo pipefail

gcstress=${1:-build}/gcstress
folder=${2:-runs/realtime-$(date +%Y%m%d-%H%M%S)}
here=$(dirname "$0")

# One line for a second of an empty loop on each of the CPUs that this many threads would have.
watch_empty_loops() {
    local cpu
    for cpu in $("$gcstress" platform --threads "$1" --json | jq '.placement[]'); do
        taskset --cpu-list "$cpu" "$gcstress" platform --json &
    done | jq --slurp --compact-output '{threads: length, longest_gap_us: map(.noise.longest_gap_us) | max}'
}

run_controls() {
    for _ in {1..10}; do
        watch_empty_loops 1
        watch_empty_loops 2
    done >>"$folder/noise.jsonl"
}

if [[ ! -e $folder/noise.jsonl ]]; then
    mkdir -p "$folder"
    run_controls
    "$gcstress" run "$here/realtime.ini" --no-report -o "$folder/promise" >/dev/null
    run_controls
    "$gcstress" minheap --keep-promise --structure array --live 64M --heap 512M --count 250000 --reps 3 \
        --gc "$(printf 'metronome:utilization=%s,' 0.3 0.5 0.7 0.8 0.9)" -o "$folder/space" >/dev/null
fi
jq --null-input --raw-output --slurpfile noise "$folder/noise.jsonl" \
    --slurpfile trials "$folder/promise/trials.jsonl" --slurpfile space "$folder/space/trials.jsonl" \
    --from-file "$here/realtime.jq"
