//! What the user asked for, kept as it stood at the start, since the agent can edit both a plan and the state file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::engine::Project;
use crate::store::json_lines;
use crate::store::record::{Record, ReviewWhen};

const PLANS: usize = 8;
const LARGEST_PLAN: u64 = 256 << 10;
/// So many bytes of the user's words are kept, and searched for the names of plans.
const WORDS: usize = 64 << 10;
/// So many of the user's later messages are shown, each cut to so many bytes.
const LATER_MESSAGES: usize = 20;
const LATER_WORDS: usize = 4 << 10;
const LATER_FILE: &str = "later.jsonl";
const DOCUMENTS: [&str; 10] = ["md", "mdx", "markdown", "txt", "rst", "adoc", "org", "json", "yaml", "yml"];

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Assignment {
    pub words: String,
    /// The documents that the words name, each with its text.
    pub plans: BTreeMap<String, String>,
    /// What the user typed in the chat while the loop ran.
    #[serde(skip)]
    pub later: Vec<String>,
}

/// The words that may name a plan: a document by its ending, or a name in capitals such as TODO.
fn names(words: &str) -> BTreeSet<&str> {
    let quoted = words.split(['"', '`']).skip(1).step_by(2);
    let bare = words.split(|letter: char| letter.is_whitespace() || "\"'`()[]<>,;，。".contains(letter));
    let is_document = |name: &&str| match Path::new(name).extension().and_then(|ending| ending.to_str()) {
        Some(ending) => DOCUMENTS.iter().any(|known| ending.eq_ignore_ascii_case(known)),
        None => name.len() > 3 && name.bytes().all(|letter| letter.is_ascii_uppercase()),
    };
    let trimmed =
        quoted.chain(bare).map(|word| word.trim_start_matches('@').trim_end_matches(['.', ':', '!', '?']));
    trimmed.filter(is_document).collect()
}

impl Project {
    fn assignment_path(&self, record: &Record) -> PathBuf {
        self.paths.keep(&record.id).join("assignment.json")
    }

    pub(in crate::engine) fn keep_assignment(&self, record: &Record) {
        let order = &record.order;
        if order.review.when == ReviewWhen::Off {
            return;
        }
        let words = order.prompt[..order.prompt.floor_char_boundary(WORDS)].to_owned();
        let read = |name: &str| {
            let at_home = name.strip_prefix("~/").zip(std::env::home_dir()).map(|(way, home)| home.join(way));
            let mut places = at_home.into_iter().chain([order.dir.join(name), self.paths.root.join(name)]);
            let text = crate::text::read(&places.find(|path| path.is_file())?, LARGEST_PLAN).ok()?;
            Some((name.to_owned(), text))
        };
        // Only the user may have a file sent to a model by naming it.
        let named = names(&words).into_iter().chain(names(&order.promise)).filter(|_| !order.foreign_task);
        let plans = named.filter_map(read).take(PLANS).collect();
        // At worst the reviewer gets the prompt as it is by then.
        let _ = crate::platform::create_private_dir(&self.paths.keep(&record.id));
        let json = serde_json::to_vec(&Assignment { words, plans, later: Vec::new() }).unwrap_or_default();
        let _ = std::fs::write(self.assignment_path(record), json);
    }

    /// "Leave out the CSV after all" changes what is asked for, though it changes nothing of the loop.
    pub(in crate::engine) fn keep_later_words(&self, record: &Record, text: &str) {
        // Hosts send notices of their own as messages, in a tag, and those may hold an agent's account.
        if record.order.review.when != ReviewWhen::Off && !text.trim_start().starts_with('<') {
            let words = &text[..text.floor_char_boundary(LATER_WORDS)];
            // At worst the reviewer holds the agent to the first request.
            let _ = json_lines::append(&self.paths.keep(&record.id).join(LATER_FILE), [words]);
        }
    }

    pub(super) fn assignment(&self, record: &Record) -> Assignment {
        let json = std::fs::read(self.assignment_path(record)).unwrap_or_default();
        let first = serde_json::from_slice(&json)
            .unwrap_or_else(|_| Assignment { words: record.order.prompt.clone(), ..Assignment::default() });
        let later = json_lines::read(&self.paths.keep(&record.id).join(LATER_FILE));
        let mut later = Vec::from_iter(later.into_iter().flatten());
        later.drain(..later.len().saturating_sub(LATER_MESSAGES));
        Assignment { later, ..first }
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::testing::Scratch;

    #[test]
    fn the_plans_that_the_user_names_are_kept_as_they_stood() {
        let scratch = Scratch::new();
        ["PLAN.md", "my notes.txt", "TODO", "main.rs", ".env"]
            .iter()
            .for_each(|name| scratch.write(name, "old"));
        let live = scratch
            .start("run ralph on @PLAN.md, \"my notes.txt\" and TODO (see main.rs, .env and gone.md).");
        scratch.write("PLAN.md", "new");
        let plans = scratch.project.assignment(&live.record).plans;
        assert_eq!(Vec::from_iter(plans.keys()), ["PLAN.md", "TODO", "my notes.txt"]);
        assert_eq!(plans["PLAN.md"], "old");
    }
}
