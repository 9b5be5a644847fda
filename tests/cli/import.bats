#!/usr/bin/env bats
# gcstress import, the other commands on its folders, and run --verbose-gc.

load helpers

setup() {
    logs=$BATS_TEST_DIRNAME/../fixtures/logs
    use_real_workers
}

@test "import prints a row for each JVM run, and summary, report and compare take its folders" {
    run -0 gcstress import "$logs"/legacy-cms.log -o before
    says legacy-cms.log
    says "2.50 s"
    gcstress import "$logs"/unified-g1.log -o after --no-report
    same "$(gcstress summary before --format json | jq -c 'map([.gc, .pauses, .cpu_s])')" \
        '[["cms",4,null]]'
    same "$(gcstress compare before after --format json |
        jq -c '.matches | map([.metric, .reference_value, .value])')" '[["pause_max_ms",2500,9]]'
    grep -q "The longest pause (full, Allocation Failure) took 2.50" before/report.html
    [ -n "$(find before/plots -name 'mmu*.svg')" ]
}

@test "a report draws no MMU, and no percentiles, that the log cannot tell" {
    gcstress import "$logs"/j9-metronome.xml -o quanta
    same "$(find quanta/plots -name 'mmu*.svg' -o -name 'pauses*.svg')" ""
    grep -q "101 pauses took 240" quanta/report.html
}

@test "gzip, several gzip members, standard input, UTF-16 and NUL padding read alike" {
    local log=$logs/legacy-cms.log
    gzip -c "$log" >one
    { head -c 700 "$log" | gzip && tail -c +701 "$log" | gzip; } >two.gz
    iconv -f utf-8 -t utf-16 "$log" >wide
    { head -c 2000000 /dev/zero && cat "$log"; } >padded
    gcstress import one two.gz wide padded - -o out --no-report < <(gzip -c "$log")
    same "$(trials out 'map(.source) | join(" ")')" "one two.gz wide padded stdin"
    same "$(trials out 'map([.pauses, .pause_total_ms, .log.jvm_version]) | unique')" \
        '[[4,2532,"1.8.0_401-b01"]]'
}

@test "gzip that ends early is read as far as it goes, with a warning" {
    gzip -c "$logs"/legacy-cms.log | head -c -8 >cut.gz
    run -0 gcstress import cut.gz -o out --no-report
    says "the gzip data ends early"
    same "$(trials out '.[0].pauses')" 4
}

@test "a pause that cannot be read is reported with its line, and marked in the summary" {
    sed '$s/2.5000000 secs.*//' "$logs"/legacy-cms.log >cut.log
    run -0 gcstress import cut.log -o out --no-report
    says "cut.log: line 16: the pause starts and never ends"
    run -0 gcstress summary out
    says "u: some of the log's pauses could not be read"
}

@test "refusals name the cause and leave no folder" {
    echo hello >app.log
    run -1 gcstress import app.log -o out
    says "app.log: no GC events"
    says "-XX:+PrintGCDetails"
    run -1 gcstress import missing.log -o out
    says "cannot read missing.log"
    run -2 gcstress import -o out
    says "name a GC log"
    run -2 gcstress import app.log
    says "-o DIR"
    [ ! -e out ]
    run -2 gcstress import "$logs"/legacy-cms.log -o .
    says "not an empty folder"
}

@test "a file named twice counts once" {
    cp "$logs"/legacy-cms.log gc.log
    run -0 gcstress import gc.log ./gc.log -o out --no-report
    says "named twice"
    same "$(trials out length)" 1
}

@test "importing the log of --verbose-gc gives back the trial's own figures" {
    gcstress run --gc gen,semispace,marksweep,markcompact,glibc --structure list --count 5000 \
        --live 1M --heap 8M --reps 1 --verbose-gc --no-report --events none -o own
    [ ! -e "own/trials/$(trials own '.[] | select(.gc == "glibc") | .id')/gc.log" ]
    local ids id
    ids=$(trials own '.[] | select(.pauses > 2) | .id')
    same "$(wc -l <<<"$ids")" 4
    for id in $ids; do
        run -1 grep -vE '^[0-9]+\.[0-9]{3}: \[(Full )?GC [0-9]+K->[0-9]+K\([0-9]+K\), [0-9]+\.[0-9]{7} secs\]$' \
            "own/trials/$id/gc.log"
        gcstress import "own/trials/$id/gc.log" -o "back-$id" --no-report
        # A length is rounded to 100 ns, and each of a pause's two sizes to 1 KB.
        jq --exit-status --slurp --slurpfile back "back-$id/trials.jsonl" --arg id "$id" '
            def near(f; within): (f - ($back[0] | f) | fabs) <= within;
            .[] | select(.id == $id) | near(.pauses; 0) and near(.collections; 0) and
            near(.pause_total_ms; .pauses * 0.000051) and near(.pause_max_ms; 0.000051) and
            near(.collected_bytes; .pauses * 1024)' own/trials.jsonl
    done
}

@test "real logs of the installed JVM give the pauses that they list" {
    command -v java >/dev/null || skip "no JDK is installed"
    cat >Churn.java <<'END'
class Churn {
    static Object[] kept = new Object[1000];
    public static void main(String[] arguments) {
        for (int i = 0; i < 100000; i++) kept[i % kept.length] = new byte[1000];
        System.gc();
    }
}
END
    java -Xmx32m -XX:+UseG1GC -Xlog:gc:plain.log:none \
        '-Xlog:gc*:gc.log:utctime,pid,tags:filecount=99,filesize=4k' Churn.java
    gcstress import plain.log gc.log* -o out --no-report
    local count
    count=$(grep -c 'Pause.*ms$' plain.log)
    same "$(trials out 'map([.gc, .pauses, .flags])')" "[[\"g1\",$count,[]],[\"g1\",$count,[]]]"
}

@test "a log that ends inside its first tag with a time is refused with the cause" {
    printf '<verbosegc xmlns="http://www.ibm.com/j9/verbosegc">\n<exclusive-start id="2" timestamp="2024-01-02T03:04:05.678" ' >cut.xml
    run -1 gcstress import cut.xml -o out --no-report
    says 'line 2: the pause starts and never ends'
}
