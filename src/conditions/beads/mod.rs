//! Asks the `bd` issue tracker about epics, with commands that 0.62 and 1.x both accept.

mod bd;
mod graph;

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};

use bd::{BdClient, TIME_LIMIT};
use graph::IssueGraph;

const MAX_ID: usize = 128;
/// The most bytes in an actor's name or a reason.
const MAX_TEXT: usize = 4 << 10;

/// One issue.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Issue {
    /// Its full id.
    pub id: String,
    /// Its title, as its author wrote it.
    pub title: String,
    /// Its stored status. One that waits for another issue is still `open`.
    pub status: String,
}

impl std::fmt::Display for Issue {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} {} ({})", self.id, self.title, self.status)
    }
}

/// What is left of an epic. A childless one has nothing open and nothing closed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Epic {
    /// Its full id.
    pub id: String,
    /// Every descendant that is not closed.
    pub open: Vec<Issue>,
    /// Those that can be worked now: begun ones first, then by priority, then the oldest.
    pub ready: Vec<Issue>,
    /// How many descendants are closed.
    pub closed: usize,
    /// Something is open, but all of it is blocked or deferred.
    pub stuck: bool,
}

/// Reads an epic, named by its full or shortened id, in one to three calls whatever its size.
pub fn survey(root: &Path, id: &str, cancelled: &mut dyn FnMut() -> bool) -> Result<Epic> {
    survey_within(root, id, TIME_LIMIT, cancelled)
}

/// As [`survey`], for a user who lets a check take less than the usual minute for each call.
pub fn survey_within(
    root: &Path,
    id: &str,
    limit: Duration,
    cancelled: &mut dyn FnMut() -> bool,
) -> Result<Epic> {
    check_id(id)?;
    let mut bd = BdClient { root, limit: limit.min(TIME_LIMIT), cancelled };
    let rows = bd.everything()?;
    let graph = IssueGraph::new(&rows);
    let id = if graph.has(id) { id.to_owned() } else { bd.show(id)?.id };
    ensure!(graph.has(&id), "`bd list` does not show {id}, so its issues cannot be counted");
    let unfinished = graph.descendants(&id).iter().any(|row| !row.is_closed());
    let blocked = if unfinished { bd.rows(&["blocked"])? } else { Vec::new() };
    Ok(graph.epic(&id, &blocked, jiff::Timestamp::now()))
}

/// The epics that can be started, in `bd`'s order, less those inside another ready or claimed epic.
pub fn ready_epics(root: &Path) -> Result<Vec<Issue>> {
    let mut bd = BdClient { root, limit: TIME_LIMIT, cancelled: &mut || false };
    let ready = bd.rows(&["ready", "--type=epic", "--limit=0"])?;
    if ready.is_empty() {
        return Ok(Vec::new());
    }
    Ok(IssueGraph::new(&bd.everything()?).outermost(&ready))
}

/// Takes an issue for `actor`. False if it is closed or someone else has it.
pub fn claim(root: &Path, id: &str, actor: &str) -> Result<bool> {
    check_id(id)?;
    check_text("an actor's name", actor)?;
    let mut bd = BdClient { root, limit: TIME_LIMIT, cancelled: &mut || false };
    // bd 0.62 would reopen a closed issue, and refuses a repeated claim.
    let settled = |row: bd::IssueRow| match row.assignee.filter(|name| !name.is_empty()) {
        _ if row.status == "closed" => Some(false),
        Some(name) if name != actor => Some(false),
        Some(_) if row.status == "in_progress" => Some(true),
        _ => None,
    };
    if let Some(ours) = settled(bd.show(id)?) {
        return Ok(ours);
    }
    match bd.call(&["update", id, "--claim", &format!("--actor={actor}")]) {
        Ok(_) => Ok(true),
        // Each version of bd reports a lost race in other words, so the issue is read again to see who has it.
        Err(cause) => bd.show(id).ok().and_then(settled).ok_or(cause),
    }
}

/// Gives back an issue that `actor` has claimed. False if it is closed or is not theirs.
pub fn release(root: &Path, id: &str, actor: &str) -> Result<bool> {
    check_id(id)?;
    let mut bd = BdClient { root, limit: TIME_LIMIT, cancelled: &mut || false };
    // From 1.2.1, bd lets only the actor that claimed an issue change whose it is.
    let (row, by) = (bd.show(id)?, format!("--actor={actor}"));
    match row.status.as_str() {
        "closed" => return Ok(false),
        _ if row.assignee.as_deref() != Some(actor) => return Ok(false),
        "in_progress" => bd.call(&["update", id, "--assignee=", "--status=open", &by])?,
        // Someone deferred or blocked it on purpose, so its status is left alone.
        _ => bd.call(&["update", id, "--assignee=", &by])?,
    };
    Ok(true)
}

/// Closes an issue. `bd` refuses while it has unclosed children or waits for another.
pub fn close(root: &Path, id: &str, reason: &str) -> Result<()> {
    close_with(root, id, reason, &[])
}

/// Closes an issue that `actor` has claimed, which from bd 1.2.1 nobody else may do.
pub fn close_as(root: &Path, id: &str, actor: &str, reason: &str) -> Result<()> {
    close_with(root, id, reason, &[&format!("--actor={actor}")])
}

fn close_with(root: &Path, id: &str, reason: &str, flags: &[&str]) -> Result<()> {
    check_id(id)?;
    check_text("a reason", reason)?;
    BdClient { root, limit: TIME_LIMIT, cancelled: &mut || false }
        .call(&[&["close", id, &format!("--reason={reason}")], flags].concat())
        .map(drop)
}

/// Refuses anything but an id, so that `bd` can never read it as a flag.
fn check_id(id: &str) -> Result<()> {
    ensure!(id.len() <= MAX_ID, "an issue id is at most {MAX_ID} bytes long");
    ensure!(
        id.starts_with(char::is_alphanumeric) && id.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c)),
        "{id:?} is not an issue id: one looks like bd-a3f8"
    );
    Ok(())
}

fn check_text(what: &str, text: &str) -> Result<()> {
    ensure!(!text.trim().is_empty(), "{what} cannot be empty");
    ensure!(text.len() <= MAX_TEXT, "{what} is at most {}", crate::text::size(MAX_TEXT as u64));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_id_is_an_id() {
        for id in ["bd-a3f8", "a3f8", "my_app-5cw.6.1"] {
            assert!(check_id(id).is_ok(), "{id}");
        }
        for id in ["", "-h", "--db=x", "a b", "a,b", "a\n", "../a", "$(a)", &"a".repeat(129)] {
            let error = survey(Path::new("."), id, &mut || false).unwrap_err().to_string();
            assert!(error.contains("an issue id"), "{id:?}: {error}");
        }
    }

    #[test]
    fn text_for_bd_is_bounded() {
        let root = Path::new(".");
        assert_eq!(claim(root, "a", " ").unwrap_err().to_string(), "an actor's name cannot be empty");
        assert_eq!(close(root, "a", &"x".repeat(4097)).unwrap_err().to_string(), "a reason is at most 4 KiB");
    }
}
