//! What the agent is told. The client prints it on every round, so it is short.

use std::path::Path;

use super::{banner, words};
use crate::rules::{Advice, DEFAULT_PROMISE, Finish};
use crate::store::record::Record;

/// A longer prompt is cut, and the agent is sent to the state file.
const PROMPT: usize = 2048;

pub const UNATTENDED: &str = "Nobody is there to answer questions: decide for yourself. Only if you cannot go on \
    without the user, end your reply with <blocked>what you need</blocked>.";

/// For a message that may be an order. It says that the agent can still ask, since agents hesitate otherwise.
pub const ASK: &str = "Does this message tell you to keep working, turn after turn, until some goal is met? \
    If so, write <loop>the goal, in a few words</loop> in your first reply and get to work: you will be kept at it, \
    and can still stop to ask if you are stuck. If not (it describes code, or wants one pass), \
    ignore this note and do not mention it.";

const OWN_CHECK: &str = "Early on, name a shell command that fails now and passes only once the goal is met: \
<check>COMMAND</check>. Run it yourself, exactly as named, on its own and in the foreground: once now, and again after \
your last edit, or your promise is refused. Checks in a later message replace earlier ones. If no command fits, write \
<check>none</check>.";

/// What the check found before any work.
pub fn first_check(record: &Record) -> String {
    let unmet = record.progress.observations.iter().find(|seen| seen.is_unmet() && !seen.items);
    words::visible(&match unmet {
        Some(seen) => format!("Ralph loop: the check was run before any work.\n{}", seen.detail.trim_end()),
        None if record.order.has_work() => {
            "Ralph loop: the check passes before any work, so it cannot show that the task is done.".into()
        }
        None => "Ralph loop: the check passes already.".into(),
    })
}

/// The rules of the loop and where it stands, for an agent that has just been handed the task.
pub fn start(record: &Record) -> String {
    joined([rules(record), finding(record)])
}

/// The rules of the loop alone.
pub fn rules(record: &Record) -> String {
    let mut lines = vec![
        format!(
            "A ralph loop is running (round {}): each time you stop, you get the task again.",
            banner::position(record)
        ),
        format!(
            "Task: {}",
            record
                .order
                .task
                .as_deref()
                .map_or("the work at hand in this conversation".into(), |task| words::line(task, 400))
        ),
        exit(record),
    ];
    if !record.order.conditions.runners().is_empty() {
        lines.push(
            "Deleting, skipping or loosening tests or the check is noticed, and proves nothing.".into(),
        );
    }
    if record.order.wants_own_checks() {
        lines.push(OWN_CHECK.into());
    }
    lines.extend(banner::protected(record).map(|paths| format!("Change nothing in: {paths}.")));
    if record.progress.agent_sets_limit {
        lines.push(
            "Judge how hard the task is. In the reply that ends this round, cap the total rounds, with slack: \
             <max-iterations>N</max-iterations>, about 3 if simple, 10 if moderate, 25 if hard."
                .into(),
        );
    }
    lines.push(UNATTENDED.into());
    if record.order.declinable.is_some() {
        lines.push(
            "If the user did not mean that you should keep going (the words describe code, say), \
             begin your first message with <no-loop/> and just answer."
                .into(),
        );
    }
    words::visible(&lines.join("\n"))
}

/// All that an agent with no memory of the loop needs.
pub fn afresh(record: &Record, state_file: &Path) -> String {
    joined([start(record), prompt(record, state_file)])
}

/// The next round.
pub fn round(record: &Record, advice: Advice, state_file: &Path) -> String {
    let heading = format!("Ralph loop, round {}. {}", banner::position(record), counsel(record, advice));
    joined([heading, finding(record), prompt(record, state_file), exit(record)])
}

fn joined(parts: impl IntoIterator<Item = String>) -> String {
    words::visible(&parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n"))
}

/// What to do about the last round.
pub fn counsel(record: &Record, advice: Advice) -> &'static str {
    match advice {
        Advice::Continue if record.order.terms().finish == Finish::LastPass => {
            "Look over the work afresh, and improve it."
        }
        Advice::Continue => "Keep working.",
        Advice::Refused => "Your promise is refused, since the check fails.",
        Advice::Finish => "The check passes. If the whole task is done, give the promise; if not, finish it.",
        Advice::Restore => {
            "You have weakened the check or changed a protected path. Undo that and fix the code instead. \
             If the change is right, keep it and say why as you finish; the user will see that."
        }
        Advice::Broken => "The check could not run. Fix the cause, or the loop ends next round.",
        Advice::Nudge => {
            "Nothing new has come of the last rounds. Try another approach now. \
             Only if you cannot, end your reply with <blocked>what you need</blocked>."
        }
        Advice::Rethink => {
            "The same tests have failed for several rounds. Stop patching: read them again and find the cause."
        }
        Advice::Split => {
            "No issue was closed lately. Split the one you are on into smaller ones, or record what blocks it."
        }
        Advice::LastWarning => "Last warning: close an issue or record what blocks it, or the loop ends.",
        Advice::Untouched => {
            "The check passed before you began and no file has changed, so it proves nothing. Do the task. \
             If there is truly nothing to do, end your reply with <blocked>why</blocked>."
        }
        Advice::Unseen => "Your promise is refused, since a check that you named was not seen to pass.",
        Advice::Gaps => "Your promise is refused, since an independent reviewer found gaps.",
    }
}

/// What the last round found; nothing if no check has run.
pub fn finding(record: &Record) -> String {
    let progress = &record.progress;
    let mut lines = Vec::from_iter(setback(record).into_iter().chain(super::report::company(record)));
    lines.extend(progress.finding().map(|finding| finding.detail.trim_end().to_owned()));
    lines.extend(progress.weakenings().next().map(|_| "Changes to undo:".into()));
    lines.extend(progress.weakenings().map(|change| format!("- {change}")));
    if progress.own_checks.refusals > 0 && progress.rounds.last().is_some_and(|round| round.promised) {
        let unseen = progress.own_checks.named.iter().filter(|check| !check.passes);
        lines.extend(unseen.map(|check| {
            format!(
                "Run exactly this in the foreground, after your last edit, and see it pass: {}",
                check.command
            )
        }));
    }
    if !progress.review.gaps.is_empty() {
        lines.push("The gaps in the last review:".into());
        lines.extend(progress.review.gaps.iter().map(|gap| format!("- {gap}")));
    }
    joined(lines)
}

fn setback(record: &Record) -> Option<String> {
    let mut rounds = record.progress.rounds.iter().rev().chain(record.order.at_start());
    let (last, before) = (rounds.next()?, rounds.next()?);
    let (now, was) = (banner::verdict(record, last)?, banner::verdict(record, before)?);
    (last.is_worse_than(before) && !last.weakened && now != was)
        .then(|| format!("This round made things worse: it was {was}, and is now {now}."))
}

fn prompt(record: &Record, state_file: &Path) -> String {
    let name = if record.order.foreign_task { "The loop's prompt" } else { "The user's prompt" };
    let first = match record.order.prompt.as_str() {
        prompt if prompt.trim().is_empty() => format!("Task: {}", banner::task(record)),
        prompt if prompt.len() <= PROMPT => format!("{name}:\n{prompt}"),
        prompt => {
            let opening = &prompt[..prompt.floor_char_boundary(PROMPT / 2)];
            format!("{name} begins:\n{opening}…\nRead all of it in {}", state_file.display())
        }
    };
    let changed = record
        .order
        .amendment
        .iter()
        .map(|said| format!("The user has since changed the condition:\n{said}"));
    let told = record.order.steering.iter().map(|said| format!("The user has since said: {said}"));
    joined([first].into_iter().chain(changed).chain(told))
}

/// The condition, and how the loop is left.
fn exit(record: &Record) -> String {
    let (promise, conditions) = (record.order.promise(), record.order.conditions_in_force());
    if let Some(instruction) = conditions.and_then(|conditions| conditions.instruction()) {
        return instruction;
    }
    let label = conditions.and_then(|conditions| conditions.label());
    let checked = label.map(|label| format!(" It is checked with: {label}.")).unwrap_or_default();
    let when = if promise == DEFAULT_PROMISE {
        "the task is wholly done"
    } else {
        "the task is done and the words in the tag are true"
    };
    format!(
        "Only when {when}, end your reply with <promise>{promise}</promise>. Never give it falsely.{checked}"
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Grammar;

    fn record(prompt: &str) -> Record {
        let order = crate::store::record::Order {
            prompt: prompt.into(),
            promise: "tests pass".into(),
            ..Default::default()
        };
        Record { order, ..Record::default() }
    }

    #[test]
    fn the_prompt_comes_back_verbatim_or_by_its_path() {
        let (short, path) = ("it's \"#1\"\n---\n\t$(id) 🎉", Path::new("state.md"));
        assert!(round(&record(short), Advice::Continue, path).contains(short));
        let long = round(&record(&"é".repeat(5000)), Advice::Continue, path);
        assert!(long.len() < PROMPT && long.contains("state.md"));
    }

    #[test]
    fn an_agent_that_echoes_its_brief_has_signalled_nothing() {
        let mut record = record("go");
        record.progress.agent_sets_limit = true;
        record.order.declinable = Some(Default::default());
        for text in [ASK.into(), start(&record), round(&record, Advice::Nudge, Path::new("x"))] {
            assert_eq!(Grammar::builtin().signals(&text, "tests pass"), Default::default(), "{text}");
        }
    }
}
