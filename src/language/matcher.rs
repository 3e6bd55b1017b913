//! Runs templates over tokens.
//!
//! A node maps the set of places where it may begin to the set where it may end, each set being
//! the bits of one integer. Every possibility advances together, so nothing is ever tried twice.

use std::cell::Cell;
use std::ops::Range;

use super::compiler::index::ChoiceIndex;
use super::compiler::tables::{Node, Slot, Tables};
use super::compiler::token::{Token, class, has_ending};

/// How many tokens one match may span.
pub const WINDOW: usize = 127;

type PositionSet = u128;

/// The token ranges that a template's slots took.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TemplateMatch {
    pub span: Range<usize>,
    pub slots: Vec<(Slot, Range<usize>)>,
}

impl TemplateMatch {
    pub fn slot(&self, slot: Slot) -> Option<Range<usize>> {
        self.slots.iter().find(|(name, _)| *name == slot).map(|(_, span)| span.clone())
    }
}

/// At most `WINDOW` tokens out of a scope. `^` and `$` are the ends of the scope.
pub struct TokenWindow<'a> {
    tables: &'a Tables,
    text: &'a str,
    tokens: &'a [Token],
    offset: usize,
    scope: Range<usize>,
    /// The steps left for the whole message. This bounds what a user's grammar can cost.
    fuel: &'a Cell<u32>,
}

fn each(mut places: PositionSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = places.trailing_zeros() as usize;
        places &= places.checked_sub(1)?;
        Some(at)
    })
}

impl<'a> TokenWindow<'a> {
    /// The window of `scope` that opens at `from`.
    pub fn new(
        tables: &'a Tables,
        text: &'a str,
        tokens: &'a [Token],
        scope: Range<usize>,
        from: usize,
        fuel: &'a Cell<u32>,
    ) -> Self {
        let tokens = &tokens[from..scope.end.clamp(from, from + WINDOW)];
        Self { tables, text, tokens, offset: from, scope, fuel }
    }

    fn everywhere(&self) -> PositionSet {
        PositionSet::MAX >> (WINDOW - self.tokens.len())
    }

    /// Whether the node matches anywhere in the window.
    pub fn contains(&self, node: u32) -> bool {
        self.ends(node, self.everywhere()) != 0
    }

    /// The longest match that begins where the window does.
    pub fn longest(&self, node: u32) -> Option<TemplateMatch> {
        let end = self.ends(node, 1).checked_ilog2()? as usize;
        let mut found = TemplateMatch { span: self.absolute(0..end), slots: Vec::new() };
        self.capture(node, 0, end, &mut found.slots);
        Some(found)
    }

    /// The span's place in the whole message. Free text that fills the window goes on to the end of the scope.
    fn absolute(&self, span: Range<usize>) -> Range<usize> {
        self.offset + span.start..if span.end == WINDOW { self.scope.end } else { self.offset + span.end }
    }

    fn step(&self, from: PositionSet, accepts: impl Fn(&Token) -> bool) -> PositionSet {
        each(from).filter(|&at| self.tokens.get(at).is_some_and(&accepts)).fold(0, |ends, at| ends | 2 << at)
    }

    fn ends(&self, node: u32, from: PositionSet) -> PositionSet {
        if from == 0 || self.fuel.get() == 0 {
            return 0;
        }
        self.fuel.set(self.fuel.get().saturating_sub(from.count_ones()));
        let ids = |range| self.tables.ids(range).iter();
        match self.tables.nodes[node] {
            Node::Words(range) => {
                let has = |key| self.tables.ids(range).binary_search(&key).is_ok();
                self.step(from, |token| has(token.key) || token.meant != token.key && has(token.meant))
            }
            Node::Class(class) => self.step(from, |token| token.is(class)),
            Node::Ending(range) => self.step(from, |token| {
                token.is(class::WORD | class::PATH | class::CODE)
                    && has_ending(&self.text[token.start..token.end], self.tables.text(range))
            }),
            Node::Any => from << 1 & self.everywhere(),
            Node::Gap => PositionSet::MAX << from.trailing_zeros() & self.everywhere(),
            Node::Begin => from & PositionSet::from(self.offset == self.scope.start),
            Node::End if self.offset + self.tokens.len() < self.scope.end => 0,
            Node::End => from & 1 << self.tokens.len(),
            Node::Seq(range) => self.in_order(self.tables.ids(range), from),
            Node::Alt(range) => ids(range).fold(0, |ends, &choice| ends | self.ends(choice, from)),
            Node::Indexed(range) => self.by_index(&ChoiceIndex::at(self.tables, range), from),
            Node::Opt(inner) => from | self.ends(inner, from),
            Node::Star(inner) => {
                let (mut reached, mut fresh) = (from, from);
                while fresh != 0 {
                    fresh = self.ends(inner, fresh) & !reached;
                    reached |= fresh;
                }
                reached
            }
            Node::Peek(inner) => self.beginnings(inner, from),
            Node::Not(inner) => from & !self.beginnings(inner, from),
            Node::List(at) => self.ends(self.tables.lists[at as usize].node, from),
            Node::Capture(_, inner) => self.ends(inner, from),
        }
    }

    fn by_index(&self, index: &ChoiceIndex, from: PositionSet) -> PositionSet {
        let any =
            |choices: &[u32], from| choices.iter().fold(0, |ends, &choice| ends | self.ends(choice, from));
        each(from).fold(any(index.others, from), |ends, at| {
            let Some(token) = self.tokens.get(at) else { return ends };
            let slipped = if token.meant == token.key { &[] } else { index.under(token.meant) };
            ends | any(index.under(token.key), 1 << at) | any(slipped, 1 << at)
        })
    }

    fn in_order(&self, steps: &[u32], from: PositionSet) -> PositionSet {
        steps
            .iter()
            .try_fold(from, |at, &step| Some(self.ends(step, at)).filter(|&ends| ends != 0))
            .unwrap_or(0)
    }

    fn beginnings(&self, node: u32, from: PositionSet) -> PositionSet {
        each(from).filter(|at| self.ends(node, 1 << at) != 0).fold(0, |places, at| places | 1 << at)
    }

    /// Retraces a match that is known to exist. Words take as much as they can, free text as little.
    fn capture(&self, node: u32, start: usize, end: usize, slots: &mut Vec<(Slot, Range<usize>)>) {
        let reaches = |ends: PositionSet| ends >> end & 1 == 1;
        match self.tables.nodes[node] {
            Node::Capture(slot, inner) => {
                slots.push((slot, self.absolute(start..end)));
                self.capture(inner, start, end, slots);
            }
            Node::List(at) => self.capture(self.tables.lists[at as usize].node, start, end, slots),
            Node::Indexed(range) => {
                self.capture(ChoiceIndex::at(self.tables, range).plain, start, end, slots)
            }
            Node::Opt(inner) if start < end => self.capture(inner, start, end, slots),
            Node::Alt(range) => {
                if let Some(&choice) =
                    self.tables.ids(range).iter().find(|&&n| reaches(self.ends(n, 1 << start)))
                {
                    self.capture(choice, start, end, slots);
                }
            }
            Node::Seq(range) => {
                let (steps, mut at) = (self.tables.ids(range), start);
                for (done, &step) in steps.iter().enumerate() {
                    let mut ends: Vec<_> = each(self.ends(step, 1 << at)).filter(|&e| e <= end).collect();
                    if !self.is_free(step) {
                        ends.reverse();
                    }
                    let Some(next) =
                        ends.into_iter().find(|e| reaches(self.in_order(&steps[done + 1..], 1 << e)))
                    else {
                        return;
                    };
                    self.capture(step, at, next, slots);
                    at = next;
                }
            }
            _ => {}
        }
    }

    /// Whether the node ends in free text.
    fn is_free(&self, node: u32) -> bool {
        match self.tables.nodes[node] {
            Node::Gap => true,
            Node::Capture(_, inner) | Node::Opt(inner) => self.is_free(inner),
            Node::Seq(range) => self.tables.ids(range).last().is_some_and(|&last| self.is_free(last)),
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::compiler::{template::parse, token::tokenize};
    use super::*;

    fn run(template: &str, text: &str, fuel: u32) -> Option<Vec<String>> {
        let (mut tables, mut tokens, fuel) = (Tables::default(), Vec::new(), Cell::new(fuel));
        let node = parse(template, &mut tables).unwrap();
        tokenize(text, 0..text.len(), &mut tokens);
        let found = TokenWindow::new(&tables, text, &tokens, 0..tokens.len(), 0, &fuel).longest(node)?;
        let words = |span: &Range<usize>| text[tokens[span.start].start..tokens[span.end - 1].end].into();
        Some(found.slots.iter().map(|(_, span)| words(span)).collect())
    }

    #[test]
    fn words_are_greedy_and_free_text_is_not() {
        let slots = run("go [on] {task} until {promise}", "go on a until b until c", 9999);
        assert_eq!(slots.unwrap(), ["a", "b until c"]);
    }

    #[test]
    fn lookahead_repetition_and_anchors_hold() {
        assert!(run("^ so* go !over _ $", "so so go on", 9999).is_some());
        assert!(run("^ so* go !over _ $", "go over", 9999).is_none());
        assert!(run("go &on $", "go on", 9999).is_none());
    }

    #[test]
    fn free_text_runs_past_the_window() {
        let task = "word ".repeat(300);
        assert_eq!(run("go {task}", &format!("go {task}"), 99999).unwrap(), [task.trim()]);
    }

    #[test]
    fn nothing_matches_without_fuel() {
        assert!(run("a b c", "a b c", 2).is_none());
    }
}
