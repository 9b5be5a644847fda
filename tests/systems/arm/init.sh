#!/bin/busybox sh
# The first process of the machine that boot.sh starts. The console is its only way out, so the
# script's files leave through it as text.
# shellcheck shell=sh
/bin/busybox --install -s /bin
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs dev /dev
cd /out && sh /script
echo 'BEGIN FILES'
tar -cz . | base64
echo 'END FILES'
poweroff -f
