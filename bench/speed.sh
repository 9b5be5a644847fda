#!/usr/bin/env bash
# Measures gen against its targets, and prints the table in docs/performance.md.
#
#   bench/speed.sh [BUILD [DIR]]
#
# A DIR that holds a finished run is only read.
set -euo pipefail

build=${1:-build}
suite=${SUITE:-speed}
folder=${2:-runs/$suite-$(date +%Y%m%d-%H%M%S)}
here=$(dirname "$0")

if [[ ! -e $folder/trials.jsonl ]]; then
    GCSTRESS_WORKER_PATH=$build/bench/controls \
        "$build/gcstress" run "$here/$suite.ini" --no-report -o "$folder" >/dev/null
fi
"$build/gcstress" summary "$folder" --format json | jq --raw-output --from-file "$here/$suite.jq"
