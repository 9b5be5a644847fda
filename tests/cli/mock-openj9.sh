#!/usr/bin/env bash
# Stands in for OpenJ9's java: HotSpot runs the twin under another name, and this writes the log.
# It has a 900 ms pause before the measured interval, and one of 2 ms in the middle of it.
set -eu
printf '%s\n' "$@" >>"$MOCK_ARGUMENTS"
passed=() log=/dev/null policy=gencon
for argument; do
    case $argument in
    -Xverbosegclog:*) log=${argument#*:} ;;
    -Xgcpolicy:*) policy=${argument#*:} ;;
    -Xdump:* | -Xgc:* | -Xcompactexplicitgc) ;;
    *) passed+=("$argument") ;;
    esac
done

# at MILLISECONDS: the local time, as OpenJ9 writes it.
at() { date -d "@$(($1 / 1000)).$(printf %03d $(($1 % 1000)))" +%FT%T.%3N; }

# pause START LENGTH, in milliseconds.
pause() {
    local start end
    start=$(at "$1") end=$(at $(($1 + $2)))
    if [ "$policy" = metronome ]; then
        echo "<gc-op id=\"$((++id))\" type=\"heartbeat\" timestamp=\"$end\">"
        echo "  <quanta quantumCount=\"3\" quantumType=\"mark\" meanTimeMs=\"$2.000\" maxTimeMs=\"$2.500\" />"
        echo '</gc-op>'
        return
    fi
    echo "<exclusive-start id=\"$((++id))\" timestamp=\"$start\" intervalms=\"1.000\" />"
    echo "<cycle-start id=\"$((++id))\" type=\"scavenge\" timestamp=\"$start\" />"
    echo "<gc-start id=\"$((++id))\" type=\"scavenge\" timestamp=\"$start\">"
    echo "  <mem-info id=\"$((++id))\" free=\"1000\" total=\"9000\" percent=\"11\" />"
    echo '</gc-start>'
    echo "<gc-end id=\"$((++id))\" type=\"scavenge\" durationms=\"$2.000\" timestamp=\"$end\">"
    echo "  <mem-info id=\"$((++id))\" free=\"7000\" total=\"9000\" percent=\"77\" />"
    echo '</gc-end>'
    echo "<cycle-end id=\"$((++id))\" type=\"scavenge\" timestamp=\"$end\" />"
    echo "<exclusive-end id=\"$((++id))\" timestamp=\"$end\" durationms=\"$2.000\" />"
}

id=0
java -XX:+UseSerialGC "${passed[@]}" | while IFS= read -r line; do
    case $line in
    'gcstress hello'*) line=${line/OpenJDK 64-Bit Server VM/Eclipse OpenJ9 VM} ;;
    'gcstress start'*)
        echo '<verbosegc xmlns="http://www.ibm.com/j9/verbosegc">' >>"$log"
        pause $(($(date +%s%3N) - 2000)) 900 >>"$log"
        started=$(date +%s%3N)
        ;;
    'gcstress stop'*) pause $(((started + $(date +%s%3N)) / 2)) 2 >>"$log" ;;
    esac
    printf '%s\n' "$line"
done
