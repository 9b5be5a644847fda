#!/usr/bin/env bash
# Runs programs with each fault planted, and healthy ones, on HotSpot's five collectors. Prints how
# many of the faults `import` finds, how many of its findings are false, and whether the JVM starts
# with the flags that it suggests.
#
#   bench/diagnosis/run.sh BUILD DIR [JAVA]      keeps the logs in DIR, and reuses those it finds
set -euo pipefail

gcstress=$1/gcstress dir=$2 java=${3:-java} here=$(dirname "$0")
seconds=${PLANTED_SECONDS:-4}
all="Serial Parallel G1 Z Shenandoah"

# A small young generation and frequent cycles bring enough old collections into a few seconds.
frequent="-Xmx128m -Xmn8m -XX:ZCollectionInterval=0.4 -XX:+UnlockExperimentalVMOptions
          -XX:ShenandoahGuaranteedGCInterval=400"

# A row is the scenario, the finding that is planted, other findings that would be true of the
# program, its collectors and its flags.
cases() {
    cat <<END
steady|||$all|-Xmx256m
large-live|||$all|-Xmx512m
bursts|||$all|-Xmx256m
dying-old|||$all|-Xmx256m
cache||premature-promotion|$all|${frequent//$'\n'/}
slowing-cache||premature-promotion|$all|${frequent//$'\n'/}
leak|leak|premature-promotion|$all|${frequent//$'\n'/}
heap-too-small|heap-too-small|concurrent-failure|$all|-Xmx128m
explicit-gc|explicit-gc||$all|-Xmx256m
metaspace|metaspace||$all|-Xmx512m -XX:MetaspaceSize=2m -XX:MaxMetaspaceSize=12m
humongous|humongous||G1|-Xmx96m
concurrent-failure|concurrent-failure|heap-too-small premature-promotion|G1 Z Shenandoah|-Xmx128m
premature-promotion|premature-promotion||Serial Parallel G1|-Xmx96m -Xmn8m
cpu-starved|cpu-starved|premature-promotion slow-safepoints|Serial Parallel G1|-Xmx256m -Xmn32m
slow-safepoints|slow-safepoints|concurrent-failure|$all|-Xmx64m -XX:-UseCountedLoopSafepoints
END
}

# Stops and continues a process, as a container's CPU limit does, until it ends. It runs for a random
# time, or else the program's pauses could fall into step and always come between two stops.
throttle() {
    while kill -STOP "$1" 2>/dev/null; do
        sleep 0.05
        kill -CONT "$1" 2>/dev/null || break
        sleep "$((1 + RANDOM % 20))e-3"
    done
}

# plant SCENARIO COLLECTOR FLAGS LOG
plant() {
    local heap=${3%% *}
    # shellcheck disable=SC2086
    "$java" -cp "$dir/classes" "-XX:+Use$2GC" "${heap/Xmx/Xms}" $3 \
        "-Xlog:gc*,safepoint:file=$4::filecount=0" Planted "$1" "$seconds" >"$4.out" 2>&1 &
    if [[ $1 == cpu-starved ]]; then throttle $!; fi
    wait $! || echo "$1 on $2 failed: $(head -1 "$4.out")" >&2
}

# Prints each set of flags that the last import suggests, with whether the JVM takes it silently.
try_remedies() {
    jq --raw-output '.findings[].flags | values' "$dir/imported/trials.jsonl" | while read -r flags; do
        # shellcheck disable=SC2086
        said=$("$java" "-XX:+Use$1GC" $flags -version 2>&1) && [[ ${said,,} != *warning* ]] &&
            is_taken=true || is_taken=false
        jq --null-input --arg flags "$flags" --argjson is_taken "$is_taken" '{$flags, $is_taken}'
    done
}

mkdir -p "$dir/classes"
javac -Xlint -Werror -d "$dir/classes" "$here/Planted.java"
while IFS='|' read -r scenario planted allowed collectors flags; do
    for collector in $collectors; do
        log=$dir/$scenario-$collector.log
        [[ -e $log ]] || plant "$scenario" "$collector" "$flags" "$log"
        rm -rf "$dir/imported"
        "$gcstress" import "$log" -o "$dir/imported" --no-report >/dev/null 2>&1 ||
            { echo "$scenario on $collector had no collection" >&2 && continue; }
        jq --compact-output --arg case "$scenario on $collector" --arg planted "$planted" \
            --arg allowed "$planted $allowed" --slurpfile remedies <(try_remedies "$collector") \
            '[.findings[].id] as $ids | {$case, $planted, $remedies, is_found: any($ids[]; . == $planted),
              false: ($ids - ($allowed | split(" ")))}' "$dir/imported/trials.jsonl"
    done
done < <(cases) | jq --raw-output --slurp '
    map(select(.planted != "")) as $faulty | map(select(.planted == "")) as $healthy
    | def share(all; f): "\(all | map(select(f)) | length) of \(all | length)";
    "Found: \(share($faulty; .is_found))",
    "Healthy runs with a false finding: \(share($healthy; .false != []))",
    "Faulty runs with a false finding: \(share($faulty; .false != []))",
    "Suggested flags that the JVM takes: \(share(map(.remedies[]); .is_taken))",
    (.[] | .case as $case | .remedies[] | select(.is_taken | not) | "Refused: \(.flags) in \($case)"),
    ($faulty[] | select(.is_found | not) | "Missed: \(.case)"),
    (.[] | select(.false != []) | "False: \(.false | join(", ")) in \(.case)")'
