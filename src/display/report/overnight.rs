//! Short lines on branches, climbs, restores, and loops that share their files.

use crate::display::{Screen, words};
use crate::store::RestoreOutcome;
use crate::store::record::Record;

const NAMED: usize = 10;

/// The first few files, and how many more there are.
pub(super) fn named(files: &[String]) -> String {
    let more = (files.len() > NAMED).then(|| format!("and {} more", files.len() - NAMED));
    let names = files.iter().take(NAMED).map(|name| words::line(name, 120)).chain(more);
    names.reduce(|all, name| format!("{all}, {name}")).unwrap_or("no files".into())
}

/// What an ended loop leaves: its best number, and its branch.
pub fn results(record: &Record) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(climb) = record.order.conditions.climb()
        && let Some(start) = climb.state.start
    {
        let best = climb.show(climb.state.best);
        lines.push(match climb.state.best_round {
            _ if climb.state.best_snapshot.is_none() => format!("Best: {best}, as at the start"),
            0 => format!("Best: {best}, from {}", climb.show(start)),
            round => format!("Best: {best} in round {round}, from {}", climb.show(start)),
        });
    }
    let Some(worktree) = &record.order.worktree else { return lines };
    let (branch, folder) = (&worktree.branch, worktree.top.file_name().unwrap_or_default().display());
    match (&worktree.fault, &worktree.commit) {
        (Some(fault), _) => {
            lines.push(format!("The work is in {}, not committed: {fault}", crate::text::path(&worktree.top)))
        }
        (None, Some(_)) => lines.push(format!("Merge it with `git merge {branch}`")),
        (None, None) if worktree.exists() => lines.push(format!("Nothing new is on {branch}")),
        (None, None) => {}
    }
    if !worktree.ignored.is_empty() {
        lines.push(format!("Ignored by git, so only in the worktree: {}", named(&worktree.ignored)));
    }
    // A resumed loop needs its worktree.
    if worktree.exists()
        && worktree.fault.is_none()
        && !record.end.as_ref().is_some_and(|end| end.is_resumable())
    {
        lines.push(format!("Tidy up with `git worktree remove {folder}`"));
    }
    lines
}

/// The user's warning that other loops work on the same files.
pub fn sharing(record: &Record) -> Option<String> {
    let others = record.neighbours.join(", ");
    (!others.is_empty()).then(|| {
        format!(
            "Another loop ({others}) works on the same files, so each may undo the other's work. \
             `ralphloop run --worktree` keeps loops apart."
        )
    })
}

/// The agent's.
pub fn company(record: &Record) -> Option<String> {
    let warning = "Another agent is at work in this folder. Leave alone the changes that are not yours.";
    (!record.neighbours.is_empty()).then(|| warning.into())
}

pub fn restored(RestoreOutcome { round, files, elsewhere }: &RestoreOutcome, screen: Screen) -> String {
    let when = match round {
        None => "before the last restore".into(),
        Some(0) => "at the start".into(),
        Some(number) => format!("after round {number}"),
    };
    let place = elsewhere.as_ref().map(|top| format!(" in {}", crate::text::path(top))).unwrap_or_default();
    let way_back = match round {
        Some(_) => "`ralphloop restore --undo` gives back what was there.",
        None => {
            "What was there is saved. Each further `--undo` goes to the next saved state, and the last to that one."
        }
    };
    let lines = [
        Some(format!("The files{place} are as they were {when}.")),
        Some(format!("Changed: {}", named(&files.changed))),
        (!files.spared.is_empty())
            .then(|| format!("Left alone, as ignored or too large: {}", named(&files.spared))),
        (!files.changed.is_empty()).then(|| way_back.into()),
    ];
    let lines =
        lines.iter().flatten().map(|line| words::fill(&words::visible(line), screen.columns, "", "  "));
    lines.collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_of_files_is_cut_and_counted() {
        assert!(named(&vec!["a\nb".into(); 12]).ends_with("a b, a b, and 2 more"));
        assert_eq!(named(&[]), "no files");
    }
}
