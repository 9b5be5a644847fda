#!/usr/bin/env bash
# How much time the driver adds to a trial. The target is under 20 ms.
#
#   bench/driver-overhead.sh [GCSTRESS [TRIALS]]
#
# Times a run of the smallest possible trials. All of it is charged to the driver, the workers' own
# start and the final summary too, so the figure is an upper bound. Syncing is a large part of it:
# the folder is made beside the driver, or under TMPDIR if that is set.
set -euo pipefail

gcstress=${1:-build/gcstress}
trials=${2:-500}
target_us=20000

folder=$(mktemp -d -p "${TMPDIR:-$(dirname "$gcstress")}")
trap 'rm -rf "$folder"' EXIT

start_ns=$(date +%s%N)
"$gcstress" run --gc glibc --workload sosl --structure array --count 1 --reps "$trials" \
    --no-report -o "$folder" >/dev/null
each_us=$((($(date +%s%N) - start_ns) / 1000 / trials))

printf 'driver overhead: at most %d.%d ms a trial over %d trials (target: under %d ms)\n' \
    $((each_us / 1000)) $((each_us % 1000 / 100)) "$trials" $((target_us / 1000))
((each_us < target_us))
