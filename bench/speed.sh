#!/usr/bin/env bash
# Measures gen against its targets, and prints the table in docs/performance.md.
#
#   bench/speed.sh [BUILD [DIR]]
#
# A DIR that holds a finished run is only read.
set -euo pipefail

build=${1:-build}
folder=${2:-runs/speed-$(date +%Y%m%d-%H%M%S)}
here=$(dirname "$0")

if [[ ! -e $folder/trials.jsonl ]]; then
    GCSTRESS_WORKER_PATH=$build/bench/controls \
        "$build/gcstress" run "$here/speed.ini" --no-report -o "$folder" >/dev/null
fi
"$build/gcstress" summary "$folder" --format json | jq --raw-output --from-file "$here/speed.jq"
