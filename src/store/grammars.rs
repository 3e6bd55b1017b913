//! The user's and the project's `grammar.yaml`.

use super::ProjectPaths;
use super::settings::{as_typed, source};
use crate::language::Grammar;

/// The grammar in force, and the files that went into it.
pub struct Grammars {
    pub grammar: Grammar,
    /// The name and text of each file that could be read.
    pub sources: Vec<(String, String)>,
    /// A file with a mistake is left out whole.
    pub faults: Vec<String>,
}

impl Grammars {
    pub fn load(place: &ProjectPaths) -> Self {
        Self::from_files(&place.layers("grammar.yaml"))
    }

    /// What the files name that only an earlier release had.
    pub fn notes(&self) -> Vec<String> {
        let notes = self.sources.iter().flat_map(|(name, source)| self.grammar.notes(name, source));
        notes.map(|note| note.to_string()).collect()
    }

    pub fn from_files(paths: &[std::path::PathBuf]) -> Self {
        let mut all = Self { grammar: Grammar::builtin(), sources: Vec::new(), faults: Vec::new() };
        for path in paths {
            let name = || crate::text::path(path);
            match source(path).map(|read| read.map(as_typed)) {
                Some(Ok(text)) => {
                    match all.grammar.overlay(&name(), &text) {
                        Ok(grammar) => all.grammar = grammar,
                        Err(mistake) => all.faults.push(mistake.to_string()),
                    }
                    all.sources.push((name(), text));
                }
                Some(Err(fault)) => all.faults.push(fault),
                None => {}
            }
        }
        all
    }
}
