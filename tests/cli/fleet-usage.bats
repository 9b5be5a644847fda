#!/usr/bin/env bats
# Bad usage of a fleet is refused before any machine is asked. tests/fleet has the real runs.

load helpers

setup() {
    use_fake_worker
    export PARALLEL_SSH=false
}

@test "a host's name can't be an option, a command or a path" {
    # shellcheck disable=SC2016 # that is the point
    for name in -oProxyCommand=x 'a b' 'a;b' '$(x)' '{}' .. : a:b me:secret@a; do
        refused 'is not a host' run --hosts="$name"
    done
    refused 'cannot read ../a' run --hosts ../a
    refused "the fleet's folder uses it" run --hosts plots
    refused 'more than 256 hosts' run --hosts "$(seq -s, -f h%g 257)"
}

@test "options that do not go together" {
    for option in --partition --constraint --time-limit --split; do
        refused "$option: this needs --slurm" run --hosts a $option 2
    done
    refused 'this needs --hosts or --slurm' run --remote-path /opt/gcstress
    refused '--split needs several nodes' run --slurm --hosts a --split 2
    refused '--time-limit: "soon"' run --slurm --time-limit soon
    refused 'would share the folder a_b' run --slurm --constraint 'a&b,a|b'
    refused 'only gcstress run' minheap --hosts a
    refused 'holds no fleet' run --hosts a --resume -o out
    refused 'not an empty folder' run --hosts a -o bin
}

@test "a missing engine is named" {
    run -1 env PATH="$PWD/bin" gcstress run --hosts a
    says 'install the package parallel'
}
