//! Cuts the task and the promise out of a message that starts or amends a loop.

use super::compiler::tables::Slot;
use super::compiler::token::{class, key};
use super::matcher::TemplateMatch;
use super::message::{LexedText, Span};
use super::{Reading, condition};

/// Fills the frame's text slots from the triggers that were obeyed, in the order of the message.
pub fn fill(message: &LexedText, triggers: &[&TemplateMatch], reading: &mut Reading) {
    let clauses = |list| -> Vec<TemplateMatch> {
        let heads = |found: &TemplateMatch| {
            opens_clause(message, found.span.start) && !is_limit(message, &found.span)
        };
        message.sentences.iter().flat_map(|sentence| message.find(list, sentence)).filter(heads).collect()
    };
    let (conditions, labels, checks) =
        (clauses("condition"), clauses("task_label"), clauses("verify_clause"));
    let parts = || triggers.iter().copied().chain(&conditions).chain(&labels).chain(&checks);
    let opens_with_task =
        |part: &&TemplateMatch| part.slot(Slot::Task).is_some_and(|task| task.start == part.span.start);
    let starts = parts().filter(|part| !opens_with_task(part)).map(|part| part.span.start).collect();
    let cutter = SlotCutter { message, starts };

    let tasks = labels.iter().chain(triggers.iter().copied()).filter_map(|part| cutter.stated_task(part));
    let mut tasks: Vec<_> = tasks.map(|span| cutter.task(span)).collect();
    let stated = conditions.iter().chain(triggers.iter().copied());
    let mut promise = stated.filter_map(|part| cutter.promise(part)).find(|span| !span.is_empty());
    let first = triggers.first().map_or(0..0, |trigger| trigger.span.clone());
    let usable = |span: &Span| !span.is_empty() && message.is("pointer", span).is_none();
    // "fix the parser, then ralph it": the work comes before the trigger, or else after it.
    tasks.extend(cutter.order_before(first.start));
    tasks.extend(cutter.list_after(&first));
    // "keep going until it boots: port the loader": the match ran on past the colon that ends its condition.
    let at_colon = |end: &usize| first.contains(end) && message.tokens[*end].key == key(":");
    let end = promise.as_ref().map(|promise| promise.end).filter(at_colon).unwrap_or(first.end);
    tasks.extend(cutter.order_after(&(first.start..end)));
    tasks.extend(cutter.fault_before(&first));
    tasks.extend(cutter.topic_before(first.start));
    let mut task = None;
    for span in tasks {
        let unsplit = promise.as_ref().is_none_or(|promise| span.contains(&promise.start));
        let (span, until) = if unsplit { split_at_until(message, span) } else { (span, None) };
        promise = promise.or(until);
        if usable(&span) {
            // A list of one item is just a task, so its bullet is dropped.
            let bullets = span.clone().filter(|&at| message.tokens[at].is(class::BULLET));
            task = Some(span.start + usize::from(bullets.eq([span.start]))..span.end)
                .filter(|span| !span.is_empty());
            break;
        }
    }
    let refers = |span: &Span| message.is("refers_to_a_condition", span).is_some();
    if promise.as_ref().is_none_or(refers) {
        let loose = clauses("loose_condition");
        let mut others = loose.iter().filter_map(|part| cutter.promise(part));
        promise = others.find(|span| !span.is_empty() && !refers(span)).or(promise);
    }
    promise = promise.filter(|span| !span.is_empty());

    let mentions = task.iter().chain(&promise).flat_map(|span| message.find("epic_mention", span));
    let epic = triggers
        .iter()
        .map(|&trigger| trigger.clone())
        .chain(mentions)
        .find_map(|part| part.slot(Slot::Epic));
    if epic.is_some() {
        task = task.filter(|span| !message.has("epic_mention", span));
        promise = promise.filter(|span| !message.has("epic_done", span));
    }
    let mut commands = Vec::from_iter(parts().find_map(|part| check(message, part)));
    if commands.is_empty() {
        commands.extend(promise.iter().flat_map(|span| condition::commands(message, span, task.as_ref())));
    }

    let named = [("task", &task), ("promise", &promise), ("epic", &epic)];
    reading
        .spans
        .extend(named.iter().filter_map(|(name, span)| Some((*name, message.bytes(span.as_ref()?)))));
    reading.spans.extend(commands.iter().map(|span| ("verify", message.bytes(span))));
    let frame = &mut reading.frame;
    let words = |span: Span| Some(unquoted(message, &span).to_owned()).filter(|words| !words.is_empty());
    frame.task = task.and_then(words);
    frame.promise = promise.and_then(words);
    frame.epic = epic.map(|span| message.code(&span).to_owned());
    let commands: Vec<_> = commands.iter().map(|span| message.code(span)).collect();
    frame.verify = (!commands.is_empty()).then(|| commands.join(" && "));
}

/// The command that a match names as the check. "Use `git diff` to check" is a tip: that succeeds whatever the state of the work.
pub fn check(message: &LexedText, part: &TemplateMatch) -> Option<Span> {
    let command = part.slot(Slot::Verify).filter(|command| !message.has_inside("only_shows", command))?;
    (!message.has("advice", &part.span) || message.has_inside("looks_like_a_check", &command))
        .then_some(command)
}

fn opens_clause(message: &LexedText, at: usize) -> bool {
    message.has("clause_opens", &(message.sentence_at(at).start..at))
}

/// A limit such as "stop after 5 rounds" has the shape of a condition, and must not be taken for one.
fn is_limit(message: &LexedText, span: &Span) -> bool {
    message.tokens[span.start].is(class::LIMIT)
}

/// The part of free text after "until" that is the condition.
pub fn promise_span(message: &LexedText, span: Span) -> Span {
    let command = message.at("runner_holds", &span, span.start).and_then(|found| found.slot(Slot::Task));
    let from = command.map_or(span.start + 1, |command| command.end);
    let end = message.find("promise_end", &span).map(|found| found.span.start).find(|&at| at >= from);
    let limit = span.clone().find(|&at| message.tokens[at].is(class::LIMIT));
    trim(message, span.start..end.into_iter().chain(limit).min().unwrap_or(span.end), "promise_opens")
}

/// Splits the condition off "port the parser until it builds". In "make it retry until it connects" the
/// "until" describes the code, so that task stays whole.
fn split_at_until(message: &LexedText, span: Span) -> (Span, Option<Span>) {
    let Some(until) = message.find("until", &span).last() else { return (span, None) };
    let task = span.start..until.span.start;
    let end = message.sentence_at(until.span.start).end.clamp(until.span.end, span.end.max(until.span.end));
    let promise = promise_span(message, until.span.end..end);
    if promise.is_empty() || message.has("governs", &task) && !message.has("work", &promise) {
        return (span, None);
    }
    (trim(message, task, "task_opens"), Some(promise))
}

pub fn trim(message: &LexedText, mut span: Span, opening: &str) -> Span {
    span.start = message.at(opening, &span, span.start).map_or(span.start, |found| found.span.end);
    let tail = span.end.saturating_sub(12).max(span.start)..span.end;
    // The "+" of "95+" and the "ok" of "is ok" belong to what comes before them.
    let belongs = |at: usize| {
        let token = message.tokens[at];
        let attached = at > span.start && token.class == 0 && message.tokens[at - 1].end == token.start;
        attached || message.has("ends_whole", &(tail.start..at + 1))
    };
    let mut loose = message.find("dangling", &tail).filter(|found| !found.span.is_empty());
    span.end = loose.find(|found| !belongs(found.span.start)).map_or(span.end, |found| found.span.start);
    let count = |mark| message.tokens[span.clone()].iter().filter(|token| token.key == key(mark)).count();
    if count(")") > count("(") && message.tokens[span.end - 1].key == key(")") {
        span.end -= 1;
    }
    span
}

fn unquoted<'a>(message: &LexedText<'a>, span: &Span) -> &'a str {
    let text = message.slice(span);
    if span.len() == 1 && message.tokens[span.start].is(class::QUOTE) {
        return message.bare(span);
    }
    text.strip_prefix("<promise>").and_then(|tag| tag.strip_suffix("</promise>")).unwrap_or(text)
}

struct SlotCutter<'m, 'a> {
    message: &'m LexedText<'a>,
    /// Where triggers and labelled clauses begin. Free text never runs into one.
    starts: Vec<usize>,
}

impl SlotCutter<'_, '_> {
    fn cut(&self, span: Span) -> Span {
        let stops = |at: &usize| self.starts.contains(at) || self.message.tokens[*at].is(class::LIMIT);
        span.start..span.clone().skip(1).find(stops).unwrap_or(span.end)
    }

    /// Extends free text over the list that follows it, or over the next paragraph if the text ends in a colon.
    fn with_list(&self, mut span: Span) -> Span {
        let tokens = &self.message.tokens;
        let colon = span.is_empty() || tokens[span.end - 1].key == key(":");
        let in_list = tokens[self.message.sentence_at(span.start).start].is(class::BULLET) && !colon;
        let mut listing = false;
        for next in
            self.message.sentences.iter().filter(|next| next.start >= span.end).cloned().collect::<Vec<_>>()
        {
            let breaks = tokens[span.end..next.start].iter().filter(|token| token.is(class::NEWLINE)).count();
            let bullet = tokens[next.start].is(class::BULLET) && !in_list;
            if !(bullet || breaks == 0 && listing || colon && !listing && (breaks < 2 || span.is_empty())) {
                break;
            }
            listing |= bullet;
            span = if span.is_empty() { next } else { span.start..next.end };
        }
        span
    }

    /// The match's task. If the match begins with it, earlier orders in the same sentence are part of it too.
    fn stated_task(&self, part: &TemplateMatch) -> Option<Span> {
        let span = part.slot(Slot::Task)?;
        let before = self.message.sentence_at(span.start).start..span.start;
        let first = (span.start == part.span.start).then(|| self.orders(before).find(|&at| at < span.start));
        Some(first.flatten().unwrap_or(span.start)..span.end)
    }

    fn task(&self, span: Span) -> Span {
        let span = self.with_list(span);
        if self.starts.iter().filter(|&&at| at == span.start).count() > 1
            || span.is_empty()
            || is_limit(self.message, &span)
        {
            return span.start..span.start;
        }
        let span = self.cut(span);
        let end =
            self.message.find("task_end", &span).map(|found| found.span.start).find(|&at| at > span.start);
        trim(self.message, span.start..end.unwrap_or(span.end), "task_opens")
    }

    fn promise(&self, part: &TemplateMatch) -> Option<Span> {
        let span = part.slot(Slot::Promise)?;
        let opened = trim(self.message, span.clone(), "promise_opens").is_empty();
        let span = if opened { self.with_list(span.end..span.end) } else { span };
        Some(promise_span(self.message, self.cut(span)))
    }

    fn orders(&self, within: Span) -> impl Iterator<Item = usize> {
        let message = self.message;
        let sentences =
            message.sentences.iter().filter(move |s| s.end > within.start && s.start < within.end);
        let found =
            sentences.flat_map(|sentence| message.find("order", sentence)).map(|found| found.span.start);
        found.filter(|&at| !message.tokens[at].is(class::LIMIT) && opens_clause(message, at))
    }

    /// The text from the first imperative up to the trigger. A list is taken whole.
    fn order_before(&self, trigger: usize) -> Option<Span> {
        let tokens = &self.message.tokens;
        let bullet = (0..self.message.sentence_at(trigger).start).find(|&at| tokens[at].is(class::BULLET));
        // A line that ends in a colon is the list's heading.
        let heading = |at: usize| {
            Some(self.message.sentence_at(at.checked_sub(1)?))
                .filter(|s| s.end <= at && tokens[s.end - 1].key == key(":"))
        };
        let bullet = bullet.map(|at| heading(at).map_or(at, |sentence| sentence.start));
        let order = self.orders(0..trigger).find(|at| *at < trigger && !self.starts.contains(at));
        let span = self.cut(order.into_iter().chain(bullet).min()?..trigger);
        Some(trim(self.message, span, "task_opens"))
    }

    /// A fault that is described before the trigger: "The export drops rows. Ralph it."
    fn fault_before(&self, trigger: &Span) -> Option<Span> {
        let message = self.message;
        message.at("points_back", trigger, trigger.start)?;
        let opens =
            message.sentences.iter().take_while(|s| s.start < trigger.start).find_map(|sentence| {
                let before = sentence.start..sentence.end.min(trigger.start);
                let at = message.at("leads", &before, before.start)?.span.end;
                message.at("describes_a_fault", &before, at).map(|_| at)
            })?;
        Some(trim(message, self.cut(opens..trigger.start), "task_opens"))
    }

    /// A topic that opens the message: "Flaky upload specs: keep at it until they pass."
    fn topic_before(&self, trigger: usize) -> Option<Span> {
        self.message.is("topic", &(0..trigger))?.slot(Slot::Task)
    }

    /// The list that follows a trigger such as "Loop on the following until it builds:".
    fn list_after(&self, trigger: &Span) -> Option<Span> {
        let sentence = self.message.sentence_at(trigger.start);
        let list = self.message.has("points_ahead", &sentence).then(|| self.task(sentence.end..sentence.end));
        list.filter(|list| !list.is_empty() && self.message.tokens[list.start].is(class::BULLET))
    }

    /// An order that follows the trigger: "Start a ralph loop. Fix the parser."
    fn order_after(&self, trigger: &Span) -> Option<Span> {
        let message = self.message;
        let at = self.orders(trigger.end..message.tokens.len()).find(|&at| at >= trigger.end)?;
        let near = message.has("leads_to_task", &(trigger.start..at)) && !self.starts.contains(&at);
        near.then(|| self.task(at..message.sentence_at(at).end))
    }
}

#[cfg(test)]
mod tests {
    use crate::language::parse;

    #[test]
    fn an_until_that_the_code_owns_stays_in_the_task() {
        let frame = parse("start a ralph loop to make the client retry until it connects", false);
        assert_eq!(
            (frame.task.as_deref(), frame.promise),
            (Some("make the client retry until it connects"), None)
        );
    }
}
