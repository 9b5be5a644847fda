#!/usr/bin/env bats
# Users' own commands: what is measured, what is refused, and the proof that a collector was in use.
# shellcheck disable=SC2016 # the variables in single quotes are those of the measured shells

load helpers

setup() {
    use_real_workers
}

once() {
    rm -rf out
    gcstress run --reps 1 --no-report -o out "$@"
}

# hog NAME FLAG...: builds a program that touches as many megabytes as its argument, for 0.1 s.
hog() {
    cat >hog.c <<'END'
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef OWN
void *malloc(size_t size) { return sbrk((size + 15) & ~15UL); }
void free(void *block) {}
#endif
int main(int argc, char **argv) {
    size_t size = (size_t)atoi(argv[1]) << 20;
    char *volatile block = malloc(size);
    memset(block, 1, size);
    if (argc > 2) fork();
    usleep(argc > 2 ? 400000 : 100000);
}
END
    cc -O0 hog.c -o "$@"
}

need() {
    command -v "$1" >/dev/null || skip "no $1"
}

gone() {
    ! kill -0 "$(cat "$1")" 2>/dev/null || grep -q ') Z' "/proc/$(cat "$1")/stat"
}

@test "a command's words reach it as they are, with its input, CPUs and variables" {
    echo fed >in.txt
    once --gc 'glibc:env=A=x\,y:env=B=p:q' --input in.txt --threads 1 --prepare 'echo "[$A]" >prepared' -- \
        sh -c 'printf "%s|" "$A" "$B" "$(cat)" "$(nproc)" "$@" >seen; sleep 0.05' sh '$HOME; *' '' --help
    all_ok
    same "$(cat seen prepared)" 'x,y|p:q|fed|1|$HOME; *||--help|[]'
    same "$(trials out '.[0] | [.command[4:], .input, .environment, .iterations, .checksum]')" \
        '[["$HOME; *","","--help"],"in.txt",{"A":"x,y","B":"p:q"},null,null]'
    once --gc glibc -- sh -c 'nproc >seen; sleep 0.05'
    same "$(cat seen)" "$(nproc)"
}

@test "memory is summed over the tree, and what a fork shares counts once" {
    hog hog
    once --gc glibc -- sh -c './hog 40 wait & ./hog 60 wait; wait; sleep 0.05'
    same "$(trials out '.[0].peak_rss_bytes / 1048576 | [. > 100, . < 115]')" '[true,true]'
    same "$(trials out '.[0].counters["page-faults"].total > 40')" true
    grep -q ',sample,' out/trials/0001-1/trace.csv
}

@test "a command that is slow to start is not mistaken for the worker" {
    # Each missing folder costs the fork a failed exec.
    PATH=$(printf '/0:%.0s' {1..20000})$PATH once --gc glibc,jemalloc --reps 3 -- true
    same "$(trials out 'map(.status) | unique')" '["ok"]'
}

@test "a small command's memory comes from samples, or is flagged as a bound" {
    once --gc glibc -- sleep 0.3
    same "$(trials out '.[0] | [.peak_rss_bytes > 5e5, (.flags | index("rss-bound"))]')" '[true,null]'
    once --gc glibc --reps 5 -- true
    same "$(trials out 'map(.peak_rss_bytes > 5e5) | unique')" '[true]'
    same "$(trials out 'any(.flags | index("rss-bound"))')" true
}

@test "a busy program that hides its file has its memory sampled too" {
    printf '#include <sys/prctl.h>\n#include <time.h>\nint main() { prctl(PR_SET_DUMPABLE, 0); while (clock() < 200000); }' |
        cc -xc - -o hidden
    local unprivileged=()
    ((EUID)) || unprivileged=(setpriv --bounding-set -sys_ptrace --inh-caps -sys_ptrace)
    "${unprivileged[@]}" gcstress run --reps 1 --no-report -o out --gc glibc -- ./hidden
    same "$(trials out '.[0] | [.status, (.flags | index("rss-bound"))]')" '["ok",null]'
}

@test "an allocator that was not in use is skipped, behind a script too" {
    hog static -static
    hog own -DOWN
    hog plain
    run -1 once --gc glibc,jemalloc -- ./static 1
    same "$(trials out 'map([.status, (.reason | test("statically linked"))]) | unique')" '[["skipped",true]]'
    run -1 once --gc jemalloc -- sh -c './own 60; true'
    says "/own has its own malloc linked in"
    run -1 once --gc jemalloc -- env -u LD_PRELOAD ./plain 30
    says "did not load"
    run -1 once --gc go,node,jvm-g1,gen -- ./plain 1
    same "$(trials out 'map(.status) | unique')" '["skipped"]'
    says "is not a Go program"
    run -1 once --gc jemalloc:env=MALLOC_CONF=nonsense:1 -- ./plain 1
    says "Invalid conf pair"
}

@test "a program that is held up while it loads is still checked" {
    hog hog
    mkfifo slow.so
    # The dynamic linker waits at the pipe, and then goes on without it.
    run -1 once --gc jemalloc -- sh -c '(sleep 0.3; : >slow.so) & LD_PRELOAD=./slow.so exec ./hog 60'
    says "did not load"
}

@test "an allocator or a setting that a script overrides is skipped" {
    hog hog
    run -0 once --gc glibc,jemalloc,tcmalloc -- sh -c 'export LD_PRELOAD=libtcmalloc_minimal.so.4:$LD_PRELOAD; exec ./hog 30'
    same "$(trials out 'sort_by(.gc) | map(.status)')" '["skipped","skipped","ok"]'
    says "preloads libtcmalloc_minimal.so.4 ahead"
    run -1 once --gc jemalloc:env=MALLOC_CONF=narenas:1 -- env MALLOC_CONF=narenas:12 ./hog 30
    says "with MALLOC_CONF=narenas:12, in place"
    run -1 once --gc jemalloc:env=MALLOC_CONF=narenas:1 -- env -u MALLOC_CONF ./hog 30
    says "with no MALLOC_CONF"
    once --gc jemalloc:env=MALLOC_CONF=narenas:1 -- sh -c 'MALLOC_CONF=tcache:false,$MALLOC_CONF ./hog 30'
    all_ok
}

@test "a failure has the end of stderr, and other output is invalid" {
    run -1 once --gc glibc -- sh -c 'seq 1000 >&2; echo broke >&2; exit 3'
    same "$(trials out '.[0] | [.status, (.reason | test("^the command exited with status 3.*1000\nbroke$"; "p"))]')" '["crash",true]'
    run -1 once --gc glibc --prepare 'echo no >&2; false' -- touch ran
    says "--prepare exited with status 1; its stderr ends: no"
    [ ! -e ran ]
    run -1 once --gc glibc,glibc:env=WORD=other --same-output -- sh -c 'echo "$WORD"; sleep 0.05'
    same "$(trials out 'sort_by(.gc) | map(.status)')" '["ok","invalid"]'
}

@test "no process is left after a command's end, a timeout, Ctrl-C or a kill" {
    local stray='setsid sh -c "echo \$\$ >stray; exec sleep 60" & until [ -s stray ]; do sleep 0.01; done' signal
    once --gc glibc -- sh -c "$stray; sleep 0.05"
    gone stray
    rm stray
    run -1 once --gc glibc --timeout 0.5 -- sh -c "$stray; sleep 60"
    same "$(trials out '.[0].status')" timeout
    gone stray
    for signal in INT KILL; do
        rm -r stray out
        env --default-signal gcstress run --gc glibc -o out -- sh -c "$stray; sleep 60" 3>&- &
        eventually test -s stray
        kill -$signal $!
        wait $! || true
        eventually gone stray
    done
}

@test "a kill leaves no stopped process that had left the group" {
    local stray='setsid sh -c "echo \$\$ >stray\$A; while :; do :; done"'
    env --default-signal gcstress run --gc glibc:env=A=1,glibc:env=A=2 --turns -o out -- sh -c "$stray; true" 3>&- &
    local driver=$! each
    for each in stray1 stray2; do
        eventually test -s $each
        eventually grep -q '^State:.*stopped' "/proc/$(<$each)/status"
    done
    kill -KILL $driver
    wait $driver || true
    eventually gone stray1
    eventually gone stray2
}

@test "turns stop a process that has left the group, and waiting is flagged" {
    local spin='i=0; while [ $i -lt 40000 ]; do i=$((i + 1)); done'
    once --gc glibc,glibc:env=A=1 --turns --threads 1 -- setsid --wait --fork sh -c "$spin"
    same "$(trials out 'map(.turns > 1 and .cpu_s < 1.25 * .wall_s)')" '[true,true]'
    run -0 once --gc glibc,glibc:env=A=1 --turns -- sleep 0.2
    says "its wall time is too low"
}

@test "huge pages are set and checked alike for commands, mallocs and our collectors" {
    grep -q '\[madvise\]\|\[always\]' /sys/kernel/mm/transparent_hugepage/enabled || skip 'no huge pages'
    hog hog
    once --gc jemalloc --huge-pages off,on -- ./hog 64 wait
    same "$(trials out 'sort_by(.huge_pages) | map([.huge_pages, .huge_page_bytes > 0, .environment.MALLOC_CONF])')" \
        '[["off",false,null],["on",true,"thp:always"]]'
    once --gc gen,jemalloc:env=MALLOC_CONF=thp:always --huge-pages off,on --workload boll --structure list --count 2000 --live 8M
    same "$(trials out 'map([.huge_pages, .status, .huge_page_bytes > 0]) | unique')" '[["off","ok",false],["on","ok",true]]'
    run -1 once --gc glibc --huge-pages on -- sleep 0.05
    says "it got 0B of its"
    run -0 once --gc glibc,glibc:env=SIZE=1 --huge-pages off --reps 3 -- sh -c './hog "${SIZE:-60}"'
    says "PR_SET_THP_DISABLE"
    [[ $output != *"It needs no"* ]]
}

@test "env reaches a workload's allocator" {
    once --gc glibc,glibc:env=MALLOC_TOP_PAD_=268435456 --workload boll --structure list --count 2000 --live 1M
    same "$(trials out 'sort_by(.gc) | map(.gc_stats.mapped_bytes > 2e8)')" '[false,true]'
}

@test "the decision names both leaders, and its line runs" {
    hog hog
    printf '#!/bin/sh\n./hog "${SIZE:-20}"; sleep "${NAP:-0}"; echo "$NOTE" >note\n' >'my tool'
    chmod +x 'my tool'
    rm -rf out
    run -0 gcstress run --reps 3 -o out --gc "glibc,glibc:env=SIZE=1:env=NAP=1:env=NOTE=50% it's <b>" -- './my tool'
    says "astest: glibc, with"
    says "It needs no setting."
    says 'Environment="SIZE=1" "NAP=1" "NOTE=50%% it'"'"'s <b>"'
    rm note
    eval "$(grep -A1 'In a shell' <<<"$output" | tail -1)"
    same "$(cat note)" "50% it's <b>"
    grep -q 'Decision for' out/report.html
    [ -s out/plots/wall-time.svg ]
    run -1 grep "s <b>" out/report.html
}

@test "a suite names several commands, however they are quoted" {
    cat >suite.ini <<'END'
gc = glibc
[two]
command = sh -c 'echo "a; b" >one; sleep 0.05'   # a comment
Command = "sleep 0.06"
[prepared]
prepare = echo 'x # y' >two; true
command = sleep 0.07
END
    once suite.ini
    same "$(trials out 'map(.command[-1]) | sort')" '["0.06","0.07","echo \"a; b\" >one; sleep 0.05"]'
    same "$(cat one two)" $'a; b\nx # y'
    sed -i '$d' out/trials.jsonl
    (cd / && gcstress run --resume -o "$BATS_TEST_TMPDIR/out")
    same "$(trials out length)" 3
    echo 'command = sort big.txt | uniq' >pipe.ini
    run -2 gcstress run pipe.ini
    says "no shell reads the command"
}

@test "what can't work is refused before anything runs" {
    run -2 gcstress run -- 'sleep 1'
    says "give each word apart"
    run -2 gcstress run --input missing -- cat
    run -2 gcstress run --count 5 -- true
    says "--count: this is for workloads"
    run -2 gcstress run --gc glibc --load true
    says "this is for a command"
    run -2 gcstress run --gc jvm-g1 --heap 3x -- true
    run -2 gcstress run --gc glibc:env=NAME -- true
    run -2 gcstress run --gc glibc:env=A=1:env=A=2 -- true
    run -2 gcstress run --gc go:gogc=lots -- true
    [ ! -e runs ]
    run -0 gcstress run --dry-run -- quick
    says "gen on paper"
    run -0 gcstress run mallocs --dry-run -- true
    says "jemalloc:env=MALLOC_CONF=background_thread:true on true"
}

@test "a server is awaited, loaded, measured at rest and stopped" {
    need redis-server
    once --gc glibc,jemalloc:env=MALLOC_CONF=narenas:1 --rest 50ms --turns \
        --load 'nproc >load-cpus; redis-benchmark -s ./socket -n 2000 -r 100000 -d 10000 -t set -q' -- \
        sh -c 'sleep 0.2; echo $$ >pid; exec redis-server --port 0 --unixsocket ./socket --save ""'
    same "$(trials out 'map([.status, .ready_s > 0.2, .rest_rss_bytes > 2e7, .peak_rss_bytes >= .rest_rss_bytes, .cpu_s > 0]) | unique')" \
        '[["ok",true,true,true,true]]'
    (($(nproc) == 1)) || same "$(trials out ".[0].threads + $(cat load-cpus)")" "$(nproc)"
    gone pid
    run -1 once --gc glibc --load true -- sh -c 'echo port taken >&2'
    says "the server ended too early; its stderr ends: port taken"
}

@test "a JVM behind a script gets our collector and heap, and is diagnosed" {
    need_jdk
    cat >App.java <<'END'
public class App {
    public static void main(String[] arguments) {
        byte[][] kept = new byte[Integer.parseInt(arguments[0])][];
        for (int i = 0; i < kept.length; i++) kept[i] = new byte[100000];
        for (int i = 0; i < 7; i++) System.gc();
        System.out.print(kept.length);
    }
}
END
    javac App.java
    once --gc jvm-serial,jvm-parallel --heap 32M --same-output --turns -- sh -c 'java -XX:+UseG1GC -Xmx2g App 10; true'
    same "$(trials out 'map([.status, .heap_bytes, .collections >= 7, .findings[0].id]) | unique')" '[["ok",33554432,true,"explicit-gc"]]'
    # The variable that a user copies must start the command, and standard error is no output.
    once --gc jvm-serial --same-output -- sh -c 'java -XX:+UseG1GC App 10 2>&1'
    all_ok
    _JAVA_OPTIONS=$(trials out '.[0].environment._JAVA_OPTIONS') java -XX:+UseG1GC App 10
    run -1 once --gc jvm-serial --heap 16M -- sh -c '_JAVA_OPTIONS="$_JAVA_OPTIONS -Xmx400m" java App 10'
    says "had a heap of 400M"
    run -1 once --gc jvm-serial --heap 16M -- java App 300
    same "$(trials out '.[0].status')" oom
    gcstress minheap --gc jvm-serial --heap 32M --reps 1 --no-report -o least -- java App 200
    same "$(trials least '.[0].min_heap_bytes | [. > 19e6, . < 32e6]')" '[true,true]'
}

@test "Go's settings and pauses" {
    need go
    cat >tool.go <<'END'
package main

import ("fmt"; "os"; "runtime"; "runtime/debug"; "time")

func main() {
    for i := 0; i < 3; i++ { runtime.GC() }
    for start := time.Now(); time.Since(start) < 150 * time.Millisecond; {}
    os.WriteFile("percent", []byte(fmt.Sprint(debug.SetGCPercent(100))), 0666)
}
END
    GOCACHE=$PWD/cache go build -o tool tool.go
    once --gc go:gogc=400,jemalloc -- ./tool
    same "$(trials out 'sort_by(.gc) | map([.status, .collections, .pauses])')" '[["ok",3,6],["skipped",null,null]]'
    once --gc go:gogc=400 -- ./tool
    same "$(cat percent)" 400
    same "$(gcstress advise out/trials/0001-1/gc.log --format json -o advice | jq -c '[.choice, (.answer | test("go:gogc"))]')" '[null,true]'
    run -1 once --gc go:gogc=400 -- env GOGC=40 ./tool
    says "with GOGC=40, in place"
    local script
    for script in './tool 2>/dev/null' './tool 2>&1' 'GODEBUG= ./tool'; do
        once --gc go --same-output -- sh -c "$script"
        same "$(trials out '.[0] | [.status, .collections, .pauses, .gc_time_s]')" '["ok",null,null,null]'
    done
    GOGC=800 run -0 once --gc go -- ./tool
    says "is recorded: GOGC=800"
}

@test "Node's log stays out of its output, and advice is checked on the program" {
    need node
    echo 'let kept = []; for (let i = 0; i < 1e6; i++) kept[i % 2000] = new Array(50).fill(i); process.stdout.write("done")' >app.js
    once --gc node -- sh -c 'node --version >version; node app.js | cat >said'
    same "$(cat said version)" "done$(node --version)"
    same "$(trials out '.[0] | [.status, .pauses > 5, .runtime]')" '["ok",true,"node"]'
    gcstress advise --budget 10m --max-overhead 90% --format json -o advice -- node app.js >advice.json
    same "$(jq -c '[.choice.collector, .command, .replay]' advice.json)" '["node","node app.js",null]'
    gcstress advise out/trials/0001-1/gc.log --budget 1s --max-overhead 90% --format json -o logged -- node app.js >advice.json
    same "$(jq -c '[.candidates[].collector] | unique' advice.json)" '["node"]'
    run -0 gcstress advise out/trials/0001-1/gc.log --budget 10m -o fixed -- node --max-old-space-size=2000 app.js
    says "Nothing could be measured"
    run -2 gcstress advise -o none -- sleep 0.05
    says "no heap to size"
}

@test "Node's heap is recorded, unless the command overrides it" {
    need node
    echo 'for (const end = Date.now() + 150; Date.now() < end;) new Array(50).fill(0)' >app.js
    once --gc node --heap 64M -- node app.js --max-old-space-size=500
    same "$(trials out '.[0] | [.status, .heap_bytes]')" '["ok",67108864]'
    run -1 once --gc node --heap 64M -- node --max_old_space_size=500 app.js
    says "own --max-old-space-size=500 overrides"
    run -1 once --gc node:flags=--max-semi-space-size=64 -- env NODE_OPTIONS=--no-warnings node app.js
    says "did not reach Node"
    once --gc node -- env NODE_OPTIONS=--no-warnings node app.js
    same "$(trials out '.[0] | [.status, .pauses]')" '["ok",null]'
}
