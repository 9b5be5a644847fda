#!/usr/bin/env bash
# What the workload code and the recording add to a trial of `paper`.
#
#   bench/overhead.sh [BUILD [ROUNDS]]
#
# Each round runs a real trial and its controls, which must give the same checksum, one after the
# other on one CPU. A figure is the median of the rounds' ratios.
set -euo pipefail

build=$(realpath "${1:-build}")
rounds=${2:-31}
controls=$build/bench/controls
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cpu=$("$build/gcstress" platform --threads 1 --json | jq '.placement[0]')

# trial GC STRUCTURE COUNT [OPTION...]: leaves its record in $folder/trial/trials.jsonl
trial() {
    rm -rf "$folder/trial"
    "$build/gcstress" run --gc "$1" --structure "$2" --count "$3" "${@:4}" --cpus "$cpu" --reps 1 \
        --no-report -o "$folder/trial" >"$folder/messages" 2>&1 || { cat "$folder/messages" >&2; false; }
}

field() {
    jq --raw-output "$1" "$folder/trial/trials.jsonl"
}

# against NAME COMMAND...: notes the last trial's time over the command's, with the same library.
against() {
    local seconds checksum
    read -r seconds checksum < <(LD_PRELOAD=$(field '.library.path // ""') taskset -c "$cpu" "${@:2}")
    [[ $checksum == "$(field .checksum)" ]] || { echo "$2 did other work" >&2; false; }
    field ".wall_s / $seconds" >>"$folder/$1"
}

median() {
    jq --slurp 'sort | .[length / 2 | floor]' "$folder/$1"
}

printf '%-9s %21s %21s %16s\n' "" "mimalloc over plain C" "recording, mimalloc" "recording, gen"
for each in array:40000 list:30000 treemap:5000; do
    structure=${each%:*} count=${each#*:}
    work=(workload=paper "structure=$structure" "count=$count")
    for ((round = 0; round < rounds; round++)); do
        trial mimalloc "$structure" "$count"
        against "$structure-plain" "$controls/plain" "$structure" "$count"
        against "$structure-malloc" "$controls/unrecorded-untallied" gc=glibc "${work[@]}"
        trial gen "$structure" "$count"
        against "$structure-gen" "$controls/unrecorded-generational" gc=gen "${work[@]}" \
            "heap_max=$(field .heap_bytes)" "gc.nursery=$(field .gc_options.nursery)"
    done
    LC_ALL=C printf '%-9s %21.3f %21.3f %16.3f\n' "$structure" "$(median "$structure-plain")" \
        "$(median "$structure-malloc")" "$(median "$structure-gen")"
done
printf '%-9s %21s %21s %16s\n' target "at most 1.15" "at most 1.02" "at most 1.02"

# The calls of malloc that are not the workload's must not grow with the trial's length.
others() {
    truncate --size 8 "$folder/calls"
    MALLOC_CALLS=$folder/calls trial "malloc:lib=$controls/counting_malloc.so" list "$1" --warmup 0
    echo $(($(od --address-radix=n --format=u8 "$folder/calls") - $(field .objects)))
}
printf '\nCalls of malloc by the worker itself: %d in a short trial, %d in one 1,000 times as long\n' \
    "$(others 100)" "$(others 100000)"
