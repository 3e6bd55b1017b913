# The job's summary, from the lines that ralphloop printed. It is HTML with no blank line, so no text becomes Markdown.

def text: tostring | gsub("\\s+"; " ") | .[:2000] | @html;
def row($tag): "<tr>" + (map("<\($tag)>\(. // "" | text)</\($tag)>") | join("")) + "</tr>";
def table($heads): select(length > 0) | "<table>", ($heads | row("th")), (.[] | row("td")), "</table>";
def list($title): select(length > 0) | "<p>\($title)</p><ul>", (.[] | "<li>\(text)</li>"), "</ul>";

def one_loop:
  "<h3>\(.loop.task // .loop.promise | text)</h3>",
  "<p><b>\(.ending // "paused" | text)</b>: \(.reason | text). Rounds: \(.loop.rounds). Seconds: \(.loop.seconds).</p>",
  (.loop.evidence // [] | map([.part, .by, .found]) | table(["Condition", "Checked by", "Found"])),
  (.loop.left // [] | list("Left:")),
  (.loop.weakened // [] | list("The check was weakened:"));

def backlog:
  if .epics == [] then "<p>No epic was ready.</p>"
  else .epics | map([.id, .title, .result, .reason]) | table(["Epic", "Title", "Result", "Why"]) end,
  (.stopped // empty | "<p>It stopped early: \(text).</p>");

[inputs] as $lines
| [$lines[] | fromjson? | objects | select(.event | IN("ended", "paused", "drained"))] as $events
| "<h2>ralphloop: \($ending)</h2>",
  ($events[] | select(.event == "drained") | backlog),
  ($events[] | select(.event != "drained") | one_loop),
  (select($events == []) | $lines[-10:] | map(select(. != "")) | list("It ended early, and printed:")),
  ""
