#!/usr/bin/env bash
# How often a collector is said to beat itself on this machine. The claim is at most 5%.
#
#   bench/false-winners.sh [GCSTRESS [CONTESTS [REPS [OPTION...]]]]
#
# Runs gen against gen with its usual nursery spelled out. Each count is a contest of its own.
# The options, such as --turns, go to the run.
# Fails if chance, at a true rate of 5%, would give that many winners less than one time in 100.
set -euo pipefail

gcstress=${1:-build/gcstress}
contests=${2:-200}
reps=${3:-5}
first_count=10000

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

measure() {
    "$gcstress" run --structure array --heap 8M --no-report "$@" >/dev/null
}

measure --gc gen --count 1 --reps 1 -o "$folder/probe" 2>/dev/null
nursery=$(jq --raw-output .gc_options.nursery "$folder/probe/trials.jsonl")
measure --gc "gen,gen:nursery=$nursery" --count "$first_count:$((first_count + contests - 1)):1" \
    --reps "$reps" "${@:4}" -o "$folder/run"

"$gcstress" summary "$folder/run" --format json |
    jq --raw-output 'group_by(.count)[] | map(.rank) | @tsv' |
    awk -v reps="$reps" '
        NF == 2 { contests++; winners += $1 != $2 }
        END {
            if (!contests) { print "no contest was ranked"; exit 1 }
            printf "false winners: %d of %d contests (%.1f%%) with %s repetitions (claim: at most 5%%)\n",
                winners, contests, 100 * winners / contests, reps
            term = 0.95 ^ contests
            for (k = 0; k < winners; k++) {
                fewer += term
                term *= (contests - k) / (k + 1) * 0.05 / 0.95
            }
            exit fewer > 0.99
        }'
