//! Reads a message written in ordinary words: which match is obeyed, and with what slots.

use super::compiler::tables::Tables;
use super::compiler::token::class;
use super::matcher::TemplateMatch;
use super::message::LexedText;
use super::weigh::{self, ASK, Candidate, OBEY};
use super::{
    Form, Frame, Intent, Reading, Situation, ask, command, flags, limits, mask, prompt, provisos, slots,
};

/// Reads `text[from..]`.
pub fn read(tables: &Tables, text: &str, from: usize, situation: Situation) -> Reading {
    let paste = mask::lone_paste(tables, text);
    let mut message = LexedText::new(tables, text, paste.clone().unwrap_or(from..text.len()));
    let masked = message.tokens.iter().any(|token| token.is(class::BLOCK | class::QUOTE | class::CODE));
    let mut reading = by_rules(&mut message, situation, paste.is_some());
    reading.masked = masked;
    if reading.frame.intent != Intent::None || situation != Situation::Idle || paste.is_some() {
        reading.offer = None;
    } else if reading.offer.is_none() {
        if text.len() > 2 * mask::EDGE || message.exhausted() {
            message = LexedText::with_edge(tables, text, from..text.len(), ask::EDGE);
        }
        by_ask_rules(&mut message, &mut reading);
    }
    reading.frame.ask = reading.offer.is_some();
    reading
}

/// The limits and flags that a message states, wherever they stand in it.
struct StatedLimits<'a> {
    limits: Vec<TemplateMatch>,
    flags: Vec<flags::CommandFlag<'a>>,
}

impl<'a> StatedLimits<'a> {
    /// Finds them, and marks their tokens so that no slot takes them.
    fn mark(message: &mut LexedText<'a>) -> Self {
        message.tokens.iter_mut().for_each(|token| token.class &= !class::LIMIT);
        Self { limits: limits::mark(message), flags: mark_flags(message) }
    }
}

fn by_rules(message: &mut LexedText, situation: Situation, pasted: bool) -> Reading {
    let gated = weigh::gate(message, situation);
    if gated.is_empty() {
        return Reading::default();
    }
    let stated = StatedLimits::mark(message);
    let mut candidates = weigh::candidates(message, &gated);
    weigh::drop_enclosed(&mut candidates);
    // A lone paste may be any text at all, so it starts a loop only if it opens by naming ralph.
    let opens_with_ralph = |c: &Candidate| {
        let before = message.sentences[0].start..c.found.span.start;
        c.score >= OBEY
            && c.rule.intent == Intent::Start
            && c.tagged(message, "named")
            && message.is("leads", &before).is_some()
    };
    let trusted = candidates.iter().any(opens_with_ralph);
    let heard = |c: &&Candidate| !pasted || trusted && c.rule.intent == Intent::Start;
    let scoring = |least| candidates.iter().filter(heard).filter(move |c| c.score >= least);
    let of = |intent, least| scoring(least).filter(|c| c.rule.intent == intent).collect::<Vec<_>>();
    let build = |intent, chosen| fill(message, intent, chosen, &of(Intent::Amend, OBEY), &stated);

    let mut reading = match scoring(OBEY).map(|c| c.rule.intent).max() {
        Some(intent) => build(intent, of(intent, OBEY)),
        None => {
            let near = Some(of(Intent::Start, ASK)).filter(|near| !near.is_empty());
            Reading { offer: near.map(|near| build(Intent::Start, near).frame), ..Reading::default() }
        }
    };
    if message.exhausted() {
        reading = Reading::default();
    }
    reading.matches = candidates.iter().map(|candidate| candidate.explain(message)).collect();
    reading
}

fn by_ask_rules(message: &mut LexedText, reading: &mut Reading) {
    let Some(caught) = ask::catch(message) else { return };
    reading.matches.push(caught.explain(message));
    if caught.score >= OBEY {
        let stated = StatedLimits::mark(message);
        reading.offer = Some(fill(message, Intent::Start, vec![&caught], &[], &stated).frame);
    }
}

/// The reading that the `chosen` matches give. Limits in the `amends` count too.
fn fill(
    message: &LexedText,
    intent: Intent,
    mut chosen: Vec<&Candidate>,
    amends: &[&Candidate],
    stated: &StatedLimits,
) -> Reading {
    // Of two matches that begin at the same word, the better one comes first and is kept.
    chosen.dedup_by_key(|c| c.found.span.start);
    // In "fix it and keep going until …" two rules share one "until". The one that needs no other word yields.
    let yields = |c: &Candidate, other: &Candidate| {
        let (own, others) = (&c.found.span, &other.found.span);
        let shares = own.start != others.start && own.end == others.end;
        shares
            && c.tagged(message, "task-first")
            && (others.start < own.start) == other.tagged(message, "task-first")
    };
    let all = chosen.clone();
    chosen.retain(|c| !all.iter().any(|other| yields(c, other)));
    let any_tagged = |tag| chosen.iter().any(|c| c.tagged(message, tag));
    let triggers: Vec<&TemplateMatch> = chosen.iter().map(|c| &c.found).collect();
    let mut reading = Reading {
        frame: Frame { intent, ..Frame::default() },
        form: if any_tagged("named") { Form::Named } else { Form::Phrase },
        spans: Vec::from_iter(triggers.first().map(|found| ("trigger", message.bytes(&found.span)))),
        ..Reading::default()
    };
    if matches!(intent, Intent::Start | Intent::Amend | Intent::Resume) {
        let amends = amends.iter().map(|c| &c.found);
        let mut limits: Vec<_> = stated.limits.iter().chain(triggers.iter().copied()).chain(amends).collect();
        // Of two limits of one kind, the later corrects the earlier.
        limits.sort_by_key(|found| found.span.end);
        limits.into_iter().for_each(|found| limits::apply(message, found, &mut reading));
    }
    if matches!(intent, Intent::Start | Intent::Amend) {
        slots::fill(message, &triggers, &mut reading);
        if intent == Intent::Start
            && let Some(tag) = prompt::promise_in_prose(message)
        {
            reading.frame.promise = Some(tag.into());
        }
        provisos::fill(message, &mut reading.frame);
        command::obey_flags(message.tables, &stated.flags, &mut reading);
    }
    if intent == Intent::Resume {
        provisos::fill(message, &mut reading.frame);
    }
    if intent == Intent::Amend {
        reading.frame.task = None;
        reading.frame.epic = None;
        reading.spans.retain(|(name, _)| *name != "task");
    }
    reading.accepts =
        reading.frame.task.is_none() && reading.frame.promise.is_none() && any_tagged("accepts");
    reading
}

/// Finds the usable flags in the prose, and marks them as limits so that no slot takes them.
fn mark_flags<'a>(message: &mut LexedText<'a>) -> Vec<flags::CommandFlag<'a>> {
    let dashed = message
        .tokens
        .iter()
        .find(|token| message.text[token.start..].starts_with("--") && token.is(class::WORD));
    let Some(first) = dashed else { return Vec::new() };
    let end = message.text.floor_char_boundary(first.start + 2 * mask::EDGE);
    let mut found =
        flags::find(&message.text[..end], message.text.floor_char_boundary(first.start.saturating_sub(2)));
    found.retain(|flag| {
        let in_prose =
            message.tokens.iter().any(|token| token.start == flag.bytes.start && token.is(class::WORD));
        in_prose && flag.prompt_file().is_none() && flag.apply(message.tables, &mut Frame::default()).is_ok()
    });
    for token in
        message.tokens.iter_mut().filter(|token| found.iter().any(|flag| flag.bytes.contains(&token.start)))
    {
        token.class |= class::LIMIT;
    }
    found
}

#[cfg(test)]
mod tests {
    use crate::language::parse;

    #[test]
    fn a_flag_in_masked_text_is_not_obeyed() {
        assert_eq!(parse("run ralph --max-iterations 3\n```\nx --verify \"rm x\"\n```", false).verify, None);
    }
}
