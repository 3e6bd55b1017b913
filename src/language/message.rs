//! A message as sentences of tokens, and the questions that a grammar can ask of it.

use std::cell::Cell;
use std::ops::Range;

use super::compiler::tables::{MarkerKind, Tables};
use super::compiler::token::{Token, class, key, tokenize};
use super::matcher::{TemplateMatch, TokenWindow, WINDOW};
use super::{mask, quantity, typo};

/// Matching steps allowed for one message. The longest prose that is read needs a fraction of it.
const FUEL: u32 = 2_000_000;
/// In a longer stretch, a match begins only this near to either end.
pub const REACH: usize = 192;

/// A line of more tokens than this, counting the marks of a heading, is not a label.
const LONGEST_LABEL: usize = 8;

/// A range of indices into [`LexedText::tokens`].
pub type Span = Range<usize>;

pub struct LexedText<'a> {
    pub text: &'a str,
    pub tables: &'a Tables,
    pub tokens: Vec<Token>,
    /// The sentences, each without its final mark unless that is a question mark.
    pub sentences: Vec<Span>,
    fuel: Cell<u32>,
}

impl<'a> LexedText<'a> {
    /// Reads the bytes `within` the text.
    pub fn new(tables: &'a Tables, text: &'a str, within: Range<usize>) -> Self {
        Self::with_edge(tables, text, within, mask::EDGE)
    }

    /// As [`Self::new`], reading `edge` bytes of prose from each end.
    pub fn with_edge(tables: &'a Tables, text: &'a str, within: Range<usize>, edge: usize) -> Self {
        let mut tokens = Vec::new();
        let mut at = within.start;
        for prose in
            mask::prose(tables, text, within.clone(), edge).into_iter().chain(Some(within.end..within.end))
        {
            let masked = &text[at..prose.start];
            let end = at + masked.trim_end().len();
            if end > at {
                tokens.push(Token::new(prose.start - masked.trim_start().len()..end, 0, class::BLOCK));
            }
            if masked.ends_with('\n') {
                tokens.push(Token::new(prose.start - 1..prose.start, 0, class::STOP | class::NEWLINE));
            }
            at = prose.end;
            tokenize(text, prose, &mut tokens);
        }
        mark_abbreviations(tables, &text[..within.end], &mut tokens);
        for token in tokens.iter_mut().filter(|token| token.is(class::WORD)) {
            let word = &text[token.start..token.end];
            if quantity::is_number(tables, word) {
                token.class |= class::NUMBER;
            } else if let Some(meant) = typo::meant(tables, word, token.key) {
                token.meant = meant;
            }
        }
        let sentences = sentences(&tokens);
        let mut message = Self { text, tables, tokens, sentences, fuel: Cell::new(FUEL) };
        message.join_labels();
        message.join_wrapped_lines();
        message
    }

    /// Removes each line break that falls inside a sentence, as in "keep going⏎until it builds".
    fn join_wrapped_lines(&mut self) {
        let wraps = |pair: &&[Span]| {
            let is_break = pair[0].end + 1 == pair[1].start && self.tokens[pair[0].end].is(class::NEWLINE);
            let words = is_break && self.tokens[pair[1].start].is(class::WORD);
            words && self.has("wrapped", &(pair[0].end - 1..pair[1].end.min(pair[1].start + 2)))
        };
        let breaks: Vec<_> =
            self.sentences.windows(2).filter(wraps).map(|pair| self.tokens[pair[0].end].start).collect();
        if !breaks.is_empty() {
            self.tokens
                .retain(|token| !token.is(class::NEWLINE) || breaks.binary_search(&token.start).is_err());
            self.sentences = sentences(&self.tokens);
        }
    }

    /// Rewrites a line that is only a label, such as "## Goal", as "Goal:" in front of the line below it.
    fn join_labels(&mut self) {
        let ends_line = |line: &&Span| self.tokens.get(line.end).is_some_and(|end| end.is(class::NEWLINE));
        let lines = self.sentences.iter().filter(|line| line.len() <= LONGEST_LABEL).filter(ends_line);
        let labels: Vec<_> = lines.filter(|line| self.is("label_line", line).is_some()).cloned().collect();
        for line in labels.iter().rev() {
            let Some(name) = line.clone().find(|&at| self.tokens[at].is(class::WORD)) else { continue };
            let end = line.clone().rfind(|&at| self.tokens[at].is(class::WORD)).unwrap_or(name) + 1;
            let below = (line.end..self.tokens.len()).find(|&at| !self.tokens[at].is(class::NEWLINE));
            let below = below.filter(|&at| !self.tokens[at].is(class::BULLET)).unwrap_or(line.end);
            let place = self.tokens[end - 1].end..self.tokens[line.end - 1].end;
            self.tokens.splice(end..below, [Token::new(place, key(":"), class::PAUSE)]);
            self.tokens.drain(line.start..name);
        }
        if !labels.is_empty() {
            self.sentences = sentences(&self.tokens);
        }
    }

    /// Whether matching ran out of steps. A veto may then have been missed, so no match can be trusted.
    pub fn exhausted(&self) -> bool {
        self.fuel.get() == 0
    }

    pub fn all(&self) -> Span {
        0..self.tokens.len()
    }

    pub fn bytes(&self, span: &Span) -> Range<usize> {
        if span.is_empty() { 0..0 } else { self.tokens[span.start].start..self.tokens[span.end - 1].end }
    }

    pub fn slice(&self, span: &Span) -> &'a str {
        &self.text[self.bytes(span)]
    }

    /// The text without its backticks.
    pub fn code(&self, span: &Span) -> &'a str {
        self.slice(span).trim_matches('`').trim()
    }

    /// The text without its backticks or quotation marks.
    pub fn bare(&self, span: &Span) -> &'a str {
        let mut letters = self.slice(span).chars();
        if span.len() == 1 && self.tokens[span.start].is(class::QUOTE) {
            letters.next();
            letters.next_back();
            return letters.as_str().trim();
        }
        self.code(span)
    }

    /// Whether a list matches inside a token in backticks.
    pub fn has_inside(&self, list: &str, span: &Span) -> bool {
        let code = self.code(span);
        let mut inside = LexedText {
            text: code,
            tokens: Vec::new(),
            sentences: Vec::new(),
            fuel: Cell::new(FUEL),
            ..*self
        };
        tokenize(code, 0..code.len(), &mut inside.tokens);
        inside.has(list, &inside.all())
    }

    pub fn sentence_at(&self, at: usize) -> Span {
        let next = self.sentences.partition_point(|sentence| sentence.start <= at);
        self.sentences.get(next.saturating_sub(1)).cloned().unwrap_or(at..at)
    }

    fn window(&self, scope: &Span, from: usize) -> TokenWindow<'_> {
        TokenWindow::new(self.tables, self.text, &self.tokens, scope.clone(), from, &self.fuel)
    }

    pub fn longest(&self, node: u32, scope: &Span, from: usize) -> Option<TemplateMatch> {
        self.window(scope, from).longest(node)
    }

    /// Whether the node matches in the first or the last window of the scope.
    pub fn contains(&self, node: u32, scope: &Span) -> bool {
        self.window(scope, scope.start).contains(node)
            || scope.len() > WINDOW && self.window(scope, scope.end - WINDOW).contains(node)
    }

    fn list(&self, name: &str) -> u32 {
        let at = self.tables.list(name);
        debug_assert!(at.is_some(), "the grammar has no list <{name}>");
        // Node 0 matches nothing.
        at.map_or(0, |at| self.tables.lists[at].node)
    }

    /// The longest match of a named list that begins at `from`.
    pub fn at(&self, list: &str, scope: &Span, from: usize) -> Option<TemplateMatch> {
        self.longest(self.list(list), scope, from)
    }

    /// The matches of a named list in the scope, by where they begin.
    pub fn find(&self, list: &str, scope: &Span) -> impl Iterator<Item = TemplateMatch> + use<'_, 'a> {
        self.matches(self.list(list), scope)
    }

    pub fn matches(&self, node: u32, scope: &Span) -> impl Iterator<Item = TemplateMatch> + use<'_, 'a> {
        let scope = scope.clone();
        let absent = scope.len() <= WINDOW && !self.contains(node, &scope);
        near_the_ends(scope.clone(), REACH)
            .take_while(move |_| !absent)
            .filter_map(move |from| self.longest(node, &scope, from))
    }

    pub fn has(&self, list: &str, scope: &Span) -> bool {
        self.contains(self.list(list), scope)
    }

    /// The match, if the list covers the whole scope.
    pub fn is(&self, list: &str, scope: &Span) -> Option<TemplateMatch> {
        self.at(list, scope, scope.start).filter(|found| found.span.end == scope.end)
    }
}

/// The first and the last `count` places of a span, each once.
pub fn near_the_ends(span: Span, count: usize) -> impl Iterator<Item = usize> {
    let head = span.start..span.end.min(span.start + count);
    head.clone().chain(span.end.saturating_sub(count).max(head.end)..span.end)
}

/// Keeps the full stop in "max. 10" from ending its sentence.
fn mark_abbreviations(tables: &Tables, text: &str, tokens: &mut [Token]) {
    for at in 1..tokens.len() {
        let [word, stop] = [at - 1, at].map(|at| &text[tokens[at].start..tokens[at].end]);
        if stop == "."
            && text[tokens[at].end..].trim_start_matches(' ').starts_with(char::is_numeric)
            && tables.markers(MarkerKind::Abbreviation).any(|known| known.eq_ignore_ascii_case(word))
        {
            tokens[at].class &= !class::STOP;
        }
    }
}

fn sentences(tokens: &[Token]) -> Vec<Span> {
    let (mut all, mut start, question) = (Vec::new(), 0, key("?"));
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.is(class::STOP)) {
        all.push(start..at + usize::from(token.key == question));
        start = at + 1;
    }
    all.push(start..tokens.len());
    all.retain(|sentence| !sentence.is_empty());
    all
}

#[cfg(test)]
mod tests {
    use super::super::builtin::TABLES;
    use super::*;

    #[test]
    fn sentences_keep_question_marks_and_stand_in_for_masked_text() {
        let text = "Why? Fix a.rs.\n> quoted\nGo!";
        let message = LexedText::new(&TABLES, text, 0..text.len());
        let sentences: Vec<_> = message.sentences.iter().map(|span| message.slice(span)).collect();
        assert_eq!(sentences, ["Why?", "Fix a.rs", "> quoted", "Go"]);
        assert!(message.tokens[message.sentences[2].start].is(class::BLOCK));
    }

    #[test]
    fn the_ends_of_a_span_do_not_overlap() {
        assert!(near_the_ends(1..9, 2).eq([1, 2, 7, 8]) && near_the_ends(1..4, 2).eq([1, 2, 3]));
    }

    #[test]
    fn a_label_joins_the_line_below_it_and_another_heading_does_not() {
        let text = "## Goal\n\nspeed\n## Notes\nnone";
        let message = LexedText::new(&TABLES, text, 0..text.len());
        let sentences: Vec<_> = message.sentences.iter().map(|span| message.slice(span)).collect();
        assert_eq!(sentences, ["Goal\n\nspeed", "## Notes", "none"]);
    }
}
