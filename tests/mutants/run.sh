#!/usr/bin/env bash
# Usage: run.sh FOLDER PATCH...
# Applies each patch in turn to a copy of the source in FOLDER, and runs what CI runs on the
# families that the patch names. It fails if a mutant survives, does not apply or does not build, or
# if the tests fail without any mutant. FOLDER keeps a log for each.
#
# $PLAIN_CHECKS and $TSAN_CHECKS are CI's targets, whose names end in that of a family.
set -euo pipefail
shopt -s inherit_errexit

folder=$(realpath --canonicalize-missing "$1")
shift
tree=$folder/source
jobs=$(nproc)
unset MAKEFLAGS MAKELEVEL
# The first failure is enough.
export CMOCKA_TEST_ABORT=1
ulimit -c 0

copy_source() {
    rm -rf "$tree"
    mkdir -p "$tree"
    cp -R Makefile bench examples gc harness mk packaging platforms plots results tests workloads \
        "$tree"
}

# make_in BUILD ARGUMENT...: BUILD is plain or tsan. A mutant may hang, so the tests wait less long.
make_in() {
    local goal=("${@:2}")
    [[ $1 == plain ]] || goal=(under-tsan "GOALS=${*:2}")
    make --silent --no-print-directory --directory="$tree" --jobs="$jobs" BUILD=mutated \
        CPPFLAGS=-DHANG_SECONDS=30 "${goal[@]}"
}

# checks_of FAMILY: prints a build and a target on each line.
checks_of() {
    local check
    for check in $TSAN_CHECKS; do [[ $check != *-"$1" ]] || echo "tsan $check"; done
    for check in $PLAIN_CHECKS; do [[ $check != *-"$1" ]] || echo "plain $check"; done
}

# first_failure LOG FAMILY...: prints the first check that fails, if any. It fails if one can't be
# built, since that says nothing about the tests.
first_failure() {
    local log=$1 family build check
    for family in "${@:2}"; do
        while read -r build check; do
            echo "== $build $check" >>"$log"
            make_in "$build" "${check/#check-/build-}" >>"$log" 2>&1 </dev/null || return
            if ! make_in "$build" "$check" >>"$log" 2>&1 </dev/null; then
                echo "$check ($build)"
                return
            fi
        done < <(checks_of "$family")
    done
}

families_of() {
    sed -n 's/^Families: //p' "$@" | tr ' ' '\n'
}

apply() {
    patch --silent --force --fuzz=0 --strip=1 --no-backup-if-mismatch --directory="$tree" "$@"
}

# judge PATCH: prints its fate, and fails unless it was caught.
judge() {
    local log families failure built=true
    log=$folder/$(basename "$1" .patch).log
    : >"$log"
    if ! apply --dry-run <"$1" >>"$log" 2>&1; then
        echo 'NO LONGER APPLIES'
        return 1
    fi
    mapfile -t families < <(families_of "$1")
    apply <"$1"
    failure=$(first_failure "$log" "${families[@]}") || built=false
    apply --reverse <"$1"
    if ! $built; then
        echo "DOES NOT BUILD: see $log"
    elif [[ -z $failure ]]; then
        echo SURVIVED
    else
        echo "caught by $failure"
        return
    fi
    return 1
}

copy_source
mapfile -t families < <(families_of "$@" | sort --unique)
: >"$folder/unmutated.log"
if ! failure=$(first_failure "$folder/unmutated.log" "${families[@]}") || [[ -n $failure ]]; then
    echo "The tests fail without any mutant: see $folder/unmutated.log" >&2
    exit 1
fi

status=0
for mutant; do
    printf '%-32s' "$(basename "$mutant" .patch)"
    judge "$mutant" || status=1
done
exit "$status"
