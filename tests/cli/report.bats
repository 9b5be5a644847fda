#!/usr/bin/env bats
# `report`, and the report of `compare`, on a small real run.

load helpers

setup_file() {
    "$GCSTRESS" run --gc gen,glibc --structure array,list --count 3000 --heap 8M --reps 3 \
        --label box --no-report -o "$BATS_FILE_TMPDIR/out" >/dev/null 2>&1
}

setup() {
    use_real_workers
    cp -r "$BATS_FILE_TMPDIR/out" out
}

# edit FILE FILTER: rewrites a JSON file through jq, with $text set to $TEXT.
edit() {
    jq --compact-output --arg text "$TEXT" "$2" "$1" >edited
    mv edited "$1"
}

@test "every figure is saved in five forms, and the page needs none of them" {
    run -0 gcstress report out
    same "$output" out/report.html
    for name in throughput rss latency pauses timeline mmu heap; do
        for suffix in svg png pdf gp csv; do [ -s "out/plots/$name.$suffix" ]; done
    done
    same "$(grep -oE '(src|href)="(#|[a-z]*)' out/report.html | sort -u | xargs -d '\n')" 'href="# href="data'
}

@test "the figure's data are the summary's" {
    gcstress report out --plots rss --structure list --gc gen
    same "$(sed -n 2p out/plots/rss.csv | cut -d, -f2 | jq '. * 1048576 | round')" \
        "$(trials out 'map(select(.gc == "gen" and .structure == "list").peak_rss_bytes) | sort[1]')"
}

@test "a saved script draws the same picture again, silently, in another folder" {
    gcstress report out --plots throughput,mmu,timeline
    for name in throughput mmu timeline; do
        cp "out/plots/$name".{gp,csv} .
        run -0 env LC_ALL=C.UTF-8 gnuplot "$name.gp"
        same "$output" ''
        sed 's|<title>[^<]*</title>||g' "$name.svg" | cmp - "out/plots/$name.svg"
    done
}

@test "a figure that the user edited survives the next report" {
    gcstress report out --plots rss,mmu
    echo '# mine' >>out/plots/rss.gp
    gcstress report out --plots rss
    grep -q '# mine' out/plots/edited-1/rss.gp
    [ ! -e out/plots/mmu.gp ]
}

@test "--size gives a figure of that size" {
    gcstress report out --plots mmu --structure array --size 3.3inx2.5in -o figure
    same "$(cd figure/plots && echo *.pdf)" mmu.pdf
    same "$(od --endian=big -An -j16 -N8 -tu4 figure/plots/mmu.png | xargs)" '990 750'
}

@test "names stay text in the page, the script and the data" {
    # shellcheck disable=SC2016,SC1003 # meant literally
    TEXT='=`touch ran`@x_1^{2}%s"'\''<i>&\'
    # shellcheck disable=SC2016 # jq's variable
    edit out/manifest.json '.label = $text | .machine.host = $text | .command += [$text]'
    # shellcheck disable=SC2016
    edit out/trials.jsonl 'if .gc == "gen" then .gc = $text else . end'
    mv out "$TEXT"
    gcstress report "$TEXT" --plots throughput,mmu -o page
    same "$(find . -name ran)" ''
    run -1 grep '<i>' page/report.html
    grep -qF '&lt;i&gt;&amp;' page/report.html
    for name in throughput mmu; do
        grep -qF "${TEXT%%<*}&lt;i>&amp;\\" "page/plots/$name.svg"
        grep -qF ",\"'=\`touch" "page/plots/$name.csv"
    done
}

@test "without gnuplot the page still has its findings and tables" {
    run -1 env PATH=/nonexistent "$GCSTRESS" report out
    says 'gnuplot-nox'
    grep -q '<h4>Fastest' out/report.html
    grep -q 'Time and space' out/report.html
    [ -s out/plots/mmu.gp ]
    [ ! -e out/plots/mmu.svg ]
}

@test "a damaged trial file is named, and the rest is drawn" {
    echo nonsense >"out/trials/$(trials out 'map(select(.gc == "gen"))[0].id')/pauses.csv"
    run -0 gcstress report out --plots pauses
    grep -q 'Missing for gen: [^<]*pauses.csv' out/report.html
    [ -s out/plots/pauses.svg ]
}

@test "a folder in which every trial failed has a report" {
    TEXT=oom
    # shellcheck disable=SC2016 # jq's variable
    edit out/trials.jsonl '.status = $text'
    run -0 gcstress report out
    grep -q 'Of 12 trials: 12 failed' out/report.html
}

@test "compare writes the folders side by side" {
    # Times this far apart give every configuration the same verdict, however quiet the machine was.
    edit out/trials.jsonl '.wall_s = 1 + .rep / 5'
    cp -r out other
    TEXT='<i>xeon'
    # shellcheck disable=SC2016 # jq's variable
    edit other/manifest.json '.label = $text'
    gcstress compare out other -o both
    for name in ratios machines pauses; do grep -qF '&lt;i>xeon' "both/plots/$name.svg"; done
    grep -q 'Against box, the matched configurations are: 4 inconclusive' both/report.html
    run -1 grep '<i>' both/report.html
}

@test "bad options are refused before anything is written" {
    refused 'unknown plot "mnu"' report out --plots mnu
    refused 'is not a size' report out --size big
    refused 'below the limit' report out --size 3x2
    refused 'with -o DIR' report out out
    [ ! -e out/plots ]
}

@test "the manual lists every plot" {
    run -2 gcstress report out --plots none
    names=${output##*try }
    for name in ${names//[,)]/}; do
        grep -q "^| \`$name\` " "$BATS_TEST_DIRNAME/../../docs/report.md"
    done
}

# pause SECONDS MILLISECONDS [NUMBER]: a line of a unified log.
pause() {
    echo "[$1s][info][gc] GC(${3:-0}) Pause Young (Allocation Failure) 60M->10M(100M) $2ms"
}

@test "an imported log gets its own findings, of its worst run too" {
    for longest in 20.000 900.000 30.000; do
        echo '[0.000s][info][gc] Using Serial'
        pause 1.000 10.000
        pause 5.000 "$longest" 1
    done >'<i>.log'
    gcstress import '<i>.log' -o imported
    gcstress report imported
    same "$(cd imported/plots && echo *.svg)" 'heap.svg mmu.svg pauses.svg timeline.svg'
    grep -q '2 pauses took 910 ms' imported/report.html
    grep -q '^4.1,0.9,' imported/plots/timeline.csv
    run -1 grep '<i>' imported/report.html
}

@test "a log without times has no plot over time, and its unread lines are named" {
    printf '%s\n' '[GC 900K->100K(2000K), 0.0100000 secs]' '[GC 900K->100K(2000K), 0.0?00000 secs]' \
        '[GC 900K->100K(2000K), 0.0300000 secs]' >gc.log
    gcstress import gc.log -o imported
    gcstress report imported
    same "$(cd imported/plots && echo *.svg)" pauses.svg
    grep -q 'The longest pause ([a-z]*) took 30.0 ms\.' imported/report.html
    grep -q 'gc.log, line 2: ' imported/report.html
}

@test "every sample log has a report" {
    logs=$BATS_TEST_DIRNAME/../../../shared/gc-logs
    [ -d "$logs" ] || skip 'no ../shared/gc-logs'
    gcstress import "$logs"/*.{log,xml} -o imported
    gcstress report imported
    same "$(grep -o '<h4>Time paused' imported/report.html | wc -l)" "$(trials imported length)"
}

@test "a file of events that was cut short at a row's end is named, and not drawn" {
    for cut in pauses.csv:mmu pauses.csv:pauses latency.csv:latency trace.csv:heap; do
        rm -r out && cp -r "$BATS_FILE_TMPDIR/out" out
        sed -i '$d' out/trials/*/"${cut%:*}"
        [ "${cut%:*}" != trace.csv ] || sed -i '$d' out/trials/*/trace.csv
        gcstress report out --plots "${cut#*:}" --gc gen
        grep -q "${cut%:*} is cut short" out/report.html
        [ ! -e "out/plots/${cut#*:}.svg" ]
    done
    run -1 gcstress timeline out --trial 0001-1
    says 'trace.csv is cut short'
}

@test "the page can explain every collector and workload" {
    names=$(gcstress list --json | jq --raw-output '(.collectors, .workloads)[].name')
    [ "$(wc -l <<<"$names")" -gt 20 ]
    for name in $names; do
        grep -qE "^\*?$name: " "$BATS_TEST_DIRNAME/../../plots/report/page/terms.txt" || same "$name" 'a term'
    done
}

@test "the header counts the trials that failed, but not those that were skipped" {
    edit out/trials.jsonl 'if .gc == "gen" and .rep > 1 then .status = "oom" else . end'
    gcstress report out --plots overview
    grep -q 'Each case ran 3 times' out/report.html
    edit out/trials.jsonl '.status = "skipped"'
    gcstress report out --plots overview
    grep -q 'Every case was skipped' out/report.html
}

@test "a size that is too low for a figure is named" {
    cp -r "$BATS_TEST_DIRNAME/../../results/reference/apps" .
    run -0 gcstress report apps --plots overview --size 2x1.5in
    says 'the figure overview is crowded at this size'
    grep -q 'crowded at this size' apps/report.html
    run -0 gcstress report apps --plots overview --size 3.3in
    same "$output" apps/report.html
    run ! grep -q 'crowded at this size' apps/report.html
}

@test "the lowest tick of a logarithmic axis is never above the data" {
    cat >ticks.gp <<'END'
set print '-'
do for [room = 2:9] for [l = 0:23] for [span = 0:30] {
  least = 0.3 * 1.21**l; most = least * 1.15**span
  from = ticked_from('log', '', least, most, room)
  items = ticks('log', '', from, range_from('log', least, most), range_to('log', least, most), room)
  first = items[strstrt(items, '" ') + 2:*] . ','
  print first[1:strstrt(first, ',') - 1] + 0 <= least * 1.000001 ? 'below' : sprintf('%g to %g: %s', least, most, items)
}
END
    gnuplot "$BATS_TEST_DIRNAME/../../plots/draw/scripts/axes.gp" ticks.gp >answers
    same "$(sort -u answers | head -5)" below
}
