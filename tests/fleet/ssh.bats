#!/usr/bin/env bats
# run --hosts, through GNU parallel to real sshds.
# shellcheck disable=SC2154 # start_run sets $driver

load servers

setup_file() {
    for host in a b c; do add_host $host; done
    finish_ssh_config
}

teardown_file() { kill_servers; }

setup() {
    use_fake_worker
    for host in a b c; do
        : >"$SERVERS/$host.env"
        mkdir "tmp-$host"
        on_host $host GCSTRESS_WORKER_PATH="$PWD/fakes" FAKE_LOG="$PWD/calls-$host" \
            FAKE_PID="$PWD/pid-$host" TMPDIR="$PWD/tmp-$host" PATH=/usr/bin:/bin
        boot_host $host
    done
}

teardown() { end_run; }

is_empty() { [ -z "$(ls -A "$1")" ]; }

@test "the servers listen on loopback only" {
    same "$(addresses a b c)" 127.0.0.1
}

@test "real workers: a folder for each host, and their comparison" {
    use_real_workers
    for host in a b; do on_host $host GCSTRESS_WORKER_PATH=; done
    plan=(--gc 'gen,glibc' --structure array --count 2000 --heap 4M --reps 3 --verbose-gc)
    run -0 gcstress run --hosts a,b "${plan[@]}" -o out
    says 'a: 2 configurations, 6 trials'
    says 'report: out/report.html'
    grep -q '<svg' out/report.html
    gcstress run "${plan[@]}" --no-report -o here
    for host in a b; do
        same "$(jq -r .label out/$host/manifest.json)" $host
        same "$(trials out/$host 'map([.id, .status, .checksum])')" \
            "$(trials here 'map([.id, "ok", .checksum])')"
        same "$(trials out/$host 'map(.node) | unique[]')" "$(hostname)"
        same "$(cd out/$host && find trials | sort)" "$(cd here && find trials | sort)"
        same "$(($(wc -l <out/$host/trials/0001-1/pauses.csv) - 1))" \
            "$(trials out/$host '.[] | select(.id == "0001-1").pauses')"
        [ -s out/$host/report.html ]
        eventually is_empty tmp-$host
    done
    same "$(gcstress compare out/a out/b --format json | jq '.matches | length')" 2
}

@test "a user's command runs on each host, under each malloc" {
    use_real_workers
    for host in a b; do on_host $host GCSTRESS_WORKER_PATH=; done
    run -0 gcstress run --hosts a,b --gc glibc,jemalloc --reps 2 --no-report -o out -- sleep 0.05
    for host in a b; do
        same "$(trials out/$host 'map([.gc, .status, .wall_s >= 0.05]) | sort')" \
            '[["glibc","ok",true],["glibc","ok",true],["jemalloc","ok",true],["jemalloc","ok",true]]'
    done
}

@test "a big file arrives byte for byte, whatever a login script prints" {
    head -c 3000000 /dev/urandom >noise
    # shellcheck disable=SC2016 # for the worker to expand
    sed -i 's|^write_files() {|& cp "${0%/*}/../noise" "$dir/noise"; : >"$dir/empty"|' fakes/*
    printf '%s\n' 'echo "{Welcome"; printf "no newline"' >>"$SERVERS/a.env"
    run -0 gcstress run --hosts a "${SMALL[@]}" --reps 1 -o out
    cmp noise out/a/trials/0002-1/noise
    cmp /dev/null out/a/trials/0002-1/empty
}

@test "what is missing where is named before anything is measured" {
    mkdir old
    printf '#!/bin/sh\necho gcstress 0.0.1\n' >old/gcstress
    chmod +x old/gcstress
    on_host b PATH="$PWD/old:/usr/bin:/bin"
    on_host c PATH="$PWD/bin:/usr/bin:/bin" GCSTRESS_WORKER_PATH=/nowhere
    run -1 gcstress run --hosts a,b,c "${SMALL[@]}" --gc jemalloc --dry-run -o out
    says 'a: skipping jemalloc: install libjemalloc2'
    says "b: $PWD/old/gcstress is \"gcstress 0.0.1\", but this is \"$(gcstress --version)\""
    says 'c: no workers in'
    says 'a: 3 configurations, 7 trials'
    says 'cannot run on: b, c'
    [ ! -e out ]
    same "$(trials_run calls-a)" ''

    on_host a PATH="$PWD/bin:/usr/bin:/bin"
    on_host b PATH=/usr/bin:/bin
    run -1 gcstress run --hosts a,b --remote-path gcstress "${SMALL[@]}" --gc jemalloc -o out
    says 'b: gcstress is missing'
    says 'a: skipping jemalloc'
    same "$(trials out/a 'map(.status) | group_by(.) | map([.[0], length])')" \
        '[["ok",6],["skipped",1]]'
    [ ! -e out/b ]
}

@test "a plan that every host refuses is bad usage" {
    run -2 gcstress run --hosts a,b --gc marksweap -o out
    says 'b: --gc: unknown collector "marksweap" (did you mean marksweep?)'
    [ ! -e out ]
}

@test "hosts that are down or return nothing hold up no other, and --resume finishes them" {
    kill_server b
    echo 'exit 0' >>"$SERVERS/c.env"
    printf 'a\nb\nc\n' >lab.txt
    run -1 gcstress run --hosts lab.txt "${SMALL[@]}" -o out
    says 'Connection refused'
    says 'c: it returned nothing'
    says 'unfinished: b, c'
    says "gcstress run --resume -o 'out'"
    is_whole out/a 6

    run -2 gcstress run --resume -o out --reps 4
    says 'another plan: "reps" has changed'
    run -2 gcstress run --hosts a "${SMALL[@]}" -o out
    says 'already holds results'

    rm lab.txt
    kill_server a
    boot_host b
    sed -i '$d' "$SERVERS/c.env"
    run -0 gcstress run --resume -o out
    says 'a: has all its trials'
    for host in a b c; do is_whole out/$host 6; done
}

@test "a host that hangs in its check holds up no other, and joins when it answers" {
    mkfifo gate
    echo "[ -e $PWD/open ] || cat $PWD/gate" >>"$SERVERS/a.env"
    start_run --hosts a,b "${SMALL[@]}" -o out
    eventually grep -q 'b: finished' log
    touch open
    : >gate
    await_run 0
    for host in a b; do is_whole out/$host 6; done
}

@test "a host killed half way loses only its unfinished trials" {
    on_host a FAKE_STOP_AT=0001-2
    start_run --hosts a,b "${SMALL[@]}" -o out
    eventually test -s pid-a
    finished=$(($(trials_run calls-a | wc -l) - 1))
    eventually has_trials out/a $finished
    eventually grep -q 'b: finished' log
    run -2 gcstress run --resume -o out
    says 'in use by another run'

    kill_server a
    await_run 1
    says "a: it died, or the connection was lost, after $finished of 6 trials"
    is_whole out/a $finished
    is_whole out/b 6
    cp out/a/trials.jsonl before

    on_host a FAKE_STOP_AT=
    boot_host a
    : >calls-a
    run -0 gcstress run --resume -o out
    is_whole out/a 6
    same "$(head -n $finished out/a/trials.jsonl)" "$(cat before)"
    same "$(trials_run calls-a)" "$(trials_run calls-b | tail -n $((6 - finished)))"
}

@test "a host that falls silent is given up" {
    on_host a FAKE_STOP_AT=0001-2
    PARALLEL_SSH+=' -o ServerAliveInterval=1 -o ServerAliveCountMax=4' \
        start_run --hosts a "${SMALL[@]}" -o out
    eventually test -s pid-a
    mapfile -t pids < <(family "$(cat "$SERVERS/a.server")")
    kill -STOP "${pids[@]}" || true
    await_run 1
    says 'unfinished: a'
    kill_server a
}

@test "Ctrl-C ends the work on every host" {
    for host in a b; do on_host $host FAKE_STOP_AT=0001-2; done
    start_run --hosts a,b "${SMALL[@]}" -o out
    for host in a b; do
        eventually test -s pid-$host
        eventually has_trials out/$host 2
    done
    kill -INT "$driver"
    await_run 130
    says "gcstress run --resume -o 'out'"
    for host in a b; do
        eventually is_gone "$(cat pid-$host)"
        eventually is_empty tmp-$host
        same "$(trials out/$host 'map(.status) | unique')" '["ok"]'
    done
}

@test "the work ends with a killed driver, even over a shared connection" {
    on_host a FAKE_STOP_AT=0001-1
    start_server master ssh -F "$SERVERS/ssh_config" -M -N -S "$SERVERS/master" a
    eventually test -S "$SERVERS/master"
    PARALLEL_SSH+=" -S $SERVERS/master" start_run --hosts a "${SMALL[@]}" -o out
    eventually test -s pid-a
    kill -KILL "$driver"
    await_run 137
    eventually is_gone "$(cat pid-a)"
    kill_server master
}

@test "labels and paths stay text" {
    # shellcheck disable=SC2016 # that is the point
    text='it'\''s "$(touch x)" `touch x`; {} {= 1 =} \n * é'
    mkdir "$text"
    cp bin/gcstress "$text/"
    echo "cd $PWD" >>"$SERVERS/a.env"
    run -0 gcstress run --hosts a "${SMALL[@]}" --label "$text"$'\nORDER\ntouch x' \
        --remote-path "$PWD/$text/gcstress" -o "$text/out"
    same "$(jq -r .label "$text/out/a/manifest.json")" "$text"$'\nORDER\ntouch x'
    is_whole "$text/out/a" 6
    [ ! -e x ]
}

@test "a trial that crashes is a result, and fails the run" {
    run -1 gcstress run --hosts a --gc gen,crash --structure array --reps 1 --no-report -o out
    says 'a: crash: crash on paper'
    says 'out/a: 1 of 2 trials crashed'
    same "$(trials out/a 'map(.status) | sort')" '["crash","ok"]'
}

@test "one bar shows every host" {
    for host in a b; do on_host $host FAKE_STOP_AT=0001-2; done
    TERM=xterm start_server terminal script -qfc \
        "stty cols 120; gcstress run --hosts a,b --gc gen --structure array -o out" screen
    eventually grep -qs '2/10 trials.* a 1/5, b 1/5' screen
    for host in a b; do eventually test -s pid-$host; done
    kill_server terminal
    for host in a b; do eventually is_gone "$(cat pid-$host)"; done
}
