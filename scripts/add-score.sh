#!/usr/bin/env bash
# Usage: add-score.sh DIR NAME LABEL
# Stores a compact copy of a run of the suite `score`, for `gcstress compare --reference`.
set -euo pipefail
if (($# != 3)); then
    echo "Usage: add-score.sh DIR NAME LABEL" >&2
    exit 2
fi
if ! version=$(jq --exit-status .score.version "$1/manifest.json"); then
    echo "add-score.sh: $1 holds no score (make one with gcstress run score)" >&2
    exit 2
fi
to=$(dirname "$0")/../results/reference/scores/$version/$2
mkdir -p "$to"

# The host's name, and the folders and variables of its user, are left out.
jq --arg name "$3" '.label = $name | .machine.host = "reference" | .command = ["gcstress", "run", "score"]
    | del(.request, .environment, .groups, .configurations, .notes, .live_sizes)' "$1/manifest.json" >"$to/manifest.json"

# Every setting is kept, since `compare` would list a missing one as a difference.
jq --compact-output 'def short: if type == "number" and . != floor then (. * 1e6 | round) / 1e6 else . end;
    {id, status, rep, seed, workload, workload_version, workload_options, gc_options, structure, threads, threads_spec, scaling, count, items,
     live_bytes, warmup, pretouch, pin, gc_cpus, gc_cpus_spec, gc, gc_kind, runtime, heap_spec, heap_bytes, verify, stress,
     workload_options, gc_options, library, peak_live_bytes, huge_pages,
     wall_s, cpu_s, peak_rss_bytes, iterations, gc_time_s, gc_time_estimated, pauses_observed, pause_p50_ms, pause_max_ms,
     run_delay_s, steal_s, huge_page_bytes, mark_bytes_per_s, copy_bytes_per_s, energy_j, cpus_available, flags}
    | walk(if type == "object" then with_entries(select(.value != null)) else short end)' "$1/trials.jsonl" >"$to/trials.jsonl"
