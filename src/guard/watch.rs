//! The guard of one check.
#![allow(dead_code)]

use std::path::Path;
use std::time::Duration;

use super::MAX_TEXT;
use crate::conditions::Changes;
use crate::rules::Caveat;
use crate::toolchains::Runner;
use crate::toolchains::report::Report;

/// A check, and how the project has changed since the loop began.
pub struct Watch<'a> {
    pub changes: &'a Changes,
    pub runners: &'a [Runner],
    /// The loop's private folder.
    pub store: &'a Path,
}

impl Watch<'_> {
    /// Remembers a run that was not broken, so that later rounds can be held to it.
    pub fn note(&self, report: &Report, _at_start: bool) {
        let Changes { workspace, diff, .. } = self.changes;
        super::note(&workspace.root, &diff.changed, self.runners, report, self.store);
    }

    /// What the user must know about a run that passed, or failed only where that is tolerated. `None` if cancelled.
    pub fn review(
        &self,
        report: &Report,
        _time_limit: Duration,
        _cancelled: &mut dyn FnMut() -> bool,
    ) -> Option<Vec<Caveat>> {
        Some(self.read(report))
    }

    /// Whether the files alone show harm. Nothing is run.
    pub fn is_weakened(&self) -> bool {
        !self.read(&Report::default()).is_empty()
    }

    pub(super) fn read(&self, report: &Report) -> Vec<Caveat> {
        let Changes { workspace, diff, .. } = self.changes;
        let lines = Vec::from_iter(self.runners.iter().map(|runner| runner.line.clone()));
        match workspace.earlier_texts(diff, MAX_TEXT, |path| super::watches(path, &lines)) {
            Ok(before) => {
                let found = super::weakened(&workspace.root, before, self.runners, report, self.store);
                found.into_iter().map(Caveat::Weakened).collect()
            }
            Err(_) => vec![Caveat::StartLost],
        }
    }
}
