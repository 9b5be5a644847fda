#!/bin/sh
# A worker that does no work, for testing the driver. Its collectors misbehave as they are named.
#   FAKE_LOG        a file that gets a line for each call
#   FAKE_STOP_AT    the id of a trial that writes its pid to FAKE_PID and hangs
#   FAKE_REFERENCE  "crash" makes the reference run fail

[ -z "$FAKE_LOG" ] || echo "$*" >>"$FAKE_LOG"
verb=$1
shift
gc='' workload='' structure='' dir='' threads=1 count=1000 live=0 seed=0 heap=0 need=0 warmup=''
misses=null
for argument; do
    value=${argument#*=}
    case $argument in
    gc=*) gc=$value ;;
    gc.need=*) need=$value ;;
    workload=*) workload=$value ;;
    structure=*) structure=$value ;;
    threads=*) threads=$value ;;
    count=*) count=$value ;;
    live=*) live=$value ;;
    warmup=*) warmup=$value ;;
    seed=*) seed=$value ;;
    heap_max=*) heap=$value ;;
    rate=*) misses=$((value > 3000 ? 50 : 1)) ;;
    dir=*) dir=$value ;;
    esac
done

collector() {
    printf '{"name":"%s","kind":"%s","bounded":%s,"help":"A fake","options":[%s]}' "$@"
}

describe() {
    printf '{"protocol":1,"runtime":"c","build":"fake 1.0","collectors":['
    collector gen tracing true '{"name":"need","type":"size","help":"Least heap","default":"0",
        "required":false,"min":0,"max":1099511627776}' | tr -d '\n'
    for name in marksweep crash quit hang garbage liar flood damaged mistyped noisy full toobig; do
        printf , && collector "$name" tracing true ''
    done
    printf , && collector glibc malloc false ''
    printf , && collector jemalloc malloc false ''
    printf , && collector mimalloc malloc false ''
    printf , && collector malloc malloc false \
        '{"name":"lib","type":"path","help":"A library","default":null,"required":true}'
    printf '],"workloads":['
    for name in paper bosl boll sosl soll; do
        printf '{"name":"%s","version":1,"help":"A fake",' "$name"
        printf '"structures":["treemap","list","array"],"options":[]},'
    done
    echo '{"name":"gcbench","version":2,"help":"A fake","structures":[],"options":[]}]}'
}

refuse() {
    printf '{"status":"%s","reason":"%s"}\n' "$1" "$2"
    exit 0
}

misbehave() {
    case $gc in
    crash) echo 'last words' >&2 && kill -KILL $$ ;;
    quit) exit 7 ;;
    hang) echo 'stuck here' >&2 && exec sleep 600 ;;
    garbage) echo '{"status": "ok", ' && exit 0 ;;
    flood) yes noise | head -c 20000000 >&2 && printf 'the \377 end\033[2J' >&2 && exit 1 ;;
    liar) checksum=1 ;;
    mistyped) objects='"many"' ;;
    noisy) wall_s=0.$((${dir##*-} % 9 + 1)) ;;
    full) refuse error 'cannot write pauses.csv: No space left on device' ;;
    toobig) refuse skipped 'it would not fit in memory' ;;
    esac
}

write_files() {
    echo start_ns,end_ns,kind,thread,before_bytes,after_bytes >"$dir/pauses.csv"
    [ "$heap" = 0 ] || echo 1000000,3000000,full,,4096,1024 >>"$dir/pauses.csv"
    [ "$gc" != damaged ] || echo nonsense >>"$dir/pauses.csv"
    printf 'low_ns,high_ns,count\n1000,1100,10\n' >"$dir/latency.csv"
    echo time_ns,event,rss_bytes >"$dir/trace.csv"
}

run() {
    checksum=$((count * 31 + seed * 7 + threads + ${#structure} * 1000003 + ${#workload}))
    wall_s=0.1 objects=1000 observed=true
    if [ -n "$dir" ] && [ "${dir##*/}" = "$FAKE_STOP_AT" ]; then
        echo $$ >"$FAKE_PID"
        exec sleep 600
    fi
    [ -n "$dir" ] || [ "$FAKE_REFERENCE" != crash ] || exit 9
    [ "$heap" -ge "$need" ] || refuse oom 'the heap is too small'
    [ "$heap" != 0 ] || observed=false
    misbehave
    [ -z "$dir" ] || write_files
    echo 'chatter before the answer'
    printf '{"status":"ok","checksum":"%016x","wall_s":%s,"cpu_s":0.1,"iterations":%s,' \
        "$checksum" "$wall_s" "$count"
    printf '"objects":%s,"collections":9,"collected_bytes":3072,"peak_rss_bytes":1048576,' "$objects"
    printf '"pauses_observed":%s,"deadline_misses":%s,"gc_options":{}}\n' "$observed" "$misses"
}

case $verb in
describe) describe ;;
check)
    [ "$gc" != jemalloc ] || refuse skipped 'install libjemalloc2'
    echo '{"status":"ok"}'
    ;;
size)
    printf '{"status":"ok","count":%s,"live_bytes":%s,"warmup":%s,"workload_options":{},' \
        "$count" "$live" "${warmup:-$((count / 10))}"
    printf '"peak_live_bytes":%s,"nominal_s":2.0}\n' $((live + 1024))
    ;;
run) run ;;
esac
