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

watch_empty_loop() {
    for _ in {1..10}; do "$gcstress" platform --json | jq --compact-output .noise; done >>"$folder/noise.jsonl"
}

if [[ ! -e $folder/noise.jsonl ]]; then
    mkdir -p "$folder"
    watch_empty_loop
    "$gcstress" run "$here/realtime.ini" --no-report -o "$folder/promise" >/dev/null
    watch_empty_loop
    "$gcstress" minheap --keep-promise --structure array --live 64M --heap 512M --count 250000 --reps 3 \
        --gc "$(printf 'metronome:utilization=%s,' 0.3 0.5 0.7 0.8 0.9)" -o "$folder/space" >/dev/null
fi
jq --null-input --raw-output --slurpfile noise "$folder/noise.jsonl" \
    --slurpfile trials "$folder/promise/trials.jsonl" --slurpfile space "$folder/space/trials.jsonl" \
    --from-file "$here/realtime.jq"
