#!/usr/bin/env bash
# Usage: deb.sh ANYWHERE/debian/gcstress VERSION MAINTAINER OUTPUT-FOLDER
# Makes a Debian package of the tree that `make install` has staged.
set -euo pipefail
umask 022
stage=$(realpath "$1")
usr=$stage/usr

mapfile -t programs < <(grep -rlP '\A\x7fELF' "$usr/libexec")
strip --strip-debug "${programs[@]}" "$usr"/lib/*.a "$usr"/lib/gcstress/*.a
gzip -9n "$usr/share/man/man1/gcstress.1"
mv "$usr/share/doc/gcstress/LICENSE" "$usr/share/doc/gcstress/copyright"
chmod -R go=rX "$stage"

# dpkg-shlibdeps works from the root of a source package.
mkdir "$stage/DEBIAN"
printf 'Source: gcstress\n\nPackage: gcstress\nArchitecture: any\n' >"$stage/../control"
depends=$(cd "$stage/../.." && dpkg-shlibdeps -O "${programs[@]}")

control=$(<"$(dirname "$0")/control")
control=${control/@VERSION@/"$2"}
control=${control/@MAINTAINER@/"$3"}
control=${control/@ARCHITECTURE@/"$(dpkg --print-architecture)"}
printf '%s\nInstalled-Size: %s\n' "${control/@DEPENDS@/"${depends#*=}"}" "$(du -sk "$usr" | cut -f1)" >"$stage/DEBIAN/control"
dpkg-deb --root-owner-group -Zgzip --build "$stage" "$4"
