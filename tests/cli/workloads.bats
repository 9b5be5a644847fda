#!/usr/bin/env bats
# The workloads on the built-in collectors and the allocators, as a user runs them.

load helpers

setup() { use_real_workers; }

measure() {
    gcstress run --reps 1 --no-report --pretouch off -o out "$@"
}

all_ok() {
    same "$(trials out 'map(.status) | unique')" '["ok"]'
}

@test "every workload passes the verifier under stress, on three threads" {
    for run in "paper,bosl,boll,handoff,mutate,fragment 300" "sosl,soll 20000" "gcbench 3" "large 6"; do
        rm -rf out
        measure --gc semispace,marksweep,markcompact,gen --workload "${run% *}" --count "${run#* }" \
            --threads 3 --live 384K --heap 128M --verify --stress 96K
        all_ok
        same "$(trials out 'map(.verifications > 0 and .verifications == .collections) | unique')" \
            '[true]'
    done
}

@test "paper makes the strings of the paper's table" {
    measure --gc gen --count 101 --items 7 --threads 1,2
    same "$(trials out 'map([.structure, .strings]) | unique')" \
        '[["array",8787],["list",8787],["treemap",17574]]'
}

@test "weak scaling gives each thread the whole count" {
    measure --gc gen --workload bosl --structure array --count 100 --threads 3 --scaling strong,weak
    same "$(trials out 'map([.scaling, .strings]) | sort')" '[["strong",4000],["weak",12000]]'
}

@test "the checksum follows the seed and the order of deaths, and not the heap" {
    for seed in 1 2; do
        gcstress run --gc gen --workload boll,boll:deaths=random --structure list --count 5000 \
            --live 1M --heap 4M,32M --seed $seed --reps 1 --no-report -o out$seed
    done
    same "$(cat out[12]/trials.jsonl | jq -s 'map(.checksum) | unique | length')" 4
}

@test "the live set is as large as --live says" {
    measure --gc markcompact --workload paper,boll,soll:deaths=random,handoff,mutate,fragment \
        --live 2M --heap 3M --count 60000 --warmup 0 --items 10
    all_ok
    for pauses in out/trials/*/pauses.csv; do
        awk -F, 'END { exit !(NR > 1 && $6 > 1.9 * 2^20 && $6 < 2.1 * 2^20) }' "$pauses"
    done
}

@test "a library that does not serve malloc is not measured" {
    run -1 measure --gc malloc:lib=libm.so.6 --structure array --count 10
    same "$(trials out 'map(.status)')" '["skipped"]'
}

# Results are compared across releases by workload_version: if this fails, raise that.
@test "each version of a workload keeps its checksum" {
    measure --gc glibc --workload all --count 20 --live 256K --threads 2
    trials out 'map("\(.workload) \(.workload_version) \(.structure) \(.checksum)") | sort[]' >found
    diff found "$BATS_TEST_DIRNAME/checksums.txt"
}

@test "gen bypasses its nursery only while most objects survive it, and only if allowed" {
    measure --gc gen,gen:bypass=off --workload boll,bosl --structure list --count 60000 --live 2M \
        --heap 16M --threads 1,2 --verify
    all_ok
    same "$(trials out 'map([.workload, .gc, (.gc_stats.bypassed_bytes / .allocated_bytes * 2 | floor)])
        | unique')" '[["boll","gen",1],["boll","gen:bypass=off",0],["bosl","gen",0],["bosl","gen:bypass=off",0]]'
}

@test "gen seldom compacts when structures die in random order" {
    measure --gc gen --workload paper:deaths=random --structure array,list --count 100000 \
        --live 4M --heap 12M
    same "$(trials out 'map(.gc_stats | .major_collections > 3 * .compactions) | unique')" '[true]'
}

@test "no trial spends more CPU time in pauses than its CPUs have" {
    measure --gc gen:nursery=16K --workload sosl --structure array --count 200000
    same "$(trials out 'map(.stw_cpu_s <= .stw_wall_s + 1e-9)')" '[true]'
}
