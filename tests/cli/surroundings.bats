#!/usr/bin/env bats
# What a run says of options that change nothing, of the environment, and of larger machines.

load helpers

setup() { use_real_workers; }

SMALL=(--structure array --count 2000 --events none)

# warnings ARGUMENT...: the options that a plan says have no effect.
warnings() {
    gcstress run --events none --dry-run "$@" 2>&1 | sed -n 's/^gcstress: \(.*\) has no effect: .*/\1/p'
}

@test "an option that changes no trial is named" {
    while IFS='|' read -r expected arguments; do
        # shellcheck disable=SC2086 # its words
        same "$(warnings $arguments)" "$expected"
    done <<'CASES'
metronome:work=8: work|--gc metronome:work=8
gen:remset=cards:bypass=auto: bypass|--gc gen:remset=cards:bypass=auto
paper:deaths=random: deaths|--workload paper:deaths=random
soll:collect-every=1000: collect-every|--workload soll:collect-every=1000 --count 100
--heap|--gc glibc,nogc --heap 1G
--items|--workload sosl,gcbench --items 7
--structure|--workload gcbench --structure list
--gc-cpus|--gc nogc --gc-cpus all
--verify|--gc glibc --verify
--stress|--gc glibc,region --stress 1M
--pretouch|--gc glibc --pretouch off
--deadline|--gc gen --rate full --deadline 5ms
--percentile|--gc gen --percentile 90
--budget|--gc gen --budget 1m
--require-counters|--gc gen --require-counters
CASES
    printf 'gc = glibc\n[a]\nheap = 1G\n' >mine.ini
    same "$(warnings mine.ini)" 'mine.ini: [a] heap'
}

@test "one that changes any trial is not, nor is any key of a built-in suite" {
    same "$(warnings --gc metronome:work=8:pacing=work,gen:bypass=off,glibc --heap 1G --verify \
        --stress 1M --workload paper:deaths=random,sosl,gcbench --live 0,1M --items 7 \
        --structure list --pretouch off --reps auto --budget 1m)" ''
    same "$(warnings quick --gc glibc)" ''
    for suite in $(gcstress list --json | jq --raw-output '.suites[].name' | grep -v hermes); do
        same "$(warnings "$suite")" ''
    done
}

@test "variables that tune an allocator are announced, recorded and compared" {
    gcstress run --gc glibc "${SMALL[@]}" --reps 1 --no-report -o plain
    tuning=(MALLOC_CONF=tcache:false MIMALLOC_PURGE_DELAY=0 TCMALLOC_RELEASE_RATE=9 MALLOC_TOP_PAD_=1
        GLIBC_TUNABLES=glibc.malloc.tcache_count=0 GC_FREE_SPACE_DIVISOR=9 LD_PRELOAD=)
    run -0 env "${tuning[@]}" GC_API_TOKEN=hush_hush gcstress run --gc glibc "${SMALL[@]}" --reps 1 -o tuned
    says 'the environment can change the results'
    for variable in "${tuning[@]}"; do says " $variable"; done
    grep -q 'tcache_count=0' tuned/report.html
    # The underscore keeps the Base64 of the page's downloads from matching by chance.
    run -1 grep -r hush_hush tuned
    same "$(gcstress compare plain tuned --format json |
        jq -c '.differences | [length, (.[] | select(.setting | test("TUNABLES")).values)]')" \
        '[7,["none","glibc.malloc.tcache_count=0"]]'
    run -2 gcstress run --resume -o tuned
    says 'another environment'

    jq 'del(.environment)' plain/manifest.json >older && mv older plain/manifest.json
    run -0 gcstress compare plain tuned
    says 'not recorded'
}

@test "Boehm marks on the trial's CPUs, whatever GC_MARKERS says" {
    GC_MARKERS=7 measure --gc boehm "${SMALL[@]}"
    same "$(trials out '.[0] | [.gc_stats.markers, .huge_page_bytes >= 0]')" '[1,true]'
}

@test "on 128 threads, a strong-scaling curve keeps its heap, and each thread has work" {
    for suite in scaling full; do
        HWLOC_SYNTHETIC='pack:2 [numa] core:32 pu:2' gcstress run $suite --dry-run --events none >plan
        grep -E 'on paper .*threads?( \(all\))?, count [0-9]+, live 16M' plan >strong
        grep -q 'marksweep on paper array of 40, 128 threads' strong
        same "$(grep -o 'heap [^,]*' strong | sort -u)" 'heap 1G'
        (($(grep -oP 'count \K\d+' strong | sort -n | head -1) / 128 > 1500))
    done
}

@test "a heap that changes along a plot's axis is pointed out" {
    measure --gc gen,glibc --threads 1,32 --live 1M "${SMALL[@]}"
    gcstress report out --plots scaling
    grep -q 'The heap varies from 64.* to 128.* along the axis' out/report.html
    grep -q 'heap varies from 64' out/plots/scaling.gp
    rm -r out
    measure --gc gen,glibc --threads 1,32 --live 1M --heap 64M "${SMALL[@]}"
    gcstress report out --plots scaling
    run -1 grep 'heap varies' out/report.html
}
