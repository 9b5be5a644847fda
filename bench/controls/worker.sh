#!/usr/bin/env bash
# A worker whose "collectors" are the controls, so that the driver interleaves them with real trials
# and checks their checksums. They run `paper` on one thread, and know only their wall time.
set -euo pipefail

here=$(dirname "$0")
workers=$here/../../workers
declare -A given
for word in "${@:2}"; do given[${word%%=*}]=${word#*=}; done

case $1 in
describe)
    # jq rounds the largest limits up, beyond 64 bits.
    "$workers/gcstress-worker-malloc" describe | jq --compact-output '.collectors = [
        {name: "plain", kind: "malloc", bounded: false, help: "Plain C, with mimalloc"},
        {name: "unrecorded-mimalloc", kind: "malloc", bounded: false, help: "No recording"},
        {name: "unrecorded-gen", kind: "tracing", bounded: true, help: "No recording"}
        | .options = []] | (.. | numbers) |= ([., 999999999999999] | min)'
    ;;
size) exec "$workers/gcstress-worker-malloc" "$@" ;;
check) exec "$workers/gcstress-worker-malloc" check gc=mimalloc ;;
run)
    # This trial only finds the library, and takes no turns.
    library=$(env -u GCSTRESS_TURN_STOPPED "$workers/gcstress-worker-malloc" run gc=mimalloc \
        workload=sosl structure=array count=1 | jq --raw-output .library.path)
    # Of two words with one key, the first counts.
    count=$("$workers/gcstress-worker-malloc" size gc=glibc "${@:2}" | jq .count)
    case ${given[gc]} in
    plain) control=("$here/plain" "${given[structure]}" "$count") ;;
    unrecorded-mimalloc) control=("$here/unrecorded-untallied" gc=glibc "${@:2}") ;;
    unrecorded-gen) control=("$here/unrecorded-generational" gc=gen gc.nursery=1048576 "${@:2}") library= ;;
    esac
    read -r seconds checksum < <(LD_PRELOAD="$library ${LD_PRELOAD:-}" \
        taskset -c "${given[cpus]}" "${control[@]}")
    echo start_ns,end_ns,kind,thread,before_bytes,after_bytes >"${given[dir]}/pauses.csv"
    echo low_ns,high_ns,count >"${given[dir]}/latency.csv"
    printf '{"status": "ok", "checksum": "%s", "wall_s": %s, "pauses_observed": false}\n' \
        "$checksum" "$seconds"
    ;;
esac
