#!/usr/bin/env bash
# Measures rc-immix against its targets, and prints the tables in docs/rc-immix.md.
#
#   bench/pauses.sh [BUILD [DIR]]
#
# The parts that DIR already holds are only read.
set -euo pipefail

gcstress=${1:-build}/gcstress
folder=${2:-runs/pauses-$(date +%Y%m%d-%H%M%S)}
here=$(dirname "$0")

if [[ ! -e $folder/speed ]]; then
    "$gcstress" run "$here/pauses.ini" --no-report -o "$folder/speed" >/dev/null
fi
for workload in cache server; do
    [[ ! -e $folder/$workload ]] || continue
    rate=$("$gcstress" summary "$folder/speed" --format json | jq --arg workload $workload '
        map(select(.gc == "mimalloc" and .workload == $workload) | .iterations / .wall_s) | max / 2 | round')
    "$gcstress" run --gc rc-immix,mimalloc,jvm-g1,jvm-zgc,jvm-shenandoah --workload $workload \
        --live 100M --heap 2x --gc-cpus 1 --rate "$rate" --count $((3 * rate)) --reps 3 --no-report \
        -o "$folder/$workload" >/dev/null || true # a JVM may run out of memory
done
jq --null-input --raw-output --slurpfile speed "$folder/speed/trials.jsonl" \
    --slurpfile paced <(cat "$folder"/{cache,server}/trials.jsonl) --from-file "$here/pauses.jq"
