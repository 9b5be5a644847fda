# From the trials of pauses.sh to the tables of rc-immix.

def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;
def mean: map(log) | add / length | exp;
def shown: . * 100 | round | tostring | ("00" + .)[(if length < 3 then -3 else 2 end):] | .[:-2] + "." + .[-2:];
def ms: (if . < 10 then shown else round end) | "\(.) ms";
def of(field): if all(.status == "ok") then map(field) | median else null end;
def table: (.[0], (.[0] | ["---"] + (.[1:] | map("--:"))), .[1:][] | "| " + (map(tostring) | join(" | ")) + " |"), "";

def usual: $speed | map(select(.live_bytes < 2e8));
# The faster malloc's time over a collector's, on one workload.
def speed_of($gc; field):
    (map(select(.gc_kind == "malloc")) | group_by(.gc) | map(of(.wall_s)) | min) as $malloc
    | map(select(.gc == $gc)) | of(field) | if . then $malloc / . else null end;

((0, 1) as $spares | usual | map(select(.gc_cpus == $spares)) | group_by(.workload)
 | map({speeds: [speed_of("rc-immix"; .wall_s), speed_of("rc-immix"; .cpu_s)], own: map(select(.gc == "rc-immix"))})
 | [[["No spare CPU", "One spare CPU"][$spares], "Speed", "By CPU time", "p99 pause", "Longest", "Traces", "Fallbacks"],
    (.[] | ["`\(.own[0].workload)`", (.speeds[] | shown), (.own | of(.pause_p99_ms), of(.pause_max_ms) | ms),
            (.own | map(.gc_stats.traces), map(.gc_stats.fallbacks) | add)]),
    ["Geometric mean", (map(.speeds) | transpose[] | mean | shown), "", "", "", ""]] | table),

([["Collector", "Spare CPUs", "Speed", "Worst", "Longest pause", "Out of memory"],
  (usual | group_by(.gc_cpus)[] | . as $all | (map(select(.gc_kind != "malloc").gc) | unique[]) as $gc
   | group_by(.workload) | map(speed_of($gc; .wall_s) // empty) as $speeds
   | map(map(select(.gc == $gc)))
   | ["`\($gc)`", $all[0].gc_cpus, ($speeds | mean, min | shown), (map(of(.pause_max_ms // 0) // 0) | max | ms),
      (map(select(any(.status != "ok")) | "`\(.[0].workload)`") | join(", "))])] | table),

([["p99 pause", "100M alive", "1000M alive", "Ratio", "Longest", "Fallbacks"],
  ($speed | map(select(.gc == "rc-immix" and .gc_cpus == 0)) | group_by(.workload)[] | group_by(.live_bytes)
   | select(length == 2) | map(of(.pause_p99_ms)) as $p99
   | ["`\(.[0][0].workload)`", ($p99[] | ms), ($p99[1] / $p99[0] | shown), (.[1] | of(.pause_max_ms) | ms),
      (.[1] | map(.gc_stats.fallbacks) | add)])] | table),

(["mimalloc", "rc-immix", "jvm-g1", "jvm-zgc", "jvm-shenandoah"] as $names
 | [["p99.9 latency", "Requests a second", ($names[] | "`\(.)`")],
    ($paced | group_by(.workload)[] | . as $all
     | ["`\(.[0].workload)`", .[0].rate,
        ($names[] as $gc | $all | map(select(.gc == $gc))
         | (of(.latency_p999_us / 1000) // empty | ms) // (map(.status) - ["ok"])[0])])] | table)
