#!/usr/bin/env bash
# Measures --turns and the gate against their targets, on a quiet machine and beside a bursty load on
# every CPU, and prints the tables in docs/performance.md.
#
#   bench/turns.sh [BUILD [PART...]]     The parts are spread, gate, quick and bias.
#
# ROUNDS, GATES and REPS set the repetitions of spread, gate and bias. NOISES may be one of the two.
set -euo pipefail

build=$(realpath "${1:-build}")
parts=("${@:2}")
((${#parts[@]})) || parts=(spread gate quick bias)
here=$(dirname "$0")
controls=$build/bench/controls
folder=$(mktemp -d)
loads=()
trap 'make_noise quiet; rm -rf "$folder"' EXIT

# make_noise quiet|bursty
make_noise() {
    ((${#loads[@]} == 0)) || kill "${loads[@]}"
    loads=()
    [[ $1 == bursty ]] || return 0
    for cpu in $(taskset --cpu-list --pid $$ | sed 's/.*: //; s/,/\n/g' |
        awk -F- '{ for (cpu = $1; cpu <= $NF; cpu++) print cpu }'); do
        taskset --cpu-list "$cpu" "$controls/bursts" "$RANDOM" &
        loads+=($!)
        disown
    done
}

# measure NAME ARGUMENT...: a run into the folder NAME.
measure() {
    rm -rf "${folder:?}/$1"
    "$build/gcstress" run "${@:2}" --events none --no-report -o "$folder/$1" \
        >"$folder/output" 2>"$folder/messages"
}

summarize() { "$build/gcstress" summary "$folder/$1" --format json "${@:2}"; }

# The standard deviation, in percent, of the ratio of gen to itself in single rounds.
spread_of() {
    measure spread --gc gen:nursery=1M,gen:nursery=1M:pretenure=off --structure list --reps "${ROUNDS:-15}" "$@"
    jq --slurp '[group_by(.rep)[] | sort_by(.gc) | .[0].wall_s / .[1].wall_s | log]
        | map(. * .) | add / length | sqrt * 10000 | round / 100' "$folder/spread/trials.jsonl"
}

declare -A count_for_a_second
find_counts() {
    for live in 0 64M; do
        measure probe --gc gen:nursery=1M --structure list --live $live --count 100000 --reps 3
        count_for_a_second[$live]=$(summarize probe | jq '100000 / .[0].wall_s | round')
    done
}

spread() {
    local live turns plain
    for live in 0 64M; do
        turns=$(spread_of --live $live --count "${count_for_a_second[$live]}" --turns)
        plain=$(spread_of --live $live --count "${count_for_a_second[$live]}")
        echo "| Spread, live $live | $1 | $turns% in turns | $plain% plain |" \
            "$(jq -n "$plain / $turns * 10 | round / 10") times less |"
    done
}

# The median over the rounds of the library's time over that of the unchanged one.
slowdown_of() {
    cp "$controls/slowed_malloc.so" "$folder/slow-$1.so"
    measure probe --gc "malloc:lib=$folder/old.so,malloc:lib=$folder/slow-$1.so" "${gate_work[@]}" \
        --turns --reps 21
    summarize probe --baseline old.so | jq 'map(.ratio) | max'
}

# Finds the period at which the library is 10% slower.
calibrate() {
    gate_work=(--structure list --count 5000)
    cp "$controls/slowed_malloc.so" "$folder/old.so"
    cp "$controls/slowed_malloc.so" "$folder/new.so"
    period=$(jq -n "30 * ($(slowdown_of 30) - 1) / 0.1 | round")
    echo "| The slow library | quiet | $(slowdown_of "$period") times the time | | |"
}

gate() {
    local library status counts start
    for library in new.so "slow-$period.so"; do
        counts=(0 0 0 0 0) start=$SECONDS
        for ((i = 0; i < ${GATES:-40}; i++)); do
            status=0
            measure gate --gc "malloc:lib=$folder/old.so,malloc:lib=$folder/$library" \
                --baseline old.so --fail-above 5 --budget 29s "${gate_work[@]}" || status=$?
            counts[status]=$((counts[status] + 1))
        done
        echo "| Gate, ${library%-*} | $1 | ${counts[0]} passed | ${counts[3]} regressions |" \
            "${counts[4]} inconclusive, $((counts[1] + counts[2])) failed;" \
            "$(((SECONDS - start) / ${GATES:-40})) s each |"
    done
}

quick() {
    local start=$SECONDS
    "$build/gcstress" run quick -o "$folder/quick-$1" >/dev/null 2>&1
    echo "| The quick suite | $1 | $((SECONDS - start)) s |" "$(summarize "quick-$1" | jq '
        [.[].rankings[] | select(.verdict) | .ratio_high / .ratio_low | sqrt] | sort
        | (.[length / 2 | floor] - 1) * 1000 | round / 10')% median interval | |"
}

# Plain trials are noisier, so there are more of them. The two kinds of run alternate, so that both
# meet the same minutes of the machine.
bias() {
    [[ $1 == quiet ]] || return 0
    for ((i = 0; i < ${REPS:-40} / 10; i++)); do
        measure "turns-$i" "$here/turns.ini" --turns --reps 10
        measure "plain-$i" "$here/turns.ini" --reps 30
    done
    cat "$folder"/{turns,plain}-*/trials.jsonl |
        jq --slurp --raw-output --from-file "$here/turns.jq"
}

[[ " ${parts[*]} " != *' spread '* ]] || find_counts
[[ " ${parts[*]} " != *' gate '* ]] || calibrate
for noise in ${NOISES:-quiet bursty}; do
    make_noise "$noise"
    for part in "${parts[@]}"; do
        case $part in
        spread) spread "$noise" ;;
        gate) gate "$noise" ;;
        quick) quick "$noise" ;;
        bias) bias "$noise" ;;
        *) echo "unknown part: $part" >&2 && exit 2 ;;
        esac
    done
done
