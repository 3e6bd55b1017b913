//! What a user's files change in the built-in tables. It is small, so it is quick to save and to load.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::tables::{CompiledCue, CompiledRule, MarkerKind, NamedList, Node, NumberWord, TableRange, Tables};

/// The entries of a short table that were replaced or added, each with its index.
type Edits<T> = Vec<(usize, T)>;

/// The difference between the built-in tables and tables that were extended from them.
#[derive(Serialize, Deserialize)]
pub struct TablePatch {
    nodes: Vec<Node>,
    ids: Vec<u32>,
    known: Vec<u32>,
    text: String,
    lists: Edits<NamedList>,
    rules: Edits<CompiledRule>,
    cues: Edits<CompiledCue>,
    values: Edits<(u32, NumberWord)>,
    forgiven: Edits<TableRange>,
    retired: Edits<u32>,
    markers: Edits<(MarkerKind, TableRange)>,
}

impl TablePatch {
    pub fn between(builtin: &Tables, extended: &Tables) -> Self {
        Self {
            nodes: extended.nodes.added.clone(),
            ids: extended.ids.added.clone(),
            known: extended.known.added.clone(),
            text: extended.text[builtin.text.len()..].to_owned(),
            lists: edits(&builtin.lists, &extended.lists),
            rules: edits(&builtin.rules, &extended.rules),
            cues: edits(&builtin.cues, &extended.cues),
            values: edits(&builtin.values, &extended.values),
            forgiven: edits(&builtin.forgiven, &extended.forgiven),
            retired: edits(&builtin.retired, &extended.retired),
            markers: edits(&builtin.markers, &extended.markers),
        }
    }

    /// Rebuilds the extended tables. `builtin` must be the same as when the patch was made.
    pub fn apply(self, builtin: &'static Tables) -> Tables {
        Tables {
            nodes: builtin.nodes.with(self.nodes),
            ids: builtin.ids.with(self.ids),
            known: builtin.known.with(self.known),
            text: [&*builtin.text, &self.text].concat().into(),
            lists: edited(&builtin.lists, self.lists),
            rules: edited(&builtin.rules, self.rules),
            cues: edited(&builtin.cues, self.cues),
            values: edited(&builtin.values, self.values),
            forgiven: edited(&builtin.forgiven, self.forgiven),
            retired: edited(&builtin.retired, self.retired),
            markers: edited(&builtin.markers, self.markers),
        }
    }
}

/// A grammar file never makes a table shorter, so there are no removals to record.
fn edits<T: Copy + PartialEq>(old: &[T], new: &[T]) -> Edits<T> {
    new.iter().copied().enumerate().filter(|(at, entry)| old.get(*at) != Some(entry)).collect()
}

fn edited<T: Clone>(old: &'static [T], edits: Edits<T>) -> Cow<'static, [T]> {
    let mut table = Cow::Borrowed(old);
    for (at, entry) in edits {
        match table.to_mut().get_mut(at) {
            Some(replaced) => *replaced = entry,
            None => table.to_mut().push(entry),
        }
    }
    table
}

#[cfg(test)]
mod tests {
    use crate::language::Grammar;

    #[test]
    fn a_patch_gives_back_every_table() {
        let source = "lists: {until: bis, own: los}
rules: [{name: iterate-on, intent: start, say: '<own> ~ing'}]
cues: [{name: c, why: w, for: [all], in: after, has: nie, weight: -1}]
numbers: {drei: 3}
typos: [weiter]
retired: [gone]
markers: {paste_tag: [clip]}";
        let grammar = Grammar::builtin().overlay("g", source).unwrap();
        assert!(Grammar::from_patch(&grammar.to_patch()).unwrap().tables == grammar.tables);
    }
}
