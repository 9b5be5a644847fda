#!/usr/bin/env bash
# Usage: boot.sh SYSROOT BUILD SCRIPT OUT [QEMU_OPTION...]
# Boots an emulated Neoverse N1 machine, which has two packages of two cores, a NUMA node for each
# package, and no network. It runs the shell script there with BUILD's gcstress, and copies the files
# that the script leaves in its working folder to OUT.
set -euo pipefail
sysroot=$1 build=$2 script=$3 out=$4
shift 4
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/root

# Copies the libraries that a file needs, and those that they need.
copy_needed() {
    local name
    for name in $(aarch64-linux-gnu-objdump -p "$1" | awk '$1 == "NEEDED" { print $2 }'); do
        copy_library "$name"
    done
}

copy_library() {
    [[ ! -e $root/lib/$1 ]] || return 0
    cp -L "$(find "$sysroot"/{,usr/}lib/aarch64-linux-gnu/ -maxdepth 1 -name "$1" -print -quit)" "$root/lib/"
    copy_needed "$root/lib/$1"
}

mkdir -p "$root"/{bin/workers,lib,proc,sys,dev,tmp,out} "$out"
cp "$(find "$sysroot" -path '*/bin/busybox' -print -quit)" "$build/gcstress" "$root/bin/"
cp "$build"/workers/gcstress-worker-* "$root/bin/workers/"
cp "$script" "$root/script"
install "$(dirname "$0")/init.sh" "$root/init"
for program in "$root/bin/gcstress" "$root"/bin/workers/*; do copy_needed "$program"; done
for name in libjemalloc.so.2 libmimalloc.so.2 libtcmalloc_minimal.so.4; do copy_library $name; done
(cd "$root" && find . | cpio --quiet --create --format newc) >"$work/initrd"

timeout 900 qemu-system-aarch64 -M virt -cpu neoverse-n1,pmu=on -smp 4,sockets=2,cores=2 -m 2G \
    -object memory-backend-ram,id=first,size=1G -numa node,memdev=first,cpus=0-1 \
    -object memory-backend-ram,id=second,size=1G -numa node,memdev=second,cpus=2-3 \
    -nic none -display none -monitor none -serial "file:$work/console" -no-reboot \
    -kernel "$sysroot"/boot/vmlinuz-* -initrd "$work/initrd" -append 'loglevel=1 panic=-1' "$@"

tr -d '\r' <"$work/console" >"$out/console"
sed '/^BEGIN FILES$/,$d' "$out/console"
sed '0,/^BEGIN FILES$/d; /^END FILES$/,$d' "$out/console" | base64 --decode | tar -xzC "$out"
