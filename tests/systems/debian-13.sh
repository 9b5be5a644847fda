#!/usr/bin/env bash
# Usage: debian-13.sh OUT
# Makes a fresh Debian 13 root, and runs `make bench` and the plot tests there on a copy of the files
# that git tracks. The benchmark's result folder is left in OUT. It needs root.
set -euo pipefail
cd "$(dirname "$0")/../.."
out=$1
if ((EUID != 0)); then
    echo "A new root can only be made by root. Run: sudo make check-debian-13" >&2
    exit 1
fi

root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"
debootstrap --variant=minbase --include=make trixie "$root" >/dev/null
mkdir "$root/gcstress"
git ls-files -z | xargs -0 cp --parents -t "$root/gcstress"

# The mounts belong to a namespace of their own, so they end with it.
# shellcheck disable=SC2016 # the inner shell expands them
unshare --mount --propagation private bash -ec '
    for folder in proc sys dev; do mount --rbind "/$folder" "$1/$folder"; done
    env -u MAKEFLAGS -u JAVA_HOME LC_ALL=C.UTF-8 chroot "$1" bash -ec "
        cd /gcstress
        make bench WERROR=1
        scripts/install-packages.sh test
        make --silent --jobs=$(nproc) check-cli-report check-cli-reference check-cli-realtime"
' bash "$root"

rm -rf "$out" && mkdir -p "$out"
cp -r "$root"/gcstress/runs/*/. "$out"
echo "The report from Debian 13 is $out/report.html"
