#!/usr/bin/env bash
# Usage: debian-13.sh OUT
# Makes a fresh Debian 13 root, and runs `make bench` and `make test` there on a copy of the files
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

# The mounts belong to a namespace of their own, so they end with the command.
make_in_root() {
    # shellcheck disable=SC2016 # the inner shell expands them
    env -u MAKEFLAGS -u MAKELEVEL -u JAVA_HOME LC_ALL=C.UTF-8 unshare --mount bash -ec '
        for folder in proc sys dev; do mount --rbind "/$folder" "$1/$folder"; done
        chroot "$1" make --directory /gcstress WERROR=1 "$2"' bash "$root" "$1"
}

make_in_root bench
rm -rf "$out" && mkdir -p "$out"
cp -r "$root"/gcstress/runs/*/. "$out"
make_in_root test
echo "The report from Debian 13 is $out/report.html"
