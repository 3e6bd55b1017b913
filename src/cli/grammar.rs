//! `ralphloop grammar`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use crate::display::words;
use crate::store::Grammars;

const EXAMPLE: &str = "Example:\n  ralphloop grammar check";

/// Work with your own phrases
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct GrammarArgs {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Load the grammar files and run their examples, and the built-in ones
    #[command(after_help = EXAMPLE)]
    Check {
        /// Files to check in place of the user's and the project's grammar.yaml
        files: Vec<PathBuf>,
    },
}

impl GrammarArgs {
    pub fn run(self) -> Result<ExitCode> {
        let Action::Check { files } = self.action;
        for file in &files {
            ensure!(file.exists(), "{} does not exist", file.display());
        }
        let grammars =
            if files.is_empty() { Grammars::load(&super::paths()?) } else { Grammars::from_files(&files) };
        for note in grammars.notes() {
            super::say(&format!("note: {note}"))?;
        }
        let Grammars { grammar, sources, mut faults } = grammars;
        if faults.is_empty() {
            let own = sources.iter().map(|(name, source)| (name.as_str(), grammar.check(name, source)));
            for (name, (count, mistakes)) in own.chain([("built-in grammar", grammar.check_builtin())]) {
                super::say(&format!(
                    "{name}: {}, {} failing",
                    words::count(count, "example"),
                    mistakes.len()
                ))?;
                faults.extend(mistakes.iter().map(ToString::to_string));
            }
        }
        faults.iter().for_each(|fault| super::warn(fault));
        Ok(if faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
