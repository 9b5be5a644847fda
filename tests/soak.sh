#!/usr/bin/env bash
# Runs trials of random collectors, options, workloads, heaps and seeds, until the time is up.
#
#   tests/soak.sh GCSTRESS SECONDS
#
# It prints the command of each that crashes, hangs or is invalid, or that runs out of an ample heap.
set -euo pipefail

gcstress=$1
seconds=$2
seed=${GCSTRESS_TEST_SEED:-$(date +%s)}
echo "GCSTRESS_TEST_SEED=$seed"
RANDOM=$seed
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# These set variables, since a subshell would not advance the generator.
declare gc workload count structure threads live heap stress promotion choice

# pick VARIABLE CHOICE...
pick() {
    printf -v "$1" %s "${@:2+RANDOM%($# - 1):1}"
}

# option VARIABLE NAME VALUE...: half of the time, appends the option.
option() {
    local -n spec=$1
    pick choice "${@:3}"
    if ((RANDOM % 2)); then spec+=":$2=$choice"; fi
}

choose_gen_options() {
    pick choice nursery new-ratio
    if [[ $choice == nursery ]]; then option gc nursery 16K 100K 1M; else option gc new-ratio 2 5 30; fi
    pick promotion auto en-masse aging age buckets
    gc+=":promotion=$promotion"
    if [[ $promotion != en-masse && $promotion != auto ]]; then
        option gc tenure 1 2 5 15
        option gc survivors apart halves
        option gc survivor-ratio 2 8 100
    fi
    if [[ $promotion == age && $gc != *tenure=[12]:* && $gc != *tenure=[12] ]]; then option gc survivor-target 5 50; fi
    option gc remset slots cards objects entry-table
    option gc old lines mark-sweep mark-compact
    option gc large 256 2K 20K 1M
    option gc large-objects young tenured
    option gc pretenure on on:pretenure-above=5
    option gc gc-threads 1 2 5
}

choose_collector() {
    pick gc tuned tuned tuned tuned tuned gen hotspot-model jrockit-model j9-model concurrent \
        concurrent beltway beltway older-first refcount refcount region pool marksweep markcompact \
        semispace metronome metronome metronome baker baker immix immix rc-immix rc-immix rc-immix \
        rc-immix
    case $gc in
    tuned)
        gc=gen
        choose_gen_options
        ;;
    concurrent) option gc start 1 50 100 ;;
    beltway) option gc belts 100 100.100 20 1.5.100 10.10 5.10.20.30 33.33.33.100 ;;
    older-first) option gc belts 1 5 25 ;;
    refcount) option gc epoch 32K 8M ;;
    metronome)
        option gc quantum 1us 20us
        option gc window 50us 1ms
        option gc utilization 0.1 0.95
        option gc pacing work
        option gc defrag off
        ;;
    immix) option gc sticky on ;;
    rc-immix)
        option gc pause 50us 200us 20ms
        option gc nursery 16K 100K 2M
        ;;
    baker) option gc work 1 50 ;;
    pool) option gc keep 0 4K ;;
    esac
}

choose_workload() {
    pick choice paper:1500 paper:1500 bosl:10000 boll:10000 sosl:200000 soll:200000 gcbench:8 \
        handoff:15000 mutate:6000 fragment:700 large:40 replay:200 \
        cache:20000 splay:3000 queue:100000 server:3000 graph:10000 buffers:15000
    workload=${choice%:*} count=${choice#*:}
    case $workload in
    paper | boll | soll) option workload deaths random ;;&
    paper | [bs]o[sl]l)
        if ((RANDOM % 2)); then
            option workload pool containers all
        else
            option workload finalizable 1 50 100
        fi
        option workload collect-every $((count / 7))
        ;;
    mutate) option workload stores 0 100 ;;
    handoff) option workload strings 1 200 ;;
    replay)
        pick choice "$(dirname "$0")"/../results/reference/traces/*.csv
        workload+=":trace=$choice:size=0.1"
        option workload deaths random
        option workload object 24 4K
        ;;
    esac
}

choose_trial() {
    choose_collector
    choose_workload
    pick structure array list treemap
    pick threads 1 1 2 2 3 8 12 20 40 64
    pick live 0 200K 2M 6M
    if [[ $workload == replay* ]]; then live=0; fi
    pick heap 1.3x 2x 3x 5x 512M 512M 1M..1G 512K..1G
    pick stress 0 0 300K 3M
    arguments=(--gc "$gc" --workload "$workload" --threads "$threads" --live "$live" --heap "$heap"
        --seed "$RANDOM" --reps 1 --pretouch off --no-report --timeout 120)
    if [[ $workload == paper* || $workload == [bs]o[sl]l* ]]; then
        pick choice 1 5 40 40 1500
        if [[ $choice == 1500 && $workload != so* ]]; then count=$((count / 40)); fi
        arguments+=(--structure "$structure" --items "$choice")
    fi
    arguments+=(--count "$count")
    if [[ $stress != 0 ]]; then arguments+=(--stress "$stress"); fi
    # Checking all of a large heap after each of many small collections would take minutes.
    if ((RANDOM % 2)) && [[ $gc != *=16K* && $gc != *=32K* && $gc != *=50us* && $heap != *..* ]]; then
        arguments+=(--verify)
    fi
    if ((threads == 1 && RANDOM % 2)); then arguments+=(--gc-cpus all); fi
}

declare -A tally
faults=0
while ((SECONDS < seconds)); do
    choose_trial
    rm -rf "$scratch/out"
    "$gcstress" run "${arguments[@]}" -o "$scratch/out" &>"$scratch/said" || true
    status=$(jq --raw-output .status "$scratch/out/trials.jsonl" 2>/dev/null) || status=refused
    tally[${status:=refused}]=$((${tally[$status]:-0} + 1))
    ample=false
    if [[ $heap == 512M || $heap == *..* ]]; then ample=true; fi
    # Each thread of `large` may hold an array of 16M, whatever --live says.
    if [[ $workload == large ]] && ((threads > 8)); then ample=false; fi
    if [[ $status != ok && $status != skipped && ($status != oom || $ample == true) ]]; then
        faults=$((faults + 1))
        echo "gcstress run ${arguments[*]}"
        grep -E "^gcstress: $status" "$scratch/said" || cat "$scratch/said"
    fi
done
for status in "${!tally[@]}"; do printf '%s %s, ' "${tally[$status]}" "$status"; done
echo "$faults faults"
((faults == 0 && ${tally[ok]:-0} > 0))
