//! A compiled grammar.
//!
//! Everything refers to everything else by index. A pointer would have to be relocated at each
//! start of the program; these tables are used straight from the binary.

use std::borrow::Cow;
use std::ops::Range;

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
    /// Change its limits or its condition.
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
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
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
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

#[derive(Clone, Copy, Debug, PartialEq)]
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
}

impl Slot {
    pub const NAMES: [(&str, Slot); 14] = [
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
    ];
}

/// A stretch of `Tables::ids` or of `Tables::text`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TableRange(pub u32, pub u32);

impl TableRange {
    fn range(self) -> Range<usize> {
        self.0 as usize..self.1 as usize
    }
}

/// One step of a template. A bare number is the index of another node.
#[derive(Clone, Copy, Debug, PartialEq)]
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
    Class(u16),
    /// A word with this ending, which is a stretch of `Tables::text`.
    Ending(TableRange),
    Capture(Slot, u32),
    Any,
    Gap,
    Begin,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct NamedList {
    pub key: u32,
    pub node: u32,
}

#[derive(Clone, Copy, Debug)]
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

#[derive(Clone, Copy, Debug)]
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NumberWord {
    Count(f64),
    Scale(f64),
    Seconds(f64),
}

#[derive(Clone, Debug, Default)]
pub struct Tables {
    pub nodes: Cow<'static, [Node]>,
    pub ids: Cow<'static, [u32]>,
    pub text: Cow<'static, str>,
    pub lists: Cow<'static, [NamedList]>,
    pub rules: Cow<'static, [CompiledRule]>,
    pub cues: Cow<'static, [CompiledCue]>,
    pub values: Cow<'static, [(u32, NumberWord)]>,
    /// Words whose typos are forgiven.
    pub forgiven: Cow<'static, [TableRange]>,
    /// The sorted key of every word in the grammar. None of them is a typo.
    pub known: Cow<'static, [u32]>,
    /// The keys of lists and tags that an earlier release had.
    pub retired: Cow<'static, [u32]>,
}

impl Tables {
    pub fn ids(&self, range: TableRange) -> &[u32] {
        &self.ids[range.range()]
    }

    pub fn text(&self, range: TableRange) -> &str {
        &self.text[range.range()]
    }

    pub fn list(&self, name: &str) -> Option<usize> {
        let key = key(name);
        self.lists.iter().position(|list| list.key == key)
    }

    pub fn add(&mut self, node: Node) -> u32 {
        self.nodes.to_mut().push(node);
        self.nodes.len() as u32 - 1
    }

    pub fn add_ids(&mut self, ids: impl IntoIterator<Item = u32>) -> TableRange {
        let start = self.ids.len() as u32;
        self.ids.to_mut().extend(ids);
        TableRange(start, self.ids.len() as u32)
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
    fn runs_give_back_what_was_added() {
        let mut tables = Tables::default();
        let (one, two) = (tables.add_text("é"), tables.add_text("b"));
        let ids = tables.add_ids([4, 5]);
        assert_eq!((tables.text(one), tables.text(two), tables.ids(ids)), ("é", "b", &[4, 5][..]));
    }

    #[test]
    fn cancel_outranks_start() {
        assert!(Intent::Cancel > Intent::Start);
    }
}
