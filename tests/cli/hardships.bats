#!/usr/bin/env bats
# Real workers on machines that are short of something, and the stated limits. run-faults.bats has
# the full disk, the missing gnuplot and the misbehaving workers.

load helpers

setup() { use_real_workers; }

SMALL=(--structure array --count 2000 --reps 1 --no-report)

# capped KILOBYTES COMMAND...: with that much address space, and five seconds of CPU.
capped() {
    if grep -q __asan_init "$GCSTRESS"; then skip 'AddressSanitizer needs terabytes of address space'; fi
    run bash -c "ulimit -v $1 -t 5 && exec \"\$@\"" - "${@:2}"
}

# Root may write anywhere, unless it gives that up.
without_privileges() {
    if ((EUID == 0)); then setpriv --bounding-set -dac_override "$@"; else "$@"; fi
}

# The worker of a trial, as against a reference run or a question.
trial_worker() {
    pgrep --parent "$1" --full 'run .*gc=semispace'
}

@test "a read-only folder is named before anything runs, and can still be read" {
    gcstress run "${SMALL[@]}" -o out
    cp -R out before
    mkdir locked
    chmod -R a-w locked out
    for command in 'run -o locked/new' 'run --resume -o out' 'report out' "import $BATS_TEST_DIRNAME/../fixtures/logs/unified-g1.log -o locked/new"; do
        # shellcheck disable=SC2086 # its words
        run -1 without_privileges gcstress $command
        says 'Permission denied'
    done
    run -0 without_privileges gcstress summary out
    chmod -R u+w locked out
    diff -r before out
}

@test "a worker that is killed or stopped costs its own trial alone" {
    for fault in 'KILL crash' 'STOP timeout'; do
        rm -rf out
        gcstress run --gc semispace,gen "${SMALL[@]}" --rate 4000 --timeout 3s -o out 3>&- &
        eventually trial_worker $!
        worker=$(trial_worker $!)
        kill -s "${fault% *}" "$worker"
        wait $! || same $? 1
        same "$(trials out 'sort_by(.gc) | map(.status) | join(" ")')" "ok ${fault#* }"
        [ ! -e "/proc/$worker" ]
    done
}

@test "a heap that the system won't map is oom, with the cause" {
    capped 1000000 gcstress run --gc gen,marksweep,metronome --heap 16M,2G --pretouch off "${SMALL[@]}" -o out
    same "$status" 0
    same "$(trials out 'map([.heap_spec, .status]) | unique')" '[["16M","ok"],["2G","oom"]]'
    says 'refused'
}

@test "forbidden counters are null, with the cure" {
    cc -o no_counters "$BATS_TEST_DIRNAME/no_counters.c"
    run -0 ./no_counters gcstress run --gc gen --events task-clock,page-faults "${SMALL[@]}" -o out
    says "can't count task-clock: no permission to use perf events; "
    same "$(trials out 'map([.status, .counters["task-clock"].total, .counters["page-faults"].total >= 0])')" '[["ok",null,true]]'
    run ./no_counters gcstress run --gc gen --events task-clock,page-faults --require-counters "${SMALL[@]}" -o strict
    [ "$status" != 0 ]
    [ ! -e strict ]
}

@test "on one CPU, all threads are one, and more share it" {
    cpu=$(grep -oPm1 '^Cpus_allowed_list:\s*\K\d+' /proc/self/status)
    taskset -c "$cpu" gcstress run --gc gen,concurrent,metronome --threads all,3 --gc-cpus all --heap 8M "${SMALL[@]}" -o out
    all_ok
    same "$(trials out 'map([.threads, .cpus_available, (.cpus | flatten | unique)]) | unique')" "[[1,1,[$cpu]],[3,1,[$cpu]]]"
}

@test "a decimal-comma locale changes no result" {
    localedef -i de_DE -f UTF-8 ./de_DE.UTF-8 || skip 'no locale sources (package locales)'
    german=(env LOCPATH="$PWD" LC_ALL=de_DE.UTF-8)
    same "$("${german[@]}" printf %.1f 1)" 1,0
    "${german[@]}" gcstress run --gc gen,metronome:utilization=0.5,jvm-serial:jit=cold --heap 12.5M --structure array --count 2000 --reps 1 -o out
    same "$(trials out 'map(select(.status != "skipped") | [.status, .pauses > 0, .pause_total_ms < 1000 * .wall_s]) | unique')" '[["ok",true,true]]'
    same "$("${german[@]}" gcstress summary out --format csv)" "$(gcstress summary out --format csv)"
    gcstress report out -o plain
    diff out/plots/mmu.svg plain/plots/mmu.svg
}

@test "256 threads give the right checksum on every collector" {
    measure --gc all --workload paper,handoff --structure list --threads 256 --count 2560 --live 8M --heap 512M --events none
    same "$(trials out 'map(select(.status != "skipped").status) | [length > 35, unique]')" '[true,["ok"]]'
}

@test "a heap that starts too small for its threads grows, on every collector" {
    measure --gc all,beltway:belts=25.5,older-first:belts=5 --workload soll --structure array --live 0 \
        --count 30000 --threads 12,16,20,64 --heap 512K..64M,1M..64M --events none
    same "$(trials out 'map(select(.status != "skipped").status) | [length > 130, unique]')" '[true,["ok"]]'
}

@test "a trial that can't start its threads fails alone, and is not tried again" {
    capped 1000000 gcstress run --gc marksweep --threads 1,500,2 --heap 64M "${SMALL[@]}" --events none -o out
    same "$status" 1
    says 'crash: marksweep on paper array of 40, 500 threads'
    says 'could not be started'
    same "$(trials out 'sort_by(.threads) | map(.status) | join(" ")')" 'ok ok crash'
    capped 1000000 gcstress run --resume -o out
    says '1 of 3 trials crashed'
}

@test "a dry run skips what would not fit in memory, as a run does" {
    available_kib=$(awk '/^MemAvailable/ { print $2 }' /proc/meminfo)
    for too_much in '--gc gen --heap 100T' '--gc nogc --count 1e12' \
        "--gc glibc --live $((available_kib * 8 / 10))K"; do
        # shellcheck disable=SC2086 # its words
        run -0 gcstress run --structure array $too_much --dry-run
        says 'of memory, and'
        says 'skipped  '
    done
}

@test "each limit is refused by name, in little memory and time" {
    head -c 300M /dev/zero | tr '\0' x >long.log
    { echo '<?xml version="1.0" ?>' && echo '<verbosegc xmlns="http://www.ibm.com/j9/verbosegc">' && yes '<a>' | head -1000000; } >deep.xml
    while IFS='|' read -r limit command; do
        # shellcheck disable=SC2086 # its words
        capped 250000 gcstress $command -o out
        says "$limit"
        ((status == 1 || status == 2))
        [ ! -e out ]
    done <<'LIMITS'
1024|run --threads 1025
100,000|run --count 1:1000000000:1
100,000|run --count 1:1000:1 --items 1:1000:1 --threads 1:1000:1
100,000|record --program h2 --heap 1G,2G --reps 100000
1 MiB|run long.log
1 MiB|run /dev/zero
1 MiB|import long.log
64|import deep.xml
LIMITS
}
