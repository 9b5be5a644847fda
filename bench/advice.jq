# From the advice and real runs of advice.sh to its table. The winner on the program is chosen as
# advise chooses: of the collectors that meet the goals, the one that is paused least.

def tenths: . * 10 | round / 10;
def share: .gc_time_s / .wall_s;
def figures: "\(.wait_ms | tenths) ms, \(share * 100 | tenths)%";

map(. as {$goals, $choice}
    | (.real | map(select(.status == "ok" and .wait_ms <= $goals.max_pause_ms and share <= $goals.max_overhead))) as $fit
    | . + {picked: (.real | map(select(.gc == $choice.collector))[0]), winner: ($fit | min_by(share)),
           holds: ($fit | any(.gc == $choice.collector))})
| "| Program | Pause goal | Advice | Its replay | The program on it | Meets the goals | Winner on the program |",
  "|---|---|---|---|---|---|---|",
  (.[] | "| " + ([.program, "\(.goals.max_pause_ms) ms"] + if .choice then
      ["\(.choice.collector), \(.choice.heap_bytes / 1048576)M",
       "\(.choice.longest_wait_ms | tenths) ms, \(.choice.overhead * 100 | tenths)%",
       (.picked | if .status == "ok" then figures else .status end), (if .holds then "yes" else "no" end),
       (.winner | if . then "\(.gc): \(figures)" else "none" end)]
    else [.outcome, "", "", "", ""] end | join(" | ")) + " |"), "",
  (map(select(.choice)) | "Of \(length) pieces of advice, \(map(select(.holds)) | length) met the goals on the program, and \(map(select(.winner.gc == .choice.collector)) | length) named the winner.")
