#!/usr/bin/env bash
# Runs programs with a fault planted, or none, on a real Go or Node, and prints what `import` makes of
# each log beside the runtime's own count.
#
#   bench/diagnosis/runtimes.sh BUILD go|node [PROGRAM]
set -euo pipefail

gcstress=$1/gcstress runtime=$2 program=${3:-$2}
dir=$(mktemp -d)
trap 'rm -rf "$dir"' EXIT

node_program='
var scenario = process.argv[1], kept = [], aging = [], sink, start = Date.now();
function item() { return [{}, {}, {}, {}, {}, {}]; }
for (var tick = 0; Date.now() - start < 3000; tick++) {
    var wanted = scenario === "leak" ? (Date.now() - start) * 40 : scenario === "heap-too-small" ? 170000 : 9000;
    while (kept.length < wanted) kept.push(item());
    for (var i = 0; i < 1000; i++) {
        sink = item();
        if (/leak|heap|premature/.test(scenario)) aging[(tick * 1000 + i) % 20000] = sink;
    }
    if (scenario === "explicit-gc" && tick % 1000 === 0) gc();
}'

if [[ $runtime == go ]]; then
    CGO_ENABLED=0 "$program" build -o "$dir/planted" "$(dirname "$0")/planted.go"
    scenarios="steady leak heap-too-small explicit-gc"
else
    scenarios="steady leak heap-too-small explicit-gc premature-promotion"
fi
for scenario in $scenarios; do
    log=$dir/$scenario.log flags=(--trace-gc --expose-gc --no-allocation-site-pretenuring)
    [[ $scenario == heap* ]] && flags+=(--max-old-space-size=100)
    [[ $scenario == steady || $scenario == explicit* ]] || flags+=(--max-semi-space-size=2)
    if [[ $runtime == go ]]; then
        GODEBUG=gctrace=1 "$dir/planted" "$scenario" >"$log" 2>&1
        own=$(sed -n 's/^own: //p' "$log")
    else
        "$program" "${flags[@]}" -e "$node_program" "$scenario" >"$log" 2>&1 || true
        own="$(sed '/Last few GCs/q' "$log" | grep -cE 'ms: .* -> .* MB') collections"
    fi
    "$gcstress" import "$log" -o "$dir/$scenario" --no-report >/dev/null 2>&1
    jq --raw-output --arg scenario "$scenario" --arg own "$own" \
        '"\($scenario): \(.collections) collections, \(.pause_total_ms) ms (own: \($own)); "
         + ([.findings[].id] + .flags | join(" "))' "$dir/$scenario/trials.jsonl"
done
