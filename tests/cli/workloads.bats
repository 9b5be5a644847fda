#!/usr/bin/env bats
# The workloads on the built-in collectors and the allocators, as a user runs them.

load helpers

setup() { use_real_workers; }

first_cpu() {
    grep -oPm1 '^Cpus_allowed_list:\s*\K\d+' /proc/self/status
}

# built_with SANITIZER: whether the driver, and so each worker, starts asan or tsan.
built_with() {
    nm --dynamic "$GCSTRESS" | grep -qw "__$1_init"
}

# ThreadSanitizer holds back the signals with which Boehm stops threads.
boehm_can_run() {
    pkg-config --exists bdw-gc && ! built_with tsan
}

@test "every workload passes the verifier under stress, on three threads" {
    for run in "paper,bosl,boll,handoff,mutate,fragment 300" "sosl,soll 20000" "gcbench 3" "large 6" \
        "cache,graph,buffers 1500" "splay,server 300" "queue 6000"; do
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
    for run in "paper,handoff,mutate 1000" "boll,soll:deaths=random 20000" "fragment 100" \
        "splay,server 3000" "cache,queue,graph,buffers 30000"; do
        rm -rf out
        measure --gc markcompact --workload "${run% *}" --count "${run#* }" --live 2M --heap 2600K \
            --items 10
        all_ok
        for pauses in out/trials/*/pauses.csv; do
            awk -F, 'END { exit !(NR > 1 && $6 > 1.9 * 2^20 && $6 < 2.1 * 2^20) }' "$pauses"
        done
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
    measure --gc gen --workload paper:deaths=random --structure array --count 40000 \
        --live 4M --heap 12M
    same "$(trials out 'map(.gc_stats | .major_collections > 3 * .compactions) | unique')" '[true]'
}

@test "no trial spends more CPU time in pauses than its CPUs have" {
    measure --gc gen:nursery=16K --workload sosl --structure array --count 200000
    same "$(trials out 'map(.stw_cpu_s <= .stw_wall_s + 1e-9)')" '[true]'
}

@test "bytes are those of the measured interval, and agree with the pauses" {
    measure --gc semispace,marksweep,markcompact,gen --workload boll --structure array --items 3 \
        --count 100000 --live 1M --heap 4M
    same "$(trials out 'map(.allocated_bytes) | unique')" "[$((100000 * (32 + 3 * 32)))]"
    for id in $(trials out '.[].id'); do
        same "$(awk -F, 'NR > 1 { sum += $5 - $6 } END { print sum }' "out/trials/$id/pauses.csv")" \
            "$(trials out ".[] | select(.id | tostring == \"$id\").collected_bytes")"
    done
}

@test "lazy sweeping counts as work, and not as a pause" {
    measure --gc marksweep --workload mutate --count 5000 --live 1M --heap 4M
    same "$(trials out '.[0] | .gc_work_s > .pause_total_ms / 1000 + 1e-6')" true
}

@test "malloc's release time is that of a CPU, however many threads share it" {
    measure --gc glibc --structure array --count 4000 --threads 4 --cpus "$(first_cpu)"
    same "$(trials out '.[0] | .gc_work_s > 0 and .gc_time_s == .gc_work_s')" true
}

@test "Boehm's strings take 32 bytes, and its heap never holds more than it has" {
    boehm_can_run || skip 'no Boehm (package libgc-dev), or a build with ThreadSanitizer'
    measure --gc boehm --workload bosl,fragment --structure array --items 99 --count 3000 \
        --live 4M --heap 20M
    all_ok
    same "$(trials out '.[] | select(.workload == "bosl") | .allocated_bytes / .strings < 44')" true
    awk -F, 'FNR > 1 && $5 > 20 * 2^20 { exit 1 }' out/trials/*/pauses.csv
}

@test "many threads start in an ample heap, and give oom in a tiny one" {
    local collectors=gen,marksweep
    if boehm_can_run; then collectors+=,boehm; fi
    gcstress run --gc $collectors --structure array --count 600 --threads 300 --heap 135K,256M \
        --reps 1 --no-report -o out
    same "$(trials out 'map([.heap_spec, .status]) | unique')" '[["135K","oom"],["256M","ok"]]'
}

@test "a heap that may grow can start smaller than gen's nursery" {
    measure --gc gen,gen:nursery=8M --structure array --count 1000 --heap 64K..1G
    all_ok
}

# Without malloc_usable_size, sizes are logical, as they are under a bump allocator.
@test "malloc's bytes are those that the workloads allocate and release" {
    if built_with asan || built_with tsan; then skip 'a sanitizer keeps malloc'; fi
    printf '%s\n' 'void *__libc_malloc(unsigned long); void __libc_free(void *);' \
        'void *malloc(unsigned long size) { return __libc_malloc(size); }' \
        'void free(void *block) { __libc_free(block); }' | cc -shared -fPIC -x c - -o plain.so
    measure --gc nogc,malloc:lib=./plain.so --workload all --count 56 --live 64K --items 11
    all_ok
    same "$(trials out 'group_by([.workload, .structure]) | map(map(.allocated_bytes) | unique | length)
        | unique')" '[1]'
    # The live size of these few varies, so they need a longer run to free as much as they allocate.
    local varying='.workload | IN("large", "cache", "queue", "buffers")'
    local is_even='.collected_bytes / .allocated_bytes | . > 0.99 and . < 1.01'
    same "$(trials out "map(select(.gc != \"nogc\" and ($varying | not)) | $is_even) | unique")" '[true]'
    rm -r out
    measure --gc malloc:lib=./plain.so --workload cache,queue,buffers --count 20000 --live 64K
    same "$(trials out "map($is_even)")" '[true,true,true]'
}
