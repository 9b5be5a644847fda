#!/bin/sh
# Starts gcstress on a host or node, where standard input is its order.
# Arguments: the program; another to try, or nothing; what --version must print; the command.
program=$1
command -v -- "$program" >/dev/null || program=$2
if ! command -v -- "$program" >/dev/null; then
    printf 'gcstress is missing: found no "%s"%s (build it there, and give --remote-path)\n' \
        "$1" "${2:+ on the PATH, and no $2}" >&2
    exit 127
fi
version=$("$program" --version </dev/null) || exit 126
if [ "$version" != "$3" ]; then
    printf '%s is "%s", but this is "%s" (build the same version there)\n' \
        "$(command -v -- "$program")" "$version" "$3" >&2
    exit 126
fi
exec "$program" "$4"
