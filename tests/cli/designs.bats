#!/usr/bin/env bats
# The collector designs and the workloads' habits, as a user runs them.

load helpers

setup() { use_real_workers; }

DESIGNS=hotspot-model,jrockit-model,j9-model,concurrent,beltway,older-first,refcount,region,pool
DESIGNS+=,metronome:quantum=10us,baker,immix,immix:sticky=on,rc-immix
DESIGNS+=,gen:promotion=buckets:remset=entry-table:pretenure=on

@test "every design passes the verifier under stress, on three threads" {
    for run in "paper:deaths=random:finalizable=20,handoff,mutate,fragment 150" "gcbench 3" "large 6" \
        "cache,graph,buffers 2400"; do
        rm -rf out
        measure --gc $DESIGNS --workload "${run% *}" --count "${run#* }" --structure treemap,list \
            --threads 3 --live 384K --heap 128M --verify --stress 192K
        same "$(trials out 'map(select(.status != "ok") | [.gc, .status]) | unique - [["region", "skipped"]]')" '[]'
        same "$(trials out 'map(select(.collections) | .verifications >= ([.collections, 1] | max)
            and (.collections > 0 or .fallbacks != null)) | unique')" '[true]'
    done
}

@test "every design gives oom in a heap that is too small" {
    run -1 measure --gc "${DESIGNS/pool,/}" --structure list --count 1000 --live 16M --heap 12M
    same "$(trials out 'map(.status) | unique')" '["oom"]'
}

@test "beltway's top increment never outgrows its copy reserve" {
    measure --gc beltway --structure array --count 20000 --live 16M --heap 2.3x,2.5x
    all_ok
}

@test "beltway frees the garbage behind an increment that it has no room to copy" {
    measure --gc beltway,older-first --workload queue --live 2M --count 500K --heap 2.5x,3x,4x --verify
    all_ok
}

@test "options that don't go together are refused before anything runs" {
    refused "gen:tenure=3: promotion=en-masse keeps no survivors young" run --gc gen:tenure=3
    refused "nursery and new-ratio both" run --gc gen:nursery=1M:new-ratio=2
    refused "pretenure-above needs pretenure=on" run --gc gen:pretenure-above=5
    refused "as in belts=25.25.100" run --gc beltway:belts=25..100
    refused "takes one size" run --gc older-first:belts=10.10
    refused "a pooled structure never dies" run --workload boll:pool=all:finalizable=1
}

@test "a model's options can be changed, and its record says what it ran with" {
    measure --gc hotspot-model:remset=objects:nursery=1M --structure array --count 2000
    same "$(trials out '.[0].gc_options | [.remset, .nursery, ."new-ratio", .promotion, .old, .bypass]')" \
        '["objects",1048576,null,"age","mark-compact","off"]'
    same "$(jq -r .sha256.objects out/manifest.json)" \
        "$(sha256sum <"$(dirname "$GCSTRESS")/workers/gcstress-worker-objects" | cut -d' ' -f1)"
}

@test "without its backup trace, reference counting leaks tree maps and nothing else" {
    measure --gc refcount,refcount:cycles=off --count 1000 --heap 8M
    same "$(trials out 'map(select(.status != "ok") | [.gc, .structure, .status])')" \
        '[["refcount:cycles=off","treemap","oom"]]'
}

@test "regions fit paper with a live set, and say why other workloads don't" {
    measure --gc region --workload paper:deaths=random,mutate,fragment --count 2000 --live 4M
    same "$(trials out 'map([.workload, .status]) | unique')" \
        '[["fragment","skipped"],["mutate","skipped"],["paper:deaths=random","ok"]]'
    same "$(trials out 'map(.reason // empty | test("does not fit scopes: .")) | unique')" '[true]'
}

@test "the concurrent collector's own time is work, and no pause" {
    measure --gc concurrent:start=10 --structure list --count 20000 --live 8M --heap 128M
    same "$(trials out '.[0] | .mmu_upper_bound and .stw_cpu_s <= .stw_wall_s + 1e-9
        and .gc_work_s >= .stw_wall_s + .gc_stats.concurrent_cpu_ns / 1e9 - 1e-6
        and .collections >= .gc_stats.concurrent_cycles + .gc_stats.fallbacks')" true
    same "$(trials out '.[0].gc_stats.fallbacks')" "$(cat out/trials/*/pauses.csv | grep -c fallback)"
    grep -q initial-mark out/trials/*/pauses.csv
}

@test "pooling does the same work with fewer objects" {
    measure --gc gen,refcount,glibc --workload bosl,bosl:pool=containers,bosl:pool=all --count 100 --items 20
    all_ok
    same "$(trials out 'group_by(.structure) | map(map([.checksum, .strings]) | unique | length)')" '[1,1,1]'
    same "$(trials out 'map(select(.structure == "list") | .objects) | unique')" '[0,2000,2400]'
}

@test "finalizers keep their structures for a cycle, under every tracing collector" {
    measure --gc gen:bypass=off,marksweep,markcompact,semispace,boehm,nogc --structure array \
        --workload bosl,bosl:finalizable=100 --count 20000 --heap 8M --threads 1,2
    same "$(trials out 'map(select(.status != "skipped").status) | unique')" '["ok"]'
    same "$(trials out 'map(select(.gc_stats.promoted_bytes) | [.workload,
        (.gc_stats.promoted_bytes / .allocated_bytes | round)]) | unique')" \
        '[["bosl",0],["bosl:finalizable=100",1]]'
}

@test "collect-every asks for a full collection that often" {
    measure --gc gen,marksweep --workload sosl:collect-every=100 --structure array --count 1000
    same "$(trials out 'map([.collections, .gc_stats.minor_collections // 0]) | unique')" '[[10,0]]'
}

@test "the survival curve of paper shows one structure in eleven living on" {
    measure --gc gen:bypass=off --structure array --count 100000 --live 2M --heap 8M
    same "$(trials out '.[0].survival | map(select(.observed >= 800 and .age_bytes <= 8388608)
        | .alive / .observed | . > 0.06 and . < 0.12) | unique')" '[true]'
    same "$(trials out '.[0].survival | map(select(.age_bytes >= 33554432).alive) | unique')" '[0]'
}

@test "the report draws generations and habits, and calls a model a model" {
    gcstress run --gc gen,j9-model --workload paper,paper:pool=containers --structure array \
        --count 20000 --live 2M --heap 16M --reps 1 --no-report -o out
    gcstress report out --plots survival,generations,habits
    for plot in survival tenuring copied promoted remembered habits; do
        [ -s out/plots/$plot.svg ]
    done
    grep -q 'our model of a design' out/plots/copied.gp
    grep -q 'figures say nothing of the product' out/report.html
    same "$(gcstress summary out --format json | jq -c 'map(.gc_stats.promoted_bytes) | sort')" \
        "$(trials out 'map(.gc_stats.promoted_bytes) | sort')"
}

@test "a short soak finds nothing" {
    GCSTRESS_TEST_SEED=${GCSTRESS_TEST_SEED:-1} "$BATS_TEST_DIRNAME/../soak.sh" "$GCSTRESS" 5
}
