# From `gcstress summary --format json` of speed.ini to the table of gen's targets.

def geomean: if length == 0 or any(. == null) then null else map(log) | add / length | exp end;
def over($a; $b): if $a == null or $b == null then null else $a / $b end;
def shown: if . == null then "n/a" else (. * 100 | round | tostring | ("00" + .)[(if length < 3 then -3 else 2 end):] | .[:-2] + "." + .[-2:]) end;

def M: 1048576;
def paper($live; $deaths): (.workload | split(":")[0]) == "paper" and .live_bytes == $live * M and .workload_options.deaths == $deaths;
def A: paper(0; "oldest");
def B: paper(64; "oldest") and .heap_spec != "1.3x";
def other_heaps: "52M", "60M", "70M", "76M";
def one($gc): .gc == $gc and .threads == 1;
def two($gc): .gc == $gc and .threads == 2;

map(select(.status == "ok")) as $ok
| def best(which; measure): [$ok[] | select(which) | measure] | min;
  def ratios(first; second; measure):
      ["array", "list", "treemap"] | map(. as $s
          | over(best(.structure == $s and first; measure); best(.structure == $s and second; measure)));
  def row($name; $ratios; $sense; $target):
      ($ratios | geomean) as $mean
      | [$name, ($ratios | if length == 1 then "", "", "" else .[] | shown end),
         ($mean | shown),
         (if $target then "\($sense) \($target)" else "" end),
         (if $target == null then "" elif $mean == null then "not measured"
          elif ($sense == "≥" and $mean >= $target) or ($sense == "≤" and $mean <= $target) then "met" else "MISSED" end)];
  def lead($name; case; rival; $target): row($name; ratios(case and rival; case and one("gen"); .wall_s); "≥"; $target);
  def behind(case): over(best(case and .gc == "gen"; .wall_s); best(case and .gc != "gen"; .wall_s));
  def scaling($name; case; $gc; $target): row($name; ratios(case and one($gc); case and two($gc); .wall_s); "≥"; $target);

  ["Ratio", "array", "list", "treemap", "Mean", "Target", ""],
  ["---", "--:", "--:", "--:", "--:", "--:", "---"],
  lead("A: speed-up over mimalloc"; A; one("mimalloc"); 1.5),
  lead("A: over jemalloc"; A; one("jemalloc"); 1.7),
  lead("A: over Boehm"; A; one("boehm"); 2.5),
  lead("A: over the best HotSpot collector"; A; .runtime == "jvm"; 2),
  scaling("A: 2 threads over 1"; A; "gen"; 1.8),
  scaling("A: 2 threads over 1, for the floor"; A; "floor"; null),
  row("A: time over the floor"; ratios(A and one("gen"); A and one("floor"); .wall_s); "≤"; 1.15),
  lead("B: speed-up over mimalloc"; B; one("mimalloc"); 1.5),
  lead("B: over jemalloc"; B; one("jemalloc"); 1.7),
  lead("B: over Boehm"; B; one("boehm"); 3),
  lead("B: over the best HotSpot collector"; B; .runtime == "jvm"; 2.5),
  scaling("B: 2 threads over 1"; B; "gen"; 1.7),
  row("B: longest pause over Boehm's"; ratios(B and one("gen"); B and one("boehm"); .pause_max_ms); "≤"; 0.5),
  row("B: time in a 1.3x heap over 192M"; ratios(.heap_spec == "1.3x"; B and one("gen"); .wall_s); ""; null),
  lead("B, random deaths: speed-up over mimalloc"; paper(64; "random"); one("mimalloc"); 1),
  row("B, ten times the size: time per object"; ratios(paper(640; "oldest"); B and one("gen"); .ns_per_object); "≤"; 1.3),
  (("gcbench", "handoff", "mutate", "fragment", "large") as $workload
      | row("\($workload): time over the best other tracing collector";
          [behind(.workload == $workload and (.heap_spec | IN(other_heaps) | not))]; "≤"; 1.1)),
  row("gcbench: the same, as a mean over four other heaps";
      [[other_heaps as $heap | behind(.workload == "gcbench" and .heap_spec == $heap)] | geomean]; ""; null)
| "| " + join(" | ") + " |"
