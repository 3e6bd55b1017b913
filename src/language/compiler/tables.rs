//! A compiled grammar.
//!
//! Everything refers to everything else by index. A pointer would have to be relocated at each
//! start of the program; these tables are used straight from the binary.

use std::borrow::Cow;
use std::ops::{Index, Range};

use serde::{Deserialize, Serialize};

use super::token::key;

/// What a message asks of the loop. When it asks for several things, the later variant wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Intent {
    /// Nothing: an ordinary message. In a grammar, `intent: ask` is a rule that starts nothing and has the agent asked.
    #[default]
    #[serde(alias = "ask")]
    None,
    /// Report on the loop.
    Status,
    /// Change its limits or its condition, or with `Frame::restore` put its files back.
    Amend,
    /// Pick it up again.
    Resume,
    /// Start one.
    Start,
    /// Hold it.
    Pause,
    /// End it.
    Cancel,
}

/// Whether a loop exists when a message arrives. Some phrases mean something only while one does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Situation {
    /// There is no loop. In a grammar, `when: always`.
    #[default]
    #[serde(rename = "always")]
    Idle,
    /// There is a loop.
    Active,
    /// There is a loop, and it is paused.
    Paused,
}

/// The stretch of a message that a cue looks at, relative to the trigger.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CueScope {
    Earlier,
    Before,
    /// `Earlier` and `Before` together.
    Preceding,
    Trigger,
    Task,
    Promise,
    After,
    Later,
    /// `After` and `Later` together.
    Following,
    Sentence,
    Message,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Slot {
    Task,
    Promise,
    Verify,
    Epic,
    Rounds,
    Time,
    Tokens,
    Dollars,
    Clock,
    Unenforced,
    Unlimited,
    More,
    Tool,
    File,
    Name,
    Value,
    Restore,
}

impl Slot {
    pub const NAMES: [(&str, Slot); 17] = [
        ("task", Slot::Task),
        ("promise", Slot::Promise),
        ("verify", Slot::Verify),
        ("epic", Slot::Epic),
        ("rounds", Slot::Rounds),
        ("time", Slot::Time),
        ("tokens", Slot::Tokens),
        ("dollars", Slot::Dollars),
        ("clock", Slot::Clock),
        ("unenforced", Slot::Unenforced),
        ("unlimited", Slot::Unlimited),
        ("more", Slot::More),
        ("tool", Slot::Tool),
        ("file", Slot::File),
        ("name", Slot::Name),
        ("value", Slot::Value),
        ("restore", Slot::Restore),
    ];
}

/// A stretch of `Tables::ids` or of `Tables::text`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TableRange(pub u32, pub u32);

impl TableRange {
    pub fn indices(self) -> Range<usize> {
        self.0 as usize..self.1 as usize
    }
}

/// One step of a template. A bare number is the index of another node.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Node {
    /// One token out of these sorted keys.
    Words(TableRange),
    Seq(TableRange),
    Alt(TableRange),
    /// An `Alt` with an index; see `index.rs`.
    Indexed(TableRange),
    Opt(u32),
    Star(u32),
    Not(u32),
    Peek(u32),
    /// An index into `Tables::lists`, looked up late so that an overlay can extend the list.
    List(u32),
    Class(u32),
    /// A word with this ending, which is a stretch of `Tables::text`.
    Ending(TableRange),
    Capture(Slot, u32),
    Any,
    Gap,
    Begin,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct NamedList {
    pub key: u32,
    pub node: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompiledRule {
    pub name: TableRange,
    pub intent: Intent,
    pub when: Situation,
    pub score: i32,
    pub tags: TableRange,
    pub node: u32,
    /// The gate: sorted keys, of which every match holds one. Empty if there are no such words.
    pub keywords: TableRange,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompiledCue {
    pub name: TableRange,
    pub why: TableRange,
    pub tags: TableRange,
    pub scope: CueScope,
    pub has: Option<u32>,
    pub lacks: Option<u32>,
    /// The cue passes over a match whose own words hold this.
    pub except: Option<u32>,
    pub weight: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum NumberWord {
    Count(f64),
    Scale(f64),
    Seconds(f64),
}

/// What a literal text under `markers` stands for. `docs/grammar.md` describes each kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MarkerKind {
    PasteTag,
    Attachment,
    LogOpening,
    LogFirstWord,
    LogEnding,
    Abbreviation,
    /// What the name of a test, or of a file of tests, holds.
    InTestName,
}

/// A long table in two parts, so that adding to it never copies the part that is in the binary.
#[derive(Clone, Debug, PartialEq)]
pub struct SplitTable<T: 'static> {
    pub builtin: &'static [T],
    pub added: Vec<T>,
}

impl<T> SplitTable<T> {
    pub fn len(&self) -> u32 {
        (self.builtin.len() + self.added.len()) as u32
    }

    pub fn with(&self, added: Vec<T>) -> Self {
        Self { builtin: self.builtin, added }
    }
}

impl<T> Default for SplitTable<T> {
    fn default() -> Self {
        Self { builtin: &[], added: Vec::new() }
    }
}

impl<T> Index<u32> for SplitTable<T> {
    type Output = T;

    fn index(&self, at: u32) -> &T {
        self.builtin.get(at as usize).unwrap_or_else(|| &self.added[at as usize - self.builtin.len()])
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tables {
    pub nodes: SplitTable<Node>,
    pub ids: SplitTable<u32>,
    pub text: Cow<'static, str>,
    pub lists: Cow<'static, [NamedList]>,
    pub rules: Cow<'static, [CompiledRule]>,
    pub cues: Cow<'static, [CompiledCue]>,
    /// The keys of number words. Of two meanings of one word, the later wins.
    pub values: Cow<'static, [(u32, NumberWord)]>,
    /// Words whose typos are forgiven.
    pub forgiven: Cow<'static, [TableRange]>,
    /// The key of every word in the grammar, sorted within each part. None of them is a typo.
    pub known: SplitTable<u32>,
    /// The keys of lists and tags that an earlier release had.
    pub retired: Cow<'static, [u32]>,
    pub markers: Cow<'static, [(MarkerKind, TableRange)]>,
}

impl Tables {
    pub fn ids(&self, range: TableRange) -> &[u32] {
        let SplitTable { builtin, added } = &self.ids;
        let Range { start, end } = range.indices();
        builtin.get(start..end).unwrap_or_else(|| &added[start - builtin.len()..end - builtin.len()])
    }

    pub fn text(&self, range: TableRange) -> &str {
        &self.text[range.indices()]
    }

    pub fn knows(&self, key: u32) -> bool {
        self.known.builtin.binary_search(&key).is_ok() || self.known.added.binary_search(&key).is_ok()
    }

    pub fn markers(&self, kind: MarkerKind) -> impl Iterator<Item = &str> {
        self.markers.iter().filter(move |(own, _)| *own == kind).map(|&(_, range)| self.text(range))
    }

    pub fn list(&self, name: &str) -> Option<usize> {
        let key = key(name);
        self.lists.iter().position(|list| list.key == key)
    }

    pub fn add(&mut self, node: Node) -> u32 {
        self.nodes.added.push(node);
        self.nodes.len() - 1
    }

    pub fn add_ids(&mut self, ids: impl IntoIterator<Item = u32>) -> TableRange {
        let start = self.ids.len();
        self.ids.added.extend(ids);
        TableRange(start, self.ids.len())
    }

    pub fn add_text(&mut self, text: &str) -> TableRange {
        let start = self.text.len() as u32;
        self.text.to_mut().push_str(text);
        TableRange(start, self.text.len() as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_give_back_what_was_added() {
        let mut tables = Tables::default();
        let (one, two) = (tables.add_text("é"), tables.add_text("b"));
        let ids = tables.add_ids([4, 5]);
        assert_eq!((tables.text(one), tables.text(two), tables.ids(ids)), ("é", "b", &[4, 5][..]));
    }
}
