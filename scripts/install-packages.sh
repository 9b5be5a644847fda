#!/usr/bin/env bash
# Usage: install-packages.sh GROUP...
# Installs the missing packages of each group with apt or dnf. On other systems it only lists them.
set -euo pipefail

# Packages go by their Debian names.
declare -A groups=(
    [build]="gcc libc6-dev pkg-config libglib2.0-dev libjansson-dev libcsv-dev libgsl-dev
             libarchive-dev libhwloc-dev libpfm4-dev libgc-dev"
    [run]="gnuplot-nox fonts-dejavu-core libjemalloc2 libmimalloc-dev libtcmalloc-minimal4"
    [test]="libcmocka-dev bats jq locales procps xz-utils"
    [lint]="clang-format clang-tidy shellcheck"
    [scripts]="nodejs npm"
    [browser]="chromium poppler-utils texlive-latex-recommended"
    [java]="default-jdk-headless"
    [programs]="libh2-java libxalan2-java jython fop"
    [package]="dpkg-dev"
    [installed]="git man-db python3"
    [commands]="sqlite3 redis-server redis-tools golang-go nodejs"
    [hyperfine]="hyperfine"
    [time]="time"
    [callgrind]="valgrind"
    [fleet]="parallel openssh-client openssh-server slurm-client slurmctld slurmd munge iproute2 procps
             libnss-wrapper"
    [clang]="clang"
    [python]="python3"
    [fuzz]="clang libclang-rt-dev"
    [arm]="gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-system-arm cpio"
    [debootstrap]="debootstrap git"
)

# A system that lacks one of these packages goes without the allocator that it names.
declare -A optional=(
    ["libgc-dev"]=boehm ["libjemalloc2"]=jemalloc ["libmimalloc-dev"]=mimalloc
    ["libtcmalloc-minimal4"]=tcmalloc
)

# The names in Fedora and in RHEL with its CRB and EPEL repositories, where they differ.
declare -A dnf_names=(
    ["libc6-dev"]=glibc-devel ["pkg-config"]=pkgconf-pkg-config ["libglib2.0-dev"]=glib2-devel
    ["libjansson-dev"]=jansson-devel ["libcsv-dev"]=libcsv-devel ["libgsl-dev"]=gsl-devel
    ["libhwloc-dev"]=hwloc-devel ["libpfm4-dev"]=libpfm-devel ["libgc-dev"]=gc-devel
    ["gnuplot-nox"]=gnuplot ["fonts-dejavu-core"]=dejavu-sans-fonts ["libjemalloc2"]=jemalloc
    ["libmimalloc-dev"]=mimalloc ["libtcmalloc-minimal4"]=gperftools-libs
    ["libcmocka-dev"]=libcmocka-devel ["locales"]=glibc-locale-source ["procps"]=procps-ng
    ["clang-format"]=clang-tools-extra ["clang-tidy"]=clang-tools-extra ["shellcheck"]=ShellCheck
    ["default-jdk-headless"]=java-devel ["libarchive-dev"]=libarchive-devel ["xz-utils"]=xz
)

wanted=()
for group in "$@"; do
    read -r -d '' -a packages <<<"${groups[$group]:?is not a group of packages}" || true
    wanted+=("${packages[@]}")
done

# Each package manager gives the same five functions. Only refresh and install need root.
if command -v apt-get >/dev/null; then
    manager=apt-get
    # The list includes the names that packages provide, as gnuplot-qt does gnuplot-nox.
    # shellcheck disable=SC2016 # the variables are dpkg-query's
    present=" $(dpkg-query --show --showformat '${db:Status-Status} ${Package} ${Provides}\n' |
        sed -n 's/^installed //p' | tr ',\n' '  ') "
    name_of() { echo "$1"; }
    is_installed() { [[ $present == *" $1 "* ]]; }
    # Until apt has fetched its lists, which always have dpkg, it knows of nothing that is lacking.
    is_lacking() { [[ $(apt-cache madison dpkg) ]] && ! apt-get --simulate install "$1" &>/dev/null; }
    # One unreachable repository need not stop the rest.
    refresh() { as_root apt-get -qq update || true; }
    install() { as_root apt-get -qq install --yes --no-install-recommends "$@"; }
elif command -v dnf >/dev/null; then
    manager=dnf
    name_of() { echo "${dnf_names[$1]:-$1}"; }
    is_installed() { rpm --query --whatprovides "$1" &>/dev/null; }
    is_lacking() { ! dnf --quiet list "$1" &>/dev/null; }
    refresh() { :; }
    install() {
        as_root dnf --quiet install --assumeyes "$@" || {
            echo "On RHEL and its rebuilds, enable the CRB and EPEL repositories first." >&2
            return 1
        }
    }
else
    echo "This system has neither apt nor dnf. If a step below fails, install its equivalents of: ${wanted[*]}" >&2
    exit 0
fi

as_root() {
    if ((EUID == 0)); then
        DEBIAN_FRONTEND=noninteractive "$@"
    else
        sudo env DEBIAN_FRONTEND=noninteractive "$@"
    fi
}

# Sets $missing to what is to be installed, and $lacking to the optional packages that can't be.
find_missing() {
    missing=() lacking=()
    local package name
    for package in "${wanted[@]}"; do
        name=$(name_of "$package")
        if is_installed "$name"; then
            continue
        elif [[ -v optional[$package] ]] && is_lacking "$name"; then
            lacking+=("$manager has no package $name, so trials of ${optional[$package]} will be skipped.")
        else
            missing+=("$name")
        fi
    done
}

find_missing
if ((${#missing[@]} > 0)); then
    echo "Installing with $manager: ${missing[*]}" >&2
    if ((EUID != 0)) && ! command -v sudo >/dev/null; then
        echo "That takes root, and there is no sudo. As root, run: $manager install ${missing[*]}" >&2
        exit 1
    fi
    refresh
    find_missing
    ((${#missing[@]} == 0)) || install "${missing[@]}"
fi
((${#lacking[@]} == 0)) || printf '%s\n' "${lacking[@]}" >&2
