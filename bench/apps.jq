# From `gcstress summary --format json` of apps.ini to the table of gen on the apps.

def shown: . * 100 | round | tostring | ("00" + .)[(if length < 3 then -3 else 2 end):] | .[:-2] + "." + .[-2:];
def M: "\(. / 1048576 | round)M";
def ms: if . < 1 then . * 10 | round / 10 else round end | "\(.) ms";

map(select(.status == "ok")) | group_by(.workload) | map(
    (map(select(.gc_kind == "malloc")) | min_by(.wall_s)) as $malloc
    | (map(select(.gc_kind == "tracing" and .gc != "gen")) | min_by(.wall_s)) as $other
    | map(select(.gc == "gen" and .heap_spec == "3x"))[0] as $gen
    | map(select(.gc == "gen" and .heap_spec == "1.5x"))[0] as $tight
    | {$malloc, $other, $gen, speeds: [$malloc.wall_s / ($gen, $tight).wall_s, $other.wall_s / $gen.wall_s]})
| ["Workload", "Speed over the faster malloc", "In a 1.5x heap", "Speed over our best other tracing collector",
   "Peak RSS", "That malloc's", "Longest pause"],
  ["---", "--:", "--:", "--:", "--:", "--:", "--:"],
  (.[] | ["`\(.gen.workload)`", "\(.speeds[0] | shown) (\(.malloc.gc))", (.speeds[1] | shown),
          "\(.speeds[2] | shown) (`\(.other.gc)`)", (.gen, .malloc | .peak_rss_bytes | M), (.gen.pause_max_ms | ms)]),
  ["Geometric mean", (map(.speeds) | transpose[] | map(log) | add / length | exp | shown), "", "", ""]
| "| " + join(" | ") + " |"
