# From the trials of realtime.sh to its tables. No trial is left out of any figure.

def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;
def places($n): pow(10; $n) as $unit | . * $unit | round / $unit;
def percent: "\(. * 1000 | floor / 10)%";
def mib: "\(. / 1048576 | round)M";
def table($headings): ([$headings, ($headings | map("---"))] + . | .[] | "| " + (map(tostring) | join(" | ")) + " |"), "";
# The most that six default quanta leave of a window's 3 ms.
def slack_us: 300;
def work: [.workload, .structure, .threads, .live_bytes];

def gen_s($like): [$trials[] | select(.gc == "gen" and work == ($like | work)) | .wall_s] | if length > 0 then median else null end;
def row: .[0] as $first | gen_s($first) as $gen
    | ["`\($first.gc)`", ([$first.workload, $first.structure | values] | join(" ")), $first.threads, ($first.live_bytes | mib)]
    + if all(.status == "ok") then
        [(map(.collections) | median), (map(.pause_p99_ms) | median * 1000 | round),
         (map(.pause_max_ms) | max * 1000 | round), (map(.mmu_10ms) | median | percent),
         (map(.mmu_10ms) | min | percent), "\(map(select(.mmu_10ms >= 0.7)) | length) of \(length)",
         (map(.fallbacks) | add // ""), (if $gen then map(.wall_s) | median / $gen | places(2) else "" end)]
      else [map(.status) | unique | join(", ")] end;

($trials | group_by([work, .gc]) | map(select(.[0].gc != "gen" or .[0].structure == "array") | row)
    | table(["Collector", "Work", "Threads", "Live", "Cycles", "p99 pause, µs", "Longest, µs", "MMU(10 ms)",
             "Worst", "At 70%", "Fallbacks", "Time over `gen`"])),
($noise | group_by(.threads) | map(map(.longest_gap_us | round) as $gaps
        | [.[0].threads, ($gaps | median | round), ($gaps | max), "\($gaps | map(select(. > slack_us)) | length) of \(length)"])
    | table(["Empty loops", "Longest stall in a second, µs", "Worst", "Seconds with one over \(slack_us) µs"])),
($space | group_by(.promised_utilization) | map(.[0].min_heap_bytes as $least
        | (map(.predicted_heap_bytes) | median) as $predicted
        | [(.[0].promised_utilization | percent), ($predicted | mib),
           (map(2 * .predicted_heap_bytes - .cycle_live_bytes) | median | mib), ($least | if . then mib else "none" end)])
    | table(["Utilisation", "Predicted", "With the allocation twice", "Smallest measured"]))
