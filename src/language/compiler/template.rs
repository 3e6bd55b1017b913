//! Parses the template notation of `docs/grammar.md` into nodes.

use super::index;
use super::tables::{Node, Slot, TableRange, Tables};
use super::token::{class, key, tokenize};

const DEEPEST: usize = 16;
const RESERVED: &str = "()[]{}<>|*!&^$@~\\";

/// Adds the template to the tables and returns its root node.
pub fn parse(template: &str, tables: &mut Tables) -> Result<u32, String> {
    let mut parser = TemplateParser { rest: template, tables, depth: 0 };
    let node = parser.choice()?;
    match parser.rest.chars().next() {
        Some(c) => Err(format!("`{c}` closes nothing")),
        None => Ok(node),
    }
}

/// A node that matches any of `choices`. Single words are merged into one sorted set.
pub fn any_of(choices: Vec<u32>, tables: &mut Tables) -> u32 {
    if let [only] = choices[..] {
        return only;
    }
    let (mut keys, mut others) = (Vec::new(), Vec::new());
    for choice in choices {
        match tables.nodes[choice] {
            Node::Words(range) => keys.extend(tables.ids(range)),
            _ => others.push(choice),
        }
    }
    if !keys.is_empty() {
        others.push(words(keys, tables));
    }
    if let [only] = others[..] {
        return only;
    }
    index::choice(others, tables)
}

fn words(mut keys: Vec<u32>, tables: &mut Tables) -> u32 {
    keys.sort_unstable();
    keys.dedup();
    tables.known.added.extend(&keys);
    let range = tables.add_ids(keys);
    tables.add(Node::Words(range))
}

struct TemplateParser<'a> {
    rest: &'a str,
    tables: &'a mut Tables,
    depth: usize,
}

impl<'a> TemplateParser<'a> {
    fn eat(&mut self, mark: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn close(&mut self, open: &str, mark: &str) -> Result<(), String> {
        if self.eat(mark) { Ok(()) } else { Err(format!("`{open}` is not closed by `{mark}`")) }
    }

    fn take(&mut self, ends: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn name(&mut self) -> &'a str {
        self.take(|c| !c.is_alphanumeric() && c != '_' && c != '-')
    }

    fn choice(&mut self) -> Result<u32, String> {
        let mut choices = vec![self.sequence()?];
        while self.eat("|") {
            choices.push(self.sequence()?);
        }
        Ok(any_of(choices, self.tables))
    }

    fn sequence(&mut self) -> Result<u32, String> {
        let mut steps = Vec::new();
        while !(self.rest.trim_start().is_empty()
            || self.rest.trim_start().starts_with(['|', ')', ']', '}', '>']))
        {
            let step = self.step()?;
            steps.push(if self.eat("*") { self.tables.add(Node::Star(step)) } else { step });
        }
        self.rest = self.rest.trim_start();
        if steps.is_empty() {
            return Err("a template or one of its alternatives is empty".into());
        }
        Ok(self.in_order(steps))
    }

    fn in_order(&mut self, steps: Vec<u32>) -> u32 {
        if let [only] = steps[..] {
            return only;
        }
        let range = self.tables.add_ids(steps);
        self.tables.add(Node::Seq(range))
    }

    fn step(&mut self) -> Result<u32, String> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(format!("brackets nest more than {DEEPEST} deep"));
        }
        let step = self.unguarded_step();
        self.depth -= 1;
        step
    }

    fn unguarded_step(&mut self) -> Result<u32, String> {
        let node = if self.eat("(") {
            let inner = self.choice()?;
            return self.close("(", ")").map(|()| inner);
        } else if self.eat("[") {
            let inner = self.choice()?;
            self.close("[", "]")?;
            Node::Opt(inner)
        } else if self.eat("<") {
            let name = self.name();
            self.close("<", ">")?;
            match self.tables.list(name) {
                Some(list) => Node::List(list as u32),
                None if self.tables.retired.contains(&key(name)) => Node::Alt(TableRange::default()),
                None => return Err(format!("there is no list <{name}>")),
            }
        } else if self.eat("{") {
            self.capture()?
        } else if self.eat("@") {
            Node::Class(named("class", self.name(), &class::NAMES)?)
        } else if self.eat("~") {
            let ending = self.take(|c| c.is_whitespace() || RESERVED.contains(c));
            if ending.is_empty() {
                return Err("`~` needs the ending of a word after it".into());
            }
            Node::Ending(self.tables.add_text(&ending.to_lowercase()))
        } else if self.eat("!") {
            Node::Not(self.step()?)
        } else if self.eat("&") {
            Node::Peek(self.step()?)
        } else if let Some(&(_, node)) =
            [("...", Node::Gap), ("_", Node::Any), ("^", Node::Begin), ("$", Node::End)]
                .iter()
                .find(|m| self.eat(m.0))
        {
            node
        } else {
            return self.literal();
        };
        Ok(self.tables.add(node))
    }

    fn capture(&mut self) -> Result<Node, String> {
        let slot = named("slot", self.name(), &Slot::NAMES)?;
        let inner = if self.eat(":") { self.choice()? } else { parse(slot_default(slot), self.tables)? };
        self.close("{", "}")?;
        Ok(Node::Capture(slot, inner))
    }

    fn literal(&mut self) -> Result<u32, String> {
        let text = if self.eat("\\") {
            let (mark, rest) = self.rest.split_at(self.rest.ceil_char_boundary(1));
            self.rest = rest;
            mark
        } else {
            self.take(|c| c.is_whitespace() || RESERVED.contains(c))
        };
        let keys = |word: &str| {
            let mut tokens = Vec::new();
            tokenize(word, 0..word.len(), &mut tokens);
            tokens.iter().map(|token| token.key).collect::<Vec<_>>()
        };
        // "fail/s/ed" is a stem with its endings.
        let (stem, endings) = match text.split_once('/') {
            Some((stem, endings)) if !stem.is_empty() => (stem, endings.split('/').collect()),
            _ => (text, Vec::new()),
        };
        let mut choices = Vec::new();
        for ending in endings.into_iter().chain([""]) {
            let steps: Vec<_> =
                keys(&format!("{stem}{ending}")).iter().map(|&k| words(vec![k], self.tables)).collect();
            if steps.is_empty() {
                let found: String = text.chars().chain(self.rest.chars()).take(1).collect();
                return Err(format!("expected a word, found `{found}`"));
            }
            choices.push(self.in_order(steps));
        }
        Ok(any_of(choices, self.tables))
    }
}

/// What a slot holds when its template does not say.
fn slot_default(slot: Slot) -> &'static str {
    match slot {
        Slot::Rounds | Slot::Tokens | Slot::Dollars => "<amount>",
        Slot::Clock => "<time_of_day>",
        Slot::Time => "<duration>",
        Slot::Verify => "@command",
        Slot::Epic => "@id | @code",
        _ => "_ ...",
    }
}

fn named<T: Copy>(kind: &str, name: &str, all: &[(&str, T)]) -> Result<T, String> {
    all.iter().find(|(known, _)| *known == name).map(|(_, value)| *value).ok_or_else(|| {
        let names: Vec<_> = all.iter().map(|(name, _)| *name).collect();
        format!("`{name}` is no {kind}; use one of {}", names.join(", "))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn single_words_and_endings_share_one_set() {
        let mut tables = Tables::default();
        let root = parse("go | fail/s/ed", &mut tables).unwrap();
        let Node::Words(range) = tables.nodes[root] else { panic!("not a set") };
        assert_eq!(tables.ids(range).len(), 4);
    }
}
