#!/usr/bin/env bats
# From the command line to the report, with the real workers.

load helpers

setup() { use_real_workers; }

@test "every available collector gives the same checksum on every workload" {
    gcstress run --gc all --workload all --count 8 --live 256K --threads 2 --heap 256M \
        --pretouch off --reps 1 --no-report -o out
    same "$(trials out 'map(select(.status != "skipped").status) | unique')" '["ok"]'
    same "$(trials out 'map(select(.status == "ok")) | group_by([.workload, .structure])
        | map([length >= 6, (map(.checksum) | unique | length)]) | unique')" '[[true,1]]'
    same "$(trials out 'map(select(.status == "ok").workload) | unique | length')" \
        "$(gcstress list --json | jq '.workloads | map(select(all(.options[]; .required | not))) | length')"
}

@test "a heap that is too small gives oom" {
    gcstress run --gc all --workload boll --structure list --count 1000 --live 8M --heap 64K,4M \
        --reps 1 --no-report -o out
    same "$(trials out 'map(select(.heap_spec and .status != "skipped").status) | unique')" '["oom"]'
}

@test "a run ends with the table and the path of its report" {
    run -0 gcstress run --structure array --count 2000 --heap 4M --reps 1 -o out
    says glibc
    says 'Report: out/report.html'
    [ -s out/report.html ]
    same "$(trials out 'map(.strings)')" '[900000,900000]'
}

@test "minheap's minimum holds the live set" {
    gcstress minheap --gc semispace --workload boll --structure array --count 5000 --live 2M \
        --heap 8M --reps 1 --no-report -o out
    same "$(trials out '.[0].min_heap_bytes / .[0].live_bytes | . >= 2 and . < 4')" true
}

@test "every built-in suite can be planned" {
    for suite in $(gcstress list --json | jq -r '.suites[].name'); do
        run -0 gcstress run "$suite" --dry-run
        says Estimate:
    done
}

@test "a build without a JDK skips the JVMs, and runs the rest" {
    mkdir -p bin/workers
    cp "$GCSTRESS" bin
    cp "$(dirname "$GCSTRESS")"/workers/gcstress-worker-{malloc,jvm} bin/workers
    run -0 bin/gcstress run --gc glibc,jvm --structure array --count 100 --reps 1 --no-report -o out
    says default-jdk-headless
    same "$(trials out 'map([.runtime, .status]) | unique')" '[["c","ok"],["jvm","skipped"]]'
}

@test "--gc-cpus all is every CPU that the mutators leave free" {
    gcstress run --gc gen --structure array --count 100 --threads 1,all --pin cores,none \
        --gc-cpus all --reps 1 --no-report -o out
    same "$(trials out 'map([.gc_cpus_spec, .gc_cpus + .threads, .cpus_available]) | unique')" \
        "[[\"all\",$(nproc),$(nproc)]]"
}

@test "as a filter, all stands for the collectors that it ran" {
    gcstress run --gc all,gen:nursery=512K,malloc:lib=libc.so.6 --structure array --count 10 --reps 1 \
        --pretouch off --no-report -o mixed
    diff <(gcstress summary mixed --gc all --format json | jq --raw-output '.[].gc' | sort) \
        <(gcstress run --gc all --structure array --dry-run | sed -n 's/^.\{9\}\([^ ]*\) on paper.*/\1/p' | sort)
}
