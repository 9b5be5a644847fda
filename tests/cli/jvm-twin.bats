#!/usr/bin/env bats
# The Java twin does the same work as the C workloads. TWIN_ROUNDS=30 searches for longer.
# traces.bats checks `replay`.

load helpers

setup() {
    use_real_workers
    need_jdk
}

# pick WORD...: sets $picked. A subshell would not advance $RANDOM.
pick() {
    shift $((RANDOM % $#))
    picked=$1
}

# random_work DESCRIPTION: sets $work to a worker's arguments for that workload.
random_work() {
    local name most=3000 values
    name=$(jq -r .name <<<"$1")
    case $name in gcbench | large) most=20 ;; esac
    work=("workload=$name" "threads=$((1 + RANDOM % 4))" "count=$((1 + RANDOM % most))"
        "warmup=$((RANDOM % most / 4))" "seed=$((RANDOM << 48 | RANDOM << 24 | RANDOM))")
    pick strong weak && work+=("scaling=$picked")
    pick 0 1 $((RANDOM)) $((RANDOM * 30)) $((RANDOM * 300)) && work+=("live=$picked")
    if jq -e '.structures[0]' <<<"$1" >/dev/null; then
        work+=("structure=${structures[round % 3]}")
        pick 1 10 11 $((1 + RANDOM % 70)) && work+=("items=$picked")
        pick pool=off pool=containers finalizable=$((1 + RANDOM % 100)) && work+=("workload.$picked")
        pick 0 $((300 + RANDOM % 1000)) && work+=("workload.collect-every=$picked")
    fi
    while read -r name values; do
        # shellcheck disable=SC2086 # the values are words
        pick $values && work+=("workload.$name=$picked")
    done < <(jq -r --argjson some $((1 + RANDOM % 60)) '.options[]
        | select(.name | IN("pool", "finalizable", "collect-every") | not)
        | [.name] + (.choices // [.min, $some, ([.max, 100] | min)]) | join(" ")' <<<"$1")
}

@test "random work gives the same checksum and counts in Java as in C" {
    local seed=${GCSTRESS_TEST_SEED:-$RANDOM} structures=(treemap list array) workloads rounds
    local shared='[.status, .checksum, .iterations, .strings, .objects, .latency_batch]'
    echo "# GCSTRESS_TEST_SEED=$seed" >&3
    RANDOM=$seed
    mapfile -t workloads < <(gcstress list --json | jq -c '.workloads[] | select(.name != "replay")')
    for workload in "${workloads[@]}"; do
        rounds=$(jq '[1, (.structures | length)] | max' <<<"$workload")
        for ((round = 0; round < ${TWIN_ROUNDS:-$rounds}; round++)); do
            random_work "$workload"
            echo "${work[*]}"
            in_c=$("$WORKERS/gcstress-worker-malloc" run gc=glibc "${work[@]}" | jq -c "$shared")
            [[ $in_c == '["ok",'* ]]
            same "$("$WORKERS/gcstress-worker-jvm" run gc=jvm-serial gc.jit=cold "${work[@]}" \
                heap_min=16777216 heap_max=536870912 | jq -c "$shared")" "$in_c"
        done
    done
}

# Makes bin/gcstress, whose C worker calls `mutate` by the name `novel`, which Java does not know.
add_workload_without_twin() {
    mkdir -p bin/workers
    cp "$GCSTRESS" bin
    cp "$WORKERS"/{gcstress-worker-jvm,gcstress-twin.jar} bin/workers
    cat >bin/workers/gcstress-worker-malloc <<END
#!/usr/bin/env bash
"$WORKERS/gcstress-worker-malloc" "\${@/#workload=novel/workload=mutate}" | sed 's/"mutate"/"novel"/'
END
    chmod +x bin/workers/gcstress-worker-malloc
}

@test "a workload without a twin is skipped on a JVM, and the rest is run" {
    add_workload_without_twin
    run -0 bin/gcstress run --gc glibc,jvm-serial --workload novel,bosl --structure array \
        --count 10 --warmup 0 --live 1M --heap 8x --reps 1 --no-report -o out
    says 'the workload novel has no Java twin'
    same "$(trials out 'map("\(.workload) \(.gc) \(.status)") | sort | join(", ")')" \
        'bosl glibc ok, bosl jvm-serial ok, novel glibc ok, novel jvm-serial skipped'
}

@test "the JVM worker neither sizes, weighs nor runs a workload without a twin" {
    add_workload_without_twin
    for verb in size weigh run; do
        run -0 bin/workers/gcstress-worker-jvm $verb gc=jvm-serial workload=novel threads=1 \
            scaling=strong count=10 live=1024 seed=1 heap_min=16777216 heap_max=16777216
        same "$(jq -r '"\(.status) \(.reason)"' <<<"$output")" \
            'skipped on a JVM, since the workload novel has no Java twin'
    done
}

# With compressed pointers a string is 64 bytes, an array 16 and 4 a slot, an ArrayList 24, a
# TreeMap 48 and its entry 40. Nothing of that may be optimised away, however hot the loop.
@test "every structure is really allocated by compiled code" {
    gcstress run --gc jvm-serial:jit=cold --workload sosl --count 1000000 --warmup 2000000 \
        --heap 16M --reps 1 --no-report -o out
    same "$(trials out 'map([.structure, (.allocated_bytes / .iterations | floor)]) | sort')" \
        '[["array",88],["list",144],["treemap",216]]'
}
