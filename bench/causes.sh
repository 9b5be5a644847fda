#!/usr/bin/env bash
# Usage: causes.sh BUILD DIR
# Plants differences between runs on one CPU, and prints what `compare` makes of each. It needs two CPUs,
# likwid-bench, and for the quota root.
set -euo pipefail
gcstress=$(realpath "$1/gcstress")
mkdir -p "$2" && cd "$2"

# measure NAME FLAG...: the work has a live set that is larger than the usual caches.
measure() {
    taskset -c 0 "$gcstress" run --gc gen,marksweep,semispace,glibc --workload splay --live 32M --count 100000 \
        --reps 5 --probe on --events none --no-report --label "$1" -o "$1" "${@:2}" >/dev/null 2>&1
}

explain() {
    "$gcstress" compare "$1" "$2" | sed '/^Above 1/,$d'
}

measure plain
measure again
explain plain again

taskset -c 1 likwid-bench -t copy -w S0:1GB:1 -s 1000 >/dev/null 2>&1 &
hog=$!
trap 'kill "$hog" 2>/dev/null || true' EXIT
measure hog
kill "$hog"
explain plain hog

measure huge --huge-pages on
measure small --huge-pages off
explain huge small

# Version 1 of control groups has a folder for each controller.
group=/sys/fs/cgroup$([[ ! -e /sys/fs/cgroup/cpu/cpu.cfs_quota_us ]] || echo /cpu)/gcstress-$$
mkdir "$group"
trap 'rmdir "$group"' EXIT
if [[ -e $group/cpu.max ]]; then echo 50000 >"$group/cpu.max"; else echo 50000 >"$group/cpu.cfs_quota_us"; fi
(echo "$BASHPID" >"$group/cgroup.procs" && measure quota)
explain plain quota
