#!/usr/bin/env bash
# Usage: check-layout.sh [ROOT]
# Checks that includes follow the order of the folders in docs/architecture.md, that no modules
# include each other, and that each folder's listing fits on a screen.
set -euo pipefail
cd "${1:-$(dirname "$0")/..}"

most_entries=45
source_folders=(gc workloads platforms results plots harness)

# Each line has a file and a header that it includes.
includes=$(grep -rEo --include '*.[ch]' '^#include "[^"]+"' "${source_folders[@]}" |
    sed -E 's/:#include "(.*)"/ \1/')
status=0

awk '
    # A file belongs to the longest folder of the table that its path starts with.
    function rank_of(path) {
        while (sub(/[^\/]+\/?$/, "", path))
            if (path in rank) return rank[path]
        return 0
    }
    NR == FNR {
        if (/^## /) in_table = $0 == "## Folders"
        if (in_table && /^\| `/) rank[substr($2, 2, length($2) - 2)] = ++folders
        next
    }
    !rank_of($1) { print $1 " is in no folder of the table in docs/architecture.md"; status = 1; next }
    rank_of($2) > rank_of($1) { print $1 " includes " $2 ", whose folder is below its own in docs/architecture.md"; status = 1 }
    END { exit status }
' docs/architecture.md - <<<"$includes" >&2 || status=1

# tsort names the modules of each cycle.
sed -E 's/\.[ch]( |$)/\1/g' <<<"$includes" | tsort >/dev/null || status=1

while read -r count folder; do
    ((count > most_entries)) || continue
    echo "$folder has $count entries, and the limit is $most_entries" >&2
    status=1
done < <(find "${source_folders[@]}" tests -mindepth 1 -printf '%h\n' | sort | uniq -c)
exit "$status"
