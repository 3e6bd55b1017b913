//! Works out from one listing what lies under an epic, and what of it can be worked.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;

use super::bd::IssueRow;
use super::{Epic, Issue};

type Edges<'a> = HashMap<&'a str, Vec<&'a str>>;

pub struct IssueGraph<'a> {
    rows: &'a [IssueRow],
    parents: Edges<'a>,
    children: Edges<'a>,
}

impl<'a> IssueGraph<'a> {
    pub fn new(rows: &'a [IssueRow]) -> Self {
        let mut graph = Self { rows, parents: Edges::new(), children: Edges::new() };
        for row in rows {
            let parents = parents(row);
            for parent in &parents {
                graph.children.entry(parent).or_default().push(&row.id);
            }
            graph.parents.insert(&row.id, parents);
        }
        graph
    }

    pub fn has(&self, id: &str) -> bool {
        self.parents.contains_key(id)
    }

    pub fn descendants(&self, id: &str) -> Vec<&'a IssueRow> {
        let below = reach(&self.children, [id]);
        self.rows.iter().filter(|row| row.id != id && below.contains(row.id.as_str())).collect()
    }

    /// `blocked` is `bd`'s own list of the issues that wait for another.
    pub fn epic(&self, id: &str, blocked: &[IssueRow], now: Timestamp) -> Epic {
        let (closed, mut open): (Vec<_>, Vec<_>) =
            self.descendants(id).into_iter().partition(|row| row.is_closed());
        open.sort_by_cached_key(|row| {
            (row.status != "in_progress", row.priority, time(&row.created_at), row.id.len(), &row.id)
        });

        // An issue cannot be worked if an ancestor is on hold, or if a descendant is still open.
        let holds = self.rows.iter().filter(|row| is_held(row, now)).chain(blocked);
        let mut held: HashSet<_> = holds.filter(|row| !row.is_closed()).map(|row| row.id.as_str()).collect();
        held.extend(reach(&self.children, held.iter().copied()));
        let waiting = reach(&self.parents, open.iter().map(|row| row.id.as_str()));
        let free = |row: &&&IssueRow| !held.contains(row.id.as_str()) && !waiting.contains(row.id.as_str());

        let ready = open.iter().filter(free).filter(|row| matches!(&*row.status, "open" | "in_progress"));
        Epic {
            id: id.into(),
            ready: ready.map(|row| row.issue()).collect(),
            stuck: !open.is_empty() && !open.iter().any(|row| free(&row)),
            open: open.iter().map(|row| row.issue()).collect(),
            closed: closed.len(),
        }
    }

    /// Those of `ready` that are not part of another of them, or of an epic that someone is working through.
    pub fn outermost(&self, ready: &[IssueRow]) -> Vec<Issue> {
        let claimed =
            |row: &&IssueRow| row.is_a("epic") && row.status == "in_progress" && row.assignee.is_some();
        let outer = ready.iter().chain(self.rows.iter().filter(claimed));
        let inner = reach(&self.children, outer.map(|row| row.id.as_str()));
        ready.iter().filter(|row| !inner.contains(row.id.as_str())).map(IssueRow::issue).collect()
    }
}

/// An issue can have several parents. With none on record, `bd` takes `a.1` for a child of `a`.
fn parents(row: &IssueRow) -> Vec<&str> {
    let links = row.dependencies.iter().flatten().filter(|link| link.kind.as_deref() == Some("parent-child"));
    let mut parents: Vec<_> = links.filter_map(|link| link.depends_on_id.as_deref()).collect();
    if parents.is_empty() {
        parents.extend(row.parent.as_deref().or_else(|| Some(row.id.rsplit_once('.')?.0)));
    }
    parents
}

/// Whether the issue is on hold. A gate always is, since only an outside event opens it.
fn is_held(row: &IssueRow, now: Timestamp) -> bool {
    matches!(&*row.status, "blocked" | "deferred") || row.is_a("gate") || time(&row.defer_until) > Some(now)
}

fn time(text: &Option<String>) -> Option<Timestamp> {
    text.as_ref()?.parse().ok()
}

/// All that is one or more edges away from `starts`.
fn reach<'a, 'b>(edges: &Edges<'a>, starts: impl IntoIterator<Item = &'b str>) -> HashSet<&'a str> {
    let mut next: Vec<&str> = starts.into_iter().filter_map(|id| edges.get(id)).flatten().copied().collect();
    let mut seen = HashSet::new();
    while let Some(id) = next.pop() {
        if seen.insert(id) {
            next.extend(edges.get(id).into_iter().flatten());
        }
    }
    seen
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Rows from `id status key=value…` separated by commas; `in=ID` adds a parent.
    fn rows(text: &str) -> Vec<IssueRow> {
        let row = |line: &str| {
            let words: Vec<_> = line.split_whitespace().collect();
            let (mut row, mut links) = (json!({ "id": words[0], "status": words[1] }), Vec::new());
            for (key, value) in words.iter().filter_map(|word| word.split_once('=')) {
                match key {
                    "in" => links.push(json!({ "depends_on_id": value, "type": "parent-child" })),
                    _ => row[key] = value.parse::<i64>().map_or(value.into(), Into::into),
                }
            }
            row["dependencies"] = links.into();
            serde_json::from_value(row).unwrap()
        };
        text.split_terminator(',').map(row).collect()
    }

    fn ids(issues: &[Issue]) -> String {
        issues.iter().map(|issue| issue.id.as_str()).collect::<Vec<_>>().join(" ")
    }

    /// `open | ready | closed | stuck` of the epic `e`.
    fn summary(all: &str, blocked: &str) -> String {
        let epic =
            IssueGraph::new(&rows(all)).epic("e", &rows(blocked), "2030-01-01T00:00:00Z".parse().unwrap());
        format!("{} | {} | {} | {}", ids(&epic.open), ids(&epic.ready), epic.closed, epic.stuck)
    }

    #[test]
    fn membership_follows_links_to_any_depth() {
        for (all, expected) in [
            ("e open, x open", " |  | 0 | false"),
            ("e open, e.1 closed, e.1.1 open", "e.1.1 | e.1.1 | 1 | false"),
            ("e open, e.1 open in=x, a open in=x in=e, b open parent=e", "a b | a b | 0 | false"),
            ("e open in=b, a closed in=e, b closed in=a", " |  | 2 | false"),
            ("e open, a open in=e in=b, b open in=a", "a b |  | 0 | true"),
        ] {
            assert_eq!(summary(all, ""), expected, "{all}");
        }
    }

    #[test]
    fn it_is_stuck_only_when_nothing_can_move() {
        for (all, blocked, expected) in [
            ("e.1 open, e.1.1 closed", "", "e.1 | e.1 | 1 | false"),
            ("e.1 open, e.1.1 deferred", "", "e.1 e.1.1 |  | 0 | true"),
            ("e.1 open, e.1.1 open", "e.1 open", "e.1 e.1.1 |  | 0 | true"),
            ("e.1 blocked, e.2 open issue_type=gate", "", "e.1 e.2 |  | 0 | true"),
            ("e deferred, e.1 open", "", "e.1 |  | 0 | true"),
            ("e.1 open defer_until=2031-01-01T00:00:00Z", "", "e.1 |  | 0 | true"),
            ("e.1 open defer_until=2029-01-01T00:00:00Z", "", "e.1 | e.1 | 0 | false"),
            ("e.1 pinned", "", "e.1 |  | 0 | false"),
            ("e.1 open, e.2 open", "e.1 open", "e.1 e.2 | e.2 | 0 | false"),
        ] {
            assert_eq!(summary(all, blocked), expected, "{all}");
        }
    }

    #[test]
    fn begun_work_comes_first_then_priority_then_order() {
        let all =
            "e.10 open priority=2, e.9 open priority=2, e.3 open priority=0, e.4 in_progress priority=4";
        assert!(summary(all, "").contains("| e.4 e.3 e.9 e.10 |"));
    }

    #[test]
    fn an_epic_inside_a_ready_or_claimed_one_is_not_offered() {
        let all = rows(
            "a open, a.1 closed, a.1.1 open, b in_progress issue_type=epic assignee=x, b.1 open, \
             c in_progress issue_type=epic, c.1 open",
        );
        assert_eq!(
            ids(&IssueGraph::new(&all).outermost(&rows("c.1 open, a.1.1 open, b.1 open, a open"))),
            "c.1 a"
        );
    }
}
