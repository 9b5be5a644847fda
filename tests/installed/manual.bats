#!/usr/bin/env bats
# Every example of gcstress in the manual and in --help, on small stand-ins for the folders and logs
# that they name. Those that would measure for long are planned with --dry-run.

load ../cli/helpers

ROOT=$BATS_TEST_DIRNAME/../..

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    PATH=$(realpath "$ROOT/$BUILD"):$PATH
    command gcstress run --gc gen,glibc,jemalloc,metronome --workload boll --structure array --threads all --count 4000 \
        --live 1M --heap 8M --rate 100k --deadline 5ms --reps 1 --no-report -o measured
    javac -d . "$ROOT/tests/cli/Churn.java"
    command gcstress record --gc serial --heap 16M,20M,24M -o recorded -- java Churn 600
}

# examples: prints each command, from standard input, on one line.
examples() {
    sed -E ':a; /\\$/{N; s/\\\n *//; ba}' | sed -E 's/ +# .*//; s|build/gcstress|gcstress|; s|/var/log/app/||; s|/var/log/app|gc.log|; s/logs.zip --from.* -o/gc.log -o/' |
        grep -E '(^| )gcstress [a-z]' | grep -vE 'OPTION|perf stat|HWLOC_XMLFILE|--(hosts|slurm|resume)|java=|advise .* -- |^[^ ]+ -c '
}

gcstress() {
    case $1 in
    run | minheap | record) command gcstress "$1" --dry-run "${@:2}" ;;
    advise) command gcstress "$@" --budget 1s --gc marksweep ;;
    *) command gcstress "$@" ;;
    esac
}

kubectl() {
    cat gc.log
}

# try_each: runs the commands on standard input, each in a new folder.
try_each() {
    local example name tried=0
    while read -r example; do
        cd "$(mktemp -d -p "$BATS_TEST_TMPDIR")" || return
        mkdir runs
        ln -s "$ROOT/examples" .
        cp "$BATS_FILE_TMPDIR/recorded/trials/0001-1/gc.log" .
        for name in core xeon before after runs/{first,core,xeon,rt,synthetic,app,monday,tuesday,hermes}; do
            [[ "$example " == *[\ =]"$name "* && "$example " != *"-o $name "* ]] || continue
            case $name in
            runs/hermes) cp -R "$BATS_FILE_TMPDIR/recorded" "$name" ;;
            runs/app | runs/*day) command gcstress import gc.log -o "$name" >/dev/null ;;
            *) cp -R "$BATS_FILE_TMPDIR/measured" "$name" ;;
            esac
        done
        eval "$example" </dev/null >said 2>&1 || { echo "$example" && cat said && return 1; }
        tried=$((tried + 1))
    done
    ((tried >= $1))
}

@test "the manual's examples run" {
    cd "$ROOT"
    # shellcheck disable=SC2016 # the backquotes are Markdown's
    sed -n '/^```sh/,/^```/p' README.md RUNNING.md docs/[a-df-z]*.md | examples | try_each 40
}

@test "the README's inputs work as it says" {
    cd "$ROOT"
    command gcstress import examples/log/gc.log --no-report -o "$BATS_TEST_TMPDIR/log"
    [ "$(jq -r '.findings[0].id' "$BATS_TEST_TMPDIR/log/trials.jsonl")" = leak ]
    command gcstress run --gc glibc --reps 1 --no-report -o "$BATS_TEST_TMPDIR/sql" -- sqlite3 :memory: '.read examples/command/load.sql'
    [ "$(jq -r .status "$BATS_TEST_TMPDIR/sql/trials.jsonl")" = ok ]
}

@test "each command's help has examples, which run" {
    for name in $(gcstress --help | awk '/^Commands:/, /^$/ { if (/^  /) print $1 }'); do
        command gcstress "$name" --help | grep '^  gcstress' | examples | try_each 1
    done
}
