#!/usr/bin/env bats
# Recording Java programs.
# shellcheck disable=SC2154 # bats sets $stderr

load helpers

setup_file() {
    if command -v javac >/dev/null; then javac -d "$BATS_FILE_TMPDIR" "$BATS_TEST_DIRNAME/Churn.java"; fi
}

setup() {
    use_real_workers
    need_jdk
    mkdir scratch
    export TMPDIR=$PWD/scratch XDG_CONFIG_HOME=$PWD/config CLASSPATH=$BATS_FILE_TMPDIR
}

# printed WORD: what the first trial's program printed after it.
printed() {
    sed -n "s/^$1 //p" out/trials/0001-1/output.log 2>/dev/null | grep .
}

is_gone() {
    [[ ! -e /proc/$1 || $(cut -d' ' -f3 "/proc/$1/stat") == Z ]]
}

scratch_is_empty() {
    [ -z "$(ls -A scratch)" ]
}

@test "no collection is missed, whatever the interval" {
    for interval in 5ms 1m; do
        rm -rf out
        gcstress record -o out --gc serial --heap 16M --interval $interval -- java Churn 300
        same "$(trials out 'map([.status, .source, .gc, .heap_bytes])')" '[["ok","Churn","jvm-serial",16777216]]'
        same "$(trials out '.[0].collections')" "$(printed collections)"
        same "$(grep -cE ',(minor|full),' out/trials/0001-1/trace.csv)" "$(printed collections)"
        same "$(grep -cm1 ',sample,' out/trials/0001-1/trace.csv)" "$(grep -c ms <<<$interval)"
    done
}

@test "a trace adds up to what the program allocated" {
    gcstress record -o out --gc serial,parallel,g1 --heap 32M -- java Churn 600
    for trace in out/trials/*/trace.csv; do
        awk -F, 'NR > 1 { sum += $16 } END { print sum; exit !(sum > 0.88 * 624e6 && sum < 1.06 * 624e6) }' "$trace"
    done
}

@test "explicit collections can be turned off" {
    for switch in on off; do
        gcstress record -o $switch --gc serial --heap 64M --explicit-gc $switch -- java Churn 1 gc
    done
    same "$(trials on '.[0].collections') $(trials off '.[0].collections')" "1 0"
}

@test "live forecasts are the offline ones" {
    gcstress record -o out --gc serial --heap 16M --interval 10ms --forecast --window 20 -- java Churn 900
    gcstress forecast out --window 20 --each --format json >offline.json
    same "$(jq --rawfile live out/trials/0001-1/forecast.csv '
        ($live | split("\n")[1:-1] | map(split(",") | map(tonumber? // null))) as $rows
        | length > 5 and length == ($rows | length) and ([., $rows] | transpose | all(.[0] as $row
            | ((.[1][1] // 0) - ($row.forecast_s // 0) | fabs) <= 0.01 * (($row.forecast_s // $row.made_s) - $row.made_s)))
        ' offline.json)" true
}

@test "an entry of the user's runs over the matrix, with its set-up and clean-up" {
    mkdir -p config/gcstress
    echo rounds >config/gcstress/input.txt
    printf '\xef\xbb\xbf; mine\r\n[Program Mine]\r\nSet.Rounds = 5\r\npath.marks =\r\nfiles = input.txt\r\n%s\r\n%s\r\n%s\r\n' \
        'setup = cat input.txt >>{marks}' 'cleanup = echo {rounds} >>{marks}' 'Command = Churn {rounds}' \
        >config/gcstress/programs.ini
    gcstress record -o out --program "mine:marks=\$(it's)" --gc serial,g1 --heap 16M,24M
    same "$(trials out 'map([.status, .gc, .heap_spec] | join(" ")) | join(",")')" \
        'ok jvm-serial 16M,ok jvm-serial 24M,ok jvm-g1 16M,ok jvm-g1 24M'
    same "$(xargs <"\$(it's)")" 'rounds 5 rounds 5 rounds 5 rounds 5'
    scratch_is_empty
}

@test "failures are told apart, and cleaned up" {
    cat >known.ini <<'INI'
[program absent]
needs = /no/such.jar (package such)
command = Churn 1
[program unready]
setup = touch left; exit 3
cleanup = touch {here}/cleaned
command = Churn 1
[program lost]
command = NoSuchClass
[program greedy]
flags = -Xmx4m
command = Churn 100
INI
    run -1 gcstress record -o out --knowledge known.ini --program absent,unready,lost,greedy --gc serial
    same "$(trials out 'map(.status) | join(" ")')" 'skipped crash crash oom'
    says '/no/such.jar is missing (package such)'
    says 'its setup failed'
    says NoSuchClass
    [ -e cleaned ]
    scratch_is_empty
}

@test "a program is stopped at the end of the duration" {
    gcstress record -o out --gc serial --heap 16M --duration 1s -- java Churn 999999999
    same "$(trials out 'map([.status, .recording.stopped])')" '[["ok",true]]'
}

@test "nothing is left after an interruption, or after SIGKILL" {
    for signal in INT TERM KILL; do
        rm -rf out
        env --default-signal=INT gcstress record -o out --gc serial,g1 --heap 16M -- java Churn 999999999 3>&- &
        eventually printed pid
        kill -s $signal $!
        status=0
        wait $! || status=$?
        same $status $((128 + $(kill -l $signal)))
        eventually is_gone "$(printed pid)"
        eventually scratch_is_empty
        [ $signal = KILL ] || same "$(trials out 'map(.status)')" '["ok"]'
    done
}

@test "the shipped programs run" {
    [ -e /usr/share/java/fop.jar ] || skip 'no programs (scripts/install-packages.sh programs)'
    gcstress record -o out --program javac,h2,xalan,fop,jython --gc serial --heap 100M --duration 1s
    all_ok
}

@test "the hermes suite is three collectors by five heaps" {
    run -0 gcstress record hermes --program h2 --dry-run
    says 'h2 on jvm-parallel at 1600M'
    says 'Estimate: 15 recordings'
}

@test "wishes that can't be met are refused" {
    refused 'say what to record' record
    refused 'jar is needed' record --program dacapo:benchmark=fop
    refused 'both size the heap' record --heap 1G -- java -Xmx2g Churn
    refused 'both choose the collector' record --gc g1 -- java -XX:+UseZGC Churn
    refused 'is no size' record --heap 3x -- java Churn
    refused 'put -- before a command' record java Churn
    printf '[program a]\ncomand = A\n' >typo.ini
    refused 'typo.ini: line 2' record --knowledge typo.ini --program a
}
