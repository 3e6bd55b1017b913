//! Reads the agent's reply for the tags that it gives, as against those that it only mentions.

use std::ops::Range;

use super::compiler::tables::Tables;
use super::compiler::token::class;
use super::frame::union;
use super::mask::EDGE;
use super::message::LexedText;

/// This word replaces a tag while its sentence is read. The lists in `grammar/replies.yaml` refer to it.
const STAND_IN: &str = " the_tag ";
/// Only the last few of each tag are looked at.
const TAGS: usize = 8;
/// The list for `<check>`. Unlike the other tags, that one is given even as an object: "my check is …".
const CHECK: &str = "withholds_check";

/// What the agent's last message states.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signals {
    /// It gave the promise.
    pub promised: bool,
    /// It needs the user, for this reason.
    pub blocked: Option<String>,
    /// It set its own limit on rounds.
    pub rounds: Option<u32>,
    /// It takes the user's message for an order to loop, with this goal.
    pub goal: Option<String>,
    /// It takes the user's message for no order to loop.
    pub declined: bool,
    /// The commands that it names as its own checks, in order.
    pub checks: Vec<String>,
    /// It says that no command can check the goal.
    pub no_check: bool,
}

pub fn read(tables: &Tables, reply: &str, promise: &str) -> Signals {
    let same = |given: &str| given.lines().map(str::trim_end).eq(promise.trim().lines().map(str::trim_end));
    let is = |list, words: &str| {
        let words = LexedText::new(tables, words, 0..words.len());
        words.is(list, &words.all()).is_some()
    };
    let empty_tag = |name: &str, withholds| {
        [format!("<{name}/>"), format!("<{name} />")]
            .iter()
            .flat_map(|tag| reply.match_indices(tag.as_str()).take(TAGS))
            .any(|(at, tag)| is_stated(tables, reply, at..at + tag.len(), withholds))
    };
    let (none, mut checks): (Vec<_>, Vec<_>) = stated(tables, reply, "check", CHECK)
        .map(without_backticks)
        .filter(|command| !is("stands_for_a_command", command))
        .partition(|command| command.is_empty() || is("names_no_check", command));
    checks.reverse();
    Signals {
        no_check: checks.is_empty() && (!none.is_empty() || empty_tag("no-check", CHECK)),
        checks: union(Vec::new(), checks.into_iter().map(str::to_owned)),
        promised: stated(tables, reply, "promise", "withholds_promise").any(same),
        blocked: stated(tables, reply, "blocked", "withholds_tag")
            .find(|why| !why.is_empty())
            .map(str::to_owned),
        rounds: stated(tables, reply, "max-iterations", "withholds_tag")
            .find_map(|rounds| rounds.parse().ok()),
        goal: stated(tables, reply, "loop", "withholds_answer")
            .find(|goal| !goal.is_empty())
            .map(str::to_owned),
        declined: empty_tag("no-loop", "withholds_answer"),
    }
}

/// Backticks round a whole command are Markdown. Any others are the shell's.
fn without_backticks(command: &str) -> &str {
    let inside = command.strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
    inside.filter(|inside| !inside.contains('`')).map_or(command, str::trim)
}

/// The insides of the tags that stand in plain prose which does not withhold them, last first.
fn stated<'a>(tables: &Tables, reply: &'a str, name: &str, withholds: &str) -> impl Iterator<Item = &'a str> {
    let (open, close) = (format!("<{name}>"), format!("</{name}>"));
    let starts: Vec<_> = reply.rmatch_indices(&open).take(TAGS).map(|(at, _)| at).collect();
    starts.into_iter().filter_map(move |start| {
        let inside = start + open.len();
        let end = inside + reply[inside..].find(&close)?;
        is_stated(tables, reply, start..end + close.len(), withholds).then(|| reply[inside..end].trim())
    })
}

fn is_stated(tables: &Tables, reply: &str, tag: Range<usize>, withholds: &str) -> bool {
    let after = &reply[tag.end..reply.floor_char_boundary(tag.end + EDGE / 2)];
    let text = format!("{}{STAND_IN}{after}", &reply[..tag.start]);
    let message = LexedText::new(tables, &text, 0..text.len());
    // Inside code, a quotation or a banner the stand-in is not a token of its own, and the tag does not count.
    let Some(at) =
        message.tokens.iter().position(|token| token.start == tag.start + 1 && token.is(class::IDENT))
    else {
        return false;
    };
    let mut sentence = message.sentence_at(at);
    // A tag on a line of its own may complete the sentence before it: "When done I will say:".
    if sentence.start == at && at > 0 {
        let previous = message.sentence_at(at - 1);
        if message.has("introduces_tag", &previous) {
            sentence.start = previous.start;
        }
    }
    // "<no-loop/> Will do it once": a capital after the tag begins a new sentence.
    if message.tokens.get(at + 1).is_some_and(|next| next.is(class::CAPITAL)) && sentence.start == at {
        sentence.end = at + 1;
    }
    let is_object =
        withholds != CHECK && message.has("takes_tag", &sentence) && !message.has("performs_tag", &sentence);
    !is_object && !message.has(withholds, &sentence) && !message.exhausted()
}

#[cfg(test)]
mod tests {
    use crate::language::Grammar;

    #[test]
    fn blocked_gives_its_reason() {
        let blocked = |reply| Grammar::builtin().signals(reply, "x").blocked;
        assert_eq!(blocked("I can't go on: <blocked>Which key?</blocked>").as_deref(), Some("Which key?"));
        assert_eq!(blocked("If stuck I will write <blocked>why</blocked>."), None);
    }
}
