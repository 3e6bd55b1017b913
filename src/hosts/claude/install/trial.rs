//! Takes a sample loop through a hook program in a scratch folder, as the client would.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::platform::process::{self, CAPTURE_LIMIT, Exit};

const TIME_LIMIT: Duration = Duration::from_secs(60);
/// The message that starts the sample loop. Its check is `cd`, which every shell has.
pub const SENTENCE: &str = "make the out folder and keep going until `cd out` succeeds";

/// Plays a start, a false promise and a true one. Returns the banners.
pub fn trial(binary: &Path) -> Result<Vec<String>> {
    let scratch = tempfile::tempdir().context("cannot make a scratch folder")?;
    let project = scratch.path().join("project");
    std::fs::create_dir(&project)?;
    let send = |name: &str, expected: &str| {
        let event = json!({
            "hook_event_name": name, "session_id": "trial", "cwd": project, "prompt": SENTENCE,
            "last_assistant_message": "<promise>`cd out` succeeds</promise>",
        });
        let mut command = Command::new(binary);
        command
            .arg("hook")
            .env("CLAUDE_CONFIG_DIR", scratch.path())
            .env("CLAUDE_PROJECT_DIR", &project)
            .env_remove("RALPHLOOP_OFF");
        let input = Some(event.to_string().into());
        let ran = process::capture_with(command, input, TIME_LIMIT, CAPTURE_LIMIT, &mut || false)?;
        ensure!(ran.exit == Exit::Code(0), "{} did not run: {:?}", binary.display(), ran.exit);
        let answer: Value = serde_json::from_slice(&ran.stdout).unwrap_or_default();
        let banner = answer["systemMessage"].as_str().unwrap_or_default().trim().to_owned();
        ensure!(banner.contains(expected), "at {name} the hook did not say \"{expected}\" but \"{banner}\"");
        Ok(banner)
    };
    let mut banners = vec![send("UserPromptSubmit", "ACTIVE")?, send("Stop", "refused")?];
    std::fs::create_dir(project.join("out"))?;
    std::fs::write(project.join("out/notes.txt"), "")?;
    banners.push(send("Stop", "proven")?);
    Ok(banners)
}

#[cfg(all(test, unix))]
mod tests {
    #[test]
    fn a_program_that_says_nothing_fails() {
        assert!(super::trial("true".as_ref()).unwrap_err().to_string().contains("did not say \"ACTIVE\""));
    }
}
