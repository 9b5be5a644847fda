#!/usr/bin/env bats
# From a log to a diagnosis: archives, windows, and the findings in import, compare and advise.

load helpers

setup() {
    use_real_workers
}

# made CAUSE MS: a log of 40 seconds from 10:00 in the zone +0200, in which every fourth pause is full.
made() {
    local i
    echo '[2026-01-05T10:00:00.001+0200][0.001s][info][gc] Using Serial'
    for i in {1..40}; do
        printf '[2026-01-05T10:00:%02d.000+0200][%d.000s][info][gc] GC(%d) Pause ' "$i" "$i" $((i - 1))
        if ((i % 4)); then
            echo "Young (Allocation Failure) 12M->4M(32M) 5.000ms"
        else
            echo "Full ($1) 12M->4M(32M) $2.000ms"
        fi
    done
}

@test "import prints its findings, and puts them first in its report" {
    made 'System.gc()' 90 >gc.log
    run -0 gcstress import gc.log -o out
    says "Collections are being requested (explicit-gc; 86% of the paused time)"
    says "Try: -XX:+DisableExplicitGC"
    says "Add -Xlog:safepoint"
    same "$(grep -oE 'class="(fault|finding)"' out/report.html | head -1)" 'class="fault"'
    same "$(sed -n 5p out/trials/log-0001/pauses.csv | cut -d, -f3,7)" 'full,System.gc()'
    gcstress import gc.log -o bare --no-report
    [ ! -e bare/report.html ]
    PATH=/nowhere run -0 "$GCSTRESS" import gc.log -o undrawn
    says gnuplot
    grep -q DisableExplicitGC undrawn/report.html
}

@test "compare sets two logs side by side" {
    made 'System.gc()' 90 >before.log
    made 'Allocation Failure' 9 >after.log
    gcstress import before.log -o before --no-report
    gcstress import after.log -o after --no-report
    run -0 gcstress compare before after
    grep -qE 'explicit-gc +found, 86% of the paused time +not found' <<<"$output"
    grep -qE 'longest pause +90.0 ms +9.00 ms +0.1' <<<"$output"
    same "$(gcstress compare before after --format json |
        jq -c '.logs[0] | [(.findings | map([.id, .reference_runs, .runs])), .measures[1].value]')" \
        '[[["explicit-gc",1,0]],8388608]'
}

@test "--from and --to select by uptime or by date, in the log's own zone" {
    made 'System.gc()' 90 >gc.log
    local n=0 window
    for window in '10s|20' '2026-01-05 10:00:10|2026/1/5T10:00:20' '2026-01-05t08:00:10z|2026-01-05 09:00:20 +01:00'; do
        gcstress import gc.log --from "${window%|*}" --to "${window#*|}" -o $((++n)) --no-report
        same "$(trials $n '.[0] | [.pauses, .collections, .pause_total_ms, .log.start_date]')" \
            '[10,10,305,"2026-01-05T08:00:10.000Z"]'
    done
    run -1 gcstress import gc.log --from 1h -o out
    says "the last uptime is 40 s"
    run -2 gcstress import gc.log --from 5/1/2026 -o out
    says "the year first"
    run -2 gcstress import gc.log --to 2026-02-30 -o out
    run -2 gcstress import gc.log --from 20 --to 10 -o out
    run -1 gcstress import - --from 2026-01-05 -o out <<<'1.000: [GC 9K->1K(9K), 0.001 secs]'
    says "it has no dates"
    [ ! -e out ]
}

@test "folders and archives are read without unpacking, and idle files are left out" {
    mkdir -p logs/app
    made 'System.gc()' 90 >whole
    head -20 whole | gzip >logs/app/gc.log.0.gz
    tail -n +21 whole >logs/app/gc.log
    echo '[0.001s][info][gc] Using G1' >logs/idle.log
    head -c 1500000 /dev/zero | tr '\0' x >logs/heap.hprof
    tar czf logs.tgz logs
    tar cf - logs.tgz | xz >nested.tar.xz
    jar --create --no-manifest --file logs.zip logs || rm -f logs.zip
    local n=0 path
    for path in logs logs.tgz nested.tar.xz logs.zi[p]; do
        [[ -e $path ]] || continue
        run -0 gcstress import "$path" -o $((++n)) --no-report
        says "idle.log: no GC events found, so it is left out"
        same "$(trials $n 'map([.source, .pauses, .flags])')" '[["gc.log",40,[]]]'
    done
    for _ in {1..9}; do gzip <whole >packed && mv packed whole; done
    run -1 gcstress import whole -o out
    says "the limit of 8 layers"
    tar cf - logs | head -c 3000 >cut.tar
    run -1 gcstress import cut.tar -o out
    says "it can't be unpacked"
}

@test "advise leads with the change that the findings call for" {
    made 'System.gc()' 90 >gc.log
    run -0 gcstress advise gc.log --max-pause 20ms --max-heap 2M -o out
    [[ ${lines[0]} == "Collections are being requested. First try -XX:+DisableExplicitGC."* ]]
    says "which meets --max-pause"
}

# promoting: a log of G1 in which half of what is allocated is promoted, and dies soon after.
promoting() {
    local i id=0 old=2
    pause() { echo "[$1s][info][gc] GC($((id++))) Pause $2 $3M->$4M(90M) 5.000ms"; }
    echo '[0.001s][info][gc] Using G1'
    for i in {1..48}; do
        if ((i % 8)); then
            pause "$i.000" 'Young (Normal) (G1 Evacuation Pause)' $((old + 8)) $((old += 4))
        else
            pause "$i.000" Remark "$old" "$old"
            pause "$i.500" 'Young (Mixed) (G1 Evacuation Pause)' $((old + 8)) $((old = 2))
        fi
    done
}

@test "advise suggests no pause goal for G1, and no heap, above the user's own" {
    promoting >gc.log
    answer() {
        gcstress advise gc.log --max-pause "$1" --max-heap "$2" --gc marksweep --budget 1s --format json -o "$1$2" |
            jq -r .answer
    }
    [[ $(answer 1s 1G) == *"First try -Xmx160m -XX:MaxGCPauseMillis=400. "* ]]
    [[ $(answer 20ms 160M) == *"First try -Xmx160m. "* ]]
    [[ $(answer 20ms 158M) == *"Its usual remedy, -Xmx160m, is over --max-heap. "* ]]
}

@test "advised flags are those that were measured, and their trials can be selected" {
    need_jdk
    promoting >gc.log
    gcstress advise gc.log --max-pause 1s --gc 'serial,g1,jvm-parallel:flags=-XX:+UseNUMA -Xss1m:jit=cold' \
        --budget 1s -o out
    same "$(jq -r '[.candidates[].jvm_flags | sub(" -Xms.*"; "")] | unique[]' out/advice.json)" \
        '-XX:+UseG1GC -XX:MaxGCPauseMillis=750
-XX:+UseParallelGC -XX:+UseNUMA -Xss1m
-XX:+UseSerialGC -XX:NewRatio=1 -XX:SurvivorRatio=4'
    gc=$(trials out '.[0].gc')
    [[ $gc == jvm-g1:flags=-XX:+* ]]
    for name in "$gc" jvm-g1; do
        gcstress summary out --gc "$name" --format json | jq -e --arg gc "$gc" 'any(.gc == $gc)'
    done
    gcstress summary out --baseline "$gc"
}
