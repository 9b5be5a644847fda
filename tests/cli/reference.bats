#!/usr/bin/env bats
# The stored results in results/reference and tests/fixtures.

load helpers

@test "the documented speed table is what the stored trials give, with every row measured" {
    local root=$BATS_TEST_DIRNAME/../..
    run --separate-stderr -0 "$root/bench/speed.sh" "$(dirname "$GCSTRESS")" "$root/results/reference/speed"
    [[ $output != *n/a* ]]
    diff <(echo "$output") <(sed -n '/^| Ratio |/,/^$/{/./p}' "$root/docs/performance.md")
}

@test "the documented table of the apps is what the stored trials give" {
    local root=$BATS_TEST_DIRNAME/../..
    diff <("$root/bench/apps.sh" "$(dirname "$GCSTRESS")" "$root/results/reference/apps") \
        <(sed -n '/^| Workload | Speed over/,/^$/{/./p}' "$root/docs/performance.md")
}

# Never write these fixtures again: they stand for what users have stored.
@test "folders of format 1 open whole, with the same numbers" {
    use_real_workers
    for name in run import; do
        fixture=$BATS_TEST_DIRNAME/../fixtures/format-1/$name
        gcstress summary "$fixture" --format json >now.json
        same "$(jq --slurpfile was "$fixture-summary.json" '[., $was[0]] | transpose
            | [.[] | .[0] as $now | .[1] | to_entries[] | select(($now[.key] - .value | fabs) > 1e-9 * (.value | fabs)).key]' now.json)" '[]'
        gcstress report "$fixture" -o $name 2>said
        same "$(cat said)" ''
        [ -s $name/plots/mmu.svg ]
        gcstress forecast "$fixture" --window 10
    done
}

@test "the small real run opens whole" {
    use_real_workers
    run --separate-stderr -0 gcstress summary "$BATS_TEST_DIRNAME/../../results/reference/run" --format json
    same "$(jq -c '[length, (map(.wall_s > 0) | all)]' <<<"$output")" '[17,true]'
}

@test "a suite file of the first release gives the same plan" {
    use_real_workers
    fixture=$BATS_TEST_DIRNAME/../fixtures/format-1/suite
    diff <(gcstress run "$fixture.ini" --dry-run | sed -n 's/^ *\(.* x  \)/\1/p') "$fixture-plan.txt"
}

@test "the recorded traces can be compared and replayed" {
    use_real_workers
    traces=$BATS_TEST_DIRNAME/../../results/reference/traces
    same "$(gcstress diversity "$traces"/*.csv --format json | jq -c '.scores | map(.name)')" '["fop","h2","javac","jython","xalan"]'
    measure --gc gen --workload "replay:trace=$traces/h2.csv:time=0.01" --rate full
    all_ok
}

@test "the driver accepts the worker of the overhead benchmark's controls" {
    use_real_workers
    install -D "$BATS_TEST_DIRNAME/../../bench/controls/worker.sh" bench/controls/gcstress-worker-controls
    ln -s "$(dirname "$GCSTRESS")/workers" workers
    GCSTRESS_WORKER_PATH=bench/controls gcstress list | grep -q unrecorded-gen
}
