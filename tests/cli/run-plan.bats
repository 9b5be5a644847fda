#!/usr/bin/env bats
# What a command line or a suite turns into.

load helpers

setup() { use_fake_worker; }

measure() { gcstress run --no-report --events none -o out "$@"; }

@test "list shows what the workers offer" {
    gcstress list --json >list.json
    same "$(jq -c '.collectors[] | select(.available | not) | [.name, .reason]' list.json)" \
        '["jemalloc","install libjemalloc2"]'
    same "$(jq -c '[.suites[].name]' list.json)" '["apps","classes","folklore","full","generational","mallocs","paper","quick","realtime","scaling","score","hermes"]'
    same "$(jq -c '.workloads[0].structures' list.json)" '["treemap","list","array"]'
}

@test "list has a line for each name, and the options only of those that are named" {
    run -0 gcstress list
    same "$(grep -c '^  ' <<<"$output")" "$(gcstress list --json | jq '[.[][]] | length')"
    says '(not available)'
    run -0 gcstress list Gen jemalloc
    says ':need=SIZE  Least heap (default: 0)'
    says 'not available: install libjemalloc2'
    same "$(gcstress list paper --json | jq -c 'map_values(map(.name))')" \
        '{"collectors":[],"workloads":["paper"],"suites":["paper"],"programs":[]}'
    run -2 gcstress list jemaloc
    says jemalloc
}

@test "the defaults are gen and glibc on paper, in three structures, five times" {
    measure --threads 1
    same "$(trials out length)" 30
    same "$(trials out 'map([.gc, .workload, .items, .heap_spec, .heap_bytes, .rate]) | unique')" \
        '[["gen","paper",40,"default",67108864,null],["glibc","paper",40,null,null,null]]'
    same "$(trials out 'map(.structure) | unique')" '["array","list","treemap"]'
}

@test "with no suite and no matrix, the suite is quick" {
    same "$(gcstress run --dry-run --reps 1)" "$(gcstress run quick --dry-run --reps 1)"
}

@test "a dry run prints the plan and an estimate, and runs and writes nothing" {
    run -0 gcstress run --gc glibc --structure list --count 100:300:100 --reps 2 --dry-run -o out
    says '2 x  glibc on paper list of 40, 1 thread, count 200'
    # Six trials and three reference runs, of 2.01 s each.
    says '3 configurations, 6 trials, about 19 s'
    [ ! -e out ]
    same "$(grep -c '^run' calls)" 0
}

@test "axes that don't apply, and repeated values, are folded" {
    measure --gc gen,GEN,glibc --workload gcbench --items 1,2 --heap '8M,8 MiB,16M' --reps 1
    same "$(trials out 'map([.gc, .structure, .items, .heap_spec, .workload_version]) | sort')" \
        '[["gen",null,null,"16M",2],["gen",null,null,"8M",2],["glibc",null,null,null,2]]'
}

@test "multiples on the floor run once, with a note" {
    run -0 measure --gc gen --structure list --live 2M --threads 2 --heap 2x,3x,5x --reps 1
    says 'floor of 4M a thread'
    same "$(trials out 'map([.heap_spec, .heap_bytes]) | sort')" '[["2x",8388608],["5x",10490880]]'
}

@test "the default heap is 3x once that passes 64M" {
    measure --gc gen --structure list --live 32M --reps 1
    same "$(trials out '.[0].heap_bytes')" $((3 * (32 * 1024 * 1024 + 1024)))
}

@test "settings reach the worker in canonical form" {
    cpu=$(sed -nE 's/^Cpus_allowed_list:\s*([0-9]+).*/\1/p' /proc/self/status)
    run -0 measure --gc gen:need=1k --structure ARRAY --heap 8M..1G --count 010 --warmup 3 \
        --threads 2 --cpus "$cpu" --seed 9 --verify --stress 1M --pretouch off --reps 1
    says '2 threads are oversubscribed on 1 CPU'
    output="$(grep 'dir=' calls) "
    for argument in gc.need=1024 structure=array heap_min=8388608 heap_max=1073741824 count=10 \
        warmup=3 "cpus=$cpu,$cpu" seed=9 verify=1 stress=1048576 pretouch=0; do
        says " $argument "
    done
    same "$(trials out '.[0] | [.gc, .pin, .flags]')" "[\"gen:need=1k\",\"cpus:$cpu\",[\"oversubscribed\"]]"
}

@test "a library's path may hold separators, and is made absolute" {
    measure --gc 'malloc:lib=./a\,b\:c.so' --structure list --reps 1
    grep -qF "gc.lib=$PWD/a,b:c.so" calls
}

@test "threads keep the request" {
    measure --gc glibc --structure list --threads 1,all --reps 1
    same "$(trials out 'map([.threads_spec, .threads]) | sort')" "[[\"1\",1],[\"all\",$(nproc)]]"
}

@test "--gc all leaves out collectors that need an option" {
    run -0 gcstress run --gc all --structure list --dry-run
    says '16 configurations'
    [[ $output != *' malloc on'* ]]
}

@test "each question is asked once, and each piece of work has one reference run" {
    measure --gc gen,marksweep,glibc --structure list,array --heap 8M,16M --reps 2
    same "$(grep -c '^check' calls) $(grep -c '^size' calls)" '3 2'
    same "$(grep '^run' calls | grep -v dir= | grep -c gc=glibc)" 2
    same "$(trials out length)" 20
}

@test "repetitions are interleaved in an order that follows from the seed" {
    for run in a:1 b:1 c:2; do
        gcstress run --threads 1 --reps 3 --seed "${run#*:}" --no-report -o "${run%:*}"
    done
    same "$(trials a 'map(.rep) | join("")')" 111111222222333333
    same "$(trials a 'map(.id)')" "$(trials b 'map(.id)')"
    [ "$(trials a 'map(.id)')" != "$(trials c 'map(.id)')" ]
    same "$(trials a 'group_by(.rep) | map(map(.id[:4])) | unique | length')" 3
    same "$(trials a 'map(.seed) | unique')" '[1]'
}

@test "sections inherit, flags override, and what two sections share runs once" {
    printf 'gc = gen\nstructure = list\nreps = 1\nlabel = Büro\n' >s.ini
    printf '[a]\ncount = 10, 20\n[b]\ncount = 20\nreps = 2\n[c]\ngc = glibc\nitems = 3\n' >>s.ini
    measure s.ini --items 7
    same "$(trials out 'map([.gc, .count, .items]) | sort')" \
        '[["gen",10,7],["gen",20,7],["gen",20,7],["glibc",1000,7]]'
    same "$(jq -c '[.format, .label, .command[-3:], .build.workers[], (.configurations | length)]' \
        out/manifest.json)" '[1,"Büro",["s.ini","--items","7"],"fake 1.0",3]'
}

@test "--reps auto stops a steady configuration early and a noisy one at the budget" {
    measure --gc gen --structure list --reps auto --budget 1h
    same "$(trials out length)" 8
    rm -r out
    run -0 measure --gc noisy --structure list --reps auto --budget 1us
    says '1 of 1 configurations were not yet precise when the budget ended'
    same "$(trials out length)" 3
}

@test "without -o, each run gets a new folder" {
    for _ in 1 2; do gcstress run --gc glibc --structure list --reps 1 --no-report; done
    same "$(cat runs/*/trials.jsonl | wc -l)" 2
}
