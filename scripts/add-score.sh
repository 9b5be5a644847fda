#!/usr/bin/env bash
# Usage: add-score.sh DIR NAME LABEL
# Stores a compact copy of a run of the suite `score`, for `gcstress compare --reference`.
set -euo pipefail
version=$(jq --exit-status .score.version "$1/manifest.json")
to=$(dirname "$0")/../results/reference/scores/$version/$2
mkdir -p "$to"

# The host's name, and the folders and variables of its user, are left out.
jq --arg name "$3" '.label = $name | .machine.host = "reference" | .command = ["gcstress", "run", "score"]
    | del(.request, .environment, .groups, .configurations, .notes, .live_sizes)' "$1/manifest.json" >"$to/manifest.json"

jq --compact-output 'def short: if type == "number" and . != floor then (. * 1e6 | round) / 1e6 else . end;
    {id, status, rep, seed, workload, workload_version, structure, threads, threads_spec, scaling, count, items,
     live_bytes, warmup, pretouch, pin, gc_cpus, gc_cpus_spec, gc, gc_kind, runtime, heap_spec, heap_bytes, verify, stress,
     wall_s, cpu_s, peak_rss_bytes, iterations, gc_time_s, gc_time_estimated, pauses_observed, pause_p50_ms, pause_max_ms,
     run_delay_s, steal_s, huge_page_bytes, mark_bytes_per_s, copy_bytes_per_s, energy_j, cpus_available, flags}
    | with_entries(select(.value != null) | .value |= short)' "$1/trials.jsonl" >"$to/trials.jsonl"
