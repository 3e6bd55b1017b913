//! Finds a hook that never fires. An ordinary message writes nothing, so the start of a session leaves the mark.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::time::SystemTime;

use super::plugin;
use crate::hosts::setup::{HealthCheck, bad, good};

const MARK: &str = "last-session";

/// Notes that a hook has fired. `home` is our folder; without one, nothing is installed and nothing is written.
pub fn note_pulse(home: &Path) {
    // The old mark is removed first, since opening it would hang if it were a pipe.
    forget_pulse(home);
    let _ =
        File::create_new(home.join(MARK)).and_then(|mut file| writeln!(file, "{}", jiff::Timestamp::now()));
}

pub(super) fn forget_pulse(home: &Path) {
    let _ = std::fs::remove_file(home.join(MARK));
}

/// Whether the hook has fired since it was installed. `None` if it is not installed.
pub(super) fn pulse(config_dir: &Path) -> Option<HealthCheck> {
    let modified = |path: &Path| path.metadata().and_then(|meta| meta.modified()).ok();
    let installed = modified(&plugin::binary(&plugin::dir(config_dir)))?;
    Some(if modified(&config_dir.join(super::NAME).join(MARK)).is_some_and(|fired| fired >= installed) {
        good("The hook has fired since it was installed")
    } else if session_began_after(config_dir, installed) {
        bad(
            "Claude Code has had a session since the install, but the hook never fired",
            "mend any other fault listed here, restart Claude Code without --bare, trust the folder, and look at /hooks",
        )
    } else {
        good("Claude Code has had no new session since the install, so the hook has yet to fire")
    })
}

fn session_began_after(config_dir: &Path, time: SystemTime) -> bool {
    let entries =
        walkdir::WalkDir::new(config_dir.join("projects")).min_depth(2).max_depth(2).into_iter().flatten();
    let transcripts =
        entries.filter(|entry| entry.path().extension().is_some_and(|ending| ending == "jsonl"));
    transcripts
        .filter_map(|entry| entry.metadata().ok())
        .any(|meta| meta.created().or(meta.modified()).is_ok_and(|began| began > time))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_session_without_a_pulse_is_a_fault() {
        let dir = tempfile::tempdir().unwrap();
        let create = |path: &Path| {
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            File::create(path).unwrap()
        };
        let is_ok = || pulse(dir.path()).unwrap().ok;
        create(&plugin::binary(&plugin::dir(dir.path()))).set_modified(SystemTime::UNIX_EPOCH).unwrap();
        assert!(is_ok());
        create(&dir.path().join("projects/p/s.jsonl"));
        assert!(!is_ok());
        note_pulse(&dir.path().join("ralphloop"));
        assert!(is_ok());
    }
}
