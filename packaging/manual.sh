#!/usr/bin/env bash
# Usage: manual.sh GCSTRESS
# Prints the man page, which is made of each command's --help.
set -euo pipefail
export LC_ALL=C.UTF-8
gcstress=$1
version=$("$gcstress" --version)
commands=$("$gcstress" --help | awk '/^Commands:/, /^$/ { if (/^  /) print $1 }')

# An indented line is an option, an example or the usage; the rest is prose.
to_roff() {
    sed -E -e 's/\\/\\e/g; s/-/\\-/g; s/…/.../g; s/^[.'\'']/\\\&&/' \
        -e '/^(Usage|Help Options|Application Options):$/d; /\\-\\-help +Show help/d; /^$/d' \
        -e 's/^  (\\-([^ ]|, )+) +(.*)/.TP\n.B \1\n\3/' \
        -e 's/^  (gcstress .*)/.IP\n.EX\n\1\n.EE\n.PP/' |
        awk '/^\.(IP|TP)$/ { open = 0 } open { print ".PP" } { open = $0 == ".PP" } !open'
}

cat <<ROFF
.TH GCSTRESS 1 "" "$version"
.SH NAME
gcstress \- measure garbage collectors and allocators
.SH SYNOPSIS
.B gcstress
.I COMMAND
[\fIOPTION\fR...]
.SH DESCRIPTION
Runs the same checksummed work on garbage collectors, malloc libraries and JVMs, and reports what
each costs in time, space and pauses. Start with \fBgcstress run\fR.
.SH COMMANDS
ROFF
for command in $commands; do
    echo ".SS $command"
    "$gcstress" "$command" --help | to_roff
done
cat <<'ROFF'
.SH EXIT STATUS
0 for success; 1 if a trial crashed, timed out or was invalid, if none was ok, or if a file could
not be read or written; 2 for bad usage; 3 if \fBcompare\fR found a regression.
.SH ENVIRONMENT
.TP
.B GCSTRESS_WORKER_PATH
Folders of further workers, separated by colons.
.TP
.B JAVA_HOME
The JVM to use.
.TP
.B NO_COLOR
Turns off the colour of the progress bar.
.SH SEE ALSO
The manual and the examples in \fIshare/doc/gcstress\fR, under the prefix that this is installed in.
ROFF
