#!/usr/bin/env bats
# The score, the probes, energy, and the causes that `compare` names. Other machines are edited
# copies of the stored score.
# shellcheck disable=SC2016 # the variables in single quotes are jq's

load helpers

ROOT=$BATS_TEST_DIRNAME/../..
STORED=$ROOT/results/reference/scores/1/epyc-zen3-2vcpu

# These are jq functions for a trial. `steady` gives every round the same figures, which score 100
# a thread once the filter LEVEL has been applied to the manifest.
EDITS='def scale(f; $by): if f then f *= $by else . end;
    def slower($by): scale(.wall_s; $by) | scale(.cpu_s; $by) | scale(.gc_time_s; $by)
        | scale(.pause_p50_ms; $by) | scale(.pause_max_ms; $by)
        | scale(.mark_bytes_per_s; 1 / $by) | scale(.copy_bytes_per_s; 1 / $by);
    def steady: . + {wall_s: 1, cpu_s: .threads, pause_p50_ms: 1, pause_max_ms: 1,
        mark_bytes_per_s: .threads, copy_bytes_per_s: .threads};'
LEVEL='.score.items[].reference = 1'

setup() {
    use_real_workers
}

# copy NAME [MANIFEST_FILTER [TRIAL_FILTER]]: makes an edited copy of the stored score.
copy() {
    mkdir "$1"
    jq --arg name "$1" ".label = \$name | ${2:-.}" "$STORED/manifest.json" >"$1/manifest.json"
    jq --compact-output "$EDITS ${3:-.}" "$STORED/trials.jsonl" >"$1/trials.jsonl"
}

# as_json FILTER ARGUMENT...: applies the filter to gcstress's JSON, with numbers to two decimals.
as_json() {
    gcstress "${@:2}" --format json |
        jq --compact-output "($1) | walk(if type == \"number\" then (. * 100 | round) / 100 else . end)"
}

# prose ARGUMENT...: runs gcstress, and joins the lines of its output for `says`.
prose() {
    run -0 gcstress "$@"
    output=${output//$'\n'/ }
}

# causes FOLDER: the distinct lists of causes that its collectors get against the folder `a`.
causes() {
    as_json '[.machines[1].gains[].causes | if . then map(.id) else . end] | unique' compare a "$1"
}

# zone NUMBER NAME MICROJOULES: adds a powercap zone, which wraps at 100 J, to a described /sys.
zone() {
    export GCSTRESS_ENERGY_ROOT=$PWD/root
    local folder=root/sys/class/powercap/intel-rapl:$1
    mkdir -p "$folder"
    echo "$2" >"$folder/name"
    echo 100000000 >"$folder/max_energy_range_uj"
    echo "$3" >"$folder/energy_uj"
}

# The rate keeps the trial longer than the shortest interval that energy is given for.
short_trial() {
    measure --gc glibc --workload sosl --structure array --count 1000 --rate 20k --events none
}

# stopped_score OPTION...: runs the suite into ./out, with each trial stopped as soon as it starts.
stopped_score() {
    run -1 gcstress run score --timeout 1ms --reps 1 --events none --no-report -o out "$@"
}

@test "the stored score has its documented value, and each part" {
    same "$(as_json '.[0] | [.version, .threads, .one_thread, .all_threads, (.parts | keys_unsorted)]' summary --score "$STORED")" \
        '[1,2,99.94,168.24,["allocation","tracing","copying","pauses","malloc"]]'
    prose summary --score "$STORED"
    says 'scores 99.9 [92.5, 111.4] on one thread, and 168 [145, 185] on all 2.'
}

@test "the reference values score 100 for each thread, and each part weighs a fifth" {
    copy level "$LEVEL" steady
    same "$(as_json '.[0] | [.one_thread, .all_threads, .noisy]' summary --score level)" '[100,200,false]'
    copy malloc "$LEVEL" 'steady | if .gc == "glibc" then slower(32) else . end'
    same "$(as_json '.[0] | [.one_thread, .parts.malloc.one_thread, .parts.tracing.one_thread]' summary --score malloc)" \
        '[50,3.13,100]'
    same "$(gcstress summary --score malloc --format csv | awk -F, '{ print $2, $5 ~ /[a-z]/ ? $5 : int($5 + 0.5) }' | paste -sd,)" \
        'part one_thread,allocation 100,tracing 100,copying 100,pauses 100,malloc 3,score 50'
}

@test "a noisy score gives the true reason" {
    prose summary --score "$STORED"
    says 'The run was noisy: its rounds vary, so the score is uncertain by 16.1%. '
    local disturb='if .rep <= 2 then .flags = ["disturbed"] else . end'
    copy disturbed "$LEVEL" "steady | $disturb"
    prose summary --score disturbed
    says 'The run was noisy: other load disturbed 25% of its trials. '
    copy both . "$disturb"
    prose summary --score both
    says 'uncertain by 16.1%, and other load disturbed 25% of its trials. '
}

@test "a score that lacks a workload has no total, and names the workload" {
    copy partial . 'select(.workload != "buffers")'
    same "$(as_json '.[0] | [.one_thread, .parts.tracing.one_thread, .reason]' summary --score partial)" \
        '[null,110.12,"no trial of buffers gives its figure"]'
}

@test "--reference finds a copy of the stored score as fast as the original, with no cause" {
    copy a
    same "$(as_json '.machines[] | select(.folder == "AMD EPYC Zen 3, 2 shared vCPUs")
        | [.speed, (.gains | length, (map([.speed, .causes]) | unique))]' compare a --reference)" '[1,6,[[1,null]]]'
}

@test "compare opens with the faster machine, and ranks three" {
    copy a
    copy b . 'slower(0.5)'
    copy c . 'slower(2)'
    prose compare a b
    [[ $output == 'b is 2.00× as fast as a ['*'] with one: b is the faster.'* ]]
    run -0 gcstress compare a c b
    says 'Of 3 machines, b is the fastest: 2.00× as fast as a'
    same "$(awk '/^Ranking/, /^$/ { if ($1 ~ /^[0-9]$/) printf "%s %s; ", $2, $3 }' <<<"$output")" 'b 2.00; a 1.00; c 0.50; '
}

@test "scores of different versions are never mixed" {
    copy a
    copy later '.score.version = 9999' 'slower(0.5)'
    same "$(as_json '.machines[1] | [.speed, .gains]' compare a later)" '[null,[]]'
    prose compare a later
    says 'later has a score of version 9999, and a of version 1, so the two are not compared.'
    run -2 gcstress compare later --reference
    says 'there is no score of that version'
}

@test "the suite gives a score only while its work is unchanged" {
    stopped_score --probe off --live 8M
    says 'this run gives no score'
    run -2 gcstress summary --score out
    says 'out holds no score'
    run -2 gcstress compare out --reference
    says 'out holds no score'
}

# If the first comparison fails, the suite has changed, and needs a new SCORE_VERSION and stored score.
@test "the suite is the one that was stored, keeps its probes, and says why it has no figure" {
    stopped_score --pin cores
    # Since version 1.7, jq keeps the spelling of a number that it has not computed with.
    local suite='.score, (.plan.sections[] | del(.reps, .timeout)) | (.. | numbers) += 0'
    diff <(jq --sort-keys "$suite" out/manifest.json) <(jq --sort-keys "$suite" "$STORED/manifest.json")
    jq -e '.probes.clock_hz > 0' out/manifest.json
    prose summary --score out
    says "n/a on all $(trials out 'map(.threads) | max'). A figure is missing, since glibc on buffers ended as timeout"
}

@test "the score's plan gives each of 256 threads the work and heap of one" {
    HWLOC_SYNTHETIC='pack:2 [numa] core:64 pu:2' gcstress run score --dry-run >plan
    same "$(grep -c ', 256 threads (all), weak, ' plan)" 11
    # A line ends with the heap in M. Lines that this machine lacks the memory for are marked skipped.
    diff <(sed -nE 's/^.{9}(.*), 1 thread(.*live 32M).*/\1\2/p' plan) \
        <(sed -nE 's/^.{9}(.*), 256 threads \(all\)(.*live 32M).*/\1\2/p' plan)
    same "$(sed -nE 's/.* 256 threads .*heap 3x \(([0-9.]+)M\)$/\1/p' plan | awk '{ print int($1 / 256) }' | uniq -c | xargs)" '7 96'
}

@test "a cause is the probe that moved with the times" {
    copy a
    copy latency '.probes.memory_latency_ns *= 2' 'slower(2)'
    same "$(as_json '[.machines[1].gains[] | [.speed, .causes]] | unique' compare a latency)" \
        '[[0.5,[{"id":"latency","ratio":0.5}]]]'
    copy clock '.probes.clock_hz *= 2' 'slower(0.5)'
    same "$(causes clock)" '[["clock"]]'
    copy bandwidth '.probes.copy_bytes_per_s /= 2 | .probes.copy_all_bytes_per_s /= 2' 'slower(2)'
    same "$(causes bandwidth)" '[["bandwidth"]]'
    copy cache '.probes.cache_latency_ns *= 2' 'slower(2)'
    same "$(causes cache)" '[["cache"]]'
    copy sharing '.probes.shared_line_ns *= 2' 'if .threads > 1 then slower(2) else . end'
    same "$(causes sharing)" '[null,["sharing"]]'
}

@test "more CPUs are named, and counters are where both makers count the same thing" {
    counted() { echo ".counters = {instructions: {total: $1}, \"llc-misses\": {total: $2}}"; }
    copy a . "$(counted 1e9 1e6)"
    copy fewer . 'if .threads > 1 then .cpus_available = 1 | slower(2) else . end'
    same "$(causes fewer)" '[null,["cpus"]]'
    copy longer . "slower(2) | $(counted 2e9 1e6)"
    same "$(causes longer)" '[["instructions"]]'
    copy misses . "slower(2) | $(counted 1e9 4e6)"
    same "$(causes misses)" '[["llc-misses"]]'
    copy intel '.machine.cpu = "Intel Xeon"' "slower(2) | $(counted 1e9 4e6)"
    same "$(causes intel)" '[[]]'
}

@test "waiting for a CPU and huge pages are named from the trials, before any probe" {
    copy a
    copy quota '.probes.memory_latency_ns *= 2' '.run_delay_s += .wall_s * .threads | .wall_s *= 2'
    same "$(causes quota)" '[["cpu-time"]]'
    copy huge '.probes.memory_latency_ns /= 2' 'slower(0.5) | .huge_page_bytes = .peak_rss_bytes'
    same "$(causes huge)" '[["huge-pages"]]'
}

@test "no cause is named unless both the times and a probe moved, the same way and far enough" {
    copy a
    copy probe '.probes.memory_latency_ns *= 2'
    same "$(causes probe)" '[null]'
    copy wrong '.probes.memory_latency_ns /= 2 | .probes.clock_hz *= 0.9' 'slower(2)'
    same "$(causes wrong)" '[[]]'
    copy old 'del(.probes)' 'slower(2)'
    prose compare a old
    says 'old is 0.50× as fast as a'
    says 'cause unknown: no probes'
}

@test "the overview and the latency curves show both machines" {
    copy a
    copy b '.probes.memory_latency_ns *= 2' 'slower(2)'
    gcstress compare a b --plots overview,memory-latency -o out
    grep -F 'b is 0.50' out/plots/overview.svg
    grep -F 'probe: memory latency' out/plots/overview.svg
    same "$(awk -F, '$1 == 16384 { printf "%s, %s; ", $6, $7 }' out/plots/memory-latency.csv)" \
        'a, small pages; a, huge pages; b, small pages; b, huge pages; '
}

@test "add-score.sh keeps the score and the settings, and leaves out the host" {
    mkdir scripts
    cp "$ROOT/scripts/add-score.sh" scripts
    copy a '.machine.host = "private" | .environment = {HOME: "/home/private"}'
    scripts/add-score.sh a kind 'A kind of CPU'
    local added=results/reference/scores/1/kind
    run -1 grep -r private "$added"
    same "$(as_json '.[0] | [.machine, .one_thread]' summary --score "$added")" '["A kind of CPU",99.94]'
    same "$(trials "$added" 'map(select(.gc == "gen") | .gc_options.tenure) | unique')" '[2]'
    copy plain 'del(.score)'
    run -2 scripts/add-score.sh plain kind label
    says 'plain holds no score'
}

@test "platform --probe gives each figure or the reason for its absence, and all are documented" {
    cpu=$(awk '/^Cpus_allowed_list/ { print $2 }' /proc/self/status | grep -o '[0-9]*$')
    taskset -c "$cpu" gcstress platform --probe --json | jq .probes >probes.json
    same "$(jq -c keys probes.json)" "$(jq -c '.probes | keys' "$STORED/manifest.json")"
    jq -e '. as $all | del(.latency_curve, .null_reasons) | to_entries
        | all(if $all.null_reasons[.key] then .value == null else .value > 0 end)' probes.json
    jq -e '.clock_hz > 0 and .copy_all_bytes_per_s > 0
        and (.latency_curve | .[0].bytes == 16384 and .[0].small_pages_ns > 0 and .[-1].bytes == 1073741824)
        and .memory_latency_ns == .latency_curve[-1].small_pages_ns' probes.json
    same "$(jq -r .null_reasons.shared_line_ns probes.json)" 'only one core of the package may be used'
    for name in $(jq -r 'keys[], (.latency_curve[0] | keys[])' probes.json); do
        grep -qF "\`$name\`" "$ROOT/docs/machines.md" || same "$name" 'a name in docs/machines.md'
    done
}

@test "a described machine is not probed" {
    HWLOC_SYNTHETIC='pack:2 core:2 pu:1' gcstress platform --probe --json |
        jq -e 'has("probes") and .probes == null and (.null_reasons.probes | length > 0)'
}

@test "a short run has no probes, and without RAPL its energy is null with the reason" {
    GCSTRESS_ENERGY_ROOT=$PWD short_trial
    same "$(jq -c '[.probes, .energy]' out/manifest.json)" '[null,null]'
    same "$(trials out '.[0] | [.status, .energy_j, .iterations_per_j]')" '["ok",null,null]'
    run -0 trials out '.[0].null_reasons.energy_j'
    says 'no RAPL counters'
}

@test "energy is summed over packages and DRAM, across a wrap" {
    zone 0 package-0 99000000
    zone 0:0 dram 0
    zone 1 package-1 0
    # The measured command itself moves the counters.
    gcstress run --gc glibc --reps 1 --events none --no-report -o out -- sh -c "cd '$PWD/root/sys/class/powercap' && sleep 0.03 &&
        echo 4000000 >intel-rapl:0/energy_uj && echo 2000000 >intel-rapl:0:0/energy_uj && echo 3000000 >intel-rapl:1/energy_uj"
    same "$(trials out '.[0] | [.energy_j, .dram_energy_j, (.energy_by_domain | map(.energy_j))]')" '[10,2,[5,2,3]]'
}

@test "a workload's trial has work per joule and its plots, and the manifest has the idle draw" {
    [[ $(cat /proc/self/schedstat) == [0-9]* ]] || skip 'the kernel has no schedstat'
    zone 0 package-0 0
    # This file starts with the CPU time of its reader, which makes a counter that always rises.
    ln -sf /proc/self/schedstat root/sys/class/powercap/intel-rapl:0/energy_uj
    short_trial
    jq -e '.energy | .source == "powercap" and .idle_w > 0' out/manifest.json
    jq -e '.energy_j > 0 and (.iterations_per_j * .energy_j | round) == 1000 and .dram_energy_j == null' out/trials.jsonl
    jq -e --slurpfile run out/manifest.json '(.energy_j - $run[0].energy.idle_w * .wall_s) as $left
        | if $left > 0 then (.active_energy_j / $left - 1 | fabs) < 1e-6 else .active_energy_j == null end' out/trials.jsonl
    gcstress report out --plots energy
    grep -F 'whole packages' out/plots/energy.svg
    [ -s out/plots/work-per-joule.svg ]
}
