//! `ralphloop diff`.

use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use anyhow::Result;

use crate::display::report::page::LineKind;
use crate::display::words;
use crate::engine::Project;

/// Show what a loop changed, or one of its rounds
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ralphloop diff\n  ralphloop diff --round 3")]
pub struct DiffArgs {
    /// A loop's id or its first characters; the latest by default
    id: Option<String>,
    /// Only what this round changed
    #[arg(long, value_name = "N")]
    round: Option<u32>,
    /// Only the files, each with its added and removed lines
    #[arg(long)]
    stat: bool,
    /// Every byte, for `git apply`: binary files and control characters too
    #[arg(long, conflicts_with = "stat")]
    binary: bool,
}

impl DiffArgs {
    pub fn run(self) -> Result<ExitCode> {
        let project = Project::open(super::paths()?);
        let record = super::find(&project, self.id.as_deref())?;
        let files = project.checkpoints(&record)?.patches(self.round, self.binary)?;
        let mut out = std::io::stdout().lock();
        let is_terminal = out.is_terminal();
        let has_colour = is_terminal && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        if files.is_empty() {
            super::warn("no file changed");
        }
        for file in files {
            let (text, (added, removed)) = (String::from_utf8_lossy(&file.patch), file.lines());
            let shown = words::visible(&text);
            if file.patch.is_empty() {
                super::warn(&format!("{} changed too, but is not kept", file.path));
            } else if self.stat {
                writeln!(
                    out,
                    "{:>7} {:>7}  {}",
                    format!("+{added}"),
                    format!("-{removed}"),
                    words::line(&file.path, 4096)
                )?;
            } else if has_colour {
                for (kind, line) in LineKind::of(&shown) {
                    writeln!(out, "\x1b[{}m{line}\x1b[m", colour(kind))?;
                }
            } else if !is_terminal && (self.binary || shown == text) {
                out.write_all(&file.patch)?;
            } else {
                out.write_all(shown.as_bytes())?;
                if !is_terminal {
                    super::warn(&format!(
                        "control characters in {} are spelled out; --binary keeps them",
                        file.path
                    ));
                }
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn colour(kind: LineKind) -> u8 {
    match kind {
        LineKind::Header => 1,
        LineKind::Hunk => 36,
        LineKind::Added => 32,
        LineKind::Removed => 31,
        LineKind::Context => 0,
    }
}
