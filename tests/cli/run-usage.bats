#!/usr/bin/env bats
# Bad usage is refused before anything runs, with the place, the cause and a way out.

load helpers

setup() { use_fake_worker; }

@test "help and version" {
    run -0 gcstress --help
    says minheap
    run -0 gcstress help run
    says --gc-cpus
    run -0 gcstress --version
    [[ $output =~ ^gcstress\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
    run -2 gcstress
}

@test "the manual has every option of run" {
    flags=$(gcstress run --help | grep -oE '^ +(-., )?--[a-z-]+' | grep -oE -- '--[a-z-]+')
    [ "$(wc -l <<<"$flags")" -gt 20 ]
    for flag in $flags; do
        [ "$flag" = --help ] || grep -qE -- "^\| \`${flag}[ \`]" "$BATS_TEST_DIRNAME/../../docs/command-line.md"
    done
}

@test "unknown names get the nearest valid one" {
    refused 'did you mean summary?' sumary
    refused 'did you mean --threads?' run --thraeds 2
    refused 'did you mean quick?' run quik
    refused '--gc: unknown collector "marksweap" (did you mean marksweep?)' run --gc gen,marksweap
    refused 'did you mean paper?' run --workload papr
    refused 'did you mean treemap?' run --structure tree
    refused 'did you mean spread?' run --pin spred
    refused 'did you mean need?' run --gc gen:ned=1M
    refused 'cycles' run --gc gen --events cylces
    refused 'choose from treemap, list, array' run --structure xyzzy
}

@test "bad values name the flag and the cause" {
    refused '--heap: "64X" is not a size (try 64M or 3x)' run --heap 64X
    refused 'is a unit missing?' run --heap 64
    refused '--threads: "0" is too small' run --threads 0
    refused 'the limit is 1024' run --threads 1025
    refused 'nor one of: cores, all' run --threads al
    refused '--count: "-5" is not a whole number' run --count -5
    refused 'commas separate values' run --count 20,000
    refused '--reps: "0"' run --reps 0
    refused '--timeout: "0"' run --timeout 0
    refused '--gc: a value is needed' run --gc ''
    refused '--verify takes no value' run --verify=off
    refused '--gc: gen: need: "lots" is not a size' run --gc gen:need=lots
    refused 'is not from 0 to 1T' run --gc gen:need=2T
    refused 'lib is needed' run --gc malloc
    refused '--cpus: ' run --gc gen --cpus 99999
    refused 'either cpus or pin' run --cpus 0 --pin smt
    refused 'one suite at most' run quick --gc gen, glibc
    refused 'minheap needs a number' minheap --gc gen --reps auto
    refused 'takes options only' platform cores
}

@test "a plan past the limit is refused before it is expanded" {
    refused 'the limit is 100,000' run --count 1:9000000000000:1 --items 1:1000000:1
    refused 'has 100002 trials' run --gc gen --reps 33334
    same "$(grep -c '^size' calls)" 0
    run -0 gcstress run --gc gen --structure list --reps 100000 --dry-run
}

@test "another machine's topology is refused" {
    HWLOC_SYNTHETIC='pack:2 core:4 pu:2' refused HWLOC_SYNTHETIC run --gc gen
}

@test "errors in a suite name the file, section, key and cause" {
    printf '[big]\nheap = 64X\n' >s.ini
    refused 's.ini: [big] heap: "64X" is not a size' run s.ini
    printf '[big]\nhaep = 64M\n' >s.ini
    refused 's.ini: [big] haep: unknown key "haep" (did you mean heap?)' run s.ini
    printf '[a]\ngc = gen\n[big]\ngc = gne\n' >s.ini
    refused 's.ini: [big] gc: unknown collector "gne" (did you mean gen?)' run s.ini
    refused 'cannot read missing.ini' run missing.ini
    refused 'Is a directory' run ./bin
    printf '[\0a\0]\0' >s.ini
    refused 'save it as UTF-8' run s.ini
}

@test "a suite file may be 1 MiB and no more" {
    { echo 'gc = gen' && yes '#' | head -c $((1024 * 1024 - 9)); } >s.ini
    run -0 gcstress run s.ini --dry-run
    echo >>s.ini
    refused '1 MiB' run s.ini
}

@test "users' text can't drive the terminal" {
    refused 'unknown collector "?[2jx"' run --gc $'\e[2Jx'
}

@test "a taken folder is left as it is" {
    gcstress run --gc gen --reps 1 --no-report -o out
    before=$(cksum out/*.json*)
    refused 'already holds results' run --gc glibc -o out
    same "$(cksum out/*.json*)" "$before"
    refused 'not an empty folder' run --gc gen -o bin
}

@test "without workers, the message says where they belong" {
    GCSTRESS_WORKER_PATH='' run -1 gcstress list
    says "no workers in $PWD/bin/workers"
}

@test "a broken worker is left out" {
    printf '#!/bin/sh\nexit 3\n' >fakes/gcstress-worker-broken
    chmod +x fakes/gcstress-worker-broken
    run -0 gcstress list
    says 'gcstress-worker-broken: the worker exited with status 3'
    says marksweep
}

@test "output that can't be written is a failure" {
    run -1 sh -c 'gcstress list >/dev/full'
    says 'cannot write to standard output'
}
