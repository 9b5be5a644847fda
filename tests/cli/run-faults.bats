#!/usr/bin/env bats
# Workers that fail, runs that are cut short, and --resume.

load helpers

setup() { use_fake_worker; }

teardown() {
    if [ -n "${driver:-}" ]; then kill -KILL "$driver" || true; fi
}

OPTIONS=(--structure list --no-report --events none -o out)

measure() { gcstress run "${OPTIONS[@]}" "$@"; }

outcome() { trials out "map(select(.gc == \"$1\"))[0] | \"\(.status): \(.reason)\""; }

# Starts six trials, and returns once a second repetition hangs.
start_stuck_run() {
    FAKE_STOP_AT=0001-2 gcstress run "${OPTIONS[@]}" --reps 3 >log 2>&1 3>&- &
    driver=$!
    eventually test -s pid
}

# Sends the driver a signal, and expects it to die of it and to take the worker along.
stop_with() {
    kill "-$1" "$driver"
    local code=0
    wait "$driver" || code=$?
    driver=
    same "$code" $((128 + $(kill -l "$1")))
    eventually is_gone "$(cat pid)"
}

is_gone() { ! grep -qsE '^State:\s+[^Z[:space:]]' "/proc/$1/status"; }

ALL_IDS='["0001-1","0001-2","0001-3","0002-1","0002-2","0002-3"]'

@test "a failing worker gives its status and stderr, and the run goes on" {
    run -1 measure --gc crash,quit,garbage,liar,damaged,mistyped,gen --reps 1
    says '6 of 7 trials crashed, timed out or were invalid'
    same "$(outcome gen)" 'ok: null'
    same "$(outcome crash)" 'crash: the worker died of signal 9 (Killed); its stderr ends: last words'
    same "$(outcome quit)" 'crash: the worker exited with status 7'
    same "$(outcome garbage)" "crash: the worker did not answer with a JSON object (string or '}' expected near end of file)"
    [[ $(outcome liar) == 'invalid: the checksum is 0000000000000001, but glibc gives '* ]]
    [[ $(outcome damaged) == 'crash: '*pauses.csv* ]]
    [[ $(outcome mistyped) == 'crash: '*objects* ]]
    same "$(trials out 'map(select(.gc != "gen").wall_s) | unique')" '[null]'
}

@test "a worker that hangs is stopped" {
    run -1 measure --gc hang --reps 2 --timeout 50ms
    same "$(trials out 'map(.status)')" '["timeout","timeout"]'
    says 'was stopped after 0.05 s'
}

@test "of a flood on stderr, the end is kept as text" {
    run -1 measure --gc flood --reps 1
    [[ $output != *$'\e'* ]]
    same "$(trials out '.[0].reason | [length < 2200, endswith("the \ufffd end\u001b[2J")]')" '[true,true]'
}

@test "a checksum that could not be checked is not trusted" {
    FAKE_REFERENCE=crash run -1 measure --gc gen --reps 1
    [[ $(outcome gen) == 'invalid: the checksum is unchecked'*'status 9' ]]
}

@test "oom and skipped are results, and a skipped configuration is not repeated" {
    run -0 measure --gc gen:need=1G,jemalloc,toobig,glibc --reps 2
    same "$(trials out 'map([.gc, .status] | join(" ")) | sort')" \
        '["gen:need=1G oom","gen:need=1G oom","glibc ok","glibc ok","jemalloc skipped","toobig skipped"]'
    same "$(outcome jemalloc)" 'skipped: install libjemalloc2'
}

@test "a run with no ok trial fails" {
    run -1 measure --gc jemalloc
    says 'no trial was ok'
}

@test "Ctrl-C keeps finished trials, and --resume does the rest in the same order" {
    start_stuck_run
    stop_with INT
    grep -q "gcstress run --resume -o 'out'" log
    cp out/trials.jsonl before
    [ "$(wc -l <before)" -ge 2 ]
    gcstress run --resume -o out
    cmp -n "$(wc -c <before)" before out/trials.jsonl
    gcstress run --structure list --reps 3 --no-report -o unbroken
    same "$(trials out 'map([.id, .status])')" "$(trials unbroken 'map([.id, .status])')"
}

@test "SIGKILL leaves no worker, and a torn last line is dropped" {
    start_stuck_run
    stop_with KILL
    printf '{"id":"0001-2","sta' >>out/trials.jsonl
    measure --reps 3 --resume
    same "$(trials out 'map(.id) | sort')" "$ALL_IDS"
}

@test "two runs can't write one folder" {
    start_stuck_run
    run -2 gcstress run --resume -o out
    says 'in use by another run'
    run -2 measure
    stop_with TERM
}

@test "a full disk stops the run with whole lines, to be resumed" {
    run -1 bash -c 'ulimit -f 8 && FAKE_LOG= exec gcstress run --reps 3 "$@"' - "${OPTIONS[@]}"
    says 'File too large'
    says --resume
    [ "$(trials out length)" -lt 6 ]
    gcstress run --resume -o out
    same "$(trials out 'map(.id) | sort')" "$ALL_IDS"
}

@test "a worker that can't write stops the run without a record" {
    run -1 measure --gc full
    says 'No space left on device'
    same "$(trials out length)" 0
}

@test "--resume needs neither the suite file nor the same directory, and repeats nothing" {
    printf 'gc = malloc:lib=./x.so, toobig\nreps = 2\n' >s.ini
    measure s.ini
    rm s.ini calls
    (cd bin && gcstress run --resume -o ../out)
    same "$(grep -c '^run' calls)" 0
    same "$(trials out length)" 3
}

@test "--resume refuses another plan, command, machine or build" {
    measure --reps 1
    refused 'another plan' run "${OPTIONS[@]}" --reps 1 --resume --heap 8M
    refused 'seed 2' run --resume -o out --seed 2
    refused 'reps 4' run --resume -o out --reps 4
    refused 'events was "none"' run --resume -o out --events default
    refused 'command was "run"' minheap --resume -o out
    cp out/manifest.json manifest
    jq '.machine.cpu = "Z80"' manifest >out/manifest.json
    refused 'another machine' run --resume -o out
    cp manifest out/manifest.json
    echo '# rebuilt' >>fakes/gcstress-worker-fake
    refused 'another build' run --resume -o out
}

@test "--resume refuses a library that was rebuilt" {
    echo 1 >x.so
    measure --gc malloc:lib=x.so --reps 1
    echo 2 >x.so
    refused 'another build' run --resume -o out
}

@test "--resume starts a new folder only when it is told what to run" {
    refused 'add -o DIR' run --resume
    refused 'holds no run to resume' run --resume -o out
    measure --reps 1 --resume
    same "$(trials out length)" 2
}

@test "without gnuplot the results are kept" {
    run -0 env PATH="$PWD/bin:$(tools_dir tr)" gcstress run --gc gen --structure list --reps 1 -o out
    says gnuplot
    says "gcstress report 'out'"
    same "$(trials out length)" 1
}

tools_dir() {
    mkdir tools && ln -s "$(command -v "$1")" tools/ && echo "$PWD/tools"
}

@test "a terminal gets a bar, in colour unless NO_COLOR is set" {
    command="gcstress run --gc glibc --structure list --reps 2 --no-report"
    TERM=xterm NO_COLOR='' run -0 script -qec "$command" /dev/null
    says '1/2 trials, about '
    says $'\e[32m'
    TERM=xterm NO_COLOR=1 run -0 script -qec "$command" /dev/null
    says '1/2 trials, about '
    [[ $output != *$'\e[32m'* ]]
    run -0 sh -c "$command"
    [[ $output != *[$'\e\r']* ]]
}

@test "minheap finds the smallest heap to 2%, from above and from below" {
    run -0 gcstress minheap --gc gen:need=5000000,gen:need=300M,glibc --reps 2 "${OPTIONS[@]}"
    same "$(trials out 'map(.status)')" '["ok","ok","ok","ok","skipped"]'
    same "$(trials out '[.[0].min_heap_bytes / 5000000, .[2].min_heap_bytes / 314572800]
        | map(. >= 1 and . <= 1.02)')" '[true,true]'
    same "$(trials out '.[:4] | map([.heap_spec, .heap_bytes == .min_heap_bytes]) | unique')" '[["min",true]]'
    same "$(gcstress summary out --format json | jq -c 'map(.min_heap_bytes // empty) | sort')" \
        "$(trials out '[.[0, 2].min_heap_bytes]')"
}

@test "minheap claims no minimum where nothing works" {
    run -1 gcstress minheap --gc gen:need=1T,crash "${OPTIONS[@]}"
    same "$(trials out 'map([.status, .min_heap_bytes])')" '[["oom",null],["crash",null]]'
    rm -r out
    run -1 gcstress minheap --gc hang --timeout 20ms "${OPTIONS[@]}"
    same "$(trials out 'map([.status, .min_heap_bytes, (.heap_search | length)])')" '[["timeout",null,3]]'
}

@test "minheap resumes without searching again" {
    gcstress minheap --gc gen:need=5M --reps 3 "${OPTIONS[@]}"
    sed -i '2,$d' out/trials.jsonl
    rm calls
    gcstress minheap --resume -o out
    same "$(grep -c dir= calls)" 2
    same "$(trials out '[length, (map(.min_heap_bytes) | unique | length)]')" '[3,1]'
}
