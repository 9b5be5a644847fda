#!/usr/bin/env bash
# Usage: install-packages.sh GROUP...
# Installs those packages of each group that are missing. Without apt, it only lists them.
set -euo pipefail

declare -A groups=(
    [build]="gcc libc6-dev pkg-config libglib2.0-dev libjansson-dev libcsv-dev libgsl-dev
             libhwloc-dev libpfm4-dev libgc-dev"
    [run]="gnuplot-nox fonts-dejavu-core libjemalloc2 libmimalloc-dev libtcmalloc-minimal4"
    [test]="libcmocka-dev bats jq locales procps"
    [lint]="clang-format clang-tidy shellcheck"
    [java]="default-jdk-headless"
    [programs]="libh2-java libxalan2-java jython fop"
    [package]="dpkg-dev"
    [installed]="git man-db python3"
    [time]="time"
    [callgrind]="valgrind"
    [fleet]="parallel openssh-client openssh-server slurm-client slurmctld slurmd munge iproute2 procps
             libnss-wrapper"
    [fuzz]="clang libclang-rt-dev"
)

wanted=()
for group in "$@"; do
    read -r -d '' -a packages <<<"${groups[$group]:?is not a group of packages}" || true
    wanted+=("${packages[@]}")
done

if ! command -v apt-get >/dev/null; then
    echo "This system has no apt. If a step below fails, install its equivalents of: ${wanted[*]}" >&2
    exit 0
fi

# With the names that packages provide, as gnuplot-qt does gnuplot-nox.
# shellcheck disable=SC2016 # the variables are dpkg-query's
present=" $(dpkg-query --show --showformat '${db:Status-Status} ${Package} ${Provides}\n' |
    sed -n 's/^installed //p' | tr ',\n' '  ') "
missing=()
for package in "${wanted[@]}"; do
    [[ $present == *" $package "* ]] || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

echo "Installing with apt-get: ${missing[*]}" >&2
as_root=(env DEBIAN_FRONTEND=noninteractive)
if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
        echo "That takes root, and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
        exit 1
    fi
    as_root=(sudo "${as_root[@]}")
fi
# One unreachable repository need not stop the rest.
"${as_root[@]}" apt-get -qq update || true
"${as_root[@]}" apt-get -qq install --yes --no-install-recommends "${missing[@]}"
