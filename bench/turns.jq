# From the trials of turns.ini, in turns and plain, to the table of the bias of taking turns.

def median: sort | (.[length / 2 | floor] + .[(length - 1) / 2 | floor]) / 2;
def percent: (exp - 1) * 1000 | round / 10 | if . > 0 then "+\(.)%" else "\(.)%" end;
# The mean of the middle half of some logarithms, and its variance.
def middle:
    sort | length as $n | ($n / 4 | floor) as $cut | .[$cut:$n - $cut] as $kept
    | (map([., $kept[0]] | max | [., $kept[-1]] | min)) as $clamped
    | ($clamped | add / $n) as $centre
    | {mean: ($kept | add / length),
       variance: (($clamped | map((. - $centre) * (. - $centre)) | add) / ($kept | length * (length - 1)))};

["Work", "Collector", "Its RSS", "Its time", "Its ratio to jemalloc", "95% within", "Flagged"],
["---", "---", "--:", "--:", "--:", "--:", "---"],
(group_by([.workload, .live_bytes])[] | . as $work
 | def times($gc; $turns): [$work[] | select(.gc == $gc and (.turns != null) == $turns).wall_s | log];
   def ratios($gc; $turns): [times($gc; $turns), times("jemalloc"; $turns)] | transpose | map(.[0] - .[1]);
   group_by(.gc)[] | .[0].gc as $gc
 | (ratios($gc; true) | middle) as $turns | (ratios($gc; false) | middle) as $plain
 | ["\(.[0].workload), live \(.[0].live_bytes / 1048576)M", $gc,
    "\(map(.peak_rss_bytes) | median / 1048576 | round)M",
    ((times($gc; true) | median) - (times($gc; false) | median) | percent),
    ($turns.mean - $plain.mean | percent),
    (2 * ($turns.variance + $plain.variance | sqrt) | percent | ltrimstr("+") | "±" + .),
    (if any(.[].flags[]; . == "shared-cache") then "yes" else "" end)])
| "| " + join(" | ") + " |"
