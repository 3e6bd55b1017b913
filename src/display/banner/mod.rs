//! The banners that the user sees when a loop starts, goes round, changes and ends.

mod closing;
mod standing;

pub use closing::closing;
pub use standing::{standing, verdict};

use super::panel::{DOUBLE, Panel, SINGLE};
use super::{Screen, report, words};
use crate::language::Protection;
use crate::rules::{Advice, Caveat, Finish, Spent};
use crate::store::holder::Origin;
use crate::store::record::{LoopChange, Record, ReviewWhen, Update};

/// A command is shown whole, so that the user knows what will run.
const WHOLE: usize = 4096;

/// The banner for what was just done.
pub fn of(done: &Update, screen: Screen) -> String {
    let record = &done.record;
    match &done.change {
        LoopChange::Started(notes) => opening("🔄 RALPH LOOP ACTIVE", record, notes, screen),
        LoopChange::Resumed => opening("🔄 RALPH LOOP RESUMED", record, &[], screen),
        LoopChange::Amended(_) if record.holder.is_paused() => {
            opening("💤 RALPH LOOP UPDATED, STILL PAUSED", record, &[], screen)
        }
        LoopChange::Amended(true) => opening("🔄 RALPH LOOP: CONDITION CHANGED", record, &[], screen),
        LoopChange::Amended(false) => opening("🔄 RALPH LOOP UPDATED", record, &[], screen),
        LoopChange::Continued(advice) => round(record, *advice, screen),
        LoopChange::Paused | LoopChange::Kept => status(record, screen),
        LoopChange::Declined => {
            "ralphloop: the agent took that for no order, so no loop runs. Say \"ralph it\" to loop on it."
                .into()
        }
        LoopChange::Ended => closing(record, screen),
    }
}

/// How to ask for something, in a chat or at a terminal.
fn hint(screen: Screen, record: &Record, verb: &str) -> String {
    match verb {
        "resume" if record.holder.origin == Origin::Run && !screen.chat => {
            "Run `ralphloop run --resume` to go on".into()
        }
        "cancel"
            if record.holder.origin == Origin::Run
                && record.holder.process_id() == Some(std::process::id()) =>
        {
            "Ctrl-C pauses it".into()
        }
        "cancel" if screen.chat && screen.commands_only => "Type /cancel-ralph to cancel".into(),
        "cancel" if screen.chat => "Say \"stop ralph\" to cancel".into(),
        _ if screen.chat && !screen.commands_only => format!("Say \"{verb} ralph\" to {verb}"),
        _ => format!("Run `ralphloop {verb}` to {verb}"),
    }
}

pub fn task(record: &Record) -> &str {
    record.order.task.as_deref().unwrap_or("the work at hand")
}

/// "3/50", or "3" with no limit.
pub fn position(record: &Record) -> String {
    match record.progress.limits.iterations {
        0 => record.progress.iteration.to_string(),
        most => format!("{}/{most}", record.progress.iteration),
    }
}

fn condition(panel: &mut Panel, record: &Record) {
    let (order, finish) = (&record.order, record.order.terms().finish);
    let label = order.conditions_in_force().and_then(|conditions| conditions.label());
    let words = words::line(order.promise(), 160);
    let plain = order.promise() == crate::rules::DEFAULT_PROMISE;
    let text = match (finish, &label) {
        (Finish::LastPass, _) => format!("{} passes are done", record.progress.limits.iterations),
        (Finish::Reached(state), Some(label)) if plain || order.terms().counts_down => {
            format!("{state} ({label})")
        }
        (_, Some(label)) if plain => format!("the check passes ({label})"),
        (_, Some(label)) if words.contains(label) => words,
        (_, Some(label)) => format!("{words} ({label})"),
        (_, None) if plain => "the agent says it is done".into(),
        (_, None) => words,
    };
    panel.add(&format!("Stop when: {text}"), WHOLE);
    let only_words = order.conditions.doubts().all(|doubt| *doubt == Caveat::NoCommand);
    match (doubts(record), &label) {
        _ if finish == Finish::LastPass => {}
        _ if order.is_edited() => {
            panel.add(&format!("Check: {}, so it cannot be proven", Caveat::ConditionEdited), 3)
        }
        (Some(why), Some(_)) => panel.add(&format!("The agent's word is taken for the rest: {why}"), 4),
        (Some(why), None) if !only_words => {
            panel.add(&format!("Check: none ({why}); the agent's word is taken"), 4)
        }
        (_, None) => panel.add("Check: none; the agent's word is taken", 2),
        (None, Some(_)) => {}
    }
}

/// Why the agent's word is needed, if it is.
pub fn doubts(record: &Record) -> Option<String> {
    record.order.conditions.doubts().map(ToString::to_string).reduce(|all, doubt| format!("{all}; {doubt}"))
}

fn limits(record: &Record) -> String {
    let (limits, state) = (record.progress.limits, &record.progress);
    let mut rounds = words::count(limits.iterations, "round");
    if record.order.terms().counts_down {
        rounds = format!("{rounds} without progress");
    } else if state.agent_sets_limit {
        rounds = format!("the agent sets it, up to {rounds}");
    }
    let parts = [
        (limits.iterations > 0).then_some(rounds),
        (limits.seconds > 0).then(|| match record.order.deadline {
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
    let spent = record.progress.spent;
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

pub fn protected(record: &Record) -> Option<String> {
    let Protection { mut closed, open } = Protection::of(&record.order.protected);
    closed.extend((!open.is_empty()).then(|| format!("anything outside {}", open.join(" and "))));
    (!closed.is_empty()).then(|| closed.join(", "))
}

pub fn rewritten(record: &Record) -> Option<String> {
    let files = &record.progress.rewritten;
    (!files.is_empty()).then(|| format!("The check itself changed {}", files.join(", ")))
}

/// What else binds the loop, beside its condition and limits.
fn terms(panel: &mut Panel, record: &Record) {
    let order = &record.order;
    if let Some(commands) = order.conditions.commands() {
        let tolerated = &commands.tolerated;
        let all = tolerated
            .old
            .then(|| "those that fail at the start".to_owned())
            .into_iter()
            .chain(tolerated.named.clone());
        all.reduce(|all, name| format!("{all}, {name}"))
            .inspect(|all| panel.add(&format!("May fail: {all}"), 3));
    }
    protected(record).inspect(|paths| panel.add(&format!("Protected: {paths}"), 3));
    let is_checked = order.conditions.cover_the_goal();
    let when = match order.review.when {
        _ if order.terms().finish == Finish::LastPass => return,
        ReviewWhen::Off => return,
        ReviewWhen::Auto if is_checked && (!order.has_work() || order.terms().finish != Finish::Promise) => {
            return;
        }
        ReviewWhen::Auto if is_checked => "if the check passed all along",
        _ => "before it may end",
    };
    panel.add(
        &format!("Review: by {}, {when}", order.review.reviewer.as_deref().unwrap_or("a fresh model")),
        3,
    );
}

fn opening(title: &str, record: &Record, notes: &[String], screen: Screen) -> String {
    let mut panel = Panel::new(screen, title);
    panel.add(&format!("Task: {}", words::line(task(record), 200)), 2);
    panel.add(&format!("Iteration: {}", record.progress.iteration), 1);
    condition(&mut panel, record);
    terms(&mut panel, record);
    panel.add(&format!("Limit: {}", limits(record)), 3);
    record.order.unenforced.iter().for_each(|limit| panel.add(&format!("Not enforced: {limit}"), 3));
    notes.iter().for_each(|note| panel.add(note, 6));
    panel.add(&hint(screen, record, if record.holder.is_paused() { "resume" } else { "cancel" }), 2);
    panel.draw(DOUBLE)
}

fn round(record: &Record, advice: Advice, screen: Screen) -> String {
    let mut panel = Panel::new(screen, &format!("🔄 Ralph Loop: Iteration {}", position(record)));
    panel.add(&format!("Task: {}", words::line(task(record), 200)), 1);
    if let Some(standing) = standing(record) {
        panel.add(&format!("Check: {standing}"), 2);
    }
    if let Some(first) = record.progress.weakenings().next() {
        panel.add(&format!("Weakened: {first}"), 3);
    } else if advice != Advice::Continue {
        panel.add(&format!("Note: {}", advice.reason()), 2);
    }
    report::sharing(record).inspect(|warning| panel.add(warning, 4));
    let exit = match record.order.terms().finish {
        Finish::Promise => &format!("<promise>{}</promise>", words::line(record.order.promise(), 200)),
        Finish::Reached(state) => state,
        Finish::LastPass => "after the last pass",
    };
    panel.add(&format!("Exit: {exit}"), 2);
    panel.draw(SINGLE)
}

/// Where a loop stands that has not ended.
pub fn status(record: &Record, screen: Screen) -> String {
    let state =
        if record.holder.is_paused() { "💤 Ralph Loop: paused" } else { "🔄 Ralph Loop: running" };
    let mut panel = Panel::new(screen, &format!("{state}, iteration {}", position(record)));
    panel.add(&format!("Task: {}", words::line(task(record), 200)), 2);
    condition(&mut panel, record);
    if let Some(standing) = standing(record) {
        panel.add(&format!("Last check: {standing}"), 2);
    }
    panel.add(&format!("Spent: {}", spent(record)), 2);
    panel.add(&format!("Limit: {}", limits(record)), 3);
    let idle = record.holder.is_idle();
    if record.holder.is_abandoned() {
        let is_run = record.holder.origin == Origin::Run;
        panel.add(if is_run { "Its `ralphloop run` has exited." } else { "Its session has ended." }, 1);
    } else if record.holder.session.is_none() && record.holder.origin != Origin::Run && !idle {
        panel.add("It waits for the next session that stops.", 2);
    }
    panel.add(&hint(screen, record, if idle { "resume" } else { "cancel" }), 2);
    panel.draw(SINGLE)
}

#[cfg(test)]
mod tests {
    use super::standing::trend;
    use super::*;
    use crate::engine::testing::Scratch;
    use crate::rules::{CheckStatus, Round};

    const CHAT: Screen = Screen { columns: 72, chat: true, commands_only: false };

    fn started(text: &str) -> String {
        of(
            &Update { change: LoopChange::Started(Vec::new()), record: Scratch::new().start(text).record },
            CHAT,
        )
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
        let failing = |count| Round { check: CheckStatus::Failed, failures: Some(count), ..Round::default() };
        record.progress.rounds = [9, 8, 8, 5, 7, 2].map(failing).into();
        assert_eq!(standing(&record).unwrap(), "2 failing (was 7)");
        assert_eq!(trend(&record).unwrap(), "9 failing → … → 7 failing → 2 failing");
    }
}
