#!/usr/bin/env bash
# What the workload code and the recording add to a trial of `paper`.
#
#   bench/overhead.sh [BUILD [ROUNDS]]
#
# In a round, a real trial and its controls take turns. A figure is the median of the
# rounds' ratios, with its 95% interval.
set -euo pipefail

build=${1:-build}
rounds=${2:-9}
export GCSTRESS_WORKER_PATH=$build/bench/controls
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

measure() {
    rm -rf "$folder/run"
    "$build/gcstress" run "$@" --no-report -o "$folder/run" >"$folder/messages" 2>&1 ||
        { cat "$folder/messages" >&2 && false; }
}

# ratio TRIAL CONTROL: of the last run
ratio() {
    jq --slurp --join-output --arg trial "$1" --arg control "$2" '
        def wall($gc): .[] | select(.gc | split(":")[0] == $gc).wall_s;
        def shown: . * 1000 | round / 1000;
        [group_by(.rep)[] | wall($trial) / wall($control)] | sort
        | ([0, (length / 2 - 0.98 * (length | sqrt) - 0.5 | floor)] | max) as $low
        | " \(.[length / 2 | floor] | shown) [\(.[$low] | shown), \(.[-1 - $low] | shown)] |"
    ' "$folder/run/trials.jsonl"
}

echo '| | mimalloc over plain C | Recording, mimalloc | Recording, gen |'
echo '|---|---|---|---|'
echo '| Target | ≤ 1.15 | ≤ 1.02 | ≤ 1.02 |'
for structure in array list treemap; do
    printf '| %s |' $structure
    measure --gc mimalloc,plain,unrecorded-mimalloc --structure $structure --reps "$rounds" --turns
    ratio mimalloc plain
    ratio mimalloc unrecorded-mimalloc
    measure --gc gen:nursery=1M,unrecorded-gen --structure $structure --reps "$rounds" --turns
    ratio gen unrecorded-gen
    echo
done

# The calls of malloc that are not the workload's must not grow with the trial's length.
own_calls() {
    truncate --size 8 "$folder/calls"
    MALLOC_CALLS=$folder/calls measure --gc "malloc:lib=$GCSTRESS_WORKER_PATH/counting_malloc.so" \
        --structure list --count "$1" --warmup 0 --reps 1
    echo $(($(od --address-radix=n --format=u8 "$folder/calls") - $(jq .objects "$folder/run/trials.jsonl")))
}
printf '\nCalls of malloc by the worker itself: %d in a short trial, %d in one 1,000 times as long\n' \
    "$(own_calls 100)" "$(own_calls 100000)"
