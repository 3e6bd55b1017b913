//! Reads what a user typed: does it ask for a loop, and with what task, condition and limits?
//!
//! This module is pure: no files, no clock, no processes. All its vocabulary is in `grammar/`.
//!
//! ```
//! use ralphloop::language::{Intent, parse};
//!
//! let frame = parse("fix the upload and keep going until tests pass, 20 rounds max", false);
//! assert_eq!(frame.intent, Intent::Start);
//! assert_eq!(frame.task.as_deref(), Some("fix the upload"));
//! assert_eq!(frame.promise.as_deref(), Some("tests pass"));
//! assert_eq!(frame.max_iterations, Some(20));
//!
//! assert_eq!(parse("make the worker loop until the queue is empty", false).intent, Intent::None);
//! ```

mod ask;
mod builtin;
mod command;
mod compiler;
mod condition;
mod demands;
mod examples;
mod flags;
mod frame;
mod limits;
mod mask;
mod matcher;
mod mentions;
mod message;
mod names;
mod part;
mod phrase;
mod prompt;
mod provisos;
mod quantity;
mod signals;
mod slots;
mod typo;
mod weigh;

use std::borrow::Cow;

pub(crate) use builtin::COMPILER_HASH;
pub use compiler::schema::Mistake;
pub(crate) use compiler::schema::from_yaml;
pub use compiler::tables::{Intent, Situation};
pub(crate) use flags::dollars;
pub use frame::{Form, Frame, Protection, Reading, Restore, TimeOfDay, Weighed};
pub use mentions::Mention;
pub use part::{Comparison, Kind, Measure, Part, Subset, Target};
pub use signals::Signals;

use compiler::patch::TablePatch;
use compiler::schema::GrammarFile;
use compiler::tables::Tables;
use message::LexedText;

/// A longer message, in bytes, is not read.
pub const LONGEST_MESSAGE: usize = 16 << 20;

/// Reads a message with the built-in grammar. `active` says whether a loop exists.
pub fn parse(text: &str, active: bool) -> Frame {
    Grammar::builtin().read(text, if active { Situation::Active } else { Situation::Idle }).frame
}

/// The built-in grammar, perhaps with a user's own laid over it. `docs/grammar.md` describes the format.
///
/// ```
/// use ralphloop::language::{Grammar, Situation};
///
/// let yaml = "rules: [{name: de, intent: start, say: 'mach weiter bis {promise}'}]";
/// let reading = Grammar::builtin().overlay("de.yaml", yaml)?.read("Mach weiter bis es läuft", Situation::Idle);
/// assert_eq!(reading.frame.promise.as_deref(), Some("es läuft"));
/// assert_eq!(reading.matches[0].rule, "de");
/// # Ok::<(), ralphloop::language::Mistake>(())
/// ```
#[derive(Clone, Debug)]
pub struct Grammar {
    tables: Cow<'static, Tables>,
}

impl Grammar {
    /// The grammar that was compiled into the program. This costs nothing.
    pub fn builtin() -> Self {
        Self { tables: Cow::Borrowed(&builtin::TABLES) }
    }

    /// This grammar with the YAML in `source` laid over it. `name` is for messages about mistakes.
    pub fn overlay(&self, name: &str, source: &str) -> Result<Self, Mistake> {
        let tables =
            compiler::build::extend(Tables::clone(&self.tables), &[GrammarFile::parse(name, source)?])?;
        Ok(Self { tables: Cow::Owned(tables) })
    }

    /// What this grammar changes in the built-in one, as bytes to be cached.
    pub(crate) fn to_patch(&self) -> Vec<u8> {
        serde_json::to_vec(&TablePatch::between(&builtin::TABLES, &self.tables)).unwrap_or_default()
    }

    /// Reverses [`Self::to_patch`]. The bytes must come from a program with the same [`COMPILER_HASH`].
    pub(crate) fn from_patch(bytes: &[u8]) -> Option<Self> {
        let patch: TablePatch = serde_json::from_slice(bytes).ok()?;
        Some(Self { tables: Cow::Owned(patch.apply(&builtin::TABLES)) })
    }

    /// Reads a user's message.
    pub fn read(&self, text: &str, situation: Situation) -> Reading {
        if text.len() > LONGEST_MESSAGE {
            let limit = crate::text::size(LONGEST_MESSAGE as u64);
            let error = format!("the message is over {limit}, so it was not read");
            return Reading { error: Some(error), ..Reading::default() };
        }
        command::read(&self.tables, text, situation)
            .unwrap_or_else(|| phrase::read(&self.tables, text, 0, situation))
    }

    /// Reads text that is known to ask for a loop, with or without a trigger.
    pub fn read_start(&self, text: &str) -> Reading {
        let mut reading = self.read(text, Situation::Idle);
        if reading.frame.intent != Intent::Start && reading.error.is_none() {
            let as_command = Reading { form: Form::Command, ..Reading::default() };
            return command::arguments(&self.tables, text, 0, as_command);
        }
        let has_flags = reading.spans.iter().any(|(name, _)| *name == "flag");
        if reading.body.is_none() && reading.error.is_none() && !has_flags {
            prompt::settle_promise(&self.tables, text, &mut reading);
        }
        reading
    }

    /// Completes a reading with the `text` of its [`Reading::prompt_file`]. Flags in the file are only text.
    pub fn with_prompt(&self, reading: Reading, text: &str) -> Reading {
        let of_file = prompt::read(&self.tables, text, false, reading.frame.promise.is_some()).frame;
        let beside = reading.body.as_deref().filter(|words| !words.trim().is_empty());
        let body = beside.map_or_else(|| text.to_owned(), |words| format!("{words}\n\n{text}"));
        Reading { frame: reading.frame.or(of_file), body: Some(body), prompt_file: None, ..reading }
    }

    /// The conditions that a prompt's body sets for the loop's end, such as a list of success criteria.
    ///
    /// `password` is the promise, if that says nothing itself. The result is empty unless a part is about a check.
    pub fn conditions_in(&self, prompt: &str, password: Option<&str>) -> Vec<(String, Part)> {
        prompt::conditions(&self.tables, prompt, password)
    }

    /// The things that a promise asks for, each with its words. The task says what "it" or "they" in the promise means.
    pub fn condition(&self, promise: &str, task: &str) -> Vec<(String, Part)> {
        let [promise, task] = [promise, task].map(|text| LexedText::new(&self.tables, text, 0..text.len()));
        let parts = condition::parts(&promise, &promise.all(), Some((&task, task.all())));
        parts.into_iter().map(|(span, part)| (promise.slice(&span).to_owned(), part)).collect()
    }

    /// The checks that a prompt speaks of as wanted, in whatever words, each with its clause.
    pub fn mentions_in(&self, prompt: &str) -> Vec<(String, Mention)> {
        let message = LexedText::with_edge(&self.tables, prompt, 0..prompt.len(), ask::EDGE);
        mentions::find(&message)
            .into_iter()
            .map(|(span, one)| (message.slice(&span).to_owned(), one))
            .collect()
    }

    /// The checks that follow any "until" of a prompt. Its promise may have been taken from other words.
    pub fn awaited_in(&self, prompt: &str) -> Vec<(String, Part)> {
        prompt::awaited(&self.tables, prompt)
    }

    /// Whether a message's condition is meant to hold beside the loop's own, and not in its place.
    pub fn adds_a_condition(&self, text: &str) -> bool {
        let message = LexedText::new(&self.tables, text, 0..text.len());
        message.has("adds_a_condition", &message.all())
    }

    /// Reads the agent's last message for the tags that it may give.
    pub fn signals(&self, reply: &str, promise: &str) -> Signals {
        signals::read(&self.tables, reply, promise)
    }

    /// A whole number such as "20", "ten" or "500k".
    pub fn count(&self, text: &str) -> Option<u64> {
        flags::count(&self.tables, text)
    }

    /// The seconds in a time such as "90m" or "half an hour".
    pub fn seconds(&self, text: &str) -> Option<u64> {
        flags::seconds(&self.tables, text)
    }

    /// Runs the examples in a grammar file. Returns how many there are, and those that fail with any undefined tags.
    pub fn check(&self, name: &str, source: &str) -> (usize, Vec<Mistake>) {
        match GrammarFile::parse(name, source) {
            Ok(file) => {
                let (count, failed) = examples::run(self, &file);
                (count, [names::undefined_tags(&self.tables, &file), failed].concat())
            }
            Err(mistake) => (0, vec![mistake]),
        }
    }

    /// What a grammar file names that only an earlier release had. The file loads even so.
    pub fn notes(&self, name: &str, source: &str) -> Vec<Mistake> {
        GrammarFile::parse(name, source)
            .map(|file| names::retired(&self.tables, &file, source))
            .unwrap_or_default()
    }

    /// Runs the built-in examples, which an overlay may have broken.
    pub fn check_builtin(&self) -> (usize, Vec<Mistake>) {
        let results = builtin::SOURCES.iter().map(|(name, source)| self.check(name, source));
        let (counts, mistakes): (Vec<_>, Vec<_>) = results.unzip();
        (counts.iter().sum(), mistakes.concat())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overlay_adds_phrases_and_keeps_the_built_in_ones() {
        let source = "rules: [{name: de, intent: start, say: 'mach weiter bis {promise}'}]";
        let grammar = Grammar::builtin().overlay("g", source).unwrap();
        for (text, promise) in
            [("Mach weiter bis es läuft", "es läuft"), ("loop until tests pass", "tests pass")]
        {
            assert_eq!(grammar.read(text, Situation::Idle).frame.promise.as_deref(), Some(promise));
        }
    }
}
