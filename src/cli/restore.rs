//! `ralphloop restore`.

use std::process::ExitCode;

use anyhow::Result;

use crate::display::report;
use crate::engine::Project;
use crate::language::Restore;

/// Put the files back as they were after a round; what is there now is saved first
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ralphloop restore --round 3\n  ralphloop restore --best\n  ralphloop restore --undo",
    group = clap::ArgGroup::new("state").required(true)
)]
pub struct RestoreArgs {
    /// A loop's id or its first characters; the latest by default
    id: Option<String>,
    /// As they were after this round; 0 is the start
    #[arg(long, value_name = "N", group = "state")]
    round: Option<u32>,
    /// As they were after the best round
    #[arg(long, group = "state")]
    best: bool,
    /// As they were before the last restore; again, for the one before
    #[arg(long, group = "state")]
    undo: bool,
}

impl RestoreArgs {
    pub fn run(self) -> Result<ExitCode> {
        let project = Project::open(super::paths()?);
        let wanted = self.round.map_or(if self.best { Restore::Best } else { Restore::Undo }, Restore::Round);
        let record = match self.id.is_none() && self.undo {
            true => project.last_restored()?,
            false => super::find(&project, self.id.as_deref())?,
        };
        super::say(&report::restored(&project.restore(&record, wanted)?, super::screen()))
    }
}
