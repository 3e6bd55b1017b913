//! Reads a message written in ordinary words: which match is obeyed, and with what slots.

use super::compiler::tables::Tables;
use super::compiler::token::class;
use super::matcher::Match;
use super::message::Message;
use super::weigh::{self, Candidate, OBEY, OFFER};
use super::{Form, Intent, Reading, Situation, command, flags, limits, mask, slots};

pub fn read(tables: &Tables, text: &str, situation: Situation) -> Reading {
    let paste = mask::lone_paste(text);
    let mut message = Message::new(tables, text, paste.clone().unwrap_or(0..text.len()));
    let gated = weigh::gate(&message, situation);
    let masked = message.tokens.iter().any(|token| token.is(class::BLOCK | class::QUOTE | class::CODE));
    if gated.is_empty() {
        return Reading { masked, ..Reading::default() };
    }
    let limits = limits::mark(&mut message);
    let flags = mark_flags(&mut message);
    let mut candidates = weigh::candidates(&message, &gated);
    weigh::drop_enclosed(&mut candidates);
    let named = |candidate: &Candidate| candidate.tagged(&message, "named");
    // A lone paste may be a prompt written elsewhere, or anything at all.
    let opens = |c: &Candidate| {
        named(c) && message.is("leads", &(message.sentences[0].start..c.found.span.start)).is_some()
    };
    let trusted = paste.is_none()
        || candidates.iter().any(|c| c.score >= OBEY && c.rule.intent == Intent::Start && opens(c));
    let heard = |c: &&Candidate| trusted && (paste.is_none() || c.rule.intent == Intent::Start);
    let scoring = |least| candidates.iter().filter(heard).filter(move |c| c.score >= least);

    let build = |intent, least| {
        let mut chosen: Vec<_> = scoring(least).filter(|c| c.rule.intent == intent).collect();
        // Of two readings of the same words, the better stands.
        chosen.dedup_by_key(|c| c.found.span.start);
        // "Look at it, fix it and keep going until …": a bare "until" yields to any trigger that shares it.
        let yields = |c: &Candidate, other: &Candidate| {
            let (own, others) = (&c.found.span, &other.found.span);
            let shares = own.start != others.start && own.end == others.end;
            shares
                && c.tagged(&message, "task-first")
                && (others.start < own.start) == other.tagged(&message, "task-first")
        };
        let all = chosen.clone();
        chosen.retain(|c| !all.iter().any(|other| yields(c, other)));
        let triggers: Vec<&Match> = chosen.iter().map(|c| &c.found).collect();
        let mut reading = Reading::default();
        reading.frame.intent = intent;
        reading.form = if chosen.iter().any(|c| named(c)) { Form::Named } else { Form::Phrase };
        reading.spans.extend(triggers.first().map(|found| ("trigger", message.bytes(&found.span))));
        if matches!(intent, Intent::Start | Intent::Amend | Intent::Resume) {
            let amends = scoring(OBEY).filter(|c| c.rule.intent == Intent::Amend).map(|c| &c.found);
            let mut stated: Vec<_> = limits.iter().chain(triggers.iter().copied()).chain(amends).collect();
            // Of two limits of one kind, the later corrects the earlier.
            stated.sort_by_key(|found| found.span.end);
            stated.into_iter().for_each(|found| limits::apply(&message, found, &mut reading));
        }
        if matches!(intent, Intent::Start | Intent::Amend) {
            slots::fill(&message, &triggers, &mut reading);
            command::obey_flags(tables, &flags, &mut reading);
        }
        if intent == Intent::Amend {
            (reading.frame.task, reading.frame.epic) = (None, None);
            reading.spans.retain(|(name, _)| *name != "task");
        }
        let bare = reading.frame.task.is_none() && reading.frame.promise.is_none();
        reading.accepts = bare && chosen.iter().any(|c| c.tagged(&message, "accepts"));
        reading
    };
    let mut reading = match scoring(OBEY).map(|c| c.rule.intent).max() {
        Some(intent) => build(intent, OBEY),
        None => {
            let near = scoring(OFFER).any(|c| c.rule.intent == Intent::Start);
            Reading { offer: near.then(|| build(Intent::Start, OFFER).frame), ..Reading::default() }
        }
    };
    if message.exhausted() {
        reading = Reading::default();
    }
    reading.masked = masked;
    reading.matches = candidates.iter().map(|candidate| candidate.explain(&message)).collect();
    reading
}

/// Finds the usable flags in the prose, and marks them as limits so that no slot takes them.
fn mark_flags<'a>(message: &mut Message<'a>) -> Vec<flags::Flag<'a>> {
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
        in_prose && flag.apply(message.tables, &mut super::Frame::default()).is_ok()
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
    use crate::language::{Grammar, Intent, Situation, parse};

    #[test]
    fn in_a_lone_paste_only_an_opening_named_start_counts() {
        let pasted = |text: &str| {
            parse(&format!("<pasted_content id=\"1\">\n{text}\n</pasted_content id=\"1\">"), true)
        };
        assert_eq!(
            pasted("Start a ralph loop to fix x.\nStop when it builds.").promise.as_deref(),
            Some("it builds")
        );
        for text in ["Keep going until tests pass", "Usage\nStart a ralph loop to fix x", "stop ralph"] {
            assert_eq!(pasted(text).intent, Intent::None, "{text}");
        }
    }

    #[test]
    fn a_flag_in_masked_text_is_not_obeyed() {
        assert_eq!(parse("run ralph --max-iterations 3\n```\nx --verify \"rm x\"\n```", false).verify, None);
    }

    #[test]
    fn a_near_miss_is_offered_and_ralph_it_accepts() {
        let read = |text| Grammar::builtin().read(text, Situation::Idle);
        let near = read("update the palette until the mood is right");
        assert_eq!(
            (near.frame.intent, near.offer.unwrap().task.as_deref()),
            (Intent::None, Some("update the palette"))
        );
        assert!(read("yes, ralph it").accepts && !read("ralph the docs until they build").accepts);
    }
}
