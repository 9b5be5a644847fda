# From the pairs of traces of replay.sh to its table. Both are measured from the columns of trace.csv,
# and not by the code that turns a trace into a replay.

def rows: split("\n") | map(select(length > 0) | split(",")) | .[0] as $names | .[1:]
    | map([$names, map(tonumber? // (if . == "" then null else . end))] | transpose | map({(.[0]): .[1]}) | add);
def mean: if length > 0 then add / length else null end;
def is_major: .event | IN("full", "remark");

# The least heap in use from each major collection up to the next.
def troughs: reduce .[] as $row ([]; if $row | is_major then . + [$row.heap_used_bytes]
    elif length > 0 then .[-1] |= ([., $row.heap_used_bytes] | min) else . end);

def measures: map(select(.event | IN("minor", "mixed", "full", "remark"))) | {
    allocated: (map(.allocated_bytes) | add), live: (troughs | mean),
    promoted: (map(.promoted_bytes) | add), collections: length, majors: (map(select(is_major)) | length)};

# A replay starts at its trace's first collection.
def from_first_collection: map(select(.event != "sample")) | .[1:];

def targets: {allocated: 10, live: 15, promoted: 25, collections: 25};
def error($name): if .was[$name] and .is[$name] and .was[$name] > 0 then (.is[$name] / .was[$name] - 1) * 100 else null end;
def cell($name): error($name) as $error
    | if $error == null then "n/a"
      else "\(if $error >= 0.5 then "+" else "" end)\($error | round + 0)%" | if ($error | fabs) > targets[$name] then "**\(.)**" else . end end
    + " of \(.was[$name] | if . == null then "none" elif $name == "collections" then . else "\(. / 1048576 | round)M" end)";

map({program, gc, was: (.recorded | rows | from_first_collection | measures), is: (.replayed | rows | measures)})
| "| Program | Collector | Allocated | Live size | Promoted | Collections | Major ones |", "|---|---|---|---|---|---|---|",
  (.[] | "| " + ([.program, .gc, cell(targets | keys_unsorted[]), "\(.is.majors) for \(.was.majors)"] | join(" | ")) + " |"), "",
  ((targets | keys_unsorted[]) as $name | map(error($name) | values | fabs)
    | "\($name): within \(targets[$name])% in \(map(select(. <= targets[$name])) | length) of \(length)")
