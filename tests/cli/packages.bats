#!/usr/bin/env bats
# scripts/install-packages.sh, against mock package managers. ./installed lists what is installed,
# ./lacking what the repositories don't have, and ./calls what was done as root.

load helpers

mock() {
    printf '#!%s\n%s\n' "$BASH" "$2" >"bin/$1"
    chmod +x "bin/$1"
}

# shellcheck disable=SC2016 # the mocks expand their own variables
setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir bin
    for tool in bash env grep sed tr; do ln -s "$(command -v $tool)" bin/; done
    touch installed lacking calls
    mock sudo 'exec "$@"'
    mock offers 'for name; do ! grep -qxe "$name" lacking || exit 100; done'
}

# shellcheck disable=SC2016
use_apt() {
    mock dpkg-query 'sed "s/^/installed /" installed'
    mock apt-cache '[ ! -e lists ] || echo "dpkg | 1.0"'
    mock apt-get 'case $* in
        --simulate*) [ -e lists ] && offers "$3" ;;
        *update) echo update >>calls; : >lists ;;
        *) shift 4; echo "install $*" >>calls; offers "$@" ;;
    esac'
}

# shellcheck disable=SC2016
use_dnf() {
    mock rpm 'grep -qxe "$3" installed'
    mock dnf 'case $2 in
        list) offers "$3" ;;
        install) shift 3; echo "install $*" >>calls; offers "$@" ;;
    esac'
}

install_packages() {
    PATH=$PWD/bin "$BATS_TEST_DIRNAME/../../scripts/install-packages.sh" "$@"
}

@test "an allocator that apt lacks costs only that allocator, also before apt has its lists" {
    use_apt
    echo libmimalloc-dev >lacking
    echo fonts-dejavu-core >installed
    run -0 install_packages run
    says 'apt-get has no package libmimalloc-dev, so trials of mimalloc will be skipped.'
    same "$(cat calls)" $'update\ninstall gnuplot-nox libjemalloc2 libtcmalloc-minimal4'
}

@test "root is not asked for when all that is missing is an allocator that apt lacks" {
    use_apt
    touch lists
    echo libmimalloc-dev >lacking
    printf '%s\n' gnuplot-nox fonts-dejavu-core libjemalloc2 libtcmalloc-minimal4 >installed
    run -0 install_packages run
    says 'trials of mimalloc will be skipped'
    same "$(cat calls)" ''
}

@test "a needed package that apt lacks is a failure" {
    use_apt
    echo gnuplot-nox >lacking
    run -100 install_packages run
}

@test "dnf installs the same packages under its own names" {
    use_dnf
    echo mimalloc >lacking
    echo jemalloc >installed
    run -0 install_packages run
    says 'dnf has no package mimalloc'
    same "$(cat calls)" 'install gnuplot dejavu-sans-fonts gperftools-libs'
    echo libcsv-devel >lacking
    run -1 install_packages build
    says 'enable the CRB and EPEL repositories'
}

@test "another system gets the list" {
    run -0 install_packages time
    says 'install its equivalents of: time'
}
