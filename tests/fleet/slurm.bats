#!/usr/bin/env bats
# run --slurm, on a real Slurm. Jobs inherit the environment, and with it the fake worker.
# shellcheck disable=SC2154 # start_run sets $driver

load servers

setup_file() { start_slurm; }

teardown_file() { kill_servers; }

setup() { use_fake_worker; }

teardown() {
    end_run
    squeue --noheader --format=%i | xargs --no-run-if-empty scancel
    eventually queue_is_empty
}

# What Slurm knows of the job that the last run named last.
last_job() {
    scontrol show job "$(sed -n 's/.*submitted job \([0-9]*\).*/\1/p' <<<"$output" | tail -n 1)"
}

@test "the servers listen on loopback only" {
    same "$(addresses slurmctld n1 n2)" 127.0.0.1
}

@test "an exclusive job with the partition, constraint and time limit; paths stay text" {
    # shellcheck disable=SC2016 # that is the point
    text='it'\''s "$(touch x)" `touch x`; %j \ *'$'\n#SBATCH --hold'
    run -0 gcstress run --slurm --partition pair --constraint 'new&big' --time-limit 1.5h \
        "${SMALL[@]}" --label "$text" -o "$text"
    is_whole "$text/pair-new_big" 6
    same "$(trials "$text/pair-new_big" 'map(.node) | unique')" '["n2"]'
    same "$(jq -r .label "$text/pair-new_big/manifest.json")" "$text"
    [ ! -e x ]
    [ ! -e "$text/.slurm" ]
    output=$(last_job)
    for setting in Partition=pair 'Features=new&big' TimeLimit=01:30:00 OverSubscribe=NO NumCPUs=2; do
        says "$setting"
    done
}

@test "each kind of node gets a folder, and they are compared" {
    run -0 gcstress run --slurm --partition pair --constraint old,new --time-limit 30 \
        "${SMALL[@]}" --gc jemalloc -o out
    says 'pair-new: skipping jemalloc: install libjemalloc2'
    says "$(gcstress compare out/pair-old out/pair-new)"
    same "$(trials out/pair-old 'map(.node) | [length, unique]')" '[7,["n1"]]'
    same "$(trials out/pair-new 'map(.node) | [length, unique]')" '[7,["n2"]]'
    output=$(last_job)
    says TimeLimit=00:30:00
}

@test "mistakes are found before a job waits in the queue" {
    refused 'did you mean marksweep?' run --slurm --gc marksweap
    run -1 gcstress run --slurm --partition nowhere "${SMALL[@]}" -o out
    says 'invalid partition'
    run -0 gcstress run --slurm "${SMALL[@]}" --cpus 0-500 --dry-run -o out
    says '2 configurations, 6 trials'
    [ ! -e out ]
    queue_is_empty
}

@test "a node without gcstress is named, and --resume takes another path" {
    run -1 gcstress run --slurm --remote-path /nowhere/gcstress "${SMALL[@]}" -o out
    says 'slurm: gcstress is missing: found no "/nowhere/gcstress"'
    says 'ended as FAILED'
    run -0 gcstress run --resume -o out --remote-path "$PWD/bin/gcstress"
    is_whole out/slurm 6
}

@test "a split plan runs as an array, and keeps contenders on one node" {
    plan=("${SMALL[@]}" --structure 'list,treemap' --heap '8M,16M' --reps 2)
    run -0 gcstress run --slurm --split 5 "${plan[@]}" -o out
    is_whole out/slurm 18
    same "$(last_job | grep -c ArrayTaskId)" 3
    gcstress run "${plan[@]}" -o here
    same "$(trials out/slurm 'map([.id, .gc, .structure, .heap_spec]) | sort')" \
        "$(trials here 'map([.id, .gc, .structure, .heap_spec]) | sort')"
    # shellcheck disable=SC2016 # jq's variable
    same "$(jq -sc --slurpfile manifest out/slurm/manifest.json 'group_by(.structure)
        | map(map($manifest[0].parts[(.id[:4] | tonumber) - 1]) | unique) | sort' \
        out/slurm/trials.jsonl)" '[[1],[2],[3]]'
    run -2 gcstress run --resume -o out/slurm
    says 'its plan was split'
}

@test "a part that is killed resumes on its own node, and never on an unlike one" {
    FAKE_STOP_AT=0001-2 start_run --slurm --partition pair --split 2 "${SMALL[@]}" \
        --structure list -o out
    eventually test -s pid
    eventually has_trials out/pair 8
    job=$(squeue --noheader --format=%i | grep _1)
    scancel "$job"
    await_run 1
    says "pair: part 1: job $job ended as CANCELLED"
    same "$(trials out/pair 'map(.status) | unique')" '["ok"]'
    cp out/pair/{manifest.json,trials.jsonl} .

    jq '.machine.cpu = "Another CPU"' manifest.json >out/pair/manifest.json
    run -1 gcstress run --resume -o out
    says 'another machine: cpu was Another CPU'
    cmp trials.jsonl out/pair/trials.jsonl

    # As if planned on another host, and begun on the node that Slurm would not choose.
    jq '.machine.host = "twin"' manifest.json >out/pair/manifest.json
    jq -c '.node = if .structure == "array" then "n2" else "n1" end' trials.jsonl \
        >out/pair/trials.jsonl
    run -0 gcstress run --resume -o out
    is_whole out/pair 12
    same "$(trials out/pair 'map([.structure, .node]) | unique')" '[["array","n2"],["list","n1"]]'
}

@test "Ctrl-C cancels jobs that run and jobs that wait" {
    FAKE_STOP_AT=0001-2 start_run --slurm --constraint old,big "${SMALL[@]}" -o out
    eventually test -s pid
    eventually grep -q 'waiting in the queue' log
    kill -INT "$driver"
    await_run 130
    queue_is_empty
    is_gone "$(cat pid)"
    same "$(trials out/old 'map(.status) | unique')" '["ok"]'
    [ ! -e out/big ]
}

@test "--resume takes over the job of a driver that was killed" {
    scontrol update PartitionName=single State=DOWN
    start_run --slurm "${SMALL[@]}" -o out
    eventually grep -q 'waiting in the queue' log
    kill -KILL "$driver"
    await_run 137
    scontrol update PartitionName=single State=UP
    run -0 gcstress run --resume -o out
    says 'taking over job'
    is_whole out/slurm 6
    same "$(trials_run calls | wc -l)" 6
}
