//! The banners that the user sees when a loop starts, goes round, changes and ends.

use super::panel::{DOUBLE, Panel, SINGLE};
use super::{Screen, words};
use crate::engine::{Change, Done};
use crate::rules::{Advice, Ending, Goal, Outcome, Round, Spent};
use crate::store::record::{Origin, Record, UNCHECKABLE};

/// A command is shown whole, so that the user knows what will run.
const WHOLE: usize = 4096;

/// The banner for what was just done.
pub fn of(done: &Done, screen: Screen) -> String {
    let record = &done.record;
    match &done.change {
        Change::Started(notes) => opening("🔄 RALPH LOOP ACTIVE", record, notes, screen),
        Change::Resumed => opening("🔄 RALPH LOOP RESUMED", record, &[], screen),
        Change::Amended { .. } if record.paused => {
            opening("💤 RALPH LOOP UPDATED, STILL PAUSED", record, &[], screen)
        }
        Change::Amended { condition: true } => {
            opening("🔄 RALPH LOOP: CONDITION CHANGED", record, &[], screen)
        }
        Change::Amended { condition: false } => opening("🔄 RALPH LOOP UPDATED", record, &[], screen),
        Change::Continued(advice) => round(record, *advice, screen),
        Change::Paused | Change::Kept => status(record, screen),
        Change::Declined => {
            "ralphloop: the agent took that for no order, so no loop runs. Say \"ralph it\" to loop on it."
                .into()
        }
        Change::Ended => closing(record, screen),
    }
}

/// How to ask for something, in a chat or at a terminal.
fn hint(screen: Screen, record: &Record, verb: &str) -> String {
    match verb {
        "resume" if record.origin == Origin::Run && !screen.chat => {
            "Run `ralphloop run --resume` to go on".into()
        }
        "cancel" if record.origin == Origin::Run && record.host == Some(std::process::id()) => {
            "Ctrl-C pauses it".into()
        }
        "cancel" if screen.chat && screen.commands_only => "Type /cancel-ralph to cancel".into(),
        "cancel" if screen.chat => "Say \"stop ralph\" to cancel".into(),
        _ if screen.chat && !screen.commands_only => format!("Say \"{verb} ralph\" to {verb}"),
        _ => format!("Run `ralphloop {verb}` to {verb}"),
    }
}

pub fn task(record: &Record) -> &str {
    record.task.as_deref().unwrap_or("the work at hand")
}

/// "3/50", or "3" with no limit.
pub fn position(record: &Record) -> String {
    match record.state.limits.iterations {
        0 => record.state.iteration.to_string(),
        most => format!("{}/{most}", record.state.iteration),
    }
}

fn condition(panel: &mut Panel, record: &Record) {
    let label = record.check_label();
    let words = words::line(record.promise(), 160);
    let plain = record.promise() == crate::rules::DEFAULT_PROMISE;
    let text = match (record.state.goal, &label) {
        (Goal::Passes, _) => format!("{} passes are done", record.state.limits.iterations),
        (Goal::Epic, Some(label)) => format!("every issue is closed ({label})"),
        (Goal::Checklist, Some(label)) if plain => format!("every item is ticked ({label})"),
        (_, Some(label)) if plain => format!("the check passes ({label})"),
        (_, Some(label)) if words.contains(label) => words,
        (_, Some(label)) => format!("{words} ({label})"),
        (_, None) if plain => "the agent says it is done".into(),
        (_, None) => words,
    };
    panel.add(&format!("Stop when: {text}"), WHOLE);
    match (record.check.doubt.as_deref(), &label) {
        _ if record.state.goal == Goal::Passes => {}
        _ if record.is_edited() => {
            panel.add("Check: the condition was changed in the state file, so it cannot be proven", 3)
        }
        (Some(why), Some(_)) => panel.add(&format!("The agent's word is taken for the rest: {why}"), 4),
        (None | Some(UNCHECKABLE), None) => panel.add("Check: none; the agent's word is taken", 2),
        (Some(why), None) => panel.add(&format!("Check: none ({why}); the agent's word is taken"), 4),

        (None, Some(_)) => {}
    }
}

fn limits(record: &Record) -> String {
    let (limits, state) = (record.state.limits, &record.state);
    let rounds = words::count(limits.iterations, "round");
    let parts = [
        (limits.iterations > 0).then(|| match state.goal {
            Goal::Epic => format!("{rounds} without progress"),
            _ if state.agent_sets_limit => format!("the agent sets it, up to {rounds}"),
            _ => rounds,
        }),
        (limits.seconds > 0).then(|| match record.deadline {
            Some(deadline) => format!("until {}", words::local(deadline, "%H:%M")),
            None => words::time(limits.seconds),
        }),
        (limits.tokens > 0).then(|| words::tokens(limits.tokens)),
        words::dollars(limits.dollars),
    ];
    Some(parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
        .filter(|all| !all.is_empty())
        .unwrap_or("none".into())
}

/// Rounds, time, tokens and money.
pub fn spent(record: &Record) -> String {
    let spent = record.state.spent;
    [vec![words::count(spent.rounds, "round")], costs(spent)].concat().join(", ")
}

/// Time, and any tokens and money.
pub fn costs(spent: Spent) -> Vec<String> {
    let tokens = (spent.tokens > 0).then(|| words::tokens(spent.tokens));
    [words::time(spent.millis / 1000)]
        .into_iter()
        .chain(tokens)
        .chain(words::dollars(spent.dollars))
        .collect()
}

/// What the check said in one round; nothing if none ran.
pub fn verdict(record: &Record, round: &Round) -> Option<String> {
    let items = matches!(record.state.goal, Goal::Epic | Goal::Checklist) && !round.named;
    Some(match (round.check, round.failures) {
        (Outcome::Unchecked, _) => return None,
        (Outcome::Broken, _) => "could not run".into(),
        (Outcome::Passed, _) if round.weakened => "passing, but weakened".into(),
        (Outcome::Passed, _) => if items { "all done" } else { "passing" }.into(),
        (Outcome::Failed, Some(count @ 1..)) => format!("{count} {}", if items { "open" } else { "failing" }),
        (Outcome::Failed, _) => "failing".into(),
    })
}

/// The latest result, and the count before it if that differs.
pub fn standing(record: &Record) -> Option<String> {
    let mut checked = record.state.rounds.iter().rev().filter(|round| round.check != Outcome::Unchecked);
    let last = checked.next()?;
    let before = checked.next().and_then(|round| round.failures).filter(|&was| Some(was) != last.failures);
    Some(verdict(record, last)? + &before.map(|was| format!(" (was {was})")).unwrap_or_default())
}

/// "7 → 2 → passing", with the middle left out of a long run.
fn trend(record: &Record) -> Option<String> {
    let mut steps: Vec<_> = record.state.rounds.iter().filter_map(|round| verdict(record, round)).collect();
    steps.dedup();
    if steps.len() > 4 {
        steps.splice(1..steps.len() - 2, ["…".into()]);
    }
    Some(steps.join(" → ")).filter(|trend| !trend.is_empty())
}

fn opening(title: &str, record: &Record, notes: &[String], screen: Screen) -> String {
    let mut panel = Panel::new(screen, title);
    panel.add(&format!("Task: {}", words::line(task(record), 200)), 2);
    panel.add(&format!("Iteration: {}", record.state.iteration), 1);
    condition(&mut panel, record);
    panel.add(&format!("Limit: {}", limits(record)), 3);
    record.unenforced.iter().for_each(|limit| panel.add(&format!("Not enforced: {limit}"), 3));
    notes.iter().for_each(|note| panel.add(note, 6));
    panel.add(&hint(screen, record, if record.paused { "resume" } else { "cancel" }), 2);
    panel.draw(DOUBLE)
}

fn round(record: &Record, advice: Advice, screen: Screen) -> String {
    let mut panel = Panel::new(screen, &format!("🔄 Ralph Loop: Iteration {}", position(record)));
    panel.add(&format!("Task: {}", words::line(task(record), 200)), 1);
    if let Some(standing) = standing(record) {
        panel.add(&format!("Check: {standing}"), 2);
    }
    if let Some(first) = record.finding.iter().flat_map(|finding| &finding.weakened).next() {
        panel.add(&format!("Weakened: {first}"), 3);
    } else if advice != Advice::Continue {
        panel.add(&format!("Note: {}", advice.reason()), 2);
    }
    match record.state.goal {
        Goal::Promise => {
            panel.add(&format!("Exit: <promise>{}</promise>", words::line(record.promise(), 200)), 2)
        }
        Goal::Checklist => panel.add("Exit: every item is ticked", 2),
        Goal::Epic => panel.add("Exit: every issue is closed", 2),
        Goal::Passes => panel.add("Exit: after the last pass", 2),
    }
    panel.draw(SINGLE)
}

/// Where a loop stands that has not ended.
pub fn status(record: &Record, screen: Screen) -> String {
    let state = if record.paused { "💤 Ralph Loop: paused" } else { "🔄 Ralph Loop: running" };
    let mut panel = Panel::new(screen, &format!("{state}, iteration {}", position(record)));
    panel.add(&format!("Task: {}", words::line(task(record), 200)), 2);
    condition(&mut panel, record);
    if let Some(standing) = standing(record) {
        panel.add(&format!("Last check: {standing}"), 2);
    }
    panel.add(&format!("Spent: {}", spent(record)), 2);
    panel.add(&format!("Limit: {}", limits(record)), 3);
    let idle = record.is_idle();
    if record.is_abandoned() {
        panel.add("Its session has ended.", 1);
    } else if record.session.is_none() && record.origin != Origin::Run && !idle {
        panel.add("It waits for the next session that stops.", 2);
    }
    panel.add(&hint(screen, record, if idle { "resume" } else { "cancel" }), 2);
    panel.draw(SINGLE)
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
        panel.add(&format!("Check: {trend} ({})", record.check.label().unwrap_or_default()), 4);
    }
    if let Some(finding) =
        record.finding.as_ref().filter(|_| !matches!(end.ending, Ending::Proven | Ending::Cancelled))
    {
        finding.weakened.iter().for_each(|change| panel.add(&format!("Weakened: {change}"), 4));
        finding.left.iter().for_each(|name| panel.add(&format!("Left: {name}"), 2));
        let unnamed = finding.round.failures.unwrap_or(0).saturating_sub(finding.left.len() as u32);
        if unnamed > 0 && !finding.left.is_empty() {
            panel.add(&format!("Left: {unnamed} more"), 1);
        }
    }
    panel.add(&format!("Spent: {}", spent(record)), 2);
    match &record.changed {
        Some((0, _)) => panel.add("Changed: no files", 1),
        Some((count, names)) => {
            panel.add(&format!("Changed: {}: {}", words::count(*count, "file"), names.join(", ")), 3)
        }
        None => {}
    }
    if end.ending == Ending::Blocked && screen.chat && !screen.commands_only {
        panel.add("Answer, and add \"resume ralph\"", 2);
    } else if end.ending.is_resumable() {
        panel.add(&hint(screen, record, "resume"), 2);
    }
    panel.draw(DOUBLE)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::Scratch;

    const CHAT: Screen = Screen { columns: 72, chat: true, commands_only: false };

    fn started(text: &str) -> String {
        of(&Done { change: Change::Started(Vec::new()), record: Scratch::new().start(text).record }, CHAT)
    }

    #[test]
    fn the_start_says_what_will_run_or_that_nothing_will() {
        let long = format!("./check {}end", "some/long/path ".repeat(30));
        let banner = started(&format!("run ralph --verify \"{long}\""));
        assert_eq!((banner.matches("some/long/path").count(), banner.contains("end)")), (30, true));
        assert!(
            started("loop until tests pass")
                .contains("Check: none (no test runner found); the agent's word is taken")
        );
    }

    #[test]
    fn the_trend_is_shown_each_round_and_at_the_end() {
        let mut record = Record::default();
        let failing = |count| Round { check: Outcome::Failed, failures: Some(count), ..Round::default() };
        record.state.rounds = [9, 8, 8, 5, 7, 2].map(failing).into();
        assert_eq!(standing(&record).unwrap(), "2 failing (was 7)");
        assert_eq!(trend(&record).unwrap(), "9 failing → … → 7 failing → 2 failing");
    }
}
