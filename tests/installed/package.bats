#!/usr/bin/env bats
# The package, unpacked somewhere else, and the guides of docs/extending.md against it.

load ../cli/helpers

in_tree() {
    make --silent --no-print-directory -C "$BATS_TEST_DIRNAME/../.." "$@"
}

setup_file() {
    export PLACE
    PLACE=$(mktemp -d)
    chmod a+rwx "$PLACE"
    in_tree deb
    dpkg-deb --extract "$BATS_TEST_DIRNAME/../../$BUILD"/gcstress_*.deb "$PLACE"
}

teardown_file() {
    rm -rf "$PLACE"
}

setup() {
    cd "$(mktemp -d -p "$PLACE")" || return
    chmod a+rwx .
    PATH=$PLACE/usr/bin:$PATH
    export PKG_CONFIG_PATH=$PLACE/usr/lib/pkgconfig
    unset GCSTRESS_WORKER_PATH MAKEFLAGS
}

# follow HEADING: runs the commands under it in the installed guide, in a copy of the examples.
follow() {
    cp -R "$PLACE/usr/share/doc/gcstress/examples" .
    # shellcheck disable=SC2016 # the backquotes are Markdown's
    sed -n "/^## $1/,/^## /p" "$PLACE/usr/share/doc/gcstress/docs/extending.md" |
        sed -n '/^```sh/,/^```/{/^```/!p}' >guide.sh
    run -0 bash -ex guide.sh
}

# completes WORD...: what Tab offers after them.
completes() {
    # shellcheck disable=SC2034 # for the completion
    local COMP_WORDS=(gcstress "$@") COMP_CWORD=$#
    # shellcheck source=packaging/completion.bash
    source "$PLACE/usr/share/bash-completion/completions/gcstress"
    _gcstress
    echo "${COMPREPLY[*]}"
}

@test "an ordinary user runs the main job in any folder" {
    as_user=()
    if ((EUID == 0)); then as_user=(setpriv --reuid nobody --regid nogroup --clear-groups); fi
    "${as_user[@]}" env -i PATH="$PATH" gcstress run --gc gen,mimalloc,jvm-serial:jit=cold --count 100 \
        --structure list --reps 1 -o out
    all_ok
    [ -s out/plots/rss.svg ]
}

@test "the package depends on the libraries that it links" {
    run -0 dpkg-deb --field "$BATS_TEST_DIRNAME/../../$BUILD"/gcstress_*.deb Depends
    for library in libglib2.0 libjansson libgsl libhwloc libpfm libcsv libarchive libgc1; do says $library; done
}

@test "uninstall takes away all that install made, and nothing else" {
    mkdir -p 'a b/opt/bin'
    touch 'a b/opt/bin/other'
    in_tree BUILD="$BUILD" install DESTDIR="$PWD/a b" PREFIX=/opt
    'a b/opt/bin/gcstress' list | grep semispace
    in_tree uninstall DESTDIR="$PWD/a b" PREFIX=/opt
    same "$(find . ! -type d)" './a b/opt/bin/other'
}

@test "the archive holds the source" {
    in_tree BUILD="$PWD" dist
    tar -xzf gcstress-*.tar.gz
    make -C gcstress-*/ --dry-run | grep harness/commands/main.c
}

@test "the man page has every command and option" {
    run --separate-stderr -0 env LC_ALL=C MANWIDTH=200 man --warnings -l "$PLACE/usr/share/man/man1/gcstress.1.gz"
    # shellcheck disable=SC2154 # bats sets it
    same "$stderr" ''
    for command in $(completes ''); do
        [[ $command == -* ]] && continue
        says "gcstress $command"
        for option in $(completes "$command" --); do [ "$option" = --help ] || says "$option"; done
    done
}

@test "completion knows commands, options, suites and lists of collectors" {
    same "$(completes fore)" forecast
    same "$(completes run --outp)" --output
    same "$(completes run qui)" quick
    same "$(completes run --gc gen,mim)" gen,mimalloc
    same "$(completes run --workload = gcb)" gcbench
}

@test "guide: your own malloc" {
    follow 'Measure your own malloc'
    same "$(trials examples/malloc/out 'map(select(.gc | test("bins")) | [.status, (.library.path | test("libbins"))]) | unique')" '[["ok",true]]'
}

@test "guide: your own workload" {
    follow 'Measure your own workload'
    same "$(trials examples/workload/checked '[(map(.status) | unique), (map(.checksum) | unique | length), length > 20]')" \
        '[["ok"],1,true]'
    same "$(trials examples/workload/out 'map([.status, .turns > 0]) | unique')" '[["ok",true]]'
    grep -q documents examples/workload/out/plots/rss.svg
    GCSTRESS_WORKER_PATH=examples/workload/workers gcstress run --workload documents,sosl --count 100 \
        --gc gen,jvm-serial:jit=cold --structure list --live 64K --reps 1 --no-report -o out
    same "$(trials out 'map("\(.workload) \(.runtime) \(.status)") | sort')" \
        '["documents c ok","documents jvm skipped","sosl c ok","sosl jvm ok"]'
}

@test "guide: your own collector" {
    follow 'Add your own collector'
    says '[       OK ] graph_shared_by_threads'
    same "$(trials examples/collector/checked 'map([.status, .verifications > 0]) | unique')" '[["ok",true]]'
    grep -q gaps examples/collector/out/plots/mmu*.svg
}

@test "guide: the collectors as a library" {
    follow 'Use the collectors in your own program'
    says 'The sum is 49999995000000, after'
    [[ $output != *'after 0 pauses'* ]]
}

@test "guide: another runtime" {
    follow 'Bring another runtime'
    same "$(trials examples/worker/out '[(map(.status) | unique), (map([.checksum, .objects]) | unique | length), (map(.gc) | unique)]')" \
        '[["ok"],1,["cpython","gen"]]'
}
