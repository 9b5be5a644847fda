#!/usr/bin/env bash
# Usage: commands.sh BUILD [ROUNDS]
# Measures a command of about a second with gcstress and with other tools, and prints the table of
# docs/performance.md.
set -euo pipefail
gcstress=$(realpath "$1/gcstress")
rounds=${2:-10}
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

# The command fills a table, and then looks up as many rows as its argument says.
script() {
    echo "create table t(a integer primary key, b text);
          with recursive c(i) as (select 1 union all select i + 1 from c where i < 100000)
          insert into t select i, hex(i * 2654435761 % 1000003) from c;
          with recursive c(i) as (select 1 union all select i + 1 from c where i < $1)
          select count(*) from c join t on a = i * 7919 % 100000 where upper(b) || i like '%33%';"
}

measure() {
    rm -rf out
    "$gcstress" run --events none --no-report -o out "$@" 2>/dev/null
}

median() {
    jq --slurp 'sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2 * 1000 | round / 1000' "$1"
}

script 1000000 >probe.sql
measure --gc glibc --reps 3 --input probe.sql -- sqlite3 >/dev/null
rows=$(jq --slurp '1000000 / (map(.wall_s) | min) | round' out/trials.jsonl)
script "$rows" >usual.sql

# Each round has one run by each tool, in turn first.
by_hyperfine() {
    hyperfine --shell=none --runs 1 --export-json other.json 'sqlite3 :memory: ".read usual.sql"' >/dev/null
}
for ((round = 0; round < 3 * rounds; round++)); do
    ((round % 2)) || by_hyperfine
    measure --gc glibc --reps 1 -- sqlite3 :memory: '.read usual.sql' >/dev/null
    ((round % 2 == 0)) || by_hyperfine
    jq --slurpfile other other.json '.wall_s / $other[0].results[0].mean' out/trials.jsonl >>wall
done
for ((round = 0; round < 3; round++)); do
    /usr/bin/time --format %M --output kib sqlite3 :memory: '.read usual.sql' >/dev/null
    jq --argjson kib "$(<kib)" '.peak_rss_bytes / 1024 / $kib' out/trials.jsonl >>memory
    # The shell's parent is the worker, whose CPU time is all that the harness spends meanwhile.
    # shellcheck disable=SC2016 # the variable is that shell's
    measure --gc glibc --reps 1 -- sh -c 'read -r a _ </proc/$PPID/schedstat; sqlite3 :memory: ".read usual.sql"
        read -r b _ </proc/$PPID/schedstat; echo $((b - a)) >ns' >/dev/null
    jq --argjson ns "$(<ns)" '$ns / 1e7 / .wall_s' out/trials.jsonl >>cost
    measure --gc glibc --reps 1 -- sqlite3 :memory: '.read usual.sql' >/dev/null
done

echo "| Wall time over hyperfine's | $(median wall) |"
echo "| Peak memory over the kernel's | $(median memory) |"
echo "| CPU time of the harness, over the wall time | $(median cost)% |"

# The slower contender does 3.3% more of the second step, which is nine tenths of the time.
script $((rows * 1033 / 1000)) >slower.sql
for cpus in all 1; do
    rm -f slowed seconds
    for ((round = 0; round < rounds; round++)); do
        SECONDS=0
        # shellcheck disable=SC2016 # the variable is that shell's
        measure --gc glibc:env=SCRIPT=usual.sql,glibc:env=SCRIPT=slower.sql --baseline glibc:env=SCRIPT=usual.sql \
            --turns --threads $cpus --reps auto --budget 17s --format json -- \
            sh -c 'exec sqlite3 :memory: ".read $SCRIPT"' | jq '.[] | select(.gc | test("slower"))' >>slowed
        echo "$SECONDS" >>seconds
    done
    jq .ratio slowed >ratios
    echo "| With \`--threads $cpus\`, a command that takes $(median ratios) times as long is called slower in" \
        "| $(jq --slurp 'map(select(.verdict == "slower")) | length' slowed) of $rounds runs, of at most $(sort -n seconds | tail -1) s |"
done
