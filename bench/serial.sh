#!/usr/bin/env bash
# Measures how much of the CPU time of gen's pauses is serial at 64 threads, and prints the table in
# docs/performance.md.
#
#   bench/serial.sh [BUILD]
set -euo pipefail

worker=${1:-build}/bench/controls/serial-share

# row HEAP_MIB OPTION WORKLOAD COUNT: each thread has 4M alive.
row() {
    "$worker" run gc=gen "gc.$2" workload="$3" count="$4" structure=list threads=64 \
        live=$((256 << 20)) heap_max=$(($1 << 20)) |
        jq --raw-output --slurp --arg option "$2" --arg workload "$3" '
        def percent: "\(. * 1000 | round / 10)%";
        add | (.serial_ns + .shared_ns) as $all | .gc_stats as $cycles
        | ["`\($workload)`", "`\($option)`",
           "\($cycles.minor_collections), \($cycles.major_collections), \($cycles.compactions)",
           (.serial_ns / $all | percent),
           ((.serial_ns + .handshake_ns) / ($all + .handshake_ns) | percent)]
        | "| " + join(" | ") + " |"'
}

echo '| Workload | Old space | Minor, major, compacting | Serial | With the handshake |'
echo '|---|---|--:|--:|--:|'
for work in paper:300000 cache:5000000 splay:700000 queue:20000000 server:1000000 graph:2500000 \
    buffers:3000000; do
    row 768 old=lines "${work%:*}" "${work#*:}"
done
row 768 old=mark-compact splay 700000
