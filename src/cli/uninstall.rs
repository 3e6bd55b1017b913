//! `ralphloop uninstall`.

use std::process::ExitCode;

use anyhow::Result;

use crate::hosts::claude::{self, install};

/// Remove the plugin; journals, settings and grammars are kept
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ralphloop uninstall")]
pub struct UninstallArgs {}

impl UninstallArgs {
    pub fn run(self) -> Result<ExitCode> {
        super::say(&install::uninstall(&claude::config_dir()?)?.join("\n"))
    }
}
