#!/usr/bin/env bats
# summary and compare, on folders that real workers wrote.

load helpers

setup_file() {
    local label
    for label in core xeon; do
        "$GCSTRESS" run --gc gen,marksweep,glibc --structure array --threads 1,all --count 2000 \
            --heap 8M --reps 3 --label "$label" --no-report -o "$BATS_FILE_TMPDIR/$label" >/dev/null
    done
}

setup() {
    use_real_workers
    cp -r "$BATS_FILE_TMPDIR"/{core,xeon} .
}

# edit DIR FILTER: rewrites each record with jq.
edit() {
    jq --compact-output "$2" "$1/trials.jsonl" >edited
    mv edited "$1/trials.jsonl"
}

# json FILTER ARGUMENT...
json() {
    gcstress "${@:2}" --format json | jq --compact-output --raw-output "$1"
}

@test "the summary's medians are those of the trials" {
    same "$(json '.[0].wall_s' summary core --gc gen --threads all)" \
        "$(trials core 'map(select(.gc == "gen" and .threads_spec == "all").wall_s) | sort[1]')"
}

@test "a trial's pause measures are those of its pauses.csv" {
    local id
    id=$(trials core 'map(select(.gc == "marksweep"))[0].id')
    same "$(trials core "map(select(.id == \"$id\"))[0] | \"\(.pauses) \(.gc_time_s * 1e9 | round)\"")" \
        "$(awk -F, 'NR > 1 { sum += $2 - $1 } END { printf "%d %d", NR - 1, sum }' "core/trials/$id/pauses.csv")"
}

@test "the table fits a terminal and explains each n/a" {
    run -0 gcstress summary core xeon --baseline GLIBC
    says 'xeon: 18 trials, 18 ok'
    says 'over that of glibc'
    says 'n/a for longest pause: an allocator has no pauses'
    (($(wc -L <<<"$output") <= 100))
}

@test "CSV has a row for each configuration, and labels stay text" {
    jq '.label = "=1+1"' core/manifest.json >edited && mv edited core/manifest.json
    same "$(gcstress summary core --format CSV | cut -d, -f1 | uniq -c | tr -s ' \n' ' ')" \
        " 1 machine 6 '=1+1 "
    run -0 gcstress compare core xeon --format csv
    same "${#lines[@]}" 7
    says ",'=1+1,xeon,wall_s,"
}

@test "a torn last line is left out, with a warning" {
    truncate --size=-20 core/trials.jsonl
    run -0 gcstress summary core
    says 'trials.jsonl:18: the last line is unfinished'
    says 'core: 17 trials'
}

@test "an unfinished run gets a warning, and does not pass the gate" {
    edit core '.wall_s = 1'
    edit xeon '.wall_s = 1 | select(.gc != "gen" or .rep == 1)'
    run -0 gcstress summary xeon
    says 'xeon is an unfinished run: trials are missing in 2 of its configurations'
    run -1 gcstress compare core xeon --fail-above 5
    says 'the run of xeon is unfinished'
    run -1 gcstress compare xeon core --fail-above 5
    edit xeon 'if .gc == "gen" then .status = "oom" else . end'
    run -0 gcstress summary xeon
    [[ $output != *unfinished* ]]
}

@test "filters take the words of run, and keep the baseline" {
    edit core 'if .gc == "marksweep" then .gc = "jvm-g1" else . end'
    same "$(json 'map(.gc) | unique' summary core --gc ALL --workload all --structure all)" \
        '["gen","glibc"]'
    same "$(json 'map(.gc) | unique' summary core --gc jvm)" '["jvm-g1"]'
    same "$(json 'map(.gc) | unique' summary core --gc gen --baseline glibc)" '["gen","glibc"]'
    edit core 'if .gc == "gen" then .threads_spec = "3" | .threads = 3 else . end'
    same "$(json 'map(.threads_spec) | unique' summary core --threads 1..all)" '["1","all"]'
    edit core 'if .gc == "gen" then .gc_cpus_spec = "all" | .gc_cpus = 7 else . end'
    same "$(json 'map(.gc) | unique' summary core --gc-cpus all)" '["gen"]'
    same "$(json 'map(.gc) | unique' summary core --gc-cpus 7)" '["gen"]'
}

@test "bad requests say what would work" {
    refused 'name a result folder' summary
    refused 'there is gen, glibc, marksweep' summary core --gc boehm
    refused 'did you mean json?' summary core --format jsno
    refused 'at least two' compare core
    refused 'did you mean wall_s?' compare core xeon --metric wal_s
    refused 'no trial has the event "cyclez"' compare core xeon --metric per_object.cyclez
    refused 'no trial has the event "cyclez"' compare core xeon --metric counters.cyclez.total
    run -0 gcstress compare core xeon --metric counters.page-faults.total
    refused 'neither a cost nor a gain' compare core xeon --metric objects
    refused 'not a percentage' compare core xeon --fail-above 2,5
    refused 'not a percentage' compare core xeon --fail-above -1
    refused 'with -o DIR' compare core xeon --size 3in
    refused 'is a result folder' compare core xeon -o core
    run -1 gcstress compare core nowhere
    says 'nowhere is not a result folder'
}

@test "compare matches all threads across machines, but no other workload version" {
    edit xeon 'if .threads_spec == "all" then .threads = 4096 else .workload_version += 1 end'
    same "$(json '[.matches[].threads_spec, (.unmatched | length)]' compare core xeon)" \
        '["all","all","all",6]'
    run -0 gcstress compare core xeon
    says 'workload_version is'
    says 4096
}

@test "compare lists a changed machine, plan and program" {
    jq '.machine.kernel = "other" | .plan.sections[0].reps = "9" | .sha256.gen |= "0" + .
        | .sha256.unmatched = "0"' \
        xeon/manifest.json >edited && mv edited xeon/manifest.json
    same "$(json '[.differences[].setting]' compare core xeon)" \
        '["machine.kernel","plan.sections.reps","sha256.gen"]'
}

@test "--fail-above is a gate" {
    edit core '.wall_s = 1'
    edit xeon '.wall_s = if .gc == "gen" then 1.2 else 1 end'
    run -0 gcstress compare core xeon
    run -0 gcstress compare core xeon --fail-above 25%
    run -0 gcstress compare xeon core --fail-above 5
    run -0 gcstress compare core xeon --fail-above 5 --gc glibc
    run -0 gcstress compare core xeon --fail-above 5 --metric allocated-bytes
    run -3 gcstress compare core xeon --fail-above 5
    says 'slower: REGRESSION'
    says '2 of 6 matching configurations regressed'
    edit xeon '.count += 1'
    run -1 gcstress compare core xeon --fail-above 5
    says 'cannot pass xeon'
}

@test "folders from minheap are compared by their heaps" {
    edit core '.min_heap_bytes = 100'
    edit xeon '.min_heap_bytes = 150'
    same "$(json '[.metric, .matches[0].ratio]' compare core xeon)" '["min_heap_bytes",1.5]'
}

@test "the ratios and ranks of a folder from minheap are of its heaps" {
    edit core 'select(.gc != "glibc") | .wall_s = 1 | .min_heap_bytes = if .gc == "gen" then 150 else 100 end'
    same "$(json 'map([.gc, .ratio, .rank])' summary core --threads 1)" \
        '[["gen",1.5,2],["marksweep",1,1]]'
}

@test "-o writes the report and leaves standard output to the results" {
    same "$(json '.matches | length' compare core xeon --gc gen --threads 1 -o both)" 1
    grep -q xeon both/report.html
}

@test "--columns gives the columns asked for, in their order, with the same values" {
    same "$(json 'map([.wall_s, .gc])' summary core)" "$(json 'map([.[]])' summary core --columns Wall-S,gc)"
    same "$(gcstress compare core xeon --columns ratio,gc --format csv | sed -n 1p)" ratio,gc
    same "$(json '(.[0] | keys) - (map(with_entries(select(.value != null)) | keys) | add)' \
        summary core --columns filled)" '[]'
    run -0 gcstress summary core --gc gen --threads all --columns gc,ratio,rank
    [[ ${lines[1]} =~ ^\ +gen\ +1\.00\ + ]]
    run -2 gcstress summary core --columns wall_z
    says 'try wall_s'
}
