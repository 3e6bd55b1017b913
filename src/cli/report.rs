//! `ralphloop report`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};

use crate::display::report::page;
use crate::engine::Project;

/// Write one HTML page on a loop: its outcome, its cost, and each round's note and changes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ralphloop report --output night.html")]
pub struct ReportArgs {
    /// A loop's id or its first characters; the latest by default
    id: Option<String>,
    /// Where to write it; - is standard output. By default it goes in ralphloop's own folder
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl ReportArgs {
    pub fn run(self) -> Result<ExitCode> {
        let project = Project::open(super::paths()?);
        let record = super::find(&project, self.id.as_deref())?;
        let checkpoints = project.checkpoints(&record);
        let html = page::of(&record, &|round| {
            checkpoints.as_ref().map_err(|cause| anyhow!("{cause:#}"))?.patches(round, false)
        });
        let path = match self.output {
            Some(path) if path.as_os_str() == "-" => {
                return Ok(std::io::stdout().write_all(html.as_bytes()).map(|()| ExitCode::SUCCESS)?);
            }
            Some(path) => path,
            None => {
                let folder = project.paths.keep(&record.id);
                crate::platform::create_private_dir(&folder).map(|()| folder.join("report.html"))?
            }
        };
        std::fs::write(&path, html).with_context(|| format!("cannot write {}", path.display()))?;
        super::say(&std::path::absolute(&path)?.display().to_string())
    }
}
