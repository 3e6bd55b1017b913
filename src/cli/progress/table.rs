//! A drain's plan, and its closing table.

use unicode_width::UnicodeWidthStr;

use crate::display::{Screen, words};
use crate::engine::outer::drain::{DrainReport, EpicResult, EpicStep, PlannedEpic};

const NOTHING: &str = "No epic is ready.";
const LEAST_TITLE: usize = 12;
const REASON: usize = 600;

/// One word for what became of an epic.
pub fn result(row: &EpicResult) -> &'static str {
    row.halt.as_ref().map_or("skipped", |halt| halt.name())
}

pub fn plan(plan: &[PlannedEpic], screen: Screen) -> String {
    if plan.is_empty() {
        return NOTHING.into();
    }
    let cells = |PlannedEpic { issue, epic, step }: &PlannedEpic| {
        let (open, closed) = (epic.open.len().to_string(), epic.closed.to_string());
        [issue.id.clone(), step.name().into(), open, closed, issue.title.clone()]
    };
    let mut lines = grid(["EPIC", "STEP", "OPEN", "CLOSED", "TITLE"], plan.iter().map(cells), screen);
    let unusual = plan.iter().filter(|planned| planned.step != EpicStep::Run);
    lines.extend(unusual.map(|planned| format!("{}: {}", planned.issue.id, planned.step.reason())));
    lines.push("Nothing was changed. Epics that wait for these are taken once they are ready.".into());
    lines.join("\n")
}

pub fn report(report: &DrainReport, screen: Screen) -> String {
    let stopped =
        report.stopped.as_ref().map(|(_, why)| format!("The drain stopped: {}", words::line(why, REASON)));
    if report.rows.is_empty() {
        return stopped.unwrap_or(NOTHING.into());
    }
    let cost = |dollars: f64| words::dollars(dollars).unwrap_or("-".into());
    let cells = |row @ EpicResult { issue, spent, .. }: &EpicResult| {
        let (rounds, time) = (spent.rounds.to_string(), words::time(spent.millis / 1000));
        [issue.id.clone(), result(row).into(), rounds, time, cost(spent.dollars), issue.title.clone()]
    };
    let mut lines = vec![String::new()];
    lines.extend(grid(
        ["EPIC", "RESULT", "ROUNDS", "TIME", "COST", "TITLE"],
        report.rows.iter().map(cells),
        screen,
    ));
    lines.push(String::new());
    for row in report.rows.iter().filter(|row| !row.is_finished()) {
        lines.push(format!("{}: {}", row.issue.id, words::line(&row.reason, REASON)));
        lines.extend(row.left.iter().map(|name| format!("  left: {}", words::line(name, 120))));
    }
    let merge = |row: &EpicResult| {
        let (branch, id) = (row.branch.as_ref()?, &row.issue.id);
        Some(match row.is_finished() {
            true => format!("{id}: merge it with `git merge {branch}`"),
            false => format!("{id}: the work so far is on {branch}"),
        })
    };
    lines.extend(report.rows.iter().filter_map(merge).chain(stopped));
    let finished = report.rows.iter().filter(|row| row.is_finished()).count();
    let dollars: f64 = report.rows.iter().map(|row| row.spent.dollars).sum();
    let paid = words::dollars(dollars).map(|cost| format!(" for {cost}")).unwrap_or_default();
    lines.push(format!("Finished {finished} of {}{paid}.", words::count(report.rows.len(), "epic")));
    lines.join("\n")
}

/// Aligned columns. The last is cut to fit.
fn grid<const N: usize>(
    heads: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
    screen: Screen,
) -> Vec<String> {
    let rows: Vec<_> = [heads.map(String::from)].into_iter().chain(rows).collect();
    let widths: Vec<_> =
        (0..N - 1).map(|at| rows.iter().map(|row| row[at].width()).max().unwrap_or(0) + 2).collect();
    let room = screen.columns.saturating_sub(widths.iter().sum()).max(LEAST_TITLE);
    let line = |row: &[String; N]| {
        let padded = row
            .iter()
            .zip(&widths)
            .map(|(cell, width)| format!("{cell}{}", " ".repeat(width - cell.width())));
        padded.chain([words::line(&row[N - 1], room)]).collect()
    };
    rows.iter().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_and_a_title_stays_on_its_row() {
        let rows = [["t-1", "a\nb"], ["日本-22", &"x".repeat(99)]].map(|row| row.map(String::from));
        assert_eq!(
            grid(
                ["EPIC", "TITLE"],
                rows.into_iter(),
                Screen { columns: 24, chat: false, commands_only: false }
            ),
            ["EPIC     TITLE", "t-1      a b", "日本-22  xxxxxxxxxxxxxx…"]
        );
    }
}
