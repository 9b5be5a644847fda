#!/usr/bin/env bash
# Counts the instructions that one small object costs, from its allocation to its reclamation. It
# uses callgrind, and so needs no PMU. The difference between two counts leaves out the start-up,
# and that of an empty loop is subtracted.
#
#   bench/instructions.sh [BUILD]
set -euo pipefail

controls=${1:-build}/bench/controls
count=2000000
profile=$(mktemp)
trap 'rm -f "$profile"' EXIT

# total FAMILY COLLECTOR COUNT
total() {
    valgrind --quiet --tool=callgrind --callgrind-out-file="$profile" "$controls/allocate-$1" "$2" "$3"
    sed -n 's/^summary: //p' "$profile"
}

# added FAMILY COLLECTOR: by $count more objects.
added() {
    local fewer more
    fewer=$(total "$@" $count)
    more=$(total "$@" $((2 * count)))
    echo $((more - fewer))
}

shopt -s inherit_errexit
loop=$(added bump none)
for pair in generational:gen bump:semispace sizeclass:marksweep counting:refcount pooled:pool \
    malloc:glibc boehm:boehm; do
    [[ -e $controls/allocate-${pair%:*} ]] || continue
    instructions=$(added "${pair%:*}" "${pair#*:}")
    tenths=$(((10 * (instructions - loop) + count / 2) / count))
    printf '%-10s %4d.%d\n' "${pair#*:}" $((tenths / 10)) $((tenths % 10))
done
