//! The banner of an ending.

use super::standing::trend;
use super::{hint, rewritten, spent, status, task, verdict};
use crate::display::panel::{DOUBLE, Panel};
use crate::display::{Screen, report, words};
use crate::rules::{Caveat, CheckStatus, Ending};
use crate::store::record::Record;

/// The evidence for an ending, and all that the user should weigh with it.
fn standing_behind(panel: &mut Panel, record: &Record) {
    let progress = &record.progress;
    record.evidence().iter().for_each(|evidence| panel.add(&evidence.to_string(), 40));
    progress.weakenings().for_each(|change| panel.add(&format!("Weakened: {change}"), 4));
    let remarks = progress.all_caveats().filter(|caveat| matches!(caveat, Caveat::Remark(_)));
    remarks
        .map(ToString::to_string)
        .chain(rewritten(record))
        .for_each(|text| panel.add(&format!("Note: {text}"), 4));
    let sites = &record.order.sites;
    if let Some(top) = sites.current.as_ref().filter(|top| top.join(".git").is_file()) {
        panel.add(&format!("Worktree: {}", crate::text::path(top)), 4);
    }
    if let Some((best, last)) = progress.best_round().zip(progress.rounds.last())
        && last.is_worse_than(best)
        && !last.taken_back
        // A pass that is in doubt may still be the better work.
        && (last.check != CheckStatus::Passed || best.check == CheckStatus::Passed)
        && let Some(verdict) = verdict(record, best)
    {
        panel.add(
            &format!(
                "Round {} was better ({verdict}). `ralphloop restore --best` goes back to it",
                best.number
            ),
            3,
        );
    }
}

/// How a loop ended.
pub fn closing(record: &Record, screen: Screen) -> String {
    let Some(end) = &record.end else { return status(record, screen) };
    let mark = match end.ending {
        Ending::Proven => '✅',
        Ending::Claimed => '🟡',
        Ending::Limit => '⌛',
        Ending::Stalled => '🐌',
        Ending::Blocked => '✋',
        Ending::Cancelled => '🛑',
        Ending::Error => '❌',
    };
    let mut panel = Panel::new(screen, &format!("{mark} RALPH LOOP ENDED: {}", end.ending.name()));
    panel.add(&format!("Task: {}", words::line(task(record), 200)), 2);
    panel.add(
        &format!("{}: {}", if end.ending == Ending::Blocked { "Needs you" } else { "Why" }, end.reason),
        40,
    );
    if let Some(trend) = trend(record) {
        panel.add(&format!("Check: {trend} ({})", record.order.conditions.label().unwrap_or_default()), 4);
    }
    if end.ending != Ending::Cancelled {
        standing_behind(&mut panel, record);
    }
    if !matches!(end.ending, Ending::Proven | Ending::Cancelled)
        && let Some(finding) = record.progress.finding()
    {
        finding.left.iter().for_each(|name| panel.add(&format!("Left: {name}"), 2));
        let unnamed = finding.failures.unwrap_or(0).saturating_sub(finding.left.len() as u32);
        if unnamed > 0 && !finding.left.is_empty() {
            panel.add(&format!("Left: {unnamed} more"), 1);
        }
    }
    panel.add(&format!("Spent: {}", spent(record)), 2);
    match &record.progress.changed {
        Some((0, _)) => panel.add("Changed: no files", 1),
        Some((count, names)) => {
            panel.add(&format!("Changed: {}: {}", words::count(*count, "file"), names.join(", ")), 3)
        }
        None => {}
    }
    report::results(record).iter().for_each(|line| panel.add(line, 6));
    if end.ending == Ending::Blocked && screen.chat && !screen.commands_only {
        panel.add("Answer, and add \"resume ralph\"", 2);
    } else if end.is_resumable() {
        panel.add(&hint(screen, record, "resume"), 2);
    }
    panel.draw(DOUBLE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remark_is_listed_beside_a_proof() {
        let mut record = Record::default();
        record.progress.caveats.push(Caveat::Remark("test_a was edited".into()));
        record.finish(Ending::Proven, "the check passed".into());
        let banner = closing(&record, Screen { columns: 80, chat: true, commands_only: false });
        assert!(banner.contains("ENDED: proven") && banner.contains("Note: test_a was edited"), "{banner}");
    }
}
