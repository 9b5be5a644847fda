#!/usr/bin/env bash
# Times commands at one size and at ten times that, and prints the table in docs/performance.md.
#
#   bench/growth.sh [BUILD]
set -euo pipefail

gcstress=$(realpath "${1:-build}")/gcstress
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# A sample each 100 ms, a minor collection each second one, and a major one about every 6 s.
make_trace() {
    awk -v ticks=$(($1 * 36000)) 'BEGIN {
        print "time_ns,event,young_before_bytes,young_used_bytes,old_before_bytes,old_used_bytes,old_committed_bytes"
        for (old = 2e7; ticks--;) {
            printf "%.0f,sample,,%d,,%d,50000000\n", t += 1e8, young += 4e6 + 2e6 * rand(), old
            if (ticks % 2) continue
            printf "%.0f,minor,%d,0,%d,%d,50000000\n", t + 1e6, young, old, old + young / 10
            old += young / 10
            young = 0
            if (old > 5e7) { printf "%.0f,full,0,0,%d,20000000,50000000\n", t + 2e6, old; old = 2e7 }
        }
    }'
}

# cost ARGUMENT...: the seconds and kilobytes of one run.
cost() {
    rm -rf out
    /usr/bin/time --format '%e %M' --output cost "$gcstress" "$@" &>said || { cat said >&2 && return 1; }
    cat cost
}

# row TITLE SIZE ARGUMENT...: with @ for the size. The two sizes take turns, five times.
row() {
    local arguments=("${@:3}")
    for _ in {1..5}; do
        echo "$(cost "${arguments[@]//@/$2}") $(cost "${arguments[@]//@/${2}0}")"
    done | jq --raw-input --raw-output --null-input --arg title "$1" '
        [inputs | split(" ") | map(tonumber)] | transpose | map(sort[2])
        | "| \($title) | \(.[0]) s, \(.[1] / 1024 | round) MB | \(.[2]) s, \(.[3] / 1024 | round) MB |"'
}

for hours in 1 10; do make_trace $hours >"$hours.csv"; done
for sections in 1000 10000; do
    awk -v n=$sections 'BEGIN { while (n--) printf "[s%d]\ngc = gen\nstructure = list\nseed = %d\nreps = 1\n", n, n }' >"$sections.ini"
done

# Each of many collectors has the three repetitions of one real one.
"$gcstress" run --gc gen --structure array --count 100 --reps 3 --no-report -o one &>/dev/null
for collectors in 300 3000; do
    for side in a b; do
        mkdir "$side$collectors"
        jq 'del(.least_trials)' one/manifest.json >"$side$collectors/manifest.json"
        jq --compact-output --argjson n $collectors 'range($n) as $i
            | .id = "\($i)-\(.rep)" | .gc = "gen:nursery=\(1000 + $i)K" | .wall_s *= 1 + $i / $n' \
            one/trials.jsonl >"$side$collectors/trials.jsonl"
    done
done

printf '| Command | Usual size | Ten times that |\n|---|--:|--:|\n'
row 'Forecasts at 300 windows, over a trace of an hour' 1 forecast @.csv
row 'Planning its replay' 1 run --gc gen --workload replay:trace=@.csv --dry-run
row 'Planning 10,000 trials' 100 run --gc gen --structure list --count 1:@:1 \
    --heap "$(seq -s, -f %gM 8 27)" --dry-run
row 'Planning a suite of 1,000 sections' 1000 run @.ini --dry-run
row 'Comparing two runs of 300 collectors' 300 compare a@ b@
row 'A trial of 100 threads, scaled weakly' 100 run --gc gen --structure array --threads @ --scaling weak \
    --count 500 --heap @M --reps 1 --no-report -o out
