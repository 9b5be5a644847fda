#!/usr/bin/env bash
# Usage: sysroot.sh DIR
# Unpacks Debian's arm64 libraries, kernel and BusyBox into DIR. It installs nothing on this system,
# and needs no root.
set -euo pipefail
mkdir -p "$1"
root=$(realpath "$1")
state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
mkdir -p "$state"/{lists,archives}/partial
: >"$state/status"

apt_arm64() {
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Debug::NoLocking=true \
        -o APT::Sandbox::User="$(id -un)" -o Dir::State="$state" -o Dir::State::status="$state/status" \
        -o Dir::Cache="$state" "$@"
}

# A third party's repository may have nothing for arm64.
apt_arm64 update || true
apt_arm64 install --yes --download-only --no-install-recommends libc6-dev libglib2.0-dev \
    libjansson-dev libcsv-dev libarchive-dev libgsl-dev libhwloc-dev libpfm4-dev libgc-dev libjemalloc2 \
    libmimalloc-dev libtcmalloc-minimal4 busybox-static linux-image-cloud-arm64
for package in "$state"/archives/*.deb; do
    dpkg-deb --extract "$package" "$root"
done

# An absolute link would lead to this system's own library.
find "$root" -type l -lname '/*' -print0 | while IFS= read -r -d '' link; do
    ln -sfr "$root$(readlink "$link")" "$link"
done
