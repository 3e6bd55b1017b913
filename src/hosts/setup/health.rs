//! What `doctor` reports.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::platform::process::{self, Exit};

const VERSION_LIMIT: Duration = Duration::from_secs(20);

/// One thing that was checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HealthCheck {
    /// Whether it is as it should be.
    pub ok: bool,
    /// What was found.
    pub what: String,
    /// What to do about a fault.
    pub fix: Option<String>,
}

impl HealthCheck {
    /// A fault with its remedy, as one sentence.
    pub fn into_chore(self) -> Option<String> {
        Some(format!("{}: {}.", self.what, self.fix?))
    }
}

/// Something that is as it should be.
pub fn good(what: impl Into<String>) -> HealthCheck {
    HealthCheck { ok: true, what: what.into(), fix: None }
}

/// A fault, and what mends it.
pub fn bad(what: impl Into<String>, fix: impl Into<String>) -> HealthCheck {
    HealthCheck { ok: false, what: what.into(), fix: Some(fix.into()) }
}

/// The first word of `program --version` that starts with a digit, or why there is none.
pub fn version(program: &Path) -> Result<String, String> {
    let mut command = Command::new(program);
    command.arg("--version");
    let output = process::capture(command, VERSION_LIMIT).map_err(|cause| cause.to_string())?;
    match output.exit {
        Exit::Code(0) => String::from_utf8_lossy(&output.stdout)
            .split_whitespace()
            .find(|word| word.starts_with(|first: char| first.is_ascii_digit()))
            .map(|word| crate::text::line(word, 40))
            .ok_or_else(|| "--version printed no version".into()),
        Exit::Code(code) => Err(format!("--version exited with {code}")),
        Exit::NotStarted(cause) => Err(cause),
        Exit::TimedOut => Err(format!("--version gave no answer in {} s", VERSION_LIMIT.as_secs())),
        Exit::Signal | Exit::Cancelled => Err("--version was killed".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_program_is_named_and_only_a_fault_is_left_to_do() {
        assert!(version(Path::new("no-such-client")).unwrap_err().contains("no-such-client was not found"));
        assert_eq!(
            [good("Fine").into_chore(), bad("Broken", "mend it").into_chore()],
            [None, Some("Broken: mend it.".into())]
        );
    }
}
