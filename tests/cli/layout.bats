#!/usr/bin/env bats
# scripts/check-layout.sh, on a small tree of its own.

load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p docs gc workloads platforms results/{base,folder} plots harness tests
    # shellcheck disable=SC2016 # these are Markdown's backquotes
    printf '## Folders\n| `results/base/` | |\n| `results/folder/` | |\n' >docs/architecture.md
    echo '#include "results/base/text.h"' | tee results/base/text.c >results/folder/trial.c
}

check() { "$BATS_TEST_DIRNAME/../../scripts/check-layout.sh" "$PWD"; }

@test "an include that goes against the order of the folders is named" {
    check
    echo '#include "results/folder/store.h"' >results/base/error.c
    run -1 check
    says 'results/base/error.c includes results/folder/store.h'
}

@test "two modules that include each other are named" {
    echo '#include "results/base/error.h"' >>results/base/text.c
    echo '#include "results/base/text.h"' >results/base/error.c
    run -1 check
    says 'results/base/error'
}

@test "a folder that the table lacks, or that is too full, is named" {
    cp results/folder/trial.c plots/
    touch gc/{1..46}.h
    run -1 check
    says 'plots/trial.c is in no folder'
    says 'gc has 46 entries'
}
